use anyhow::Result;
use bearing_app::Context;
use bearing_app::decisions::{self, Entry, Outcome as Decided, Within};
use clap::Args;

use crate::output::BAD;
use crate::text::{FAINT, GOOD, WARN, local_time, one_line};
use crate::{Outcome, Output};

/// Show what the guard stopped, asked and advised, and what you answered
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing log\n  bearing log --all -n 100 --json")]
pub struct Log {
    /// Every project's decisions
    #[arg(long)]
    all: bool,
    /// How many of the latest to show
    #[arg(short = 'n', long, default_value_t = 30)]
    limit: usize,
}

impl Log {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let within = if self.all { Within::All } else { Within::Project };
        let entries = decisions::latest(&Context::here()?, within, self.limit)?;
        out.report(&entries, || match entries.as_slice() {
            [] => "No decisions yet. Actions that pass in silence are not logged.".to_owned(),
            entries => entries.iter().map(|entry| self.lines(entry)).collect(),
        })?;
        Ok(Outcome::Yes)
    }

    fn lines(&self, entry: &Entry) -> String {
        let (style, outcome) = match entry.outcome {
            Decided::Advised => (GOOD, "advised"),
            Decided::Asked => (WARN, "asked"),
            Decided::Stopped => (WARN, "stopped"),
            Decided::Denied => (BAD, "denied"),
            Decided::Approved => (GOOD, "approved"),
            Decided::Refused => (BAD, "refused"),
            Decided::Allowed => (GOOD, "allowed"),
        };
        let mut notes: Vec<String> = entry.findings.iter().map(|finding| finding.rule.to_string()).collect();
        notes.dedup();
        notes.push(entry.host.clone());
        notes.extend(entry.code.as_ref().map(|code| format!("code {code}")));
        notes.extend(self.all.then(|| entry.project.display().to_string()));
        let (at, action, notes) = (local_time(entry.at), one_line(&entry.action, 90), one_line(&notes.join(", "), 200));
        format!("{at}  {style}{outcome:8}{style:#}  {action}  {FAINT}({notes}){FAINT:#}\n")
    }
}
