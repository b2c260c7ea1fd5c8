//! Runs an approved Journey with nobody there. It asks the Journey what is next, has a host do it, and hands the
//! result to the same use cases that `bearing task`, `review` and `journey close` call. It has no rules of its own.
//!
//! A front end calls [`run`], on a thread if it likes. Any process can follow it with [`status`] and end it with [`stop`].

mod answer;
mod closing;
mod crew;
mod event;
mod journal;
mod packets;
mod reviews;
mod stop;
mod wave;

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use bearing_journey::{Ending, Next, Seat, TaskState, listed};
use bearing_workspace::journey::Lane;
use serde::Serialize;

use crate::Context;
use crate::dispatch::{self, Runner, Tokens};
use crate::journey::{self, Summary, View};
use crew::Crew;
pub use event::{Entry, Event};
pub use journal::{Status, status, stop, tokens_of};
pub(crate) use journal::{forget, require_idle, stop_for};
pub use reviews::{Reviewed, review};
pub use stop::{Kind, Stop};

/// Is told of each event as it happens, from any thread.
pub type Listener<'a> = &'a (dyn Fn(&Entry) + Sync);

#[derive(Clone, Debug)]
pub struct Options {
    /// The most lanes that run at once in an Expedition.
    pub jobs: NonZeroUsize,
    /// Once this run has used as many tokens, it starts nothing more.
    pub budget: Option<u64>,
    /// How long one dispatch may take.
    pub limit: Duration,
    /// The owner's choice for the roles that the Journey's lineup does not fill.
    pub runner: Option<Runner>,
}

impl Default for Options {
    fn default() -> Self {
        Self { jobs: NonZeroUsize::MIN.saturating_add(2), budget: None, limit: dispatch::LIMIT, runner: None }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// `None` if the Journey is complete.
    pub stop: Option<Stop>,
    #[serde(flatten)]
    pub spent: Spent,
    pub journey: Summary,
}

/// What one run has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Spent {
    pub dispatches: usize,
    pub tokens: Tokens,
    /// The dispatches whose hosts reported no tokens.
    pub uncounted: usize,
    pub millis: u64,
}

/// Goes on from wherever the open Journey stands, until it is complete or something stops it.
pub fn run(cx: &Context, options: &Options, listener: Listener<'_>) -> Result<Report> {
    let id = journey::require_current(cx)?.id;
    let view = journey::view(cx, Some(&id))?;
    let crew = Crew::muster(cx, Some(&id), view.state.lineup.clone(), options, listener)?;
    let stop = crew.conclude("The run", drive(&crew, view).map_err(|error| overruled(&crew, &id).unwrap_or(error)));
    Lane::empty_bin(&cx.project);
    let stop = stop?;
    Ok(Report { stop, spent: crew.spent(), journey: journey::view(cx, Some(&id))?.summary })
}

fn drive(crew: &Crew<'_>, mut view: View) -> Result<()> {
    if matches!(view.summary.next, Next::Work { .. }) {
        // Better now than after the tasks have been paid for.
        let workers = view.plan.tasks.iter().filter(|task| !task.status.has_evidence()).map(|task| task.role);
        let mut seats = workers.chain(view.state.assurance().iter().map(|role| Seat::from(*role)));
        seats.try_for_each(|seat| crew.runners(seat, 1).map(drop))?;
    }
    loop {
        if let Some(held) = view.summary.held {
            return Err(held.into());
        }
        match &view.summary.next {
            Next::Done if view.summary.ending == Some(Ending::Complete) => return Ok(()),
            Next::Work { in_progress, startable, .. } => {
                wave::run(crew, &view, &[&in_progress[..], startable].concat())?
            }
            Next::Review { roles } => reviews::at_gate(crew, roles)?,
            Next::Repair => closing::repair(crew, &view)?,
            Next::Close => closing::close(crew)?,
            _ => return Err(for_the_owner(crew, &view.summary).into()),
        }
        crew.require_running()?;
        view = view.again(crew.cx)?;
    }
}

/// Running again is no use once the owner has paused or cancelled the Journey, so that is the stop to tell.
fn overruled(crew: &Crew<'_>, id: &str) -> Option<anyhow::Error> {
    crew.require_running().err()?;
    let journey = journey::browse::summary(crew.cx, id).ok()??;
    let is_halted = journey.next == Next::Resume || journey.ending == Some(Ending::Cancelled);
    is_halted.then(|| for_the_owner(crew, &journey).into())
}

fn for_the_owner(crew: &Crew<'_>, journey: &Summary) -> Stop {
    let parked = journey.tasks.iter().find(|task| task.state == TaskState::OwnerDecisionRequired);
    let stop = |what: &str, why: &str, decision: &str| Stop::new(Kind::Owner, what, why, decision);
    match (&journey.next, parked) {
        (Next::Owner { .. }, Some(task)) => {
            let decision = "Run `bearing approve` to allow more attempts, or change the plan";
            stop(&task.id, &task.why, decision).with(crew.last_answer(&task.id).unwrap_or_default())
        }
        (Next::Owner { why }, None) => {
            let decision = "`bearing approve` shows what you can accept, `bearing journey rework` orders more work, \
                and `bearing journey cancel` ends the Journey";
            stop("The Journey", why, decision).with(packets::findings(&journey.reviews))
        }
        (Next::Wait { tasks }, _) => {
            let waiting = journey.tasks.iter().filter(|task| tasks.contains(&task.id));
            let why = format!("waiting on: {}", listed(waiting.map(|task| &task.why)));
            stop(&listed(tasks), &why, "When the wait is over, use `bearing task move`")
        }
        (Next::Approve, _) => stop("The run", "the plan is not approved", "Read review.html and run `bearing approve`"),
        (Next::ReviewPlan { .. }, _) => stop("The run", "the plan's review is not over", "Run `bearing review run`"),
        (Next::Resume, _) => stop("The run", "the Journey is paused", "Run `bearing journey resume`"),
        (Next::Done, _) => {
            stop("The run", "the Journey was cancelled", "Start another with `bearing journey new TOPIC`")
        }
        _ => {
            stop("The run", "the plan is not ready", "Fill it in, then run `bearing journey map` and `bearing approve`")
        }
    }
}
