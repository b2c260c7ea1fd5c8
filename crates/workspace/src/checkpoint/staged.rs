//! Versions that only an index holds. Git's own copy is not enough: `git gc` removes it once the index lets go.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::capture::Draft;
use super::wanted::{LARGEST_CHECKPOINT, Staged};
use super::{Item, Kind, LARGEST_FILE};
use crate::git::Git;
use crate::{Project, Result};

impl Draft<'_> {
    pub(super) fn add_staged(&mut self, staged: &BTreeMap<PathBuf, Staged>) -> Result<()> {
        let mut missing: BTreeMap<PathBuf, String> = BTreeMap::new();
        for (path, Staged { blob, .. }) in staged.iter().filter(|(_, it)| !self.shelf.object(&it.blob).exists()) {
            if let Some(checkout) = path.parent().and_then(Project::checkout_of) {
                missing.entry(checkout.root).or_default().extend([blob, "\n"]);
            }
        }
        for (root, ids) in missing {
            let blobs = Git::at(&root).blobs(&ids, LARGEST_FILE, LARGEST_CHECKPOINT)?;
            blobs.iter().try_for_each(|(id, content)| self.put(id, content))?;
        }
        for (path, &Staged { ref blob, executable }) in staged {
            let path = path.clone().into();
            if self.shelf.object(blob).exists() {
                self.checkpoint.items.push(Item { path, kind: Kind::Staged { executable }, object: blob.clone() });
            } else {
                self.checkpoint.left_out.push(path);
            }
        }
        Ok(())
    }
}
