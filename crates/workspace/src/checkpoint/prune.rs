//! Keeps a project's checkpoints within their bounds.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::{Checkpoint, FOLDER, Shelf};
use crate::{IoContext, Result, store};

const MOST_KEPT: usize = 200;
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_BYTES: u64 = 1 << 30;

pub(crate) fn prune(project_state: &Path) -> Result<()> {
    let shelf = Shelf(project_state.join(FOLDER));
    if shelf.ids().is_empty() {
        return Ok(());
    }
    let _held = shelf.lock()?;
    shelf.prune()
}

impl Shelf {
    /// Pruning reads every list, so it is done only now and then.
    pub(super) fn is_due(&self, newest: u64, added: u64) -> bool {
        added > MOST_BYTES / 8 || (newest > MOST_KEPT as u64 && newest.is_multiple_of(25))
    }

    /// The caller holds the lock.
    pub(super) fn prune(&self) -> Result<()> {
        let cutoff = Timestamp::now() - KEPT_FOR;
        let size = |file: &Path| file.metadata().map_or(0, |file| file.len());
        let mut needed: HashSet<PathBuf> = HashSet::new();
        let mut bytes = 0;
        let mut surplus = Vec::new();
        for (rank, id) in self.ids().into_iter().rev().enumerate() {
            let file = self.list_file(id);
            if rank >= MOST_KEPT || bytes > MOST_BYTES || store::modified(&file) < Some(cutoff) {
                surplus.push(file);
                continue;
            }
            let items = store::load::<Checkpoint>(&file)?.into_iter().flat_map(|kept| kept.items);
            let objects = items.map(|item| self.object(&item.object)).filter(|object| needed.insert(object.clone()));
            bytes += size(&file) + objects.map(|object| size(&object)).sum::<u64>();
        }
        if surplus.is_empty() {
            return Ok(());
        }
        // The caches go first, because they promise that objects exist.
        let unneeded = store::children(&self.objects()).into_iter().filter(|object| !needed.contains(object));
        let mut going = store::children(&self.caches()).into_iter().chain(surplus).chain(unneeded);
        going.try_for_each(|file| fs::remove_file(&file).at(&file))
    }
}
