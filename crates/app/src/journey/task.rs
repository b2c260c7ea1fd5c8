//! Starting, finishing and moving one task.

use std::path::Path;

use anyhow::Result;
use bearing_journey::plan::{Proof, Task};
use bearing_journey::rules::{Command, Ruling};
use bearing_journey::{Next, Run, TaskState};
use bearing_model::proof::CheckState;
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{config, receipts};
use serde::Serialize;

use super::shareable::shareable;
use super::turn::Turn;
use super::view::masked_plan;
use super::{Summary, proofs, survey};
use crate::owner::Confirmed;
use crate::verify::Watcher;
use crate::{Context, Refusal};

/// What whoever implements a task needs to know.
#[derive(Clone, Debug, Serialize)]
pub struct Assignment {
    pub task: Task,
    pub proofs: Vec<Proof>,
    /// The runs of its last attempt, if that failed.
    pub failed: Vec<Run>,
    pub journey: Summary,
}

#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    pub task: String,
    /// Whether the runs are the evidence that the task needs.
    pub passed: bool,
    pub runs: Vec<Run>,
    /// If a review is next, the checks that have not passed on these files.
    pub unverified: Vec<CheckState>,
    pub journey: Summary,
}

/// Opens the task's scope. A task that has failed needs a new hypothesis; others ignore it.
pub fn start(cx: &Context, id: &str, hypothesis: &str) -> Result<Assignment> {
    let mut turn = Turn::sound(cx)?;
    turn.run(Command::Start { task: id.to_owned(), hypothesis: shareable(&cx.project, hypothesis) })?;
    survey::require_capabilities(cx, &turn.stored.plan)?;
    let plan = masked_plan(&turn.stored)?;
    let task = Task { status: TaskState::InProgress, ..plan.task(id)?.clone() };
    let last = turn.stored.state.tasks.get(&task.id).filter(|progress| progress.failures > 0);
    let failed = last.map(|progress| progress.runs.clone()).unwrap_or_default();
    Ok(Assignment { proofs: plan.proofs_of(&task).into_iter().cloned().collect(), task, failed, journey: turn.save()? })
}

/// Compares the changes with the scope, runs the task's proofs and records the receipt.
pub fn done(cx: &Context, id: &str, watch: &mut dyn Watcher) -> Result<Attempt> {
    let turn = Turn::sound(cx)?;
    let (plan, before) = (turn.stored.plan.clone(), turn.candidate()?);
    let task = plan.task(id)?;
    let due: Vec<Proof> = turn.stored.journey().proofs_to_finish(task, &before)?.into_iter().cloned().collect();
    let failures = |turn: &Turn| turn.stored.state.tasks.get(&task.id).map_or(0, |progress| progress.failures);
    let failed_before = failures(&turn);
    // Other tasks go on while the proofs run.
    drop(turn);
    let runs = proofs::run(&cx.project, &due, watch)?;

    let mut turn = Turn::sound(cx)?;
    turn.require_same_plan(&plan)?;
    if failures(&turn) != failed_before {
        return Err(Refusal::new(
            format!("Another command has judged this attempt at {}", task.id),
            "Run `bearing status`",
        )
        .into());
    }
    let candidate = turn.candidate()?;
    let is_anothers = |path: &str| plan.tasks.iter().any(|other| plan.covers(other, Path::new(path)));
    proofs::require_undisturbed(&before.files, &candidate.files, |path| {
        plan.covers(task, Path::new(path)) || !is_anothers(path)
    })?;
    let passed = turn.stored.journey().is_evidence(task, &runs);
    turn.run(Command::Finish { task: task.id.clone(), candidate, runs: runs.clone() })?;
    let next = turn.stored.journey().next();
    let must_be_green = matches!(next, Next::Review { .. }) && !turn.stored.journey().has_red_tests();
    let unverified = if must_be_green { unverified(cx)? } else { Vec::new() };
    // The page is for whoever takes over from the implementer.
    let journey = if matches!(next, Next::Work { .. }) { turn.save() } else { turn.publish() }?;
    Ok(Attempt { task: task.id.clone(), passed, runs, unverified, journey })
}

fn unverified(cx: &Context) -> Result<Vec<CheckState>> {
    let checks = config::settings(&cx.project, &cx.dirs)?.checks;
    let mut states = receipts::standings(&cx.project, &checks, &Snapshot::take(&cx.project)?);
    states.retain(|state| !state.standing.is_passed());
    Ok(states)
}

/// Any other legal transition that is not the owner's.
pub fn shift(cx: &Context, id: &str, to: TaskState, why: &str) -> Result<Summary> {
    let mut turn = Turn::sound(cx)?;
    turn.run(Command::Move { task: id.to_owned(), to, why: shareable(&cx.project, why) })?;
    if to == TaskState::InProgress {
        survey::require_capabilities(cx, &turn.stored.plan)?;
    }
    turn.save()
}

/// Whether the move is legal, and needs [`shift_as_owner`].
pub fn is_owners_move(cx: &Context, id: &str, to: TaskState) -> Result<bool> {
    let turn = Turn::sound(cx)?;
    let (journey, task) = (turn.stored.journey(), turn.stored.plan.task(id)?);
    Ok(journey.is_owners_move(task, to) && journey.successors(&task.id).contains(&to))
}

pub fn shift_as_owner(cx: &Context, owner: &Confirmed, id: &str, to: TaskState, why: &str) -> Result<Summary> {
    let mut turn = Turn::sound(cx)?;
    turn.rule(owner, Ruling::Move { task: id.to_owned(), to, why: shareable(&cx.project, why) })?;
    turn.publish()
}
