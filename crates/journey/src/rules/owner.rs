//! What only the owner can do.

use super::{Candidate, Draft, Journey, required};
use crate::problem::refuse;
use crate::{Event, Files, Lease, LeaseState, Lineup, Refusal, TaskState};

#[derive(Clone, Debug)]
pub enum Ruling {
    /// `revision` is the present HEAD, and `inherited` what the branch has already changed.
    Approve {
        revision: Option<String>,
        inherited: Files,
        lineup: Option<Lineup>,
    },
    /// The declared verdicts came from someone other than an author.
    Confirm {
        candidate: Candidate,
    },
    /// The changes that no task accounts for may stay.
    Excuse {
        candidate: Candidate,
    },
    /// The candidate may close as it is, whatever the verdicts say of it. Its proofs must still pass.
    Accept {
        candidate: Candidate,
    },
    /// More work on these tasks, or on all that are finished, and then a fresh review. Before approval: on the plan.
    Rework {
        tasks: Vec<String>,
        why: String,
    },
    Move {
        task: String,
        to: TaskState,
        why: String,
    },
    Pause,
    /// The Journey goes on from this checkout and revision.
    Recover {
        lease: Lease,
    },
    Cancel {
        why: String,
    },
}

impl Journey<'_> {
    /// Whether the verdicts are in, and only the owner's acceptance would let this candidate pass.
    pub fn needs_acceptance(self, candidate: &Candidate) -> bool {
        match self.state.round() {
            Some(_) => self.state.round_outcome().is_some(),
            None => {
                let is_reviewed =
                    !self.state.assurance().is_empty() && self.gate().is_none() && self.unproved().is_none();
                is_reviewed && self.state.cleared.as_ref() != Some(&candidate.fingerprint)
            }
        }
    }
}

impl Draft<'_> {
    pub(super) fn rule(&mut self, ruling: Ruling) -> Result<(), Refusal> {
        match ruling {
            Ruling::Approve { revision, inherited, lineup } => self.approve(revision, inherited, lineup)?,
            Ruling::Confirm { candidate } => self.confirm(&candidate)?,
            Ruling::Excuse { candidate } => {
                self.journey().require_approved()?;
                self.excuse(self.journey().strays(&candidate));
            }
            Ruling::Accept { candidate } => self.accept_candidate(candidate)?,
            Ruling::Rework { tasks, why } => self.rework(&tasks, &required(&why, "what is to change")?)?,
            Ruling::Move { task, to, why } => self.move_task(self.plan.task(&task)?, to, &why)?,
            Ruling::Pause if self.state.lease.state == LeaseState::Paused => {}
            Ruling::Pause => self.record(Event::Paused),
            Ruling::Recover { lease } => {
                self.record(Event::Recovered { lease: Lease { generation: self.state.lease.generation + 1, ..lease } });
            }
            Ruling::Cancel { why } => {
                self.shift(&self.state.tasks.keys().cloned().collect::<Vec<_>>(), TaskState::Cancelled, "");
                self.record(Event::Cancelled { why });
            }
        }
        Ok(())
    }

    fn approve(&mut self, revision: Option<String>, inherited: Files, lineup: Option<Lineup>) -> Result<(), Refusal> {
        self.journey().require_valid()?;
        if self.journey().is_approved() {
            return refuse("This plan is already approved", "Run `bearing status` to see what is next");
        }
        self.note_mapped(lineup);
        let plan = self.plan;
        let tasks = plan.tasks.iter().map(|task| (task.id.clone(), plan.terms_of(task))).collect();
        let assurance = plan.settings.assurance.clone();
        self.record(Event::Approved { digest: plan.digest.clone(), revision, tasks, assurance, inherited });
        Ok(())
    }

    fn confirm(&mut self, candidate: &Candidate) -> Result<(), Refusal> {
        self.journey().require_approved()?;
        if self.journey().declared().is_empty() {
            return refuse("No verdict waits for confirmation", "Run `bearing status` to see what is next");
        }
        self.record(Event::Confirmed);
        self.conclude(candidate);
        Ok(())
    }

    fn excuse(&mut self, files: Files) {
        if !files.is_empty() {
            self.record(Event::Excused { files });
        }
    }

    fn accept_candidate(&mut self, candidate: Candidate) -> Result<(), Refusal> {
        self.journey().require_approved()?;
        if !self.journey().needs_acceptance(&candidate) {
            return refuse("No reviewed candidate waits for acceptance", "Collect the required verdicts first");
        }
        self.excuse(self.journey().unsettled(&candidate));
        self.record(Event::Accepted { candidate: candidate.fingerprint.clone() });
        if let Some(round) = self.state.round().cloned() {
            let files = self.journey().files_of(&round.tasks, &candidate);
            self.pass_gate(&round.tasks, candidate.fingerprint, files);
        }
        Ok(())
    }

    fn rework(&mut self, named: &[String], why: &str) -> Result<(), Refusal> {
        if self.state.approval.is_none() {
            self.record(Event::ChangesRequested { why: why.to_owned() });
            return Ok(());
        }
        self.journey().require_approved()?;
        let named = named.iter().map(|id| Ok(self.plan.task(id)?.id.clone())).collect::<Result<Vec<_>, Refusal>>()?;
        let all =
            || self.state.round().map_or_else(|| self.plan.task_ids().cloned().collect(), |round| round.tasks.clone());
        let mut tasks = if named.is_empty() { all() } else { named };
        tasks.retain(|id| self.state.task(id).has_evidence());
        if tasks.is_empty() {
            return refuse("None of those tasks is finished", "Let the work go on, or change the plan");
        }
        if let Some(round) = self.state.round().filter(|round| !round.tasks.iter().any(|id| tasks.contains(id))) {
            return refuse(
                format!("The review of {} is not over", crate::listed(&round.tasks)),
                "Include one of those tasks, or let it end first",
            );
        }
        self.shift(&tasks, TaskState::CorrectionRequired, why);
        self.shift(&tasks, TaskState::Ready, why);
        Ok(())
    }
}
