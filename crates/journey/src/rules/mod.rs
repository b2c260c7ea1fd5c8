//! Every rule of a Journey, as one pure function from a state and a command to events.

mod by_hand;
mod closing;
mod owner;
mod planning;
mod review;
mod tasks;

use std::path::Path;

use bearing_model::Envelope;
use serde::Serialize;

pub use closing::Closing;
pub use owner::Ruling;
pub use tasks::ATTEMPTS;

use crate::plan::Task;
use crate::problem::refuse;
use crate::{
    By, Event, Files, LeaseState, Lineup, Outcome, Phase, Plan, Refusal, Review, Run, State, TaskState, listed,
};

pub(crate) const ASK_OWNER: &str = "Ask the owner to run `bearing approve`";

/// The checkout's files as they are now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Candidate {
    pub fingerprint: String,
    /// What differs from the baseline that was taken at approval.
    pub files: Files,
    /// What a merge or a rebase has brought in from the default branch since then, as that branch has it.
    pub merged: Files,
}

impl Candidate {
    pub fn of(files: Files) -> Self {
        let listing: String = files.iter().flat_map(|(path, content)| [path, "\0", content, "\0"]).collect();
        Self { fingerprint: crate::hash(listing), files, merged: Files::new() }
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    Map {
        lineup: Option<Lineup>,
    },
    Decide {
        text: String,
    },
    /// Takes up the statuses that were edited by hand, as far as the rules allow.
    Adopt,
    /// A task that failed needs a new hypothesis.
    Start {
        task: String,
        hypothesis: String,
    },
    Finish {
        task: String,
        candidate: Candidate,
        runs: Vec<Run>,
    },
    Move {
        task: String,
        to: TaskState,
        why: String,
    },
    ReviewPlan {
        slot: usize,
        review: Review,
    },
    Submit {
        review: Review,
        candidate: Candidate,
    },
    /// `hot` is the changed files that need an independent review.
    Close {
        candidate: Candidate,
        hot: Vec<String>,
        runs: Vec<Run>,
    },
    Resume,
    Owner(Ruling),
}

impl Command {
    pub fn by(&self) -> By {
        if matches!(self, Self::Owner(_)) { By::Owner } else { By::Agent }
    }
}

/// What a command adds to the ledger, or why it may not run.
pub fn decide(state: &State, plan: &Plan, command: Command) -> Result<Vec<Event>, Refusal> {
    Journey { state, plan }.require_open()?;
    let mut turn = Turn { state: state.clone(), plan, by: command.by(), events: Vec::new() };
    match command {
        Command::Map { lineup } => turn.map(lineup)?,
        Command::Decide { text } => turn.record(Event::Decided { text: required(&text, "the decision")? }),
        Command::Adopt => turn.adopt()?,
        Command::Start { task, hypothesis } => turn.start(plan.task(&task)?, &hypothesis)?,
        Command::Finish { task, candidate, runs } => turn.finish(plan.task(&task)?, &candidate, runs)?,
        Command::Move { task, to, why } => turn.move_task(plan.task(&task)?, to, &required(&why, "the reason")?)?,
        Command::ReviewPlan { slot, review } => turn.review_plan(slot, review)?,
        Command::Submit { review, candidate } => turn.submit(review, &candidate)?,
        Command::Close { candidate, hot, runs } => turn.close(candidate, &hot, runs)?,
        Command::Resume if state.lease.state == LeaseState::Paused => turn.record(Event::Resumed),
        Command::Resume => {}
        Command::Owner(ruling) => turn.rule(ruling)?,
    }
    Ok(turn.events)
}

fn required(text: &str, what: &str) -> Result<String, Refusal> {
    match text.trim() {
        "" => refuse(format!("The record needs {what}"), "Say it in a sentence"),
        text => Ok(text.to_owned()),
    }
}

/// A state with its plan, for asking questions of both.
#[derive(Clone, Copy, Debug)]
pub struct Journey<'a> {
    pub state: &'a State,
    pub plan: &'a Plan,
}

