//! Remembers what was learned from a file for as long as the file is not written again.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use bearing_model::StoredPath;
use serde::{Deserialize, Serialize};

use super::{Blob, pairs};
use crate::{Result, store};

/// Tells one state of a file from the next. No program can set the change time back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, (i64, i64), (i64, i64));

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self(file.ino(), file.len(), (file.mtime(), file.mtime_nsec()), (file.ctime(), file.ctime_nsec()))
    }

    /// Whether any write after `now` would give another stamp. File systems round their clocks, some to two seconds.
    fn is_settled(self, now: SystemTime) -> bool {
        let Self(.., (seconds, nanos)) = self;
        let tick = if nanos == 0 { Duration::from_secs(2) } else { Duration::from_millis(12) };
        let changed = Duration::from_secs(seconds.unsigned_abs()) + Duration::from_nanos(nanos.unsigned_abs());
        now.duration_since(UNIX_EPOCH).is_ok_and(|now| changed + tick < now)
    }
}

/// A tracked file that git has been told not to look at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unwatched {
    pub path: StoredPath,
    pub indexed: Blob,
    /// Marked skip-worktree, so its absence is no change.
    pub optional: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Known {
    ids: Vec<(StoredPath, (Stamp, String))>,
    /// By the index that marks them.
    #[serde(with = "pairs")]
    unwatched: HashMap<StoredPath, (Stamp, Vec<Unwatched>)>,
}

impl store::Format for Known {
    const VERSION: u32 = 1;
}

/// Keeps only what this run used, so it never outgrows the dirty files. Paths are absolute.
pub struct Cache {
    file: Option<PathBuf>,
    /// By the bytes of a path, which hash far faster than its components.
    ids: HashMap<OsString, (Stamp, String)>,
    unwatched: HashMap<StoredPath, (Stamp, Vec<Unwatched>)>,
    new: Known,
    has_learnt: bool,
    started: SystemTime,
    saved: Instant,
}

impl Cache {
    /// A cache that cannot be read or written costs time and nothing else, so neither is an error.
    pub fn load(file: Option<PathBuf>) -> Self {
        let Known { ids, unwatched } = file.as_deref().and_then(|file| store::load(file).ok()?).unwrap_or_default();
        let ids = ids.into_iter().map(|(file, known)| (file.0.into_os_string(), known)).collect();
        let (started, saved) = (SystemTime::now(), Instant::now());
        Self { file, ids, unwatched, new: Known::default(), has_learnt: false, started, saved }
    }

    pub fn save(&mut self) {
        let has_changed = self.has_learnt || !self.ids.is_empty() || self.new.unwatched != self.unwatched;
        if let Some(file) = self.file.as_deref().filter(|_| has_changed) {
            let _ = store::save(file, &self.new);
        }
        self.saved = Instant::now();
    }

    pub fn id(&mut self, file: &StoredPath, stamp: Stamp) -> Option<String> {
        let (file, known) = self.ids.remove_entry(file.as_os_str()).filter(|(_, (known, _))| *known == stamp)?;
        let id = known.1.clone();
        self.new.ids.push((StoredPath(file.into()), known));
        Some(id)
    }

    pub fn learn(&mut self, file: StoredPath, stamp: Stamp, id: String) -> String {
        if stamp.is_settled(self.started) {
            self.new.ids.push((file, (stamp, id.clone())));
            self.has_learnt = true;
        }
        // A hook that runs out of time leaves the next one less to read.
        if self.saved.elapsed() > Duration::from_secs(1) {
            self.save();
        }
        id
    }

    pub fn unwatched(
        &mut self,
        index: PathBuf,
        list: impl FnOnce() -> Result<Vec<Unwatched>>,
    ) -> Result<Vec<Unwatched>> {
        let Ok(stamp) = index.metadata().map(|index| Stamp::of(&index)) else { return Ok(Vec::new()) };
        let index = StoredPath(index);
        let files = match self.unwatched.get(&index) {
            Some((known, files)) if *known == stamp => files.clone(),
            _ => list()?,
        };
        if stamp.is_settled(self.started) {
            self.new.unwatched.insert(index, (stamp, files.clone()));
        }
        Ok(files)
    }
}
