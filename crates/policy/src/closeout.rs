//! Whether an agent that wants to stop may do so, and what it or the user is told.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths::{is_prose, is_test};
use bearing_model::Ending;
use bearing_model::config::Check;
use bearing_model::proof::{CheckState, Difference, Kind, Standing, first_of, some_of};

/// Some hosts have no limit of their own.
const MOST_CONTINUATIONS: usize = 2;
const MOST_NAMES: usize = 5;

/// A stretch of work: one turn for the stop hook, and everything uncommitted for `bearing closeout`.
#[derive(Clone, Copy, Debug)]
pub struct Work<'a> {
    pub changes: &'a [Difference],
    /// Every check of the project, on the files as they are now.
    pub checks: &'a [CheckState],
    /// How the checks were defined before the work.
    pub checks_before: &'a [Check],
    pub journey: &'a JourneyView,
}

/// What an open Journey adds. The default is no Journey.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JourneyView {
    pub outside_scope: Vec<PathBuf>,
    /// Why the checks need not pass yet: a task is meant to be red, or waits for the owner.
    pub may_stop: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stop<'a> {
    pub ending: Ending,
    /// The situations in which this turn has already been sent back.
    pub sent_back: &'a [String],
    /// Differs whenever the files do.
    pub files: &'a str,
    /// The command that starts Bearing in the agent's shell.
    pub bearing: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closeout {
    /// Nothing changed that needs proof.
    Nothing,
    Judged(Judgement),
    /// `reason` is for the agent.
    SendBack {
        judgement: Judgement,
        situation: String,
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    pub verified: bool,
    /// One line for the user, which starts with `verified`, `not verified` or `failing`.
    pub line: String,
}

pub fn at_stop(work: &Work<'_>, stop: &Stop<'_>) -> Closeout {
    let outside = &work.journey.outside_scope;
    if work.code().next().is_none() && outside.is_empty() {
        return Closeout::Nothing;
    }
    let covers = |state: &&CheckState| work.changes.iter().any(|change| state.check.covers(&change.path));
    let due: Vec<_> = work.checks.iter().filter(covers).filter(|_| work.code().next().is_some()).collect();
    let judgement = judge(work, &due);
    let owed = due.into_iter().filter(|state| !state.standing.is_passed() && work.journey.may_stop.is_none());
    let (failed, unrun): (Vec<_>, Vec<_>) = owed.partition(|state| state.standing.is_failed());

    // A failure is told once however the files change. New edits deserve a new reminder to verify.
    let names = |states: &[&CheckState]| states.iter().map(|state| state.check.name.clone()).collect::<Vec<_>>();
    let files = if unrun.is_empty() { "" } else { stop.files };
    let situation = format!("{:?} {:?} {} {files}", names(&failed), names(&unrun), !outside.is_empty());
    let reason = instructions(outside, &failed, &unrun, stop.bearing);
    let is_spent = stop.sent_back.len() >= MOST_CONTINUATIONS || stop.sent_back.contains(&situation);
    if reason.is_empty() || is_spent || stop.ending != Ending::Finished {
        return Closeout::Judged(judgement);
    }
    Closeout::SendBack { judgement, situation, reason: format!("Bearing: {reason}") }
}

/// The files as they are, by every check, whoever changed what.
pub fn by_hand(work: &Work<'_>) -> Judgement {
    judge(work, &work.checks.iter().collect::<Vec<_>>())
}

fn judge(work: &Work<'_>, due: &[&CheckState]) -> Judgement {
    let open: Vec<_> = due.iter().copied().filter(|state| !state.standing.is_passed()).collect();
    let outside = &work.journey.outside_scope;
    let unchecked: Vec<_> = work.code().filter(|path| !work.checks.iter().any(|it| it.check.covers(path))).collect();
    let (word, why) = if open.iter().any(|state| state.standing.is_failed()) {
        ("failing", standings(&open))
    } else if !open.is_empty() {
        ("not verified", standings(&open))
    } else if !outside.is_empty() {
        ("not verified", outside_scope(outside))
    } else if work.checks.is_empty() {
        ("not verified", "bearing.toml defines no checks".to_owned())
    } else if due.is_empty() {
        ("not verified", format!("no check covers {}", shown(&unchecked)))
    } else {
        ("verified", format!("{} passed on these files", some_of(due.iter().map(|state| &state.check.name))))
    };
    let verified = word == "verified";
    let gap = (verified && !unchecked.is_empty()).then(|| format!("No check covers {}", shown(&unchecked)));
    let excuse = work.journey.may_stop.clone().filter(|_| !verified);
    let sentences = [format!("{word}: {why}")].into_iter().chain(excuse).chain(gap).chain(work.moved_goalposts());
    Judgement { verified, line: sentences.collect::<Vec<_>>().join(". ") + "." }
}

fn instructions(outside: &[PathBuf], failed: &[&CheckState], unrun: &[&CheckState], bearing: &str) -> String {
    let mut sentences = Vec::new();
    if !outside.is_empty() {
        sentences.push(format!(
            "{}. Restore what is outside it, or tell the owner why it must grow.",
            outside_scope(outside)
        ));
    }
    if !failed.is_empty() {
        let failed = standings(failed);
        sentences.push(format!(
            "{failed} on these files. Fix it and run `{bearing} verify`, or tell the owner that it fails."
        ));
    }
    if !unrun.is_empty() {
        sentences.push(format!("{}. Run `{bearing} verify` and report its result before you stop.", standings(unrun)));
    }
    sentences.join(" ")
}

/// Checks often stand alike, and their cause is then told once.
fn standings(states: &[&CheckState]) -> String {
    some_of(states.chunk_by(|one, other| one.standing == other.standing).filter_map(|alike| {
        let (last, others) = alike.split_last()?;
        let names =
            format!("{} and {}", first_of(MOST_NAMES, others.iter().map(|state| &state.check.name)), last.check.name);
        Some(match &last.standing {
            Standing::Failed(why) if !others.is_empty() => format!("{names} failed ({why})"),
            Standing::Stale(why) if !others.is_empty() => format!("{names} are stale ({why})"),
            Standing::NeverRun if !others.is_empty() => format!("{names} were never run"),
            _ => last.to_string(),
        })
    }))
}

fn outside_scope(paths: &[PathBuf]) -> String {
    format!("{} changed outside the Journey's scope", shown(paths))
}

fn shown(paths: &[impl AsRef<Path>]) -> String {
    some_of(paths.iter().map(|path| path.as_ref().display()))
}

impl Work<'_> {
    fn code(&self) -> impl Iterator<Item = &Path> {
        self.changes.iter().map(|change| change.path.as_path()).filter(|path| !is_prose(path))
    }

    /// A pass means less if the work also changed what passing is.
    fn moved_goalposts(&self) -> Vec<String> {
        let tests = |kind| {
            let changes = self.changes.iter().filter(|change| change.kind == kind && is_test(&change.path));
            some_of(changes.map(|change| change.path.display()))
        };
        let redefined = redefined(self.checks_before, self.checks);
        let lists = [
            ("Tests removed", tests(Kind::Removed)),
            ("Tests changed", tests(Kind::Changed)),
            ("Check definitions changed or removed", some_of(redefined)),
        ];
        let moved = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let mut sentences: Vec<_> = moved.map(|(what, list)| format!("{what}: {list}")).collect();
        sentences.extend((!sentences.is_empty()).then(|| "Act only if that weakens what is checked".to_owned()));
        sentences
    }
}

/// The names of the checks that are no longer defined as they were.
pub fn redefined<'a>(before: &'a [Check], now: &[CheckState]) -> Vec<&'a str> {
    before.iter().filter(|check| !now.iter().any(|it| it.check == **check)).map(|check| check.name.as_str()).collect()
}
