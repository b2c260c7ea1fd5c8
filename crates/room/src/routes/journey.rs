use std::path::Path;

use anyhow::{Result, ensure};
use bearing_app::journey::{self, browse, owner, planning};
use bearing_app::owner::Confirmed;
use bearing_app::{Refusal, inbox};
use bearing_journey::{Cadence, Entry, Phase, Route, Run};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Desk, Named};

#[derive(Deserialize)]
pub struct Which {
    /// Without one, the open Journey.
    id: Option<String>,
}

#[derive(Deserialize)]
pub struct ChangedFile {
    id: String,
    path: String,
}

#[derive(Deserialize)]
pub struct Choice {
    id: String,
    route: Route,
    cadence: Cadence,
}

#[derive(Deserialize)]
pub struct Reasoned {
    id: String,
    why: String,
}

pub fn show(desk @ Desk { cx, .. }: &Desk, Which { id }: Which) -> Result<Value> {
    let id = if id.is_some() { id } else { journey::current(cx)?.map(|open| open.id) };
    let Some(id) = id else { return Ok(json!({ "journey": null })) };
    let mut view = journey::view(cx, Some(&id))?;
    let told = |(entry, text): (&Entry, String)| json!({ "at": entry.at, "by": entry.by, "text": text });
    let story: Vec<Value> = view.story().into_iter().map(told).collect();
    let proofs: Vec<Run> = view.plan.proofs.iter().filter_map(|proof| view.run_of(proof)).cloned().collect();
    // Those two are all that the page needs of it.
    view.ledger.clear();
    let questions = if view.summary.here { inbox::questions(cx)? } else { Vec::new() };
    let is_planning = view.summary.here && view.summary.phase == Phase::Planning;
    let sent_back = if is_planning { browse::changes_requested(cx)? } else { None };
    Ok(json!({
        "conversation": planning::conversation(cx, &view.summary.id)?,
        "run": super::running::latest(desk, &view.summary.id)?,
        "journey": view,
        "story": story,
        "proofs": proofs,
        "questions": questions,
        "sent_back": sent_back,
    }))
}

pub fn changes(Desk { cx, .. }: &Desk, Named { id }: Named) -> Result<Value> {
    Ok(json!({ "files": browse::changes(cx, &id)? }))
}

pub fn diff(desk: &Desk, ChangedFile { id, path }: ChangedFile) -> Result<Value> {
    desk.files()?.require_inside(Path::new(&path))?;
    Ok(json!({ "text": browse::difference(&desk.cx, &id, &path)? }))
}

pub fn export(desk: &Desk, Named { id }: Named) -> Result<Value> {
    Ok(json!(journey::export(&desk.cx, Some(&id))?))
}

pub fn choose(desk: &Desk, confirmed: &Confirmed, Choice { id, route, cadence }: Choice) -> Result<()> {
    require_open(desk, &id)?;
    owner::choose(&desk.cx, confirmed, route, cadence).map(drop)
}

pub fn pause(desk: &Desk, confirmed: &Confirmed, Named { id }: Named) -> Result<()> {
    require_open(desk, &id)?;
    desk.crew.stop(&id);
    owner::pause(&desk.cx, confirmed).map(drop)
}

pub fn resume(desk: &Desk, Named { id }: Named) -> Result<()> {
    require_open(desk, &id)?;
    journey::resume(&desk.cx, None).map(drop)
}

pub fn cancel(desk: &Desk, confirmed: &Confirmed, Reasoned { id, why }: Reasoned) -> Result<()> {
    require_open(desk, &id)?;
    desk.crew.stop(&id);
    owner::cancel(&desk.cx, confirmed, &why).map(drop)
}

pub fn delete(desk: &Desk, confirmed: &Confirmed, Named { id }: Named) -> Result<()> {
    desk.crew.stop(&id);
    desk.files()?.require_inside(Path::new(&owner::deletable(&desk.cx, &id)?))?;
    owner::delete(&desk.cx, confirmed, &id).map(drop)
}

/// A page that is out of date must not act on another Journey than the one that it shows.
pub fn require_open(desk: &Desk, id: &str) -> Result<()> {
    let is_open = journey::current(&desk.cx)?.is_some_and(|open| open.id == id);
    ensure!(is_open, Refusal::new(format!("{id} is not open in this checkout"), "Look at it again"));
    Ok(())
}
