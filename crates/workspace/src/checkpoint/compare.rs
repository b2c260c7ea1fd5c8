//! What checkpoints hold that is now missing or different.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use super::{Checkpoint, Checkpoints, Item, Kind, LARGEST_FILE, Shelf, content_of, hash, refs};
use crate::Result;
use crate::disk::stashes;
use crate::git::Git;
use crate::stamp::Stat;

#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// How many files, branches and stashes the checkpoint holds.
    pub holds: usize,
    /// Those of them that restoring would change.
    pub missing: Vec<Item>,
}

/// Looks at the files of each page once, however many checkpoints share it.
#[derive(Debug)]
pub struct Comparison<'a> {
    shelf: &'a Shelf,
    pages: HashMap<String, Standing>,
}

impl Checkpoints {
    pub fn comparison(&self) -> Comparison<'_> {
        Comparison { shelf: &self.shelf, pages: HashMap::new() }
    }

    /// All that a checkpoint holds.
    pub fn items(&self, checkpoint: &Checkpoint) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for name in &checkpoint.pages {
            items.extend(self.shelf.page(name)?.items);
        }
        Ok([items, checkpoint.items.clone()].concat())
    }
}

impl Comparison<'_> {
    pub fn of(&mut self, checkpoint: &Checkpoint) -> Result<Standing> {
        let mut all = Standing::default();
        for name in &checkpoint.pages {
            all.add(match self.pages.entry(name.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(Standing::of(&self.shelf.page(name)?.items)),
            });
        }
        all.missing.sort_by(|one, other| one.path.cmp(&other.path));
        all.add(&Standing::of(&checkpoint.items));
        Ok(all)
    }
}

impl Standing {
    fn of(items: &[Item]) -> Self {
        Self { holds: items.len(), missing: items.iter().filter(|item| !item.is_in_place()).cloned().collect() }
    }

    fn add(&mut self, more: &Self) {
        self.holds += more.holds;
        self.missing.extend_from_slice(&more.missing);
    }
}

impl Item {
    /// Whether restoring it would change nothing, or would wind back a repository that is still there.
    fn is_in_place(&self) -> bool {
        if self.git_folder().is_some_and(|git| git.join("HEAD").exists()) {
            return true;
        }
        let holds_it = |file: Stat| {
            file.stamp.size() <= LARGEST_FILE
                && content_of(&self.path, file).is_ok_and(|content| hash(&content) == self.object)
        };
        let there = Stat::at(&self.path);
        let git = Git::at(&self.path);
        match &self.kind {
            Kind::File { mode } => there.is_some_and(|it| it.is_file() && it.permissions() == *mode && holds_it(it)),
            Kind::Link => there.is_some_and(|it| it.is_link() && holds_it(it)),
            // With no repository there is no index to put it in.
            Kind::Staged { .. } => self.checkout().is_none_or(|checkout| {
                let entry = checkout.git().text(&[Path::new("ls-files"), Path::new("-s"), Path::new("--"), &self.path]);
                entry.is_ok_and(|entry| entry.contains(&self.object))
            }),
            Kind::Branch { commit, .. } => refs::is_on_a_branch(git, commit),
            Kind::Stash { commit, .. } => stashes::list(git).is_ok_and(|all| all.iter().any(|it| it.commit == *commit)),
        }
    }
}
