//! A run's events on disk: what other processes follow, and what the next run resumes from.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use bearing_workspace::journey::{Folder, Lane};
use bearing_workspace::{IoContext, lines, store};
use jiff::Timestamp;
use serde::Serialize;

use super::{Entry, Event, Spent, Stop};
use crate::dispatch::Tokens;
use crate::{Context, Refusal};

const LOCK: &str = "lock";
const STOP: &str = "stop";

/// The latest run of a Journey.
#[derive(Clone, Debug, Serialize)]
pub struct Status {
    /// A run that is not running and has not ended was killed.
    pub running: bool,
    pub ended: bool,
    pub stop: Option<Stop>,
    #[serde(flatten)]
    pub spent: Spent,
    /// Oldest first.
    pub entries: Vec<Entry>,
}

/// Holding one is the right to run in this checkout.
pub(super) struct Journal {
    file: PathBuf,
    entries: Mutex<Vec<Entry>>,
    /// The checkout's lock, and one on the file itself, which says whose run it is.
    _locks: [File; 2],
}

impl Journal {
    /// With no Journey, it is that of a review of the branch, which no later run needs.
    pub fn open(cx: &Context, journey: Option<&str>) -> Result<Self> {
        let lock = take_lock(&folder(cx).join(LOCK))?;
        let file = file_of(cx, journey.unwrap_or("branch"));
        let _ = fs::remove_file(folder(cx).join(STOP));
        if journey.is_none() {
            let _ = fs::remove_file(&file);
        }
        Ok(Self { entries: Mutex::new(lines::read(&file)?), _locks: [lock, take_lock(&file)?], file })
    }

    pub fn add(&self, event: Event) -> Result<Entry> {
        let (mut entries, entry) = (self.entries(), Entry { at: Timestamp::now(), event });
        lines::append(&self.file, &entry)?;
        entries.push(entry.clone());
        Ok(entry)
    }

    /// Those of earlier runs too.
    pub fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn spent(&self) -> Spent {
        spent(latest_run(&self.entries()), Some(Timestamp::now()))
    }

    pub fn is_told_to_stop(&self) -> bool {
        self.file.with_file_name(STOP).exists()
    }
}

/// `None` if the Journey has never been run in this checkout.
pub fn status(cx: &Context, journey: &str) -> Result<Option<Status>> {
    // Asked first, so that a run that ends meanwhile is not taken for one that was killed.
    let is_running = || store::is_locked(&file_of(cx, journey));
    let was_running = is_running();
    let all = entries(cx, journey)?;
    let entries = latest_run(&all);
    let (ended, stop) = match entries.last().map(|entry| &entry.event) {
        None => return Ok(None),
        Some(Event::Ended { stop }) => (true, stop.clone()),
        Some(_) => (false, None),
    };
    let running = !ended && (was_running || is_running());
    Ok(Some(Status {
        running,
        ended,
        stop,
        spent: spent(entries, running.then(Timestamp::now)),
        entries: entries.to_vec(),
    }))
}

/// Ends this checkout's run as Ctrl-C does, whichever process holds it.
pub fn stop(cx: &Context) -> Result<()> {
    if !store::is_locked(&folder(cx).join(LOCK)) {
        return Err(Refusal::new("Nothing is running in this checkout", "Start it with `bearing run`").into());
    }
    Ok(store::touch(&folder(cx).join(STOP))?)
}

/// Agents must not go on with a Journey that the owner has paused or cancelled.
pub(crate) fn stop_for(cx: &Context, journey: &str) -> Result<()> {
    if store::is_locked(&file_of(cx, journey)) {
        store::touch(&folder(cx).join(STOP))?;
    }
    Ok(())
}

/// A Journey cannot be deleted under its agents, nor while a lane holds the only copy of some work.
pub(crate) fn require_idle(cx: &Context, journey: &str) -> Result<(), Refusal> {
    if store::is_locked(&file_of(cx, journey)) {
        return Err(Refusal::new(format!("Agents are at work on {journey}"), "Stop them with `bearing run --stop`"));
    }
    Lane::left_by(&cx.project, journey).first().map_or(Ok(()), |lane| {
        let lane = lane.strip_prefix(&cx.project.root).unwrap_or(lane).display();
        let next = format!("Copy out what you need, and run `git worktree remove --force {lane}`");
        Err(Refusal::new(format!("A lane of {journey} holds work that was never merged"), next))
    })
}

/// A later Journey may get the id of one that was deleted.
pub(crate) fn forget(cx: &Context, journey: &str) {
    // Most Journeys were never run.
    let _ = fs::remove_file(file_of(cx, journey));
}

/// What all of a Journey's runs have used; `None` if no host reported any.
pub fn tokens_of(cx: &Context, journey: &str) -> Result<Option<Tokens>> {
    let Spent { dispatches, uncounted, tokens, .. } = spent(&entries(cx, journey)?, None);
    Ok((dispatches > uncounted).then_some(tokens))
}

fn entries(cx: &Context, journey: &str) -> Result<Vec<Entry>> {
    let Some(journey) = Folder::named(&cx.project, journey) else { return Ok(Vec::new()) };
    Ok(lines::read(&file_of(cx, &journey.id))?)
}

fn latest_run(entries: &[Entry]) -> &[Entry] {
    entries.get(entries.iter().rposition(|entry| entry.event == Event::Began).unwrap_or(0)..).unwrap_or_default()
}

/// The time runs to `now`, or else to the last entry.
fn spent(entries: &[Entry], now: Option<Timestamp>) -> Spent {
    let results = entries.iter().filter_map(|entry| match &entry.event {
        Event::Returned { result, .. } if result.millis > 0 => Some(result.tokens),
        _ => None,
    });
    let span = entries.first().zip(now.or(entries.last().map(|last| last.at)));
    Spent {
        dispatches: results.clone().count(),
        uncounted: results.clone().filter(Option::is_none).count(),
        tokens: results.flatten().sum(),
        millis: span.and_then(|(first, end)| end.duration_since(first.at).as_millis().try_into().ok()).unwrap_or(0),
    }
}

fn folder(cx: &Context) -> PathBuf {
    cx.project.checkout_state_dir(&cx.dirs).join("runs")
}

fn file_of(cx: &Context, journey: &str) -> PathBuf {
    folder(cx).join(format!("{journey}.jsonl"))
}

/// Tries more than once, because [`store::is_locked`] holds the lock for a moment.
fn take_lock(path: &Path) -> Result<File> {
    let lock = store::open_to_append(path)?;
    for _ in 0..20 {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
            taken => return Ok(taken.map(|()| lock).map_err(Into::into).at(path)?),
        }
    }
    Err(Refusal::new("Bearing is already running agents in this checkout", "Wait, or use `bearing run --stop`").into())
}
