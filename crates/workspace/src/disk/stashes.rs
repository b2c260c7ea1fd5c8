//! The entries of a repository's stash.

use std::path::{Path, PathBuf};

use super::history::listed_paths;
use crate::Result;
use crate::git::Git;

#[derive(Debug)]
pub struct Stash {
    pub index: usize,
    pub commit: String,
    pub message: String,
    /// When it was made.
    pub second: i64,
    /// The commit of the untracked files, if they were stashed too.
    untracked: Option<String>,
}

/// Newest first.
pub fn list(git: Git) -> Result<Vec<Stash>> {
    let listed = git.text(&["stash", "list", "--format=%ct %H %P%x09%gs"])?;
    let stashes = listed.lines().enumerate().filter_map(|(index, line)| {
        let (words, message) = line.split_once('\t').unwrap_or((line, ""));
        let mut words = words.split(' ').map(str::to_owned);
        let second = words.next()?.parse().ok()?;
        Some(Stash { index, second, commit: words.next()?, untracked: words.nth(2), message: message.to_owned() })
    });
    Ok(stashes.collect())
}

impl Stash {
    /// Whether its changes are in the working tree, or in the index and so on their way into HEAD or already there.
    pub fn is_applied(&self, git: Git) -> Result<bool> {
        let patch = self.changes(git, &["-p", "--binary"])?;
        let undo = ["apply", "--reverse", "--check", "--whitespace=nowarn"];
        Ok(git.fed(&undo, &patch).is_ok() || git.fed(&[&undo[..], &["--cached"]].concat(), &patch).is_ok())
    }

    pub fn files(&self, repo: &Path) -> Result<Vec<PathBuf>> {
        Ok(listed_paths(&self.changes(Git::at(repo), &["-z", "--name-only"])?).map(|name| repo.join(name)).collect())
    }

    fn changes(&self, git: Git, format: &[&str]) -> Result<Vec<u8>> {
        let diff = |commits: &[&str]| git.bytes(&[&["diff-tree", "-r", "--no-commit-id"], format, commits].concat());
        let mut changes = diff(&[&format!("{}^", self.commit), &self.commit])?;
        if let Some(untracked) = &self.untracked {
            changes.extend(diff(&["--root", untracked])?);
        }
        Ok(changes)
    }
}
