//! Starting, finishing and moving tasks, and the correction budget.

use std::path::Path;
use std::slice;

use super::{ASK_OWNER, Candidate, Draft, Journey};
use crate::plan::{Proof, Task};
use crate::problem::refuse;
use crate::words::squeezed;
use crate::{By, Cadence, Event, Refusal, Route, Run, TaskState, listed, scope};

/// A task that has failed this often goes to the owner.
pub const ATTEMPTS: usize = 3;

impl<'a> Journey<'a> {
    pub fn successors(self, id: &str) -> Vec<TaskState> {
        let left = self.state.tasks.get(id).and_then(|task| task.left.last().copied());
        self.state.task(id).successors(left)
    }

    /// Whether only the owner can make this move.
    pub fn is_owners_move(self, task: &Task, to: TaskState) -> bool {
        to == TaskState::Cancelled || self.state.task(&task.id) == TaskState::OwnerDecisionRequired
    }

    fn require_dependencies(self, task: &Task) -> Result<(), Refusal> {
        match task.depends_on.iter().find(|id| !self.state.task(id).has_evidence()) {
            Some(id) => refuse(
                format!("{} depends on {id}, which is {}", task.id, self.state.task(id)),
                format!("Finish {id} first. {}", self.way_on(id)),
            ),
            None => Ok(()),
        }
    }

    /// Whether the task's scope may open now.
    pub(crate) fn require_turn(self, task: &Task) -> Result<(), Refusal> {
        self.require_dependencies(task)?;
        if let Some(gate) = self.gate().filter(|gate| !gate.contains(&task.id)) {
            return refuse(
                format!("The review of {} comes first", listed(gate)),
                "Run `bearing status` to see what it needs",
            );
        }
        let wave = self.plan.wave_of(&task.id);
        let settings = &self.plan.settings;
        let is_behind =
            |other: &&Task| self.plan.wave_of(&other.id) < wave && !self.state.task(&other.id).has_evidence();
        if settings.cadence == Cadence::PerWave
            && let Some(other) = self.live_tasks().find(is_behind)
        {
            return refuse(
                format!("Waves are reviewed in turn, and {} is in an earlier one", other.id),
                format!("Finish {} first", other.id),
            );
        }
        for other in self.tasks_in(TaskState::InProgress) {
            let cause = if scope::overlap(&other.writes.scope, &task.writes.scope) {
                format!("{} is in progress, and its scope overlaps that of {}", other.id, task.id)
            } else if settings.route == Some(Route::Explorer) && self.plan.wave_of(&other.id) != wave {
                format!("An Explorer Journey runs one wave at a time, and {} is in progress in another", other.id)
            } else {
                continue;
            };
            return refuse(cause, format!("Finish it first: `bearing task done {}`", other.id));
        }
        Ok(())
    }

    /// The proofs to run, if the task may be judged on this candidate.
    pub fn proofs_to_finish(self, task: &Task, candidate: &Candidate) -> Result<Vec<&'a Proof>, Refusal> {
        self.require_approved()?;
        match self.state.task(&task.id) {
            TaskState::InProgress => self.require_no_strays(candidate).map(|()| self.plan.proofs_of(task)),
            state => Err(self.not_now(task, state)),
        }
    }

    /// Whether these runs are the evidence that the task needs. A task that writes tests must have seen them fail.
    pub fn is_evidence(self, task: &Task, runs: &[Run]) -> bool {
        let was_red = self.state.tasks.get(&task.id).is_some_and(|progress| progress.proved);
        let is_right =
            |run: &Run| if task.writes_tests() { run.is_red() || was_red && run.passed() } else { run.passed() };
        task.proves.iter().all(|id| runs.iter().any(|run| run.name == *id && is_right(run)))
    }

    fn not_now(self, task: &Task, state: TaskState) -> Refusal {
        Refusal::new(format!("{} is {state}", task.id), self.way_on(&task.id))
    }

    /// The command that takes a task further from where it is.
    pub(super) fn way_on(self, id: &str) -> String {
        let progress = self.state.tasks.get(id).cloned().unwrap_or_default();
        match (self.state.task(id), progress.left.last()) {
            (TaskState::OwnerDecisionRequired, _) if progress.failures >= ATTEMPTS => {
                format!("It has used its {ATTEMPTS} attempts. {ASK_OWNER}, and bring the evidence")
            }
            (TaskState::OwnerDecisionRequired, _) => ASK_OWNER.to_owned(),
            (TaskState::WaitingOn, Some(left)) => {
                format!("When the wait is over, run `bearing task move {id} {left} --why TEXT`")
            }
            (TaskState::CorrectionRequired, _) => format!("Run `bearing task start {id} --why HYPOTHESIS`"),
            (TaskState::Proposed | TaskState::Ready, _) => format!("Run `bearing task start {id}` first"),
            (TaskState::InProgress, _) => format!("Run `bearing task done {id}` when its work is there"),
            _ => "Run `bearing status` to see what is next".to_owned(),
        }
    }
}

