//! The one next step of a Journey, for people and for whatever drives it.

use std::fmt;

use serde::Serialize;

use crate::rules::Journey;
use crate::{LeaseState, Outcome, Role, TaskState, listed};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Next {
    /// Write or fix the plan, and map it.
    Plan,
    ReviewPlan {
        slots: Vec<usize>,
    },
    Approve,
    /// `startable` holds the earliest wave that can start, failed tasks included.
    Work {
        in_progress: Vec<String>,
        startable: Vec<String>,
        /// The first of those has failed, and so needs a new hypothesis.
        is_retry: bool,
    },
    Review {
        roles: Vec<Role>,
    },
    Repair,
    Close,
    /// Only tasks that wait on something are left.
    Wait {
        tasks: Vec<String>,
    },
    Owner {
        why: String,
    },
    Resume,
    Done,
}

impl Journey<'_> {
    pub fn next(self) -> Next {
        let Self { state, plan } = self;
        if state.ending.is_some() {
            Next::Done
        } else if state.lease.state == LeaseState::Paused {
            Next::Resume
        } else if !plan.problems.is_empty() || !self.is_approved() && state.mapped.as_ref() != Some(&plan.digest) {
            Next::Plan
        } else if state.approval.is_none() && state.planning.is_some() && !state.open_slots().is_empty() {
            Next::ReviewPlan { slots: state.open_slots() }
        } else if !self.is_approved() {
            Next::Approve
        } else {
            self.next_at_gate().unwrap_or_else(|| self.next_task())
        }
    }

    fn next_at_gate(self) -> Option<Next> {
        self.gate().filter(|_| self.tasks_in(TaskState::InProgress).next().is_none())?;
        let state = self.state;
        let is_given =
            |role: &Role| state.round().is_some_and(|round| round.reviews.iter().any(|each| each.report.role == *role));
        let roles: Vec<Role> = state.assurance().iter().copied().filter(|role| !is_given(role)).collect();
        let owner = |why: &str| Next::Owner { why: why.to_owned() };
        Some(match state.round_outcome() {
            None if roles.is_empty() => owner("a declared verdict needs confirming"),
            None => Next::Review { roles },
            Some(Outcome::Repairable) => Next::Repair,
            Some(_) if state.round()?.repaired.is_some() => owner("the one repair failed"),
            Some(_) => owner("the review blocked the candidate"),
        })
    }

    fn next_task(self) -> Next {
        let ids = |state| self.tasks_in(state).map(|task| task.id.clone()).collect::<Vec<_>>();
        let can_start = |id: &&String| {
            matches!(self.state.task(id), TaskState::Proposed | TaskState::Ready | TaskState::CorrectionRequired)
                && self.plan.task(id).is_ok_and(|task| self.require_turn(task).is_ok())
        };
        let waves = self.plan.waves.iter().map(|wave| wave.iter().filter(can_start).cloned().collect::<Vec<_>>());
        let startable = waves.into_iter().find(|wave| !wave.is_empty()).unwrap_or_default();
        let (in_progress, escalated, waiting) =
            (ids(TaskState::InProgress), ids(TaskState::OwnerDecisionRequired), ids(TaskState::WaitingOn));
        let states =
            || self.plan.task_ids().map(|id| self.state.task(id)).filter(|state| *state != TaskState::Cancelled);
        if !in_progress.is_empty() || !startable.is_empty() {
            let is_retry = startable.first().is_some_and(|id| self.state.task(id) == TaskState::CorrectionRequired);
            Next::Work { in_progress, startable, is_retry }
        } else if !escalated.is_empty() {
            Next::Owner { why: format!("{} needs a decision", listed(escalated)) }
        } else if !waiting.is_empty() {
            Next::Wait { tasks: waiting }
        } else if states().next().is_some() && states().all(TaskState::has_evidence) {
            Next::Close
        } else {
            Next::Owner { why: "the remaining work rests on cancelled tasks, so the plan must change".to_owned() }
        }
    }
}

impl fmt::Display for Next {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plan => write!(out, "fill in the plan and design, then run `bearing journey map`"),
            Self::ReviewPlan { slots } => reviewers(out, "--role plan-reviewer --slot", slots),
            Self::Approve => write!(out, "ask the owner to read review.html and run `bearing approve`"),
            Self::Work { in_progress, startable, is_retry } => match (in_progress.first(), startable.first()) {
                (Some(id), _) => write!(out, "finish {}, then run `bearing task done {id}`", listed(in_progress)),
                (None, Some(id)) if *is_retry => write!(out, "run `bearing task start {id} --why HYPOTHESIS`"),
                (None, id) => write!(out, "run `bearing task start {}`", id.map_or("ID", String::as_str)),
            },
            Self::Review { roles } => reviewers(out, "--role", roles),
            Self::Repair => {
                write!(out, "make the one repair, check it with `bearing verify`, then run `bearing journey close`")
            }
            Self::Close => write!(out, "run `bearing journey close`"),
            Self::Wait { tasks } => {
                write!(out, "{} is WAITING_ON; when the wait is over, use `bearing task move`", listed(tasks))
            }
            Self::Owner { why } => write!(out, "ask the owner to run `bearing approve`: {why}"),
            Self::Resume => write!(out, "the Journey is paused; `bearing journey resume` goes on"),
            Self::Done => write!(out, "nothing; the Journey is closed"),
        }
    }
}

/// The first reviewer's command as it is typed, and what differs for the others.
fn reviewers(out: &mut fmt::Formatter<'_>, option: &str, values: &[impl fmt::Display]) -> fmt::Result {
    let Some((first, others)) = values.split_first() else { return Ok(()) };
    write!(out, "have a fresh session or subagent run `bearing review packet {option} {first}`")?;
    others.iter().try_for_each(|value| write!(out, ", another with {value}"))
}
