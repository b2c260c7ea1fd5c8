//! Working on one task in a worktree of its own. Whoever drives it makes the worktree, and afterwards brings its
//! changes into the Journey's checkout and calls [`super::task::done`] there.

use std::path::Path;

use anyhow::Result;
use bearing_journey::plan::Proof;
use bearing_journey::rules::Command;
use bearing_journey::{Files, Run, TaskState, listed};
use bearing_workspace::Project;
use bearing_workspace::journey::{Binding, Watch};
use bearing_workspace::snapshot::Snapshot;
use serde::Serialize;

use super::turn::Turn;
use super::{Summary, proofs};
use crate::verify::Watcher;
use crate::{Context, Refusal};

#[derive(Clone, Debug, Serialize)]
pub struct Judged {
    pub task: String,
    /// If not, the attempt has been recorded as a failure.
    pub passed: bool,
    /// What changed in the worktree since it was bound.
    pub files: Files,
    pub outside_scope: Vec<String>,
    pub runs: Vec<Run>,
    pub journey: Summary,
}

/// From now on, hooks in the worktree allow only this task's scope. Its present files are the baseline.
/// This writes the state folder, so it cannot run in an agent's sandbox.
pub fn bind(cx: &Context, id: &str, worktree: &Path) -> Result<()> {
    let (turn, other) = (Turn::sound(cx)?, Project::around(worktree));
    let task = turn.stored.plan.task(id)?;
    if other == cx.project || !other.is_worktree_of(&cx.project) {
        let cause = format!("{} is not another worktree of this repository", worktree.display());
        return Err(Refusal::new(cause, "Make one with `git worktree add`").into());
    }
    turn.stored.journey().proofs_to_finish(task, &Default::default())?;
    Binding::save_baseline(&other, &cx.dirs, &Snapshot::take(&other)?)?;
    let binding = Binding { checkout: cx.project.root.clone().into(), task: task.id.clone() };
    Ok(Watch::begin(&other, &cx.dirs, &turn.stored.folder.id, Some(binding))?)
}

/// Compares the worktree's changes with its task's scope, and runs the task's proofs there.
pub fn judge(cx: &Context, worktree: &Path, watch: &mut dyn Watcher) -> Result<Judged> {
    let other = Project::around(worktree);
    let unbound = || Refusal::new(format!("{} is bound to no task", worktree.display()), "Bind it first");
    let binding = Watch::stored(&other, &cx.dirs)?.and_then(|watch| watch.binding).ok_or_else(unbound)?;
    let turn = Turn::sound(cx)?;
    let plan = turn.stored.plan.clone();
    let task = plan.task(&binding.task)?;
    let due: Vec<Proof> =
        turn.stored.journey().proofs_to_finish(task, &Default::default())?.into_iter().cloned().collect();
    drop(turn);

    let (files, outside_scope) = binding.changes(&other, &cx.dirs, &plan, &Snapshot::take(&other)?)?;
    let runs = if outside_scope.is_empty() { proofs::run(&other, &due, watch)? } else { Vec::new() };
    let mut turn = Turn::sound(cx)?;
    turn.require_same_plan(&plan)?;
    let passed = turn.stored.journey().is_evidence(task, &runs);
    if !outside_scope.is_empty() {
        let why = format!("{} changed outside its scope", listed(&outside_scope));
        turn.run(Command::Move { task: task.id.clone(), to: TaskState::CorrectionRequired, why })?;
    } else if !passed {
        turn.run(Command::Finish { task: task.id.clone(), candidate: Default::default(), runs: runs.clone() })?;
    }
    Ok(Judged { task: task.id.clone(), passed, files, outside_scope, runs, journey: turn.save()? })
}

/// Call it before the worktree is removed.
pub fn unbind(cx: &Context, worktree: &Path) -> Result<()> {
    Ok(Binding::release(&Project::around(worktree), &cx.dirs)?)
}
