//! Makes a checkpoint.

use std::os::unix::ffi::OsStrExt;

use bearing_model::StoredPath;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Cause, Checkpoint, Checkpoints, Shelf, Wanted, hash, pages};
use crate::{Result, store};

/// Discards add to the known pages until the next prompt, up to this many.
const MOST_KNOWN_PAGES: usize = 20_000;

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
    /// Of the newest checkpoint's cause and content.
    newest: String,
    newest_id: u64,
    /// Bytes stored since the last pruning.
    added: u64,
}

impl store::Format for Cache {
    const VERSION: u32 = 1;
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
        let file = self.shelf.object(name);
        store::make_private_parent(&file)?;
        store::write_atomically(&file, content)
    }
}

impl Checkpoints {
    /// Saves a checkpoint, unless it would be empty or the same as the newest.
    pub fn save(&self, cause: Cause, mut wanted: Wanted) -> Result<Saved> {
        wanted.fit(&self.root);
        if wanted.is_empty() {
            return Ok(Saved { id: None, left_out: wanted.left_out });
        }
        let _held = self.shelf.lock()?;
        let cache_file = self.shelf.caches().join(store::key(self.root.as_os_str().as_bytes()));
        // A cache that cannot be read only costs time.
        let mut cache: Cache = store::load(&cache_file).ok().flatten().unwrap_or_default();

        let (root, left_out) = (self.root.clone().into(), wanted.left_out);
        let (pages, items) = Default::default();
        let checkpoint = Checkpoint { id: 0, at: Timestamp::UNIX_EPOCH, root, cause, pages, items, left_out };
        let mut draft = Draft { shelf: &self.shelf, checkpoint, added: 0 };
        let reusable = draft.add_files(&wanted.files, &cache.pages)?;
        draft.add_staged(&wanted.staged)?;
        draft.add_refs(&wanted.dropped)?;
        let Draft { checkpoint: mut new, added, .. } = draft;
        if new.pages.is_empty() && new.items.is_empty() {
            return Ok(Saved { id: None, left_out: new.left_out });
        }

        let has_learnt = cache.learn(reusable, &new.cause);
        let listed = store::encode(&cache_file, &new)?;
        let digest = hash(&listed);
        let is_new = digest != cache.newest || !matches!(self.get(cache.newest_id), Ok(Some(_)));
        if is_new {
            (new.id, new.at) = (self.shelf.ids().last().map_or(1, |last| last + 1), Timestamp::now());
            store::save(&self.shelf.list_file(new.id), &new)?;
            (cache.newest, cache.newest_id) = (digest, new.id);
            cache.added += added + listed.len() as u64;
        }
        let is_due = is_new && self.shelf.is_due(new.id, cache.added);
        if is_due {
            cache.added = 0;
        }
        if is_new || has_learnt {
            store::save(&cache_file, &cache)?;
        }
        if is_due {
            // The checkpoint is saved all the same, and the daily sweep reports what is wrong.
            let _ = self.shelf.prune();
        }
        Ok(Saved { id: Some(cache.newest_id), left_out: new.left_out })
    }
}

impl Cache {
    /// Returns whether any of the pages is news.
    fn learn(&mut self, pages: pages::Known, cause: &Cause) -> bool {
        let has_learnt = pages.keys().any(|key| !self.pages.contains_key(key));
        // A prompt sees every unsaved file, so what it does not see is stale.
        if *cause == Cause::Prompt || self.pages.len() > MOST_KNOWN_PAGES {
            self.pages.clear();
        }
        self.pages.extend(pages);
        has_learnt
    }
}
