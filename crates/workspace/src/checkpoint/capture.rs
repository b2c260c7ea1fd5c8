//! Makes a checkpoint.

use std::fs::File;
use std::os::unix::ffi::OsStrExt;

use bearing_model::StoredPath;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Cause, Checkpoint, Checkpoints, Shelf, Wanted, pages};
use crate::{Result, store};

/// Discards add to the known pages until the next prompt, up to this many.
const MOST_KNOWN_PAGES: usize = 20_000;
/// A checkout's newest checkpoint is looked for among this many, some of which are other worktrees'.
const RECENT: u64 = 16;
/// Checkpoints that add less than this are pruned by their number before their size matters.
const LARGEST_UNCOUNTED: u64 = 256 << 10;
/// An older checkpoint does not stand in for a new one, since it would be pruned that much too soon.
const REUSED_FOR: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug)]
pub struct Saved {
    /// The checkpoint that holds it; `None` if there was nothing to hold.
    pub id: Option<u64>,
    /// What was too large, or could not be read.
    pub left_out: Vec<StoredPath>,
}

/// What is known from a checkout's earlier checkpoints.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Cache {
    pages: pages::Known,
    /// Bytes stored since the last pruning, leaving out small checkpoints.
    added: u64,
}

impl store::Format for Cache {
    const VERSION: u32 = 1;
    const IS_EXPENDABLE: bool = true;
}

/// A checkpoint whose content is being stored. It has no number or time yet.
pub(super) struct Draft<'a> {
    pub shelf: &'a Shelf,
    pub checkpoint: Checkpoint,
    added: u64,
}

impl Draft<'_> {
    /// Stores content under a name, unless it is there.
    pub fn put(&mut self, name: &str, content: &[u8]) -> Result<()> {
        if self.shelf.holds(name, content.len() as u64) {
            return Ok(());
        }
        self.added += content.len() as u64;
        store::write_private(&self.shelf.object(name), content)
    }
}

impl Checkpoints {
    /// Saves a checkpoint, unless it would be empty or the same as a recent newest one.
    pub fn save(&self, cause: Cause, mut wanted: Wanted) -> Result<Saved> {
        wanted.fit(&self.root);
        if wanted.is_empty() {
            return Ok(Saved { id: None, left_out: wanted.left_out });
        }
        let lock = self.shelf.lock()?;
        let cache_file = self.shelf.caches().join(store::key(self.root.as_os_str().as_bytes()));
        // A cache that cannot be read only costs time.
        let mut cache: Cache = store::load(&cache_file).ok().flatten().unwrap_or_default();

        let (root, left_out) = (self.root.clone().into(), wanted.left_out);
        let (pages, items) = Default::default();
        let checkpoint = Checkpoint { id: 0, at: Timestamp::UNIX_EPOCH, root, cause, pages, items, left_out };
        let mut draft = Draft { shelf: &self.shelf, checkpoint, added: 0 };
        let (reusable, spared) = draft.add_files(&wanted.files, &cache.pages)?;
        draft.add_staged(&wanted.staged)?;
        draft.add_refs(&wanted.dropped)?;
        let Draft { checkpoint: mut new, added, .. } = draft;
        if new.pages.is_empty() && new.items.is_empty() {
            return Ok(Saved { id: None, left_out: new.left_out });
        }
        let is_new = self.shelve(&mut new, &lock)?;

        cache.learn(reusable, &new.cause);
        cache.added += added;
        let is_due = is_new && self.shelf.is_due(new.id, cache.added);
        if is_due {
            cache.added = 0;
        }
        if is_due || added > LARGEST_UNCOUNTED || spared.is_worth_saving(cache.pages.len()) {
            store::save(&cache_file, &cache)?;
        }
        if is_due {
            // The checkpoint is saved all the same, and the daily sweep reports what is wrong.
            let _ = self.shelf.prune();
        }
        Ok(Saved { id: Some(new.id), left_out: new.left_out })
    }

    /// Gives a checkpoint the next number and returns true, or the newest one's number if that holds the same.
    fn shelve(&self, new: &mut Checkpoint, lock: &File) -> Result<bool> {
        let last = self.shelf.last_id(lock);
        if let Some(Ok(newest)) = self.among(last.saturating_sub(RECENT)..=last).next() {
            (new.id, new.at) = (newest.id, newest.at);
            if *new == newest && Timestamp::now().duration_since(newest.at) < REUSED_FOR {
                return Ok(false);
            }
        }
        (new.id, new.at) = (last + 1, Timestamp::now());
        store::save(&self.shelf.list_file(new.id), new)?;
        // Without it the next checkpoint only takes longer.
        let _ = lock.set_len(new.id);
        Ok(true)
    }
}

impl Cache {
    fn learn(&mut self, pages: pages::Known, cause: &Cause) {
        // A prompt sees every unsaved file, so what it does not see is stale.
        if *cause == Cause::Prompt || self.pages.len() > MOST_KNOWN_PAGES {
            self.pages.clear();
        }
        self.pages.extend(pages);
    }
}
