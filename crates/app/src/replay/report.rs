//! The tally of a replay. Its texts are masked.

use std::cmp::Reverse;
use std::path::Path;

use bearing_catalogue::secrets::mask;
use bearing_model::Finding;
use bearing_workspace::log;
use serde::Serialize;

const EXAMPLES_PER_RULE: usize = 3;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub transcripts: usize,
    /// Those that were judged.
    pub calls: usize,
    pub stops: usize,
    pub stops_per_100_calls: f64,
    /// Those of the stops that may have passed on the day, as when the work was the agent's own.
    pub stops_resting_on_todays_files: usize,
    /// Deletions and discards that would lose nothing today, and may have been stopped on the day.
    pub discards_that_pass_today: usize,
    /// Not judged.
    pub calls_in_missing_folders: usize,
    /// Not judged, such as a command that a script put together as it ran.
    pub unreadable_calls: usize,
    pub unreadable_lines: usize,
    pub skipped: Vec<Skipped>,
    /// The commonest first. A stop counts under one rule.
    pub rules: Vec<RuleStops>,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct RuleStops {
    pub rule: String,
    pub stops: usize,
    pub rests_on_todays_files: bool,
    pub examples: Vec<Example>,
}

#[derive(Debug, Serialize)]
pub struct Example {
    pub finding: Finding,
    pub transcript: String,
}

impl Report {
    pub(super) fn stop(&mut self, finding: &Finding, rests_on_todays_files: bool, transcript: &Path) {
        self.stops += 1;
        self.stops_resting_on_todays_files += usize::from(rests_on_todays_files);
        let rule = match self.rules.iter_mut().find(|known| known.rule == finding.rule) {
            Some(known) => known,
            None => {
                let rule = finding.rule.to_string();
                self.rules.push_mut(RuleStops { rule, stops: 0, rests_on_todays_files, examples: Vec::new() })
            }
        };
        rule.stops += 1;
        let finding = log::masked(finding);
        let is_new = rule.examples.iter().all(|example| example.finding.fragment != finding.fragment);
        if is_new && rule.examples.len() < EXAMPLES_PER_RULE {
            rule.examples.push(Example { finding, transcript: shown(transcript) });
        }
    }

    pub(super) fn skip(&mut self, file: &Path, error: &anyhow::Error) {
        self.skipped.push(Skipped { file: shown(file), reason: error.to_string() });
    }

    pub(super) fn finished(mut self) -> Self {
        self.stops_per_100_calls = 100.0 * self.stops as f64 / self.calls.max(1) as f64;
        self.rules.sort_by_key(|rule| Reverse(rule.stops));
        self
    }
}

fn shown(path: &Path) -> String {
    mask(&path.to_string_lossy()).into_owned()
}
