use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::mpsc;

use anyhow::Result;
use bearing_app::run::{self, Entry, Options, Status};
use bearing_journey::Runner;
use serde::Deserialize;
use serde_json::{Value, json};

use super::journey::require_open;
use super::{Desk, Named};

const ENTRIES_SHOWN: usize = 200;

#[derive(Deserialize)]
pub struct Order {
    id: String,
    /// For the roles that the lineup does not fill.
    host: Option<String>,
    jobs: Option<NonZeroUsize>,
    budget: Option<NonZeroU64>,
}

/// Returns once the run has begun, or with its refusal. How it ends is in its own record.
pub fn start(desk: &Desk, Order { id, host, jobs, budget }: Order) -> Result<()> {
    require_open(desk, &id)?;
    let runner = host.map(|host| Runner { host, model: None, reasoning: None });
    let usual = Options::default();
    let options = Options { runner, jobs: jobs.unwrap_or(usual.jobs), budget: budget.map(NonZeroU64::get), ..usual };
    let (cx, halting) = (desk.cx.clone(), desk.cx.clone());
    let (news, first) = mpsc::channel();
    let work = move || {
        let ended = run::run(&cx, &options, &|_| drop(news.send(Ok(()))));
        drop(news.send(ended.map(drop)));
    };
    desk.crew.start(id, work, move || drop(run::stop(&halting)));
    first.recv()?
}

/// Also ends a run that another process started.
pub fn stop(desk: &Desk, Named { id }: Named) -> Result<()> {
    let is_run = run::status(&desk.cx, &id)?.is_some_and(|status| status.running);
    if is_run || !desk.crew.stop(&id) { run::stop(&desk.cx) } else { Ok(()) }
}

pub fn latest(Desk { cx, .. }: &Desk, id: &str) -> Result<Option<Value>> {
    Ok(run::status(cx, id)?.map(|Status { running, ended, stop, spent, entries }| {
        let told = |Entry { at, event }: &Entry| json!({ "at": at, "text": event.to_string() });
        let told: Vec<Value> = entries.iter().skip(entries.len().saturating_sub(ENTRIES_SHOWN)).map(told).collect();
        json!({ "running": running, "ended": ended, "stop": stop, "spent": spent, "told": told })
    }))
}
