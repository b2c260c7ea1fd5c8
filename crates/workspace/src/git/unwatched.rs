//! Edits to files marked assume-unchanged or skip-worktree, which `git status` passes over.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Changed, Git, State, with_paths};
use crate::snapshot::records;
use crate::{Project, Result, Stat};

/// Keeps a command line within the system's limit.
const FILES_IN_A_CALL: usize = 200;

impl Git<'_> {
    /// Spares most checkouts a second git.
    pub(super) fn may_hide_edits(&self) -> bool {
        let index = Project::checkout_of(self.root).and_then(|checkout| fs::read(checkout.git?.own.join("index")).ok());
        index.is_some_and(|index| marks_nothing(&index) != Some(true))
    }

    /// Git overwrites an assume-unchanged file like any other, and leaves a skip-worktree file alone as if ignored.
    pub(super) fn unwatched_edits(&self, paths: &[&Path]) -> Result<BTreeMap<PathBuf, Changed>> {
        let listing = self.bytes(&with_paths(&["ls-files", "-v", "--stage", "-z"], paths.iter().copied()))?;
        let is_file = |path: &Path| Stat::at(&self.root.join(path)).is_some_and(Stat::is_file);
        let marked: Vec<_> =
            records(&listing).filter(|([tag, ..], path)| matches!(*tag, "h" | "s" | "S") && is_file(path)).collect();
        let mut edits = BTreeMap::new();
        for files in marked.chunks(FILES_IN_A_CALL) {
            let ids = self.text(&with_paths(&["hash-object"], files.iter().map(|&(_, path)| path)))?;
            let edited = files.iter().zip(ids.lines()).filter(|(([.., indexed], _), now)| indexed != now);
            for (&(columns, path), _) in edited {
                let file = Stat::at(&self.root.join(path));
                edits.insert(path.to_owned(), Changed { path: path.to_owned(), state: state(columns), file });
            }
        }
        Ok(edits)
    }
}

/// `None` for any index but the usual kind: version 2, with SHA-1, in one file.
/// Skip-worktree needs version 3.
fn marks_nothing(index: &[u8]) -> Option<bool> {
    const FLAGS_AT: usize = 60;
    const ASSUME_UNCHANGED: u16 = 0x8000;
    let (count, mut rest) = index.strip_prefix(b"DIRC\0\0\0\x02")?.split_first_chunk()?;
    for _ in 0..u32::from_be_bytes(*count) {
        let (flags, name) = rest.get(FLAGS_AT..)?.split_first_chunk()?;
        let flags = u16::from_be_bytes(*flags);
        let length = memchr::memchr(0, name).filter(|&length| length == usize::from(flags & 0xfff))?;
        if flags & ASSUME_UNCHANGED != 0 {
            return Some(false);
        }
        rest = rest.get((FLAGS_AT + 2 + length + 1).next_multiple_of(8)..)?;
    }
    // These extensions come first, and the second says that more entries are in another file.
    (!rest.starts_with(b"IEOT") && !rest.starts_with(b"link")).then_some(true)
}

fn state([tag, mode, id]: [&str; 3]) -> State {
    if tag != "h" {
        return State::Ignored;
    }
    let committed = u32::from_str_radix(mode, 8).ok().map(|mode| (mode, id.to_owned()));
    let indexed = Some(id.to_owned());
    State::Tracked { staged: false, unstaged: true, deleted: false, submodule: false, committed, indexed }
}