impl<'a> Journey<'a> {
    /// Whether the owner approved the plan as it now reads.
    pub fn is_approved(self) -> bool {
        self.state.approval.as_ref().is_some_and(|approval| approval.digest == self.plan.digest)
    }

    pub fn require_open(self) -> Result<(), Refusal> {
        match self.state.ending {
            Some(ending) => {
                refuse(format!("The Journey is {ending}"), "Start another with `bearing journey new TOPIC`")
            }
            None => Ok(()),
        }
    }

    fn require_valid(self) -> Result<(), Refusal> {
        match self.plan.problems.first() {
            Some(first) => refuse(
                format!("The plan is not valid: {}", first.what),
                "Run `bearing journey map` and fix what it finds",
            ),
            None => Ok(()),
        }
    }

    /// What all work needs: an open, unpaused Journey whose plan is the one that was approved.
    pub fn require_approved(self) -> Result<(), Refusal> {
        self.require_open()?;
        if self.state.lease.state == LeaseState::Paused {
            refuse("The owner paused the Journey", "Run `bearing journey resume` when they want it to go on")
        } else if self.state.approval.is_none() {
            refuse(
                "The plan is not approved yet",
                "Run `bearing journey map`, then ask the owner to run `bearing approve`",
            )
        } else if !self.is_approved() {
            refuse(
                "The plan or design changed after it was approved",
                "Undo that change, or run `bearing journey map` and ask the owner to run `bearing approve`",
            )
        } else {
            self.require_valid()
        }
    }

    pub fn tasks_in(self, state: TaskState) -> impl Iterator<Item = &'a Task> {
        self.plan.tasks.iter().filter(move |task| self.state.task(&task.id) == state)
    }

    fn live_tasks(self) -> impl Iterator<Item = &'a Task> {
        self.plan.tasks.iter().filter(move |task| self.state.task(&task.id) != TaskState::Cancelled)
    }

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
        let Some(task) = self.live_tasks().find(|task| self.plan.covers(task, path)) else {
            let named = |task: &&Task| bearing_model::globs::any_matches(&task.writes.scope, path);
            let cause = match self.live_tasks().find(named) {
                None => "It is outside the approved scope".to_owned(),
                Some(task) => format!("It is prohibited, or does not fit the kind of {}", task.id),
            };
            return Refusal::new(
                cause,
                "Add it to the plan and ask the owner to run `bearing approve`; unrelated work belongs in another worktree",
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

    /// For an agent that wants to change reviewed work.
    fn way_on_from_review(self) -> &'static str {
        match (self.state.round(), self.state.round_outcome()) {
            (Some(_), None) => "Collect every verdict first; if one asks for it, the repair opens all scopes",
            (_, Some(Outcome::Repairable)) => "The repair is open: make it, then run `bearing journey close`",
            _ => "After its review, only the owner can order more work, with `bearing journey rework`",
        }
    }

    fn is_under_review(self, id: &str) -> bool {
        self.state.rounds.iter().any(|round| round.tasks.iter().any(|task| task == id))
    }
}

/// One command's work: the events so far, and the state that they lead to.
struct Turn<'a> {
    state: State,
    plan: &'a Plan,
    by: By,
    events: Vec<Event>,
}

impl Turn<'_> {
    fn journey(&self) -> Journey<'_> {
        Journey { state: &self.state, plan: self.plan }
    }

    fn record(&mut self, event: Event) {
        self.state.apply(self.by, &event);
        self.events.push(event);
    }

    /// Moves those of the tasks that the transition table lets go there.
    fn shift(&mut self, ids: &[String], to: TaskState, why: &str) {
        let tasks: Vec<String> = ids.iter().filter(|id| self.journey().successors(id).contains(&to)).cloned().collect();
        if !tasks.is_empty() {
            self.record(Event::Moved { tasks, to, why: why.to_owned() });
        }
    }
}
