//! Where a Journey stands: its ledger, folded.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::words::keywords;
use crate::{
    By, Event, Files, Finding, Lease, LeaseState, Ledger, Lineup, Outcome, Review, Role, Run, Seat, TaskState,
};

keywords! {
    pub enum Phase {
        Planning = "planning",
        Working = "working",
        Reviewing = "reviewing",
        Repairing = "repairing",
        Closed = "closed",
    }
}

keywords! {
    pub enum Ending {
        Complete = "complete",
        Cancelled = "cancelled",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct State {
    pub topic: String,
    pub lease: Lease,
    /// The digest that was last mapped.
    pub mapped: Option<String>,
    pub lineup: Option<Lineup>,
    pub planning: Option<PlanningReview>,
    pub approval: Option<Approval>,
    pub tasks: BTreeMap<String, Progress>,
    /// One review for each gate, in order. Only the last can be unfinished.
    pub rounds: Vec<Round>,
    /// Content that a receipt or the owner has accounted for.
    pub settled: Files,
    /// The part of it that is the owner's word.
    #[serde(skip)]
    pub excused: Files,
    /// The candidate that last passed a gate, or that the owner accepted.
    pub cleared: Option<String>,
    pub ending: Option<Ending>,
    /// The proofs and checks that closed the Journey.
    pub closing: Vec<Run>,
    /// What differed from the baseline then.
    pub delivered: Files,
    /// What the owner has let change since.
    #[serde(skip)]
    pub afterwards: Files,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Approval {
    pub digest: String,
    pub tasks: BTreeMap<String, String>,
    pub assurance: Vec<Role>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub state: TaskState,
    /// The states that a waiting or escalated task left, the latest last.
    pub left: Vec<TaskState>,
    /// Why it made its last move.
    pub why: String,
    pub failures: usize,
    pub hypotheses: Vec<String>,
    /// The proofs of its latest attempt.
    pub runs: Vec<Run>,
    /// Whether any attempt has succeeded.
    pub proved: bool,
    /// Whether it has started work that no successful attempt has accounted for.
    pub unfinished: bool,
    #[serde(skip)]
    pub visited: BTreeSet<TaskState>,
}

/// The one review of one gate, and its one repair.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Round {
    pub tasks: Vec<String>,
    pub candidate: String,
    pub reviews: Vec<Review>,
    /// Whether the repair passed, once it has been tried.
    pub repaired: Option<bool>,
    /// The content that it vouches for, once it has passed.
    pub passed: Option<Files>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PlanningReview {
    pub digest: String,
    /// By slot, from 1.
    pub reviews: BTreeMap<usize, Review>,
    pub repaired: bool,
}

impl Round {
    /// The required roles that have no verdict that counts.
    pub fn missing(&self, roles: &[Role]) -> Vec<Role> {
        let judged = |role: &Role| self.reviews.iter().any(|review| review.report.role == *role && review.counts());
        roles.iter().copied().filter(|role| !judged(role)).collect()
    }

    /// `None` until every required verdict is in.
    pub fn outcome(&self, roles: &[Role]) -> Option<Outcome> {
        let worst = self.reviews.iter().map(Review::outcome).max().filter(|_| self.missing(roles).is_empty())?;
        Some(if self.repaired == Some(false) { Outcome::Blocked } else { worst })
    }
}

impl State {
    pub fn of(ledger: &Ledger) -> Self {
        let mut state = Self::default();
        for entry in ledger.entries() {
            state.apply(entry.by, &entry.event);
        }
        state
    }

    pub fn task(&self, id: &str) -> TaskState {
        self.tasks.get(id).map_or(TaskState::Proposed, |progress| progress.state)
    }

    pub fn assurance(&self) -> &[Role] {
        self.approval.as_ref().map_or(&[], |approval| &approval.assurance)
    }

    /// The review that has begun and not passed.
    pub fn round(&self) -> Option<&Round> {
        self.rounds.last().filter(|round| round.passed.is_none())
    }

    pub fn round_outcome(&self) -> Option<Outcome> {
        self.round()?.outcome(self.assurance())
    }

    /// The required roles that have no verdict that counts in the review that is under way or due.
    pub fn missing_verdicts(&self) -> Vec<Role> {
        self.round().map_or_else(|| self.assurance().to_vec(), |round| round.missing(self.assurance()))
    }

    /// What the reviews that have passed found, and no repair had to fix.
    pub fn minor_findings(&self) -> impl Iterator<Item = &Finding> {
        let reviews = self.rounds.iter().filter(|round| round.passed.is_some()).flat_map(|round| &round.reviews);
        reviews.flat_map(|review| &review.report.findings).filter(|finding| finding.is_minor())
    }

    pub fn has_passed_review(&self, id: &str) -> bool {
        self.rounds.iter().any(|round| round.passed.is_some() && round.tasks.iter().any(|task| task == id))
    }

    /// How many plan reviewers make up a round.
    pub fn planning_slots(&self) -> usize {
        self.lineup.as_ref().map_or(0, |lineup| lineup.rows(Seat::PlanReviewer).count()).max(1)
    }

    pub fn phase(&self) -> Phase {
        let is_done = |task: &Progress| task.state.has_evidence() || task.state == TaskState::Cancelled;
        match self.round_outcome() {
            _ if self.ending.is_some() => Phase::Closed,
            _ if self.approval.is_none() => Phase::Planning,
            Some(Outcome::Repairable) => Phase::Repairing,
            _ if self.round().is_some() || self.tasks.values().all(is_done) => Phase::Reviewing,
            _ => Phase::Working,
        }
    }

    pub fn apply(&mut self, by: By, event: &Event) {
        match event.clone() {
            Event::Opened { topic, lease } => (self.topic, self.lease) = (topic, lease),
            Event::Mapped { digest, lineup } => {
                if let Some(planning) = &mut self.planning {
                    planning.repaired |= planning.digest != digest;
                }
                (self.mapped, self.lineup) = (Some(digest), lineup);
            }
            Event::PlanReviewed { slot, review } => {
                let new =
                    PlanningReview { digest: review.candidate.clone(), reviews: BTreeMap::new(), repaired: false };
                self.planning.get_or_insert(new).reviews.insert(slot, review);
            }
            Event::ChangesRequested { .. } => self.planning = None,
            Event::Approved { digest, revision, tasks, assurance, .. } => {
                self.approve(Approval { digest, tasks, assurance }, revision);
            }
            Event::Decided { .. } => {}
            Event::Moved { tasks, to, why } => tasks.iter().for_each(|id| self.move_task(id, to, by, &why)),
            Event::Proved { task, passed, runs, files } => {
                let task = self.tasks.entry(task).or_default();
                (task.runs, task.proved, task.unfinished) = (runs, task.proved || passed, !passed);
                self.settled.extend(files);
            }
            Event::Reviewed { tasks, review } => self.review(tasks, review),
            Event::Confirmed => self.in_round(|round| {
                round.reviews.iter_mut().for_each(|each| each.confirmed = !each.counts() || each.confirmed)
            }),
            Event::Repaired { passed, files, .. } => {
                self.in_round(|round| round.repaired = Some(passed));
                self.settled.extend(files);
            }
            Event::GatePassed { candidate, files } => {
                self.in_round(|round| round.passed = Some(files));
                self.cleared = Some(candidate);
            }
            Event::Excused { files } if self.ending.is_some() => self.afterwards.extend(files),
            Event::Excused { files } => {
                self.excused.extend(files.clone());
                self.settled.extend(files);
            }
            Event::Accepted { candidate } => self.cleared = Some(candidate),
            Event::Paused => self.lease.state = LeaseState::Paused,
            Event::Resumed => self.lease.state = LeaseState::Active,
            Event::Recovered { lease } => self.lease = lease,
            Event::Cancelled { .. } => self.end(Ending::Cancelled),
            Event::Closed { runs, files, .. } => {
                (self.closing, self.delivered) = (runs, files);
                self.end(Ending::Complete);
            }
        }
    }

    /// An amended plan keeps the evidence and the reviews of the tasks that it leaves alone.
    fn approve(&mut self, new: Approval, revision: Option<String>) {
        let old = self.approval.take();
        let is_same = |id: &String| old.as_ref().is_some_and(|old| old.tasks.get(id) == new.tasks.get(id));
        self.rounds.retain(|round| {
            round.passed.is_some() && round.missing(&new.assurance).is_empty() && round.tasks.iter().all(is_same)
        });
        self.tasks.retain(|id, _| new.tasks.contains_key(id));
        for id in new.tasks.keys() {
            let task = self.tasks.entry(id.clone()).or_default();
            if !is_same(id) && task.state != TaskState::InProgress {
                let (unfinished, visited) = (task.unfinished, std::mem::take(&mut task.visited));
                *task = Progress { unfinished, visited, proved: task.proved, ..Progress::default() };
            }
        }
        if old.is_none() {
            self.lease.revision = revision;
        }
        self.approval = Some(new);
    }

    fn move_task(&mut self, id: &str, to: TaskState, by: By, why: &str) {
        let task = self.tasks.entry(id.to_owned()).or_default();
        let from = std::mem::replace(&mut task.state, to);
        task.visited.insert(to);
        why.clone_into(&mut task.why);
        let returns = task.left.pop_if(|left| *left == to).is_some();
        match to {
            _ if returns => {}
            _ if to.is_parked() => task.left.push(from),
            TaskState::CorrectionRequired => task.failures += 1,
            TaskState::Ready if from == TaskState::CorrectionRequired => task.hypotheses.push(why.to_owned()),
            _ => task.left.clear(),
        }
        task.unfinished = to == TaskState::InProgress || task.unfinished && to != TaskState::Cancelled;
        if by == By::Owner && matches!(to, TaskState::Ready | TaskState::CorrectionRequired) {
            task.failures = 0;
            // More work, ordered by the owner, is the one way to a fresh review.
            self.rounds.retain(|round| !round.tasks.iter().any(|task| task == id));
        }
    }

    fn review(&mut self, tasks: Vec<String>, review: Review) {
        if self.round().is_none() {
            let candidate = review.candidate.clone();
            self.rounds.push(Round { tasks, candidate, reviews: Vec::new(), repaired: None, passed: None });
        }
        self.in_round(|round| {
            round.reviews.retain(|earlier| earlier.report.role != review.report.role);
            round.reviews.push(review);
        });
    }

    fn in_round(&mut self, change: impl FnOnce(&mut Round)) {
        if let Some(round) = self.rounds.last_mut() {
            change(round);
        }
    }

    fn end(&mut self, ending: Ending) {
        (self.ending, self.lease.state) = (Some(ending), LeaseState::Released);
    }
}