impl Draft<'_> {
    pub(super) fn start(&mut self, task: &Task, hypothesis: &str) -> Result<(), Refusal> {
        self.journey().require_approved()?;
        match self.state.task(&task.id) {
            // So that a command that was cut short can simply be run again.
            TaskState::InProgress => return Ok(()),
            TaskState::Proposed | TaskState::CorrectionRequired => {
                self.move_task(task, TaskState::Ready, hypothesis)?
            }
            TaskState::Ready => {}
            state => return Err(self.journey().not_now(task, state)),
        }
        let why = self.state.tasks.get(&task.id).map(|progress| progress.why.clone()).unwrap_or_default();
        self.move_task(task, TaskState::InProgress, &why)
    }

    pub(super) fn finish(&mut self, task: &Task, candidate: &Candidate, runs: Vec<Run>) -> Result<(), Refusal> {
        let journey = self.journey();
        journey.proofs_to_finish(task, candidate)?;
        let passed = journey.is_evidence(task, &runs);
        let mut files = journey.unsettled(candidate);
        files.retain(|path, _| passed && self.plan.covers(task, Path::new(path)));
        let why = match task.writes_tests() {
            true => "its new tests did not fail".to_owned(),
            false => format!("{} failed", listed(runs.iter().filter(|run| !run.passed()).map(|run| &run.name))),
        };
        self.record(Event::Proved { task: task.id.clone(), passed, runs, files });
        if passed {
            self.shift(slice::from_ref(&task.id), TaskState::EvidenceReady, "");
        } else {
            self.fail(task, &why);
        }
        Ok(())
    }

    pub(super) fn move_task(&mut self, task: &Task, to: TaskState, why: &str) -> Result<(), Refusal> {
        let (journey, id) = (self.journey(), &task.id);
        journey.require_approved()?;
        let (from, successors) = (self.state.task(id), journey.successors(id));
        if !successors.contains(&to) {
            let next = match successors.as_slice() {
                [] => "Add a new task to the plan instead".to_owned(),
                _ if to == TaskState::Complete => {
                    "Only `bearing journey close` completes tasks, after `bearing task done` and the review".to_owned()
                }
                legal => format!("From there it can go to {}", listed(legal)),
            };
            return refuse(format!("{id} cannot go from {from} to {to}"), next);
        }
        if self.by == By::Agent && journey.is_owners_move(task, to) {
            return refuse(
                format!("Only the owner can move {id} from {from} to {to}"),
                format!("Ask them to run `bearing task move {id} {to} --why TEXT`"),
            );
        }
        match to {
            TaskState::InProgress => journey.require_turn(task)?,
            _ if from.is_parked() => {}
            TaskState::Ready if from == TaskState::CorrectionRequired => self.require_new_hypothesis(task, why)?,
            TaskState::Ready => journey.require_dependencies(task)?,
            TaskState::CorrectionRequired if journey.is_under_review(id) => {
                return refuse(format!("{id} has had its review"), journey.way_on_from_review());
            }
            TaskState::CorrectionRequired => {
                self.fail(task, why);
                return Ok(());
            }
            _ if to.has_evidence() => {
                let next = format!(
                    "`bearing task done {id}` runs its proofs; `bearing review submit` and `bearing journey close` do the rest"
                );
                return refuse(format!("{id} has no evidence for {to}"), next);
            }
            _ => {}
        }
        self.shift(slice::from_ref(id), to, why);
        Ok(())
    }

    fn require_new_hypothesis(&self, task: &Task, why: &str) -> Result<(), Refusal> {
        let tried = self.state.tasks.get(&task.id).map_or(&[][..], |progress| &progress.hypotheses);
        if squeezed(why).is_empty() || tried.iter().any(|old| squeezed(old) == squeezed(why)) {
            let next =
                format!("Say what you now think the cause is: `bearing task start {} --why HYPOTHESIS`", task.id);
            return refuse(format!("{} failed, so another attempt needs a new hypothesis", task.id), next);
        }
        Ok(())
    }

    fn fail(&mut self, task: &Task, why: &str) {
        let id = slice::from_ref(&task.id);
        self.shift(id, TaskState::CorrectionRequired, why);
        if self.state.tasks.get(&task.id).is_some_and(|progress| progress.failures >= ATTEMPTS) {
            self.shift(
                id,
                TaskState::OwnerDecisionRequired,
                &format!("it failed {ATTEMPTS} times; the last time, {why}"),
            );
        }
    }
}
