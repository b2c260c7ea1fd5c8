//! Keeps a project's checkpoints within their bounds.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::{Cause, Checkpoint, FOLDER, Shelf};
use crate::{IoContext, Result, store};

/// Of those at prompts, and again of the others: one busy turn must not push out the copy of the owner's work.
const MOST_KEPT: usize = 200;
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
const MOST_BYTES: u64 = 1 << 30;

pub(crate) fn prune(project_state: &Path) -> Result<()> {
    let shelf = Shelf(project_state.join(FOLDER));
    if !shelf.objects().exists() {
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
        let (mut prompts, mut others) = (0, 0);
        for id in self.ids().into_iter().rev() {
            let file = self.list_file(id);
            if bytes > MOST_BYTES || store::modified(&file) < Some(cutoff) {
                surplus.push(file);
                continue;
            }
            let Some(Checkpoint { cause, items, .. }) = store::load(&file)? else { continue };
            let rank = if cause == Cause::Prompt { &mut prompts } else { &mut others };
            *rank += 1;
            if *rank > MOST_KEPT {
                surplus.push(file);
                continue;
            }
            let objects = items.iter().map(|item| self.object(&item.object)).filter(|it| needed.insert(it.clone()));
            bytes += size(&file) + objects.map(|object| size(&object)).sum::<u64>();
        }
        // These include what a killed hook or a full disk left half written.
        let unneeded = store::children(&self.objects()).into_iter().filter(|object| !needed.contains(object));
        surplus.into_iter().chain(unneeded).try_for_each(|file| fs::remove_file(&file).at(&file))
    }
}
