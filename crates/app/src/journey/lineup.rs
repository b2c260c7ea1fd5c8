//! Finds the owner's lineup.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use bearing_catalogue::secrets::mask;
use bearing_journey::{Lineup, Plan};
use bearing_workspace::store;

use crate::{Context, Refusal};

/// The owner's lineup as it is on file, unless the Journey already has its copy.
pub(crate) fn on_file(cx: &Context, plan: &Plan, copied: Option<&Lineup>) -> Result<Option<Lineup>> {
    let name = plan.settings.lineup.as_deref().unwrap_or("default");
    if copied.is_some_and(|copied| copied.name == name) {
        return Ok(None);
    }
    let (folder, wanted) = (cx.dirs.home.join(".agents/bearing"), format!("{name}-role-lineup.md"));
    let is_wanted = |file: &PathBuf| file.file_name().is_some_and(|found| found.eq_ignore_ascii_case(&wanted));
    let Some(file) = store::children(&folder).into_iter().find(is_wanted) else {
        let missing =
            Refusal::new(format!("There is no {}", folder.join(&wanted).display()), "Name another lineup, or none");
        return if plan.settings.lineup.is_some() { Err(missing.into()) } else { Ok(None) };
    };
    let text = String::from_utf8(store::read(&file)?.unwrap_or_default())
        .map_err(|_| anyhow!("{} is not UTF-8 text. Save it as UTF-8", file.display()))?;
    let lineup = Lineup::read(name, &mask(&text));
    lineup
        .map(Some)
        .map_err(|problem| anyhow!("{}:{}: {}. {}", file.display(), problem.line, problem.what, problem.fix))
}
