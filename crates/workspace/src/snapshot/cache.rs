//! Remembers what was learned from a file for as long as the file is not written again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bearing_model::StoredPath;
use serde::{Deserialize, Serialize};

use super::{Blob, pairs};
use crate::stamp::{Spared, Stamp};
use crate::{Result, store};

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
    #[serde(with = "pairs")]
    ids: HashMap<Stamp, String>,
    /// By the index that marks them.
    #[serde(with = "pairs")]
    unwatched: HashMap<StoredPath, (Stamp, Vec<Unwatched>)>,
}

impl store::Format for Known {
    const VERSION: u32 = 1;
}

/// Saves only what this run used, so it never outgrows the dirty files.
pub struct Cache {
    file: Option<PathBuf>,
    old: Known,
    new: Known,
    spared: Spared,
    started: SystemTime,
    saved: Instant,
}

impl Cache {
    /// A cache that cannot be read or written costs time and nothing else, so neither is an error.
    pub fn load(file: Option<PathBuf>) -> Self {
        let old: Known = file.as_deref().and_then(|file| store::load(file).ok()?).unwrap_or_default();
        let new = Known { ids: HashMap::with_capacity(old.ids.len()), ..Known::default() };
        Self { file, old, new, spared: Spared::default(), started: SystemTime::now(), saved: Instant::now() }
    }

    /// Does nothing while reading a few files again is cheaper than writing all the ids.
    pub fn save(&mut self) {
        let (used, stale) = (self.new.ids.len(), self.old.ids.len());
        let is_worthwhile =
            self.spared.is_worth_saving(used) || stale > used || self.new.unwatched != self.old.unwatched;
        if let Some(file) = self.file.as_deref().filter(|_| is_worthwhile) {
            let _ = store::save(file, &self.new);
        }
        self.saved = Instant::now();
    }

    pub fn id(&mut self, stamp: Stamp) -> Option<String> {
        self.new.ids.extend(self.old.ids.remove_entry(&stamp));
        self.new.ids.get(&stamp).cloned()
    }

    pub fn learn(&mut self, stamp: Stamp, id: String) -> String {
        if stamp.is_settled(self.started) {
            self.new.ids.insert(stamp, id.clone());
            self.spared.add(stamp);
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
        let files = match self.old.unwatched.get(&index) {
            Some((known, files)) if *known == stamp => files.clone(),
            _ => list()?,
        };
        if stamp.is_settled(self.started) {
            self.new.unwatched.insert(index, (stamp, files.clone()));
        }
        Ok(files)
    }
}
