use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use bearing_app::journey::planning::{self, Sitting};
use bearing_app::owner::Confirmed;
use serde::Deserialize;

use super::Desk;
use super::journey::require_open;

#[derive(Deserialize)]
pub struct Request {
    request: String,
    host: String,
}

#[derive(Deserialize)]
pub struct Handover {
    id: String,
    host: String,
}

pub fn begin(desk: &Desk, owner: &Confirmed, Request { request, host }: Request) -> Result<()> {
    planning::begin(&desk.cx, owner, &request, &host).map(|sitting| seat(desk, sitting))
}

pub fn go_on(desk: &Desk, owner: &Confirmed, Handover { id, host }: Handover) -> Result<()> {
    require_open(desk, &id)?;
    planning::go_on(&desk.cx, owner, &host).map(|sitting| seat(desk, sitting))
}

pub fn seat(desk: &Desk, sitting: Sitting) {
    let stop = Arc::<AtomicBool>::default();
    let (journey, halt) = (sitting.journey().to_owned(), Arc::clone(&stop));
    // A turn whose end cannot be recorded is shown as one that was cut short.
    let work = move || drop(sitting.run(&|| stop.load(Ordering::SeqCst)));
    desk.crew.start(journey, work, move || halt.store(true, Ordering::SeqCst));
}
