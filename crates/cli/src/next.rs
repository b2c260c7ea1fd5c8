use anyhow::Result;
use bearing_app::Context;
use bearing_app::handoff::{Resumption, next};
use clap::Args;

use crate::text::printable;
use crate::{Outcome, Output};

/// Resume from the newest handoff: what has moved since, and the next step
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing next")]
pub struct Next {}

impl Next {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let resumption = next(&Context::here()?)?;
        out.report(&resumption, || printable(&text(&resumption)))?;
        Ok(resumption.next.is_some().into())
    }
}

fn text(Resumption { path, moved, next }: &Resumption) -> String {
    let moved: String = match moved.as_slice() {
        [] => "  Nothing has moved since.\n".to_owned(),
        moved => moved.iter().map(|how| format!("  {how}.\n")).collect(),
    };
    let next = next.as_ref().map_or_else(
        || "It names no next step. Read it, and ask the owner.".to_owned(),
        |step| format!("Next: {step}"),
    );
    format!("Handoff {}\n{moved}{next}", path.display())
}
