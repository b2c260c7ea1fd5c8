//! Sends a packet to whoever the owner named for a role, within the budget, and keeps the run's record.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use bearing_journey::{Lineup, Seat};
use bearing_workspace::Project;
use bearing_workspace::log::excerpt;
use bearing_workspace::process::End;

use super::journal::Journal;
use super::{Event, Kind, Listener, Options, Spent, Stop};
use crate::Context;
use crate::dispatch::{self, Access, Dispatched, Ending, Order, Runner};
use crate::verify::{Progress, Watcher};

/// How much of an answer the journal keeps.
const KEPT: usize = 4000;

pub(super) struct Crew<'a> {
    pub cx: &'a Context,
    pub options: &'a Options,
    lineup: Option<Lineup>,
    journal: Journal,
    listener: Listener<'a>,
    interrupted: AtomicBool,
}

pub(super) struct Errand<'a> {
    pub subject: &'a str,
    pub seat: Seat,
    /// From 1. Only plan reviewers have several.
    pub slot: usize,
    pub packet: &'a str,
    pub folder: &'a Path,
    pub access: Access,
}

impl<'a> Crew<'a> {
    pub fn muster(
        cx: &'a Context,
        journey: Option<&str>,
        lineup: Option<Lineup>,
        options: &'a Options,
        listener: Listener<'a>,
    ) -> Result<Self> {
        let journal = Journal::open(cx, journey)?;
        cx.project.make_local_dir()?;
        let crew = Self { cx, options, lineup, journal, listener, interrupted: AtomicBool::new(false) };
        crew.tell(Event::Began)?;
        Ok(crew)
    }

    /// Records how the run ended. Only an error that is no stop and no refusal comes back as one.
    pub fn conclude(&self, what: &str, result: Result<()>) -> Result<Option<Stop>> {
        let (stop, fault) = match result.map_err(|error| Stop::about(what, error).downcast::<Stop>()) {
            Ok(()) => (None, None),
            Err(Ok(stop)) => (Some(stop), None),
            Err(Err(_)) if self.is_cancelled() => (Some(Stop::cancelled(what)), None),
            Err(Err(error)) => {
                let why = excerpt(&format!("{error:#}"), KEPT);
                (Some(Stop::new(Kind::Error, what, why, "Mend that, and run it again")), Some(error))
            }
        };
        let told = self.tell(Event::Ended { stop: stop.clone() });
        fault.map_or(told, Err).map(|()| stop)
    }

    pub fn tell(&self, event: Event) -> Result<()> {
        (self.listener)(&self.journal.add(event)?);
        Ok(())
    }

    pub fn spent(&self) -> Spent {
        self.journal.spent()
    }

