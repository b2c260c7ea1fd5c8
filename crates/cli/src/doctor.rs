use anstyle::{AnsiColor, Style};
use anyhow::Result;
use bearing_app::Context;
use bearing_app::doctor::{self, Check, Diagnosis, HostHealth, State};
use clap::Args;

use crate::output::BAD;
use crate::{Outcome, Output};

/// Show whether the guard is really on in each host, and how to fix it where it is not
#[derive(Debug, Args)]
#[command(
    after_help = "Run it in your project, whose settings can switch hooks off.\n\nExample:\n  bearing doctor codex"
)]
pub struct Doctor {
    /// Only these hosts
    #[arg(value_name = "HOST")]
    hosts: Vec<String>,
}

impl Doctor {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let diagnosis = doctor::diagnose(&Context::here()?, &self.hosts)?;
        out.report(&diagnosis, || describe(&diagnosis))?;
        Ok(diagnosis.effective.into())
    }
}

fn describe(diagnosis: &Diagnosis) -> String {
    let mut text: String = diagnosis.hosts.iter().map(host).collect();
    if !diagnosis.checks.is_empty() {
        text.push_str("In every host:\n");
        text.extend(diagnosis.checks.iter().map(check));
    }
    if !diagnosis.without.is_empty() {
        let names = &diagnosis.without;
        text += &format!("Not installed in: {}. Run: bearing install {}\n", names.join(", "), names.join(" "));
    } else if !diagnosis.hosts.iter().any(|host| host.has_hooks) {
        text += "No host has Bearing's hooks. Run: bearing install\n";
    }
    if diagnosis.effective { text } else { format!("{text}{BAD}The guard is not effective.{BAD:#}") }
}

fn host(health: &HostHealth) -> String {
    let state = match (health.has_hooks, health.is_sound()) {
        (false, _) => "skills only, no guard",
        (true, true) => "guarded",
        (true, false) => "NOT guarded",
    };
    let scope = if health.in_project { " (this project)" } else { "" };
    let fired = health.last_fired.map(|time| Check {
        state: State::Good,
        finding: format!("It last had a tool call judged at {}", time.strftime("%F %T UTC")),
        fix: None,
    });
    let checks: String = health.checks.iter().chain(&fired).map(check).collect();
    format!("{}{scope}: {state}\n{checks}", health.title)
}

fn check(check: &Check) -> String {
    let (label, style): (_, Style) = match check.state {
        State::Good => ("ok", AnsiColor::Green.on_default()),
        State::Warning => ("warning", AnsiColor::Yellow.on_default()),
        State::Fault => ("fault", BAD),
    };
    let fix = check.fix.as_ref().map(|fix| format!("{:10}{fix}\n", "")).unwrap_or_default();
    format!("  {style}{label:7}{style:#} {}\n{fix}", check.finding)
}
