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
    /// The commit that it was made on.
    base: String,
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
        Some(Stash {
            index,
            second,
            commit: words.next()?,
            base: words.next()?,
            untracked: words.nth(1),
            message: message.to_owned(),
        })
    });
    Ok(stashes.collect())
}

/// The files that bringing any of these back would create.
pub fn new_files(repo: &Path, stashes: &[Stash]) -> Result<Vec<PathBuf>> {
    let trees = |it: &Stash| [format!("{} {}", it.commit, it.base)].into_iter().chain(it.untracked.clone());
    let lines: String = stashes.iter().flat_map(trees).map(|line| line + "\n").collect();
    let added = ["diff-tree", "-r", "--root", "--no-commit-id", "-z", "--name-only", "--diff-filter=A", "--stdin"];
    let names = Git::at(repo).fed(&added, lines.as_bytes())?;
    Ok(listed_paths(&names).map(|name| repo.join(name)).filter(|file| file.symlink_metadata().is_err()).collect())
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
        let mut changes = diff(&[&self.base, &self.commit])?;
        if let Some(untracked) = &self.untracked {
            changes.extend(diff(&["--root", untracked])?);
        }
        Ok(changes)
    }
}
