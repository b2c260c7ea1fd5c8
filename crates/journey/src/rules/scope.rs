//! What may be written now, and which changes nothing accounts for.

use std::path::Path;

use bearing_model::{Envelope, globs};

use super::{Candidate, Journey};
use crate::plan::Task;
use crate::problem::refuse;
use crate::{Files, Phase, Refusal, TaskState, listed};

impl<'a> Journey<'a> {
    /// The tasks whose scopes may be written now.
    pub fn open_tasks(self) -> Vec<&'a Task> {
        match self.state.phase() {
            _ if self.require_approved().is_err() => Vec::new(),
            Phase::Repairing => self.live_tasks().collect(),
            _ => self.tasks_in(TaskState::InProgress).collect(),
        }
    }

    pub fn envelope(self, folder: &str) -> Envelope {
        let settings = &self.plan.settings;
        Envelope {
            folder: folder.to_owned(),
            open: self.open_tasks().into_iter().map(|task| task.writes.clone()).collect(),
            prohibited: settings.prohibited_paths.clone(),
            allowed_actions: self.require_approved().map(|()| settings.allowed_actions.clone()).unwrap_or_default(),
        }
    }

    /// The changes that no receipt and no ruling accounts for. A receipt lapses once no task has the file in its
    /// scope, because no review would then show it.
    pub fn unsettled(self, candidate: &Candidate) -> Files {
        let is_owned = |path: &str| self.live_tasks().any(|task| self.plan.covers(task, Path::new(path)));
        let is_new = |(path, content): &(&String, &String)| {
            let holds = |files: &Files| files.get(*path) == Some(content);
            !(holds(&self.state.settled) && (holds(&self.state.excused) || is_owned(path)))
        };
        candidate.files.iter().filter(is_new).map(|(path, content)| (path.clone(), content.clone())).collect()
    }

    /// Those of them that no started task, and no repair, can have been allowed to make, and no merge explains.
    pub fn strays(self, candidate: &Candidate) -> Files {
        let repairing = self.state.phase() == Phase::Repairing;
        let at_work = |task: &&Task| repairing || self.state.tasks.get(&task.id).is_some_and(|task| task.unfinished);
        let at_work: Vec<&Task> = self.live_tasks().filter(at_work).collect();
        let mut strays = self.unsettled(candidate);
        strays.retain(|path, _| !at_work.iter().any(|task| self.plan.covers(task, Path::new(path))));
        strays.retain(|path, content| !self.is_merged(candidate, path, content));
        strays
    }

    /// Whether the file is the default branch's, or a blend with a task's work that a review has seen or is to see.
    fn is_merged(self, candidate: &Candidate, path: &str, content: &String) -> bool {
        let Some(theirs) = candidate.merged.get(path) else { return false };
        let will_show_it = |task| self.plan.covers(task, Path::new(path)) && !self.state.has_passed_review(&task.id);
        let mut reviewed = self.state.rounds.iter().filter_map(|round| round.passed.as_ref()?.get(path));
        theirs == content || self.live_tasks().any(will_show_it) || reviewed.any(|seen| seen == content)
    }

    pub fn require_no_strays(self, candidate: &Candidate) -> Result<(), Refusal> {
        match self.strays(candidate) {
            strays if strays.is_empty() => Ok(()),
            strays => refuse(
                format!("{} changed outside the scope of the work in progress", listed(strays.keys())),
                "Undo those that you made. If they are needed, or are someone else's, ask the owner to run `bearing approve`",
            ),
        }
    }

    /// Why a path may not be written now, and how to go on.
    pub fn why_closed(self, path: &Path) -> Refusal {
        if let Err(refused) = self.require_approved() {
            return refused;
        }
        // Reopening a finished task costs an attempt, so one that is still to be done comes first.
        let owners = self.live_tasks().filter(|task| self.plan.covers(task, path));
        let Some(task) =
            owners.min_by_key(|task| (self.state.task(&task.id).has_evidence(), self.plan.wave_of(&task.id)))
        else {
            let named = |task: &&Task| globs::any_matches(&task.writes.scope, path);
            let cause = match self.live_tasks().find(named) {
                None => "It is outside the approved scope".to_owned(),
                Some(task) => format!("It is prohibited, or does not fit the kind of {}", task.id),
            };
            return Refusal::new(
                cause,
                "Add it to the plan and run `bearing journey map`. Scratch files go in /tmp, other work in another worktree",
            );
        };
        let next = match self.state.task(&task.id) {
            _ if self.is_under_review(&task.id) => self.way_on_from_review().to_owned(),
            state if state.has_evidence() => {
                format!("Reopen it: `bearing task move {} CORRECTION_REQUIRED --why TEXT`", task.id)
            }
            _ => self.way_on(&task.id),
        };
        Refusal::new(format!("It belongs to {}, which is not in progress", task.id), next)
    }
}
