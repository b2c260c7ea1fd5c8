//! One attempt at each task that can be worked on now: in the checkout one at a time, or side by side in lanes.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use anyhow::Result;
use bearing_journey::{Files, Route, TaskState, listed};
use bearing_workspace::journey::Lane;
use jiff::Timestamp;

use super::crew::{Crew, Errand};
use super::{Event, Kind, Stop, packets};
use crate::approvals;
use crate::dispatch::Access;
use crate::journey::{self, Summary, View, task, worktree};

/// What is left to do for a task once its agent has gone.
enum Worked {
    /// Its proofs passed in its lane, where these files changed.
    InLane(Files),
    InCheckout,
    /// The attempt failed in its lane, and that is on record.
    Failed,
}

struct Wave<'a> {
    crew: &'a Crew<'a>,
    view: &'a View,
    /// Whether a task that has no lane gets one.
    is_parallel: bool,
    began: Timestamp,
    /// Git cannot add two worktrees at once.
    opening: Mutex<()>,
}

pub(super) fn run(crew: &Crew<'_>, view: &View, due: &[String]) -> Result<()> {
    let is_expedition = view.plan.route(&view.survey.recommendation) == Route::Expedition;
    let jobs = crew.options.jobs.get().min(due.len());
    let is_parallel = is_expedition && jobs > 1 && Lane::is_possible(&crew.cx.project);
    let (due, jobs) = if is_parallel { (due, jobs) } else { (due.get(..1).unwrap_or_default(), 1) };
    let wave = Wave { crew, view, is_parallel, began: Timestamp::now(), opening: Mutex::default() };

    // Whatever stops one task, the work of the others is still brought in. Every lane is merged before any proof runs
    // in the checkout, whose test runner might otherwise find the lanes' tests.
    let worked = wave.work_on(due, jobs);
    crew.require_running()?;
    let merged: Vec<_> =
        worked.into_iter().map(|(id, worked)| (id, worked.and_then(|it| wave.merge(id, it)))).collect();
    let judged = merged.into_iter().map(|(id, is_in)| match is_in {
        Ok(true) => wave.judge(id).map_err(|error| Stop::about(id, error)),
        other => other.map(drop).map_err(|error| Stop::about(id, error)),
    });
    judged.collect::<Vec<_>>().into_iter().collect()
}

impl Wave<'_> {
    /// In the order given. After a stop no more tasks start, and those that are running finish.
    fn work_on<'t>(&self, due: &'t [String], jobs: usize) -> Vec<(&'t str, Result<Worked>)> {
        let slots: Vec<(&str, OnceLock<Result<Worked>>)> =
            due.iter().map(|id| (id.as_str(), OnceLock::new())).collect();
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let worker = || {
            while let Some((id, slot)) =
                slots.get(next.fetch_add(1, Ordering::SeqCst)).filter(|_| !stopped.load(Ordering::SeqCst))
            {
                stopped.fetch_or(slot.get_or_init(|| self.work(id)).is_err(), Ordering::SeqCst);
            }
        };
        thread::scope(|scope| {
            scope.spawn(|| Lane::empty_bin(&self.crew.cx.project));
            (0..jobs).for_each(|_| drop(scope.spawn(worker)));
        });
        slots.into_iter().filter_map(|(id, slot)| Some((id, slot.into_inner()?))).collect()
    }

    fn lane(&self, id: &str) -> Lane<'_> {
        Lane::of(&self.crew.cx.project, &self.view.summary.id, id)
    }

    fn work(&self, id: &str) -> Result<Worked> {
        let (crew, lane) = (self.crew, self.lane(id));
        if self.view.state.task(id) != TaskState::InProgress || !crew.awaits_judgement(id) {
            self.send(id, &lane)?;
        }
        if !lane.exists() {
            return Ok(Worked::InCheckout);
        }
        let judged = worktree::judge(crew.cx, &lane.path, &mut crew.watcher(id))?;
        match judged.passed {
            true => Ok(Worked::InLane(judged.files)),
            false => self.failed(id, &judged.journey, &lane.path).map(|()| Worked::Failed),
        }
    }

    fn send(&self, id: &str, lane: &Lane<'_>) -> Result<()> {
        let Self { crew, view, .. } = self;
        crew.require_budget(id)?;
        let progress = view.state.tasks.get(id).cloned().unwrap_or_default();
        let hypothesis = format!("retry {}, told that {}", progress.hypotheses.len() + 1, progress.why);
        let assignment = task::start(crew.cx, id, &hypothesis)?;
        if self.is_parallel && !lane.exists() {
            let _turn = self.opening.lock().unwrap_or_else(PoisonError::into_inner);
            lane.open(|| worktree::bind(crew.cx, id, &lane.path))?;
        }
        let packet = packets::task(crew.cx, view, &assignment, &progress, crew.last_answer(id).as_deref());
        let folder = if lane.exists() { &lane.path } else { &crew.cx.project.root };
        let seat = assignment.task.role;
        crew.send(&Errand { subject: id, seat, slot: 1, packet: &packet, folder, access: Access::Write }).map(drop)
    }

    /// Whether the task's work is now in the checkout.
    fn merge(&self, id: &str, worked: Worked) -> Result<bool> {
        let (crew, lane) = (self.crew, self.lane(id));
        match worked {
            Worked::Failed => return Ok(false),
            Worked::InCheckout => {}
            Worked::InLane(files) => {
                let conflicts = lane.merge(&files)?;
                if !conflicts.is_empty() {
                    let place = lane.path.strip_prefix(&crew.cx.project.root).unwrap_or(&lane.path).display();
                    let why = format!("{} changed both in the checkout and in its lane", listed(&conflicts));
                    let decision = format!(
                        "Both versions are kept. Make the files the same here and in {place}, then run it again"
                    );
                    return Err(Stop::new(Kind::Conflict, id, why, decision).with(conflicts.join("\n")).into());
                }
                crew.tell(Event::Merged { subject: id.to_owned(), files: files.len() })?;
            }
        }
        lane.close(|| worktree::unbind(crew.cx, &lane.path))?;
        Ok(true)
    }

    fn judge(&self, id: &str) -> Result<()> {
        let crew = self.crew;
        crew.require_running()?;
        let mut now = journey::require_current(crew.cx)?;
        let state = |now: &Summary| now.task(id).map(|task| task.state);
        // An agent in the checkout may have had its task judged already.
        if state(&now) == Some(TaskState::InProgress) {
            now = task::done(crew.cx, id, &mut crew.watcher(id))?.journey;
        }
        match state(&now).is_some_and(TaskState::has_evidence) {
            true => crew.tell(Event::Judged { subject: id.to_owned(), passed: true, why: String::new() }),
            false => self.failed(id, &now, &crew.cx.project.root),
        }
    }

    /// Another attempt would be wasted while something that this one needed waits for the owner.
    fn failed(&self, id: &str, now: &Summary, folder: &Path) -> Result<()> {
        let why = now.task(id).map(|task| task.why.clone()).unwrap_or_default();
        self.crew.tell(Event::Judged { subject: id.to_owned(), passed: false, why: why.clone() })?;
        let waiting = approvals::waiting(self.crew.cx)?;
        let Some(request) = waiting.iter().rfind(|it| it.at >= self.began && *it.project == *folder) else {
            return Ok(());
        };
        let why = format!("{why}, after the guard stopped one of its actions");
        let decision = format!("If the action is needed, run `bearing approve {}`. Then run it again", request.code);
        Err(Stop::new(Kind::Approval, id, why, decision).with(&request.action).into())
    }
}
