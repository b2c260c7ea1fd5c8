//! Every rule of a Journey, as one pure function from a state and a command to events.

mod by_hand;
mod closing;
mod owner;
mod planning;
mod review;
mod scope;
mod tasks;

use serde::Serialize;

pub use closing::Closing;
pub use owner::Ruling;
pub use tasks::ATTEMPTS;

use crate::plan::Task;
use crate::problem::refuse;
use crate::{By, Event, Files, LeaseState, Lineup, Plan, Refusal, Review, Run, State, TaskState};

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
    let mut draft = Draft::new(Journey { state, plan }, command.by());
    match command {
        Command::Map { lineup } => draft.map(lineup)?,
        Command::Decide { text } => draft.record(Event::Decided { text: required(&text, "the decision")? }),
        Command::Adopt => draft.adopt()?,
        Command::Start { task, hypothesis } => draft.start(plan.task(&task)?, &hypothesis)?,
        Command::Finish { task, candidate, runs } => draft.finish(plan.task(&task)?, &candidate, runs)?,
        Command::Move { task, to, why } => draft.move_task(plan.task(&task)?, to, &required(&why, "the reason")?)?,
        Command::ReviewPlan { slot, review } => draft.review_plan(slot, review)?,
        Command::Submit { review, candidate } => draft.submit(review, &candidate)?,
        Command::Close { candidate, hot, runs } => draft.close(candidate, &hot, runs)?,
        Command::Resume if state.lease.state == LeaseState::Paused => draft.record(Event::Resumed),
        Command::Resume => {}
        Command::Owner(ruling) => draft.rule(ruling)?,
    }
    Ok(draft.events)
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
}

/// One command's work: the events so far, and the state that they lead to.
struct Draft<'a> {
    state: State,
    plan: &'a Plan,
    by: By,
    events: Vec<Event>,
}

impl<'a> Draft<'a> {
    fn new(Journey { state, plan }: Journey<'a>, by: By) -> Self {
        Self { state: state.clone(), plan, by, events: Vec::new() }
    }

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
