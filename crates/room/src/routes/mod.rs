//! The routes below `/bearing/`. Each reads its input, calls a use case and returns the data.

mod history;
mod hosts;
mod inbox;
mod journey;
mod planning;
mod running;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use bearing_app::Context;
use bearing_app::owner::Confirmed;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::crew::Crew;
use crate::files::Files;
use crate::http::{Input, Rejection};
use crate::slow::Slow;

/// What the routes share.
pub struct Desk {
    cx: Context,
    diagnosis: Slow,
    pub crew: Crew,
    pub closing: Arc<AtomicBool>,
}

impl Desk {
    pub fn new(cx: Context, closing: Arc<AtomicBool>) -> Self {
        Self { cx, diagnosis: Slow::default(), crew: Crew::default(), closing }
    }

    fn files(&self) -> Result<Files> {
        Files::of(&self.cx.project.root)
    }
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

#[derive(Deserialize)]
struct Located {
    path: String,
}

/// `GET`: nothing here changes anything.
pub fn read(desk: &Desk, route: &str, input: Input) -> Result<Value> {
    match route {
        "inbox" => Ok(inbox::list(desk)),
        "journey" => journey::show(desk, input.read()?),
        "journey/changes" => journey::changes(desk, input.read()?),
        "journey/diff" => journey::diff(desk, input.read()?),
        "journey/export" => journey::export(desk, input.read()?),
        "file" => Ok(json!({ "text": desk.files()?.text(&input.read::<Located>()?.path)? })),
        "decisions" => history::decisions(desk, input.read()?),
        "checkpoints" => history::checkpoints(desk, input.read()?),
        "journeys" => history::journeys(desk, input.read()?),
        "approvals" => history::approvals(desk),
        "hosts/ready" => Ok(json!(bearing_app::dispatch::hosts(&desk.cx)?)),
        "hosts" => Ok(hosts::show(desk)),
        _ => Err(Rejection::Unknown.into()),
    }
}

/// `POST`: the owner's word.
pub fn act(desk: &Desk, owner: &Confirmed, route: &str, input: Input) -> Result<Value> {
    match route {
        "inbox/approve" => inbox::approve(desk, owner, input.read()?)?,
        "inbox/refuse" => inbox::refuse(desk, owner, input.read()?)?,
        "inbox/answer" => inbox::answer(desk, owner, input.read()?)?,
        "planning/begin" => planning::begin(desk, owner, input.read()?)?,
        "planning/go-on" => planning::go_on(desk, owner, input.read()?)?,
        "journey/run" => running::start(desk, input.read()?)?,
        "journey/stop" => running::stop(desk, input.read()?)?,
        "journey/choose" => journey::choose(desk, owner, input.read()?)?,
        "journey/pause" => journey::pause(desk, owner, input.read()?)?,
        "journey/resume" => journey::resume(desk, input.read()?)?,
        "journey/cancel" => journey::cancel(desk, owner, input.read()?)?,
        "journey/delete" => journey::delete(desk, owner, input.read()?)?,
        "checkpoints/restore" => return history::restore(desk, input.read()?),
        "approvals/revoke" => history::revoke(desk, input.read()?)?,
        "hosts/check" => hosts::check(desk),
        "quit" => desk.closing.store(true, Ordering::SeqCst),
        _ => return Err(Rejection::Unknown.into()),
    }
    Ok(json!({}))
}
