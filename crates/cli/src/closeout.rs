use anyhow::Result;
use bearing_app::Context;
use bearing_app::status::closeout;
use clap::Args;

use crate::{Outcome, Output};

/// Say whether the files, as they are now, count as done; runs no check
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing closeout && git push")]
pub struct Closeout {}

impl Closeout {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let closeout = closeout(&Context::here()?)?;
        let all_passed = closeout.checks.iter().all(|state| state.standing.is_passed());
        let next = if all_passed { "" } else { "\nNext: `bearing verify`." };
        out.report(&closeout, || format!("{}{next}", closeout.summary))?;
        Ok(closeout.verified.into())
    }
}
