//! Gates: which tasks are reviewed together, and the one review that each gets.

use std::path::Path;

use super::{ASK_OWNER, Candidate, Draft, Journey};
use crate::problem::refuse;
use crate::{Cadence, Event, Files, Outcome, Refusal, Review, Role, TaskState, listed};

pub(super) const CHANGED: &str = "The files changed after the review";
pub(super) const OWNERS_WAYS: &str = "Only the owner can go on: `bearing approve` accepts the candidate, \
    `bearing journey rework` orders more work and `bearing journey cancel` ends the Journey";

impl Journey<'_> {
    /// The tasks whose review is under way or due.
    pub fn gate(self) -> Option<Vec<String>> {
        if let Some(round) = self.state.round() {
            return Some(round.tasks.clone());
        }
        if self.state.assurance().is_empty() {
            return None;
        }
        let in_order = self.plan.waves.iter().flatten().cloned();
        let units: Vec<Vec<String>> = match self.plan.settings.cadence {
            Cadence::AtEnd => vec![in_order.collect()],
            Cadence::PerWave => self.plan.waves.clone(),
            Cadence::PerSlice => in_order.map(|id| vec![id]).collect(),
        };
        units.into_iter().find_map(|mut unit| {
            unit.retain(|id| self.state.task(id) != TaskState::Cancelled && !self.state.has_passed_review(id));
            (!unit.is_empty() && unit.iter().all(|id| self.state.task(id).has_evidence())).then_some(unit)
        })
    }

    /// The tasks to be judged, if this candidate may be reviewed now.
    pub fn require_reviewable(self, candidate: &Candidate) -> Result<Vec<String>, Refusal> {
        self.require_approved()?;
        if self.state.assurance().is_empty() {
            return refuse("The plan asks for no review", "Run `bearing journey close`");
        }
        let (gate, busy) = (self.gate(), self.tasks_in(TaskState::InProgress).next());
        match (gate, busy.or(self.unproved())) {
            _ if self.state.round_outcome() == Some(Outcome::Blocked) => {
                refuse("There is one review, and it is over", OWNERS_WAYS)
            }
            _ if self.state.round_outcome().is_some() => {
                refuse("There is one review, and it is over", "Finish the repair and run `bearing journey close`")
            }
            (Some(gate), _) if busy.is_none() => match self.state.round() {
                Some(round) if round.candidate != candidate.fingerprint => refuse(
                    "The files changed after the first verdict",
                    "Undo the change, or ask the owner to run `bearing journey rework`",
                ),
                _ => self.require_no_strays(candidate).map(|()| gate),
            },
            (_, Some(task)) => refuse(
                format!("Nothing is ready for review: {} is {}", task.id, self.state.task(&task.id)),
                format!("Finish it. {}", self.way_on(&task.id)),
            ),
            (_, None) => refuse("There is one review, and it is over", "Run `bearing journey close`"),
        }
    }

    pub fn require_role(self, role: Role) -> Result<(), Refusal> {
        match self.state.assurance() {
            roles if roles.contains(&role) => Ok(()),
            roles => refuse(
                format!("The plan does not ask for the {role}"),
                format!("Use --role with one of {}", listed(roles)),
            ),
        }
    }

    /// The changed files that belong to these tasks.
    pub fn files_of(self, tasks: &[String], candidate: &Candidate) -> Files {
        let tasks: Vec<_> = self.plan.tasks.iter().filter(|task| tasks.contains(&task.id)).collect();
        let mut files = candidate.files.clone();
        files.retain(|path, _| tasks.iter().any(|task| self.plan.covers(task, Path::new(path))));
        files
    }

    /// For an agent that wants to change reviewed work.
    pub(super) fn way_on_from_review(self) -> &'static str {
        match (self.state.round(), self.state.round_outcome()) {
            (Some(_), None) => "Collect every verdict first; if one asks for it, the repair opens all scopes",
            (_, Some(Outcome::Repairable)) => "The repair is open: make it, then run `bearing journey close`",
            _ => "After its review, only the owner can order more work, with `bearing journey rework`",
        }
    }

    pub(super) fn is_under_review(self, id: &str) -> bool {
        self.state.rounds.iter().any(|round| round.tasks.iter().any(|task| task == id))
    }

    /// The verdicts that wait for the owner's confirmation.
    pub fn declared(self) -> Vec<Review> {
        self.state.round().iter().flat_map(|round| &round.reviews).filter(|review| !review.counts()).cloned().collect()
    }
}

impl Draft<'_> {
    pub(super) fn submit(&mut self, review: Review, candidate: &Candidate) -> Result<(), Refusal> {
        let tasks = self.journey().require_reviewable(candidate)?;
        let role = review.report.role;
        self.journey().require_role(role)?;
        if review.candidate != candidate.fingerprint {
            return refuse(
                "The files changed after the packet was made",
                "Run `bearing review packet` and judge them as they are",
            );
        }
        let earlier =
            self.state.round().and_then(|round| round.reviews.iter().find(|earlier| earlier.report.role == role));
        if let Some(earlier) = earlier.filter(|earlier| !earlier.yields_to(&review)) {
            let next = if earlier.counts() { "Collect the other roles' verdicts" } else { ASK_OWNER };
            return refuse(format!("There is one review, and the {role} has given its verdict"), next);
        }
        self.await_role(&tasks, role);
        self.record(Event::Reviewed { tasks, review });
        self.conclude(candidate);
        Ok(())
    }

    /// Moves the gate's tasks on after a verdict, and passes the gate once all the verdicts allow it.
    pub(super) fn conclude(&mut self, candidate: &Candidate) {
        let Some(round) = self.state.round().cloned() else { return };
        match (round.missing(self.state.assurance()).first(), self.state.round_outcome()) {
            (Some(role), _) => self.await_role(&round.tasks, *role),
            (None, Some(Outcome::Passed)) => {
                // A declared verdict may be confirmed after the files have moved on. It vouches for none of those.
                let is_current = round.candidate == candidate.fingerprint;
                let files = if is_current { self.journey().files_of(&round.tasks, candidate) } else { Files::new() };
                self.pass_gate(&round.tasks, round.candidate.clone(), files);
            }
            (None, _) => self.leave_review(&round.tasks),
        }
    }

    pub(super) fn pass_gate(&mut self, tasks: &[String], candidate: String, files: Files) {
        self.record(Event::GatePassed { candidate, files });
        self.accept(tasks);
    }

    pub(super) fn accept(&mut self, tasks: &[String]) {
        self.leave_review(tasks);
        self.shift(&self.those_in(tasks, &[TaskState::EvidenceReady]), TaskState::Acceptance, "");
    }

    fn await_role(&mut self, tasks: &[String], role: Role) {
        let elsewhere: Vec<String> = tasks.iter().filter(|id| self.state.task(id) != role.stage()).cloned().collect();
        self.leave_review(&elsewhere);
        self.shift(&self.those_in(&elsewhere, &[TaskState::EvidenceReady]), role.stage(), "");
    }

    fn leave_review(&mut self, tasks: &[String]) {
        self.shift(&self.those_in(tasks, &[TaskState::Validating, TaskState::Reviewing]), TaskState::EvidenceReady, "");
    }

    fn those_in(&self, tasks: &[String], states: &[TaskState]) -> Vec<String> {
        tasks.iter().filter(|id| states.contains(&self.state.task(id))).cloned().collect()
    }
}
