use std::path::PathBuf;

use anyhow::{Result, bail};
use bearing_app::replay::{Report, RuleStops, find, replay};
use bearing_workspace::Dirs;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use crate::text::{FAINT, STRONG, objection, printable};
use crate::{Outcome, Output};

/// Show what the guard would have stopped in your past Claude Code and Codex sessions, without running anything
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing replay\n  bearing replay ~/.codex/archived_sessions")]
pub struct Replay {
    /// Transcripts, or folders of them [default: ~/.claude/projects and ~/.codex/sessions]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Replay {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let dirs = Dirs::from_env()?;
        let transcripts = find(&dirs, &self.paths)?;
        let style = ProgressStyle::with_template("Replaying {bar:30} {bytes} of {total_bytes}")?;
        let bar = ProgressBar::new(transcripts.iter().map(|transcript| transcript.bytes).sum()).with_style(style);
        let report = replay(&dirs, &transcripts, &mut |bytes| bar.inc(bytes));
        bar.finish_and_clear();
        if let (0, Some(skipped)) = (report.transcripts, report.skipped.first()) {
            bail!("{} cannot be replayed: {}", printable(&skipped.file), skipped.reason);
        }
        out.report(&report, || text(&report))?;
        Ok(Outcome::Yes)
    }
}

fn text(report: &Report) -> String {
    let Report { transcripts, calls, stops, stops_per_100_calls: rate, .. } = report;
    let mut text = format!("Transcripts: {transcripts}\nCalls judged: {calls}\n");
    if *calls > 0 {
        text += &format!("{STRONG}Would have been stopped: {stops} ({rate:.2}%){STRONG:#}\n");
    }
    text.extend(report.rules.iter().map(rule));
    text += "\nCalls are judged against today's files and settings, and all unsaved work counts as yours.\n";
    text += "The push gate is left out.\n";
    let doubts = [
        ("Stops that rest on today's files, and may have passed then", report.stops_resting_on_todays_files),
        ("Deletions and discards that pass today, and may have been stopped then", report.discards_that_pass_today),
        ("Calls not judged because their folder is gone", report.calls_in_missing_folders),
        ("Calls not judged because the transcript does not show their input", report.unreadable_calls),
        ("Lines that could not be read", report.unreadable_lines),
        ("Files skipped, which --json lists", report.skipped.len()),
    ];
    text.extend(doubts.iter().filter(|(_, count)| *count > 0).map(|(label, count)| format!("  {label}: {count}\n")));
    text
}

fn rule(rule: &RuleStops) -> String {
    let doubt = if rule.rests_on_todays_files { "  rests on today's files" } else { "" };
    let examples: String = rule.examples.iter().map(|it| format!("       {}\n", objection(&it.finding))).collect();
    format!("\n{:>5}  {STRONG}{}{STRONG:#}{FAINT}{doubt}{FAINT:#}\n{examples}", rule.stops, rule.rule)
}
