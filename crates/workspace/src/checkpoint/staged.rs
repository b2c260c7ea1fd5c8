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
            blobs(Git::at(&root), &ids)?.iter().try_for_each(|(id, content)| self.put(id, content))?;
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

/// The content of those of the blobs, given one a line, that are within the limits.
fn blobs(git: Git, ids: &str) -> Result<Vec<(String, Vec<u8>)>> {
    let sizes = git.fed(&["cat-file", "--batch-check=%(objectname) %(objectsize)"], ids.as_bytes())?;
    let sizes = String::from_utf8_lossy(&sizes);
    let sized = sizes.lines().filter_map(|line| line.split_once(' ').and_then(|(id, n)| Some((id, n.parse().ok()?))));
    let mut total = 0;
    let fitting = sized.filter(|&(_, size)| size as u64 <= LARGEST_FILE).take_while(|&(_, size)| {
        total += size as u64;
        total <= LARGEST_CHECKPOINT
    });
    let fitting: Vec<(&str, usize)> = fitting.collect();
    let asked: String = fitting.iter().flat_map(|&(id, _)| [id, "\n"]).collect();
    let output = git.fed(&["cat-file", "--batch=%(objectname)"], asked.as_bytes())?;
    // Each is its id, a newline, the content and another newline.
    let mut rest = output.as_slice();
    let contents = fitting.into_iter().map_while(|(id, size)| {
        let content = rest.split_off(..id.len() + size + 2)?.get(id.len() + 1..)?.get(..size)?;
        Some((id.to_owned(), content.to_vec()))
    });
    Ok(contents.collect())
}
