use anyhow::Result;
use bearing_app::Context;
use bearing_app::handoff::{Notes, write};
use clap::Args;

use crate::{Outcome, Output};

/// Write a note for whoever resumes this work, in docs/handoff/
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing handoff --decision 'Keep prices in cents' --next 'Add the refund test'")]
pub struct Handoff {
    /// Something that was decided, and why; may be repeated
    #[arg(long = "decision", value_name = "TEXT")]
    decisions: Vec<String>,
    /// Something unfinished or unanswered; may be repeated
    #[arg(long, value_name = "TEXT")]
    open: Vec<String>,
    /// A skipped test, a stub or a loosened rule that must be undone; may be repeated
    #[arg(long = "bypass", value_name = "TEXT")]
    bypasses: Vec<String>,
    /// The one thing to do first
    #[arg(long, value_name = "TEXT")]
    next: Option<String>,
}

impl Handoff {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let Self { decisions, open, bypasses, next } = self;
        let written = write(&Context::here()?, &Notes { decisions, open, bypasses, next })?;
        let todo = if written.has_next_step { "" } else { "\nFill in its next step, and any other empty section." };
        out.report(&written, || format!("Wrote {}{todo}", written.path.display()))?;
        Ok(Outcome::Yes)
    }
}
