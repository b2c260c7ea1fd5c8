use std::time::Duration;

use anyhow::Result;
use bearing_app::Context;
use bearing_app::verify::{Checked, Progress, Rerun, Verification, verify};
use bearing_model::proof::{CheckState, Standing};
use bearing_workspace::process::End;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::BAD;
use crate::text::{GOOD, WARN};
use crate::{Outcome, Output};

/// A pass needs only its summary, and every line costs an agent tokens.
const LINES_OF_A_PASS: usize = 8;

/// Run the project's checks and record what they say about these files
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing verify\n  bearing verify lint --force")]
pub struct Verify {
    /// The checks to run; all of them if none is named
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Also run checks that have already passed on these files
    #[arg(long)]
    force: bool,
}

impl Verify {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let rerun = if self.force { Rerun::Always } else { Rerun::UnlessFresh };
        let verification = verify(&Context::here()?, &self.names, rerun, &mut progress(out))?;
        out.report(&verification, || text(&verification))?;
        Ok(verification.passed.into())
    }
}

/// Names each check as it starts. A terminal also gets a clock.
pub fn progress(out: &Output) -> impl FnMut(Progress<'_>) {
    let mut clock = ProgressBar::hidden();
    move |progress| match progress {
        Progress::Waiting => out.note("Waiting for another run of the checks to end"),
        Progress::Started(check) => {
            out.note(format_args!("Running {}: {}", check.name, check.run));
            let style = ProgressStyle::with_template("{spinner} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            clock = ProgressBar::new_spinner().with_style(style);
            clock.enable_steady_tick(Duration::from_millis(120));
        }
        Progress::Ended(..) => clock.finish_and_clear(),
    }
}

pub fn text(verification: &Verification) -> String {
    let is = |test: fn(&Standing) -> bool| verification.checks.iter().any(|one| test(&one.state.standing));
    let verdict = if verification.passed {
        "Verified on these files."
    } else if verification.interrupted {
        "Not verified: interrupted."
    } else if is(Standing::is_failed) {
        "Failing."
    } else {
        "Not verified: files changed during the run. Run it again; if a check writes them, add them to .gitignore."
    };
    verification.checks.iter().map(result).chain([verdict.to_owned()]).collect::<Vec<_>>().join("\n")
}

/// A check and its standing, in colour.
pub fn state(state: &CheckState) -> String {
    let style = match state.standing {
        Standing::Passed => GOOD,
        Standing::Failed(_) => BAD,
        Standing::Stale(_) | Standing::NeverRun => WARN,
    };
    format!("{style}{state}{style:#}")
}

fn result(Checked { state: standing, ran, log }: &Checked) -> String {
    let Some(ran) = ran else {
        let reason = if standing.standing.is_passed() { " earlier on these files; --force runs it again" } else { "" };
        return format!("{}{reason}", state(standing));
    };
    let head = match standing.standing {
        _ if ran.end == End::Interrupted => format!("{} {}", standing.check.name, ran.end),
        Standing::Stale(_) => format!("{}; it {}", state(standing), ran.end),
        _ => state(standing),
    };
    let tail: Vec<_> = ran.tail.lines().collect();
    let skipped = if ran.end.is_success() { tail.len().saturating_sub(LINES_OF_A_PASS) } else { 0 };
    let tail: String = tail.iter().skip(skipped).map(|line| format!("\n  | {line}")).collect();
    format!("{head} in {:.1}s, log {}{tail}", Duration::from_millis(ran.millis).as_secs_f64(), log.display())
}
