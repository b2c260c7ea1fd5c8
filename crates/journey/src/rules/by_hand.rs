//! A `status` edited by hand counts only if the transition is legal and its evidence exists.

use super::{Draft, Journey};
use crate::plan::Task;
use crate::{By, Document, Problem, Refusal, TaskState};

const WHY: &str = "edited by hand";

impl Journey<'_> {
    /// The statuses in the plan that claim what the ledger does not bear out.
    pub fn forged_statuses(self) -> Vec<Problem> {
        let mut draft = Draft::new(self, By::Agent);
        let problem = |task: &Task| {
            let refused = draft.adopt_one(task).err()?;
            Some(Document::Plan.problem(task.status_line, refused.cause, refused.next))
        };
        self.plan.tasks.iter().filter_map(problem).collect()
    }

    /// Whether a task's status may be edited from what `self` shows to what `edited` shows, as one step.
    pub fn check_edit(self, edited: &crate::Plan) -> Result<(), Refusal> {
        let mut draft = Draft::new(self, By::Agent);
        for new in edited.tasks.iter().filter(|new| new.status != self.state.task(&new.id)) {
            match self.plan.task(&new.id) {
                Ok(old) if old.status == new.status => {}
                Ok(old) => draft.move_by_hand(old, new.status)?,
                Err(_) => {
                    return Err(Refusal::new(
                        format!("{} is new, so it cannot be {}", new.id, new.status),
                        "Write PROPOSED",
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Draft<'_> {
    pub(super) fn adopt(&mut self) -> Result<(), Refusal> {
        self.plan.tasks.iter().try_for_each(|task| self.adopt_one(task))
    }

    fn adopt_one(&mut self, task: &Task) -> Result<(), Refusal> {
        let (id, shown, recorded) = (&task.id, task.status, self.state.task(&task.id));
        if shown == recorded {
            return Ok(());
        }
        // Two legal edits in a row look like one leap.
        let moved = match (recorded, shown) {
            (TaskState::Proposed, TaskState::InProgress) => self.start(task, ""),
            _ => self.move_by_hand(task, shown),
        };
        // An older copy of the plan claims nothing, and is brought up to date.
        let is_old =
            shown == TaskState::Proposed || self.state.tasks.get(id).is_some_and(|task| task.visited.contains(&shown));
        match moved {
            Err(refused) if !is_old => Err(Refusal::new(
                format!("The status of {id} was set to {shown} by hand, which does not count: {}", refused.cause),
                format!("Set it back to {recorded}. {}", refused.next),
            )),
            _ => Ok(()),
        }
    }

    fn move_by_hand(&mut self, task: &Task, to: TaskState) -> Result<(), Refusal> {
        // An edit carries no hypothesis.
        let why = if to == TaskState::Ready { "" } else { WHY };
        self.move_task(task, to, why)
    }
}
