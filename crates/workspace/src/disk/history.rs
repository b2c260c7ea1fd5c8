//! Refs and settings, read from git's files where their format allows it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bearing_model::{History, Unknown};

use super::{Disk, branches, stashes};
use crate::Project;
use crate::git::Git;

impl History for Disk {
    fn branch(&self, repo: &Path) -> Option<String> {
        Some(symbolic_ref(repo, "HEAD")?.strip_prefix("refs/heads/")?.to_owned())
    }

    fn branches(&self, repo: &Path) -> Vec<String> {
        let names = Git::at(repo).text(&["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
        names.unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn default_branch(&self, repo: &Path, remote: &str) -> Option<String> {
        let prefix = format!("refs/remotes/{remote}/");
        Some(symbolic_ref(repo, &format!("{prefix}HEAD"))?.strip_prefix(&prefix)?.to_owned())
    }

    fn setting(&self, repo: &Path, key: &str) -> Option<String> {
        let mut known = self.git_settings.borrow_mut();
        known.entry(repo.to_owned()).or_insert_with(|| settings(repo)).get(&canonical_key(key)).cloned()
    }

    fn tracked(&self, repo: &Path, under: &Path) -> Result<Vec<PathBuf>, Unknown> {
        let pathspec = Path::new(".").join(under.strip_prefix(repo).unwrap_or(under));
        let names = Git::at(repo).bytes(&[Path::new("ls-files"), Path::new("-z"), Path::new("--"), &pathspec])?;
        let mut paths: Vec<_> = listed_paths(&names).map(|name| repo.join(name)).collect();
        // A conflicted file is listed once for each side.
        paths.dedup();
        Ok(paths)
    }

    fn commits_only_on(&self, repo: &Path, branch: &str, keeping: Option<&str>) -> Result<usize, Unknown> {
        let commits = branches::commits_only_on(self, repo, branch, keeping)?;
        let is_agents =
            |commit: &String| self.ownership().is_some_and(|it| it.covers_commit(repo, commit).unwrap_or(false));
        Ok(if commits.iter().all(is_agents) { 0 } else { commits.len() })
    }

    fn unapplied_stashes(&self, repo: &Path, index: Option<usize>) -> Result<Vec<usize>, Unknown> {
        let git = Git::at(repo);
        let mut unapplied = Vec::new();
        for stash in stashes::list(git)?.iter().filter(|stash| index.is_none_or(|index| index == stash.index)) {
            let is_agents = self.ownership().map_or(Ok(false), |ownership| ownership.covers_stash(repo, stash))?;
            if !is_agents && !stash.is_applied(git)? {
                unapplied.push(stash.index);
            }
        }
        Ok(unapplied)
    }
}

/// The names that git prints under `-z`.
pub(super) fn listed_paths(output: &[u8]) -> impl Iterator<Item = &Path> {
    output.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(|name| Path::new(OsStr::from_bytes(name)))
}

/// Git never packs a symbolic ref, so it is a file unless the repository uses reftable.
fn symbolic_ref(repo: &Path, name: &str) -> Option<String> {
    let dirs = Project::checkout_of(repo)?.git?;
    if dirs.common.join("reftable").is_dir() {
        return Git::at(repo).text(&["symbolic-ref", "--quiet", name]).ok();
    }
    let folder = if name == "HEAD" { dirs.own } else { dirs.common };
    Some(fs::read_to_string(folder.join(name)).ok()?.strip_prefix("ref:")?.trim().to_owned())
}

/// Every setting in force. A later value replaces an earlier one, and a key with no value is true.
fn settings(repo: &Path) -> HashMap<String, String> {
    let listed = Git::at(repo).text(&["config", "--list", "-z"]).unwrap_or_default();
    let pairs = listed.split_terminator('\0').map(|entry| entry.split_once('\n').unwrap_or((entry, "true")));
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Git lists the section and the name in lower case, and the subsection between them as it was written.
fn canonical_key(key: &str) -> String {
    match key.split_once('.').and_then(|(section, rest)| Some((section, rest.rsplit_once('.')?))) {
        Some((section, (subsection, name))) => {
            format!("{}.{subsection}.{}", section.to_lowercase(), name.to_lowercase())
        }
        None => key.to_lowercase(),
    }
}
