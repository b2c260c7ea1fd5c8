//! What the decision log and the finished Journeys say about where time and tokens go. It only reads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use bearing_journey::{Ending, Event, Run, TaskState};
use bearing_model::config::Settings;
use bearing_workspace::config::{self, NEVER_LOOSENED};
use bearing_workspace::journey::{Folder, Stored};
use serde::Serialize;

use crate::decisions::{self, Entry, Outcome, Within};
use crate::{Context, run};

/// Fewer than these show no habit.
pub const LEAST_APPROVALS: usize = 5;
pub const LEAST_JOURNEYS: usize = 3;
const MOST_SHOWN: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How often the owner approved or refused a stopped action.
    pub answers: usize,
    pub always_approved: Vec<Habit>,
    pub finished_journeys: usize,
    /// `None` with too few finished Journeys.
    pub journeys: Option<Journeys>,
    /// The errors of the Journeys that were left out.
    pub unreadable: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Habit {
    pub rule: String,
    pub approvals: usize,
    /// For the `[guard]` table of `bearing.toml`.
    pub config: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Journeys {
    /// Of the tasks that were judged, those that passed at once.
    pub first_pass: Share,
    /// Of the reviews, those that were followed by a repair.
    pub repairs: Share,
    pub failing_most: Vec<Failing>,
    /// `None` unless `bearing run` completed a Journey with hosts that count tokens.
    pub cost: Option<Cost>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failing {
    pub command: String,
    pub failures: Share,
}

/// A cancelled Journey's tokens count, and its requirements do not.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    pub journeys: usize,
    pub tokens: u64,
    pub requirements: u64,
    pub tokens_per_requirement: u64,
}

impl FromIterator<bool> for Share {
    fn from_iter<I: IntoIterator<Item = bool>>(cases: I) -> Self {
        cases
            .into_iter()
            .fold(Self::default(), |Self { count, of }, is| Self { count: count + usize::from(is), of: of + 1 })
    }
}

pub fn report(cx: &Context) -> Result<Report> {
    let log = decisions::latest(cx, Within::Project, usize::MAX)?;
    let (mut finished, mut unreadable) = (Vec::new(), Vec::new());
    for folder in Folder::all(&cx.project) {
        match Stored::recorded(folder) {
            Ok(stored) => finished.extend(stored.filter(|stored| stored.state.ending.is_some())),
            Err(error) => unreadable.push(error.to_string()),
        }
    }
    Ok(Report {
        answers: log.iter().filter(|entry| matches!(entry.outcome, Outcome::Approved | Outcome::Refused)).count(),
        always_approved: habits(&log, &config::settings(&cx.project, &cx.dirs)?),
        finished_journeys: finished.len(),
        journeys: (finished.len() >= LEAST_JOURNEYS).then(|| journeys(cx, &finished)).transpose()?,
        unreadable,
    })
}

/// A stop that was never approved counts against a rule, as a refusal does: a no in a host's dialog leaves no entry.
fn habits(log: &[Entry], settings: &Settings) -> Vec<Habit> {
    #[derive(Default)]
    struct Tally<'a> {
        approvals: usize,
        refused: bool,
        unanswered: BTreeSet<(&'a str, &'a str)>,
    }
    let mut rules: BTreeMap<&str, Tally> = BTreeMap::new();
    for entry in log {
        let stopping = entry.findings.iter().filter(|finding| finding.verdict.stops());
        for rule in stopping.map(|finding| &*finding.rule).collect::<BTreeSet<_>>() {
            let (tally, action) = (rules.entry(rule).or_default(), (&*entry.session, &*entry.action));
            match entry.outcome {
                Outcome::Asked | Outcome::Stopped => drop(tally.unanswered.insert(action)),
                Outcome::Approved => {
                    tally.unanswered.remove(&action);
                    tally.approvals += 1;
                }
                Outcome::Refused => tally.refused = true,
                Outcome::Advised | Outcome::Denied | Outcome::Allowed => {}
            }
        }
    }
    rules.retain(|rule, tally| {
        let is_open = *rule != NEVER_LOOSENED && settings.verdict_for(rule).is_none();
        is_open && tally.approvals >= LEAST_APPROVALS && !tally.refused && tally.unanswered.is_empty()
    });
    let habit = |(rule, Tally { approvals, .. }): (&str, Tally)| Habit {
        rule: rule.to_owned(),
        approvals,
        config: format!("allow = [\"{rule}\"]"),
    };
    let mut habits: Vec<Habit> = rules.into_iter().map(habit).collect();
    habits.sort_by_key(|habit| Reverse(habit.approvals));
    habits
}

fn journeys(cx: &Context, finished: &[Stored]) -> Result<Journeys> {
    Ok(Journeys {
        first_pass: finished.iter().flat_map(first_attempts).collect(),
        repairs: finished
            .iter()
            .flat_map(|stored| &stored.state.rounds)
            .map(|round| round.repaired.is_some())
            .collect(),
        failing_most: failing_most(finished),
        cost: cost(cx, finished)?,
    })
}

fn events(stored: &Stored) -> impl Iterator<Item = &Event> {
    stored.ledger.entries().iter().map(|entry| &entry.event)
}

/// Whether each task's first attempt passed.
fn first_attempts(stored: &Stored) -> impl Iterator<Item = bool> {
    let mut first = BTreeMap::new();
    for event in events(stored) {
        if let Event::Moved { tasks, to: to @ (TaskState::EvidenceReady | TaskState::CorrectionRequired), .. } = event {
            for task in tasks {
                first.entry(task).or_insert(*to == TaskState::EvidenceReady);
            }
        }
    }
    first.into_values()
}

fn failing_most(finished: &[Stored]) -> Vec<Failing> {
    let mut commands: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for event in finished.iter().flat_map(events) {
        let (runs, passed): (&[Run], bool) = match event {
            Event::Proved { runs, passed, .. } => (runs, *passed),
            // A repair that passes and ends the Journey has its runs recorded again at the close.
            Event::Repaired { runs, passed: false, .. } => (runs, false),
            Event::Closed { runs, .. } => (runs, true),
            _ => continue,
        };
        // Proofs that share a command share one run. In an attempt that passed, a red test was meant to be red.
        let failed: BTreeMap<&str, bool> = runs.iter().map(|run| (&*run.command, !passed && !run.passed())).collect();
        failed.into_iter().for_each(|(command, failed)| commands.entry(command).or_default().push(failed));
    }
    let failing = |(command, runs): (&str, Vec<bool>)| Failing {
        command: command.to_owned(),
        failures: runs.into_iter().collect(),
    };
    let mut failing: Vec<Failing> = commands.into_iter().map(failing).filter(|it| it.failures.count > 0).collect();
    failing.sort_by_key(|it| Reverse(it.failures.count));
    failing.truncate(MOST_SHOWN);
    failing
}

fn cost(cx: &Context, finished: &[Stored]) -> Result<Option<Cost>> {
    let (mut journeys, mut tokens, mut requirements) = (0, 0_u64, 0);
    for stored in finished {
        let Some(used) = run::tokens_of(cx, &stored.folder.id)? else { continue };
        let accepted = if stored.state.ending == Some(Ending::Complete) { stored.plan.requirements.len() } else { 0 };
        (journeys, tokens, requirements) =
            (journeys + 1, tokens.saturating_add(used.total()), requirements + accepted as u64);
    }
    Ok(tokens.checked_div(requirements).map(|tokens_per_requirement| Cost {
        journeys,
        tokens,
        requirements,
        tokens_per_requirement,
    }))
}
