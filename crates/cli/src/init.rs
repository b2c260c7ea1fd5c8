use anyhow::Result;
use bearing_app::Context;
use bearing_app::init::{Activation, init};
use bearing_model::proof::some_of;
use clap::Args;

use crate::{Outcome, Output};

/// Find this project's checks and write bearing.toml
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing init && bearing verify")]
pub struct Init {}

impl Init {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let activation = init(&Context::here()?)?;
        out.report(&activation, || text(&activation))?;
        Ok(Outcome::Yes)
    }
}

fn text(Activation { file, checks, areas }: &Activation) -> String {
    let width = checks.iter().map(|check| check.name.chars().count()).max().unwrap_or_default();
    let mut lines = vec![format!("Wrote {}", file.display())];
    lines.extend(checks.iter().map(|check| format!("  {:width$}  {}", check.name, check.run)));
    if !areas.is_empty() {
        lines.push(format!("Protected areas: {}", some_of(areas.iter().map(|area| &area.path))));
    }
    lines.push(match checks.len() {
        0 => "No check was found. Add a [[check]] to the file: until then, nothing counts as verified.".to_owned(),
        _ => "Run `bearing verify`, and commit the file so that the team shares it.".to_owned(),
    });
    lines.join("\n")
}
