//! A run's events on disk: what other processes follow, and what the next run resumes from.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use bearing_workspace::journey::Folder;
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
    _lock: File,
}

impl Journal {
    /// With no Journey, it is that of a review of the branch, which no later run needs.
    pub fn open(cx: &Context, journey: Option<&str>) -> Result<Self> {
        let lock = take_lock(&folder(cx).join(LOCK))?;
        let file = folder(cx).join(format!("{}.jsonl", journey.unwrap_or("branch")));
        let _ = fs::remove_file(folder(cx).join(STOP));
        if journey.is_none() {
            let _ = fs::remove_file(&file);
        }
        Ok(Self { entries: Mutex::new(lines::read(&file)?), file, _lock: lock })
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
    let is_locked = is_running(cx);
    let all = entries(cx, journey)?;
    let entries = latest_run(&all);
    let (ended, stop) = match entries.last().map(|entry| &entry.event) {
        None => return Ok(None),
        Some(Event::Ended { stop }) => (true, stop.clone()),
        Some(_) => (false, None),
    };
    let running = !ended && (is_locked || is_running(cx));
    Ok(Some(Status {
        running,
        ended,
        stop,
        spent: spent(entries, running.then(Timestamp::now)),
        entries: entries.to_vec(),
    }))
}

/// Ends this checkout's run as Ctrl-C does, whichever process holds it. A proof that is running finishes first.
pub fn stop(cx: &Context) -> Result<()> {
    if !is_running(cx) {
        return Err(Refusal::new("Nothing is running in this checkout", "Start it with `bearing run`").into());
    }
    Ok(store::touch(&folder(cx).join(STOP))?)
}

/// What all of a Journey's runs have used; `None` if no host reported any.
pub fn tokens_of(cx: &Context, journey: &str) -> Result<Option<Tokens>> {
    let Spent { dispatches, uncounted, tokens, .. } = spent(&entries(cx, journey)?, None);
    Ok((dispatches > uncounted).then_some(tokens))
}

fn entries(cx: &Context, journey: &str) -> Result<Vec<Entry>> {
    let Some(journey) = Folder::named(&cx.project, journey) else { return Ok(Vec::new()) };
    Ok(lines::read(&folder(cx).join(format!("{}.jsonl", journey.id)))?)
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

fn is_running(cx: &Context) -> bool {
    File::open(folder(cx).join(LOCK)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Tries more than once, because [`is_running`] holds the lock for a moment.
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
