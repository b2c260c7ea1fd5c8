//! Closing a gate after its one repair, and closing the Journey.

use super::review::{CHANGED, OWNERS_WAYS};
use super::{ASK_OWNER, Candidate, Draft, Journey};
use crate::plan::{Proof, Task};
use crate::problem::refuse;
use crate::{Event, Outcome, Phase, Refusal, Run, TaskState, listed};

/// What has to pass.
#[derive(Clone, Debug)]
pub struct Closing<'a> {
    pub proofs: Vec<&'a Proof>,
    /// False while tests are red by design, waiting for a later task.
    pub checks: bool,
}

impl<'a> Journey<'a> {
    /// What to run, if the Journey, or the gate that is being repaired, may close on this candidate.
    pub fn require_closable(self, candidate: &Candidate, hot: &[String]) -> Result<Closing<'a>, Refusal> {
        self.require_approved()?;
        match (self.state.round(), self.state.round_outcome()) {
            (Some(round), Some(Outcome::Repairable)) if round.candidate == candidate.fingerprint => {
                return refuse(
                    "The review asked for a repair, and nothing has changed",
                    "Fix its findings first; `bearing journey show` lists them",
                );
            }
            (_, Some(Outcome::Repairable)) => {}
            (Some(round), Some(_)) if round.repaired.is_some() => {
                return refuse("There is one repair, and it failed", OWNERS_WAYS);
            }
            (_, Some(_)) => return refuse("The review blocked this candidate", OWNERS_WAYS),
            (_, None) => self.require_assured(candidate, hot)?,
        }
        self.require_no_strays(candidate)?;
        Ok(self.due())
    }

    fn require_assured(self, candidate: &Candidate, hot: &[String]) -> Result<(), Refusal> {
        let roles = self.state.assurance();
        if !self.declared().is_empty() {
            return refuse(
                "No hook could tell who gave a verdict, so it counts only once the owner confirms it",
                ASK_OWNER,
            );
        }
        if self.gate().is_some() {
            let missing = self.state.missing_verdicts();
            let next = "Have a fresh session or subagent run `bearing review packet`";
            return refuse(format!("The verdict of the {} is missing", listed(missing)), next);
        }
        if let Some(task) = self.unproved() {
            return refuse(
                format!("{} is {}", task.id, self.state.task(&task.id)),
                "Finish every task first; `bearing status` shows what is next",
            );
        }
        if self.live_tasks().next().is_none() {
            refuse("Every task is cancelled", "Ask the owner to run `bearing journey cancel`")
        } else if roles.is_empty() && !hot.is_empty() {
            let next = "Set `required_assurance: park-ranger`, and ask the owner to run `bearing approve`";
            refuse(format!("{} is a hot path, so checks alone cannot close the Journey", listed(hot)), next)
        } else if !roles.is_empty() && self.state.cleared.as_ref() != Some(&candidate.fingerprint) {
            refuse(CHANGED, format!("Undo the change, or stop here. {OWNERS_WAYS}"))
        } else {
            Ok(())
        }
    }

    pub(super) fn unproved(self) -> Option<&'a Task> {
        self.live_tasks().find(|task| !self.state.task(&task.id).has_evidence())
    }

    /// Whether tests have been written that a later task is to make pass.
    pub fn has_red_tests(self) -> bool {
        !self.due().checks
    }

    /// At the end, every proof. Before that, those that a finished task has made pass.
    fn due(self) -> Closing<'a> {
        let is_last = self.unproved().is_none();
        let finished: Vec<&Task> = self.live_tasks().filter(|task| self.state.task(&task.id).has_evidence()).collect();
        let is_green =
            |id: &String| finished.iter().any(|task| task.proves.contains(id) && (is_last || !task.writes_tests()));
        Closing {
            proofs: self.plan.proofs.iter().filter(|proof| is_green(&proof.id)).collect(),
            checks: finished.iter().flat_map(|task| &task.proves).all(is_green),
        }
    }
}

impl Draft<'_> {
    pub(super) fn close(&mut self, candidate: Candidate, hot: &[String], runs: Vec<Run>) -> Result<(), Refusal> {
        let journey = self.journey();
        let due = journey.require_closable(&candidate, hot)?;
        let ran = |proof: &&Proof| runs.iter().any(|run| run.name == proof.id);
        let passed = due.proofs.iter().all(ran) && runs.iter().all(Run::passed);
        if let Some(round) = self.state.round().filter(|_| self.state.phase() == Phase::Repairing).cloned() {
            let repair = journey.unsettled(&candidate);
            let files = journey.files_of(&round.tasks, &candidate).into_iter().chain(repair.clone()).collect();
            self.record(Event::Repaired { passed, runs: runs.clone(), files: repair });
            if passed {
                self.pass_gate(&round.tasks, candidate.fingerprint.clone(), files);
            }
        }
        if passed && self.journey().unproved().is_none() && self.journey().gate().is_none() {
            let tasks: Vec<String> = self.plan.task_ids().cloned().collect();
            self.accept(&tasks);
            self.shift(&tasks, TaskState::Complete, "");
            self.record(Event::Closed { candidate: candidate.fingerprint, runs, files: candidate.files });
        }
        Ok(())
    }
}
