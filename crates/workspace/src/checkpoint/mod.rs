//! Copies of work that no commit holds, kept in the state folder so that `bearing undo` can bring it back.
//!
//! A checkpoint is a numbered list. Content is stored once, under its hash, for all of a project's worktrees.

pub(crate) mod capture;
mod compare;
pub(crate) mod pages;
mod prune;
mod refs;
mod restore;
mod staged;
mod wanted;

use std::fs::{DirEntry, File};
use std::path::{Path, PathBuf};

use bearing_model::StoredPath;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use capture::Saved;
pub use compare::{Comparison, Standing};
pub(crate) use prune::prune;
pub use refs::Dropped;
pub use restore::Contents;
pub use wanted::{LARGEST_FILE, Wanted};

use crate::{Dirs, GitDirs, Project, Result, Stat, store};

const FOLDER: &str = "checkpoints";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub id: u64,
    pub at: Timestamp,
    /// The checkout that the session worked in.
    pub root: StoredPath,
    pub cause: Cause,
    /// The names of the pages that list its files.
    #[serde(default)]
    pages: Vec<String>,
    /// What is on no page.
    items: Vec<Item>,
    /// What was too large, or could not be read.
    pub left_out: Vec<StoredPath>,
}

impl store::Format for Checkpoint {
    const VERSION: u32 = 1;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "before", rename_all = "lowercase")]
pub enum Cause {
    Prompt,
    Discard { action: String },
    Undo { of: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Absolute. For a branch or a stash, the root of its checkout.
    pub path: StoredPath,
    #[serde(flatten)]
    pub kind: Kind,
    /// The name of the stored content.
    pub object: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    File {
        mode: u32,
    },
    Link,
    /// A version that only the index held. The object's name is git's id for it.
    Staged {
        executable: bool,
    },
    Branch {
        name: String,
        commit: String,
    },
    Stash {
        message: String,
        commit: String,
    },
}

/// One project's checkpoints, seen from one of its checkouts.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    root: PathBuf,
    shelf: Shelf,
}

/// The folder that holds them.
#[derive(Clone, Debug)]
struct Shelf(PathBuf);

impl Checkpoints {
    pub fn of(project: &Project, dirs: &Dirs) -> Self {
        // A project that has lost its `.git` needs its checkpoints most.
        let usual = || GitDirs { own: project.root.join(".git"), common: project.root.join(".git") };
        let project = Project { root: project.root.clone(), git: Some(project.git.clone().unwrap_or_else(usual)) };
        Self { shelf: Shelf(project.state_dir(dirs).join(FOLDER)), root: project.root }
    }

    /// For a terminal. Outside git only the checkpoints themselves show which folder above was the project.
    pub fn nearest(project: &Project, dirs: &Dirs) -> Self {
        let folders = project.root.ancestors().filter(|_| project.git.is_none());
        let mut above = folders.map(|root| Self::of(&Project { root: root.to_owned(), git: None }, dirs));
        above.find(|it| !it.shelf.ids().is_empty()).unwrap_or_else(|| Self::of(project, dirs))
    }

    /// This checkout's, and those of worktrees that are gone, newest first.
    pub fn list(&self) -> impl Iterator<Item = Result<Checkpoint>> {
        self.among(self.shelf.ids().into_iter())
    }

    fn among(&self, ids: impl DoubleEndedIterator<Item = u64>) -> impl Iterator<Item = Result<Checkpoint>> {
        let all = ids.rev().filter_map(|id| self.get(id).transpose());
        all.filter(|loaded| !loaded.as_ref().is_ok_and(|it| *it.root != *self.root && it.root.exists()))
    }

    pub fn get(&self, id: u64) -> Result<Option<Checkpoint>> {
        store::load(&self.shelf.list_file(id))
    }
}

impl Shelf {
    /// Oldest first.
    fn ids(&self) -> Vec<u64> {
        let id = |file: DirEntry| file.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
        let mut ids: Vec<u64> =
            self.0.join("lists").read_dir().into_iter().flatten().flatten().filter_map(id).collect();
        ids.sort_unstable();
        ids
    }

    /// The lock file's length is a hint, which spares listing hundreds of files. Zero if there is no checkpoint.
    fn last_id(&self, lock: &File) -> u64 {
        let is_last = |&id: &u64| self.list_file(id).exists() && !self.list_file(id + 1).exists();
        let hint = lock.metadata().ok().map(|lock| lock.len());
        hint.filter(is_last).or_else(|| self.ids().pop()).unwrap_or(0)
    }

    fn list_file(&self, id: u64) -> PathBuf {
        self.0.join("lists").join(format!("{id}.json"))
    }

    fn objects(&self) -> PathBuf {
        self.0.join("objects")
    }

    fn caches(&self) -> PathBuf {
        self.0.join("caches")
    }

    fn lock(&self) -> Result<File> {
        store::lock(&self.0.join("lock"))
    }

    fn object(&self, name: &str) -> PathBuf {
        self.objects().join(name)
    }

    /// The size tells a copy that a power cut left empty or short.
    fn holds(&self, name: &str, size: u64) -> bool {
        self.object(name).metadata().is_ok_and(|copy| copy.len() == size)
    }
}

fn hash(content: &[u8]) -> String {
    blake3::hash(content).to_hex().to_string()
}

/// A file's bytes, or a link's target.
fn content_of(path: &Path, file: Stat) -> std::io::Result<Vec<u8>> {
    use std::os::unix::ffi::OsStringExt;
    if file.is_link() { Ok(path.read_link()?.into_os_string().into_vec()) } else { std::fs::read(path) }
}