    pub fn watcher<'w>(&'w self, subject: &'w str) -> impl Watcher {
        Proving { crew: self, subject }
    }

    fn is_cancelled(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst) || self.journal.is_told_to_stop()
    }

    pub fn require_running(&self) -> Result<(), Stop> {
        if self.is_cancelled() { Err(Stop::cancelled("The run")) } else { Ok(()) }
    }

    pub fn require_budget(&self, subject: &str) -> Result<(), Stop> {
        self.require_running()?;
        let used = self.spent().tokens.total();
        self.options.budget.filter(|budget| used >= *budget).map_or(Ok(()), |budget| {
            let why = format!("{used} tokens are used, of a budget of {budget}, and {subject} is next");
            Err(Stop::new(Kind::Budget, "The run", why, "Run it again to spend more"))
        })
    }

    /// The primary, and then the fallback.
    pub fn runners(&self, seat: Seat, slot: usize) -> Result<Vec<&Runner>, Stop> {
        let row = self.lineup.as_ref().and_then(|lineup| lineup.rows(seat).nth(slot.saturating_sub(1)));
        let runners: Vec<&Runner> = match row {
            Some(row) => [&row.primary].into_iter().chain(&row.fallback).collect(),
            None => self.options.runner.iter().collect(),
        };
        let stop = |why: String, decision: String| Err(Stop::new(Kind::Lineup, "The run", why, decision));
        match runners.iter().find_map(|runner| dispatch::headless(&runner.host).err()) {
            Some(unknown) => stop(format!("{} for the {seat}", unknown.cause), unknown.next),
            None if runners.is_empty() => {
                let decision =
                    "Name one with --host. To have one every time, write ~/.agents/bearing/default-role-lineup.md";
                stop(format!("no lineup names a host for the {seat}"), decision.to_owned())
            }
            None => Ok(runners),
        }
    }

    /// The model's last message. Every other ending is a stop.
    pub fn send(&self, errand: &Errand<'_>) -> Result<String> {
        let mut unavailable = Vec::new();
        for runner in self.runners(errand.seat, errand.slot)? {
            self.require_budget(errand.subject)?;
            let (Dispatched { ending, answer, .. }, log) = self.dispatch(errand, runner, !unavailable.is_empty())?;
            let host = dispatch::headless(&runner.host)?.0.name;
            let (kind, decision) = match ending {
                Ending::Answered => return Ok(answer),
                Ending::Missing | Ending::Unavailable { .. } => {
                    unavailable.push(format!("{host} {ending}"));
                    continue;
                }
                Ending::Cancelled => {
                    self.interrupted.store(true, Ordering::SeqCst);
                    return Err(Stop::cancelled("The run").into());
                }
                Ending::Unguarded => {
                    (Kind::Unguarded, format!("Run `bearing doctor {host}` and do what it says, then run it again"))
                }
                Ending::Hung { .. } => {
                    (Kind::Host, format!("Read {log}. If it needs more time, run it again with --timeout"))
                }
                Ending::Crashed { .. } | Ending::Rubbish { .. } => {
                    (Kind::Host, format!("Read {log}, and run it again once {host} works"))
                }
            };
            return Err(Stop::new(kind, errand.subject, format!("{host} {ending}"), decision).into());
        }
        let decision = "Bearing puts no other host in its place. Install it, log in or wait, and run it again";
        Err(Stop::new(Kind::Unavailable, errand.subject, unavailable.join(", and the fallback "), decision).into())
    }

    fn dispatch(&self, errand: &Errand<'_>, runner: &Runner, is_fallback: bool) -> Result<(Dispatched, String)> {
        let Errand { seat: role, packet, folder, access, .. } = *errand;
        let subject = errand.subject.to_owned();
        let earlier = self
            .journal
            .entries()
            .iter()
            .filter(|it| matches!(&it.event, Event::Sent { subject: sent, .. } if *sent == subject))
            .count();
        let log = format!("{}/logs/run.{subject}.{}.log", Project::LOCAL_DIR, earlier + 1);
        self.tell(Event::Sent {
            subject: subject.clone(),
            role,
            runner: runner.clone(),
            is_fallback,
            log: log.clone(),
        })?;
        let order =
            Order { runner, packet, folder, access, limit: self.options.limit, log: &self.cx.project.root.join(&log) };
        let result = dispatch::dispatch(self.cx, &order, &|| self.is_cancelled())?;
        let kept = Dispatched { answer: excerpt(&result.answer, KEPT), ..result.clone() };
        self.tell(Event::Returned { subject, host: runner.host.clone(), result: kept })?;
        Ok((result, log))
    }

    /// Whether an agent has finished with this subject, and only Bearing's judgement is missing.
    pub fn awaits_judgement(&self, wanted: &str) -> bool {
        let last = self.journal.entries().iter().rev().find_map(|entry| match &entry.event {
            Event::Returned { subject, result, .. } if subject == wanted => Some(result.ending == Ending::Answered),
            Event::Sent { subject, .. } | Event::Judged { subject, .. } if subject == wanted => Some(false),
            _ => None,
        });
        last == Some(true)
    }

    pub fn last_answer(&self, wanted: &str) -> Option<String> {
        self.journal.entries().iter().rev().find_map(|entry| match &entry.event {
            Event::Returned { subject, result, .. } if subject == wanted && !result.answer.is_empty() => {
                Some(result.answer.clone())
            }
            _ => None,
        })
    }
}

/// Follows the proofs and checks that are run for a subject, and ends them with the run.
struct Proving<'a> {
    crew: &'a Crew<'a>,
    subject: &'a str,
}

impl Watcher for Proving<'_> {
    fn tell(&mut self, progress: Progress<'_>) {
        match progress {
            // A journal that cannot be written fails the next step that needs it.
            Progress::Started(check) => {
                drop(self.crew.tell(Event::Proving { subject: self.subject.to_owned(), name: check.name.clone() }));
            }
            Progress::Ended(_, finished) if finished.end == End::Interrupted => {
                self.crew.interrupted.store(true, Ordering::SeqCst);
            }
            Progress::Ended(..) | Progress::Waiting => {}
        }
    }

    fn wants_to_stop(&self) -> bool {
        self.crew.is_cancelled()
    }
}
