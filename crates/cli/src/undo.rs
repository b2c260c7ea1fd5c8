use std::path::PathBuf;

use anyhow::Result;
use bearing_app::Context;
use bearing_app::undo::{self, Cause, Choice, Summary};
use clap::{ArgGroup, Args};

use crate::text::{FAINT, STRONG, local_time, one_line};
use crate::{Outcome, Output};

const LISTED: usize = 20;
const NAMES_IN_A_ROW: usize = 4;

/// List checkpoints of uncommitted work, or bring work back from one
///
/// Whatever a restore replaces is saved first, so a restore can be undone too.
#[derive(Debug, Args)]
#[command(
    group = ArgGroup::new("which"),
    after_help = "Examples:\n  bearing undo\n  bearing undo --last\n  bearing undo --last notes\n  bearing undo 12 src/app.js"
)]
pub struct Undo {
    /// The checkpoint to restore
    #[arg(group = "which")]
    id: Option<u64>,
    /// Only these files and folders
    paths: Vec<PathBuf>,
    /// Restore the newest checkpoint that holds something that is now missing or different; with paths, only there
    #[arg(long, group = "which", value_name = "PATH", num_args = 0..)]
    last: Option<Vec<PathBuf>>,
    /// Show what would be restored, and change nothing
    #[arg(long, requires = "which")]
    dry_run: bool,
    /// List every checkpoint, not only the newest
    #[arg(long, conflicts_with = "which")]
    all: bool,
}

impl Undo {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let context = Context::here()?;
        match self.last.or(self.id.map(|_| self.paths)).map(|paths| Choice { id: self.id, paths }) {
            None => {
                let checkpoints = undo::list(&context, if self.all { usize::MAX } else { LISTED })?;
                out.report(&checkpoints, || listing(&checkpoints))?;
            }
            Some(choice) if self.dry_run => {
                let summary = undo::preview(&context, &choice)?;
                out.report(&summary, || restored("Would restore", &summary))?;
            }
            Some(choice) => {
                let done = undo::restore(&context, &choice)?;
                let saved = done.replaced_saved_as.map(|id| format!("What this replaced is saved: bearing undo {id}"));
                out.report(&done, || restored("Restored", &done.from) + &saved.unwrap_or_default())?;
            }
        }
        Ok(Outcome::Yes)
    }
}

fn listing(checkpoints: &[Summary]) -> String {
    if checkpoints.is_empty() {
        return "No checkpoints yet. Uncommitted work is saved at each prompt, and before it is discarded.".to_owned();
    }
    let rows = checkpoints.iter().map(|checkpoint| {
        let names: Vec<_> = checkpoint.restores.iter().take(NAMES_IN_A_ROW).map(|name| one_line(name, 60)).collect();
        let effect = match checkpoint.restores.len() {
            0 => format!("{FAINT}all of it is in place{FAINT:#}"),
            1..=NAMES_IN_A_ROW => format!("would restore {}", names.join(", ")),
            all => format!("would restore {} and {} more", names.join(", "), all - NAMES_IN_A_ROW),
        };
        format!("{STRONG}{:>4}{STRONG:#}  {}\n      {effect}\n", checkpoint.id, when(checkpoint))
    });
    rows.collect::<String>() + "\nRestore with `bearing undo --last [PATH...]`, or `bearing undo ID [PATH...]`."
}

fn restored(verb: &str, from: &Summary) -> String {
    let mut text = match from.restores.as_slice() {
        [] => format!("Nothing to restore: that is already as checkpoint {} has it.\n", from.id),
        _ => format!("{STRONG}{verb}{STRONG:#} from checkpoint {} ({}):\n", from.id, when(from)),
    };
    text.extend(from.restores.iter().map(|name| format!("  {}\n", one_line(name, 300))));
    text.extend(
        from.left_out
            .iter()
            .take(NAMES_IN_A_ROW)
            .map(|name| format!("Too large or unreadable, so never saved: {}\n", one_line(name, 300))),
    );
    text
}

fn when(checkpoint: &Summary) -> String {
    let cause = match &checkpoint.cause {
        Cause::Prompt => "at a prompt".to_owned(),
        Cause::Discard { action } => format!("before {}", one_line(action, 70)),
        Cause::Undo { of } => format!("before restoring checkpoint {of}"),
    };
    format!("{}, {cause}", local_time(checkpoint.at))
}
