use anyhow::Result;
use bearing_app::{Context, status};
use bearing_workspace::turn::LastTurn;
use clap::Args;

use crate::text::local_time;
use crate::{Outcome, Output, journey, verify};

/// Show where this project stands: its checks, its last turn and what waits for you
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing status --json")]
pub struct Status {}

impl Status {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let status = status::status(&Context::here()?)?;
        out.report(&status, || rows(&status).iter().map(|(label, text)| format!("{label:10} {text}\n")).collect())?;
        Ok(Outcome::Yes)
    }
}

fn rows(status: &status::Status) -> Vec<(&'static str, String)> {
    let mut rows = vec![("Project", status.root.display().to_string())];
    if status.in_git {
        let branch = status.branch.as_deref().unwrap_or("a detached HEAD");
        rows.push(("Git", format!("{branch}, {} uncommitted", status.uncommitted)));
    }
    rows.extend(status.checks.iter().map(|state| ("Check", verify::state(state))));
    if !status.activated {
        rows.push(("Checks", "not activated; run `bearing init`".to_owned()));
    } else if status.checks.is_empty() {
        rows.push(("Checks", "none are defined in bearing.toml, so nothing is verified".to_owned()));
    }
    let ended = |turn: &LastTurn| ("Last turn", format!("{} ({}, {})", turn.line, turn.host, local_time(turn.at)));
    rows.extend(status.last_turn.iter().map(ended));
    rows.extend(
        status.journey.iter().flat_map(|it| [("Journey", journey::text::headline(it)), ("", journey::text::next(it))]),
    );
    rows.extend(status.waiting.iter().map(|setting| ("Waiting", format!("{setting} needs `bearing approve`"))));
    if status.stopped > 0 {
        let actions = if status.stopped == 1 { "action needs" } else { "actions need" };
        rows.push(("Waiting", format!("{} stopped {actions} `bearing approve`", status.stopped)));
    }
    rows.extend(status.handoff.iter().map(|path| ("Handoff", format!("{}; see `bearing next`", path.display()))));
    rows
}
