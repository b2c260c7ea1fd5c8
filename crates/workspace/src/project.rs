//! Finds the project around a folder. It reads `.git` itself, because starting git would double a hook's time.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::git::Git;
use crate::{Dirs, store};

/// One checkout of a git repository, or a plain folder outside git.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub root: PathBuf,
    pub git: Option<GitDirs>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GitDirs {
    /// This checkout's own HEAD and index.
    pub own: PathBuf,
    /// The refs and objects that all worktrees share.
    pub common: PathBuf,
}

impl Project {
    pub const CONFIG_FILE: &str = bearing_model::config::CONFIG_FILE;

    /// The checkout that holds `dir`. Outside git: the nearest activated folder, or else `dir` itself.
    pub fn around(dir: &Path) -> Self {
        let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
        Self::checkout_of(&dir).unwrap_or_else(|| {
            let activated = dir.ancestors().find(|folder| folder.join(Self::CONFIG_FILE).is_file());
            Self { root: activated.unwrap_or(&dir).to_owned(), git: None }
        })
    }

    /// The innermost checkout that holds an already resolved path.
    pub fn checkout_of(path: &Path) -> Option<Self> {
        path.ancestors().find_map(|root| Some(Self { git: Some(GitDirs::of(root)?), root: root.to_owned() }))
    }

    /// Whether both are checkouts of one repository.
    pub fn is_worktree_of(&self, other: &Self) -> bool {
        self.git.as_ref().zip(other.git.as_ref()).is_some_and(|(mine, theirs)| mine.common == theirs.common)
    }

    pub fn git(&self) -> Git<'_> {
        Git::at(&self.root)
    }

    pub fn config_file(&self) -> PathBuf {
        self.root.join(Self::CONFIG_FILE)
    }

    /// The owner's state for this project, shared by all its worktrees.
    pub fn state_dir(&self, dirs: &Dirs) -> PathBuf {
        dirs.state.join("projects").join(key(self.git.as_ref().map_or(&self.root, |git| &git.common)))
    }

    /// The owner's state for this checkout alone.
    pub fn checkout_state_dir(&self, dirs: &Dirs) -> PathBuf {
        self.state_dir(dirs).join("checkouts").join(key(&self.root))
    }
}

impl GitDirs {
    fn of(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        if fs::metadata(&dot_git).ok()?.is_dir() {
            // Codex's sandbox mounts an empty `.git` in folders that have none.
            return dot_git.join("HEAD").exists().then(|| Self { own: dot_git.clone(), common: dot_git });
        }
        let own = named_in(&dot_git, "gitdir:")?;
        Some(Self { common: named_in(&own.join("commondir"), "").unwrap_or_else(|| own.clone()), own })
    }
}

/// The folder that one of git's one-line files leads to.
fn named_in(file: &Path, label: &str) -> Option<PathBuf> {
    let line = store::read(file).ok()??;
    file.parent()?.join(OsStr::from_bytes(line.strip_prefix(label.as_bytes())?.trim_ascii())).canonicalize().ok()
}

fn key(path: &Path) -> String {
    store::key(path.as_os_str().as_bytes())
}
