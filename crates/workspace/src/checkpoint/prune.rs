//! Keeps a project's checkpoints within their bounds.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::{Cause, Checkpoint, FOLDER, Item, Shelf};
use crate::{Error, IoContext, Result, store};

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
    // Without them the next checkpoint reads every file and checks its copy, which mends one that has gone bad.
    store::children(&shelf.caches()).iter().try_for_each(|cache| fs::remove_file(cache).at(cache))?;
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
        let mut needed = Needed { shelf: self, names: HashSet::new(), bytes: 0 };
        let mut surplus = Vec::new();
        let (mut prompts, mut others) = (0, 0);
        for id in self.ids().into_iter().rev() {
            let file = self.list_file(id);
            if needed.bytes > MOST_BYTES || store::modified(&file) < Some(cutoff) {
                surplus.push(file);
                continue;
            }
            let Some(checkpoint) = store::load::<Checkpoint>(&file)? else { continue };
            let rank = if checkpoint.cause == Cause::Prompt { &mut prompts } else { &mut others };
            *rank += 1;
            if *rank > MOST_KEPT {
                surplus.push(file);
                continue;
            }
            needed.bytes += size(&file);
            needed.add_checkpoint(checkpoint)?;
        }
        // These include what a killed hook or a full disk left half written.
        let mut unneeded = store::children(&self.objects());
        unneeded.retain(|object| !object.file_name().and_then(|it| it.to_str()).is_some_and(|it| needed.has(it)));
        // A page that is there vouches for its files' copies, so it must not outlast them.
        unneeded.sort_by_key(|object| object.extension().is_none());
        surplus.into_iter().chain(unneeded).try_for_each(|file| fs::remove_file(&file).at(&file))
    }
}

/// The objects of the checkpoints that stay.
struct Needed<'a> {
    shelf: &'a Shelf,
    names: HashSet<String>,
    bytes: u64,
}

impl Needed<'_> {
    fn add_checkpoint(&mut self, Checkpoint { pages, items, .. }: Checkpoint) -> Result<()> {
        self.add_items(items);
        for name in pages {
            if self.has(&name) {
                continue;
            }
            match self.shelf.page(&name) {
                Ok(page) => self.add_items(page.items),
                // Nothing can be restored through it.
                Err(Error::Corrupt { .. }) => {}
                Err(other) => return Err(other),
            }
            self.add(name);
        }
        Ok(())
    }

    fn add_items(&mut self, items: Vec<Item>) {
        items.into_iter().for_each(|item| self.add(item.object));
    }

    fn add(&mut self, name: String) {
        if !self.has(&name) {
            self.bytes += size(&self.shelf.object(&name));
            self.names.insert(name);
        }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

fn size(file: &Path) -> u64 {
    file.metadata().map_or(0, |file| file.len())
}
