//! Whether a branch's work lives on elsewhere: merged, pushed, rebased or squashed.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use bearing_model::History;

use super::history::listed_paths;
use crate::Result;
use crate::git::Git;

/// Where finished work usually lands, beside the remote's own default branch.
const TRUNKS: [&str; 4] = ["main", "master", "develop", "trunk"];
/// Changes without their context, which differs once other work has landed nearby.
const BARE_PATCH: [&str; 6] = ["diff-tree", "-r", "-p", "-U0", "--full-index", "--no-renames"];
const MOST_PATHSPECS: usize = 500;
/// A copy lands soon after the fork, so of the commits that touch the same files only the oldest are compared.
const MOST_CANDIDATES: usize = 200;

pub(super) fn commits_only_on(
    refs: &dyn History,
    repo: &Path,
    branch: &str,
    keeping: Option<&str>,
) -> Result<Vec<String>> {
    let git = Git::at(repo);
    let tip = tip(branch);
    let head = match refs.branch(repo).as_deref().unwrap_or("HEAD") {
        // What a detached HEAD was checked out at came from elsewhere, such as a fetched pull request.
        "HEAD" if branch == "HEAD" => Some(detached_at(git)?),
        current => (current != branch).then(|| "HEAD".to_owned()),
    };
    let kept: Vec<&str> = keeping.into_iter().filter(|name| !name.starts_with('-')).chain(head.as_deref()).collect();
    let exclude = format!("--exclude={branch}");
    let others = ["rev-list", "--ignore-missing", "--no-merges", &tip, "--not", &exclude, "--branches", "--remotes"];
    let only = git.text(&[&others[..], &["--tags"], &kept, &["--"]].concat())?;
    let mut only: HashSet<&str> = only.lines().collect();
    if only.is_empty() {
        return Ok(Vec::new());
    }
    for base in landing_places(git, branch, &kept)?.lines() {
        drop_landed(git, base, &tip, &mut only)?;
        if only.is_empty() {
            break;
        }
    }
    Ok(only.into_iter().map(Into::into).collect())
}

/// The ref of a branch, where `HEAD` stands for a detached one.
pub(crate) fn tip(branch: &str) -> String {
    if branch == "HEAD" { branch.to_owned() } else { format!("refs/heads/{branch}") }
}

fn detached_at(git: Git) -> Result<String> {
    let commit =
        git.text(&["log", "--walk-reflogs", "-1", "--grep-reflog=^checkout: ", "--format=%H", "HEAD", "--"])?;
    Ok(if commit.is_empty() { "FETCH_HEAD".to_owned() } else { commit })
}

/// The commits, one a line, at the tips where a copy of the branch's changes is worth looking for.
fn landing_places(git: Git, branch: &str, kept: &[&str]) -> Result<String> {
    let local = TRUNKS.iter().filter(|&&trunk| trunk != branch).map(|trunk| format!("refs/heads/{trunk}"));
    let remote = TRUNKS.into_iter().chain(["HEAD", branch]).map(|name| format!("--glob=refs/remotes/*/{name}"));
    let fixed = ["rev-list", "--no-walk", "--ignore-missing"].iter().chain(kept).map(|&word| word.to_owned());
    git.text(&fixed.chain(local).chain(remote).chain(["--".to_owned()]).collect::<Vec<_>>())
}

/// Removes the commits whose changes `base` has too: one by one after a rebase, or all at once after a squash.
fn drop_landed(git: Git, base: &str, tip: &str, only: &mut HashSet<&str>) -> Result<()> {
    // Unrelated histories have no fork, and a base that has not moved since the fork has no copies.
    let Some(fork) = git.text(&["merge-base", base, tip]).ok().filter(|fork| fork != base) else { return Ok(()) };
    let commits = only.iter().flat_map(|&commit| [commit, "\n"]).collect::<String>().into_bytes();
    let names = git.fed(&["diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--stdin"], &commits)?;
    let paths: BTreeSet<&OsStr> = listed_paths(&names).map(Path::as_os_str).collect();
    let range = format!("{fork}..{base}");
    let mut walk = ["rev-list", "--no-merges", "--reverse", &range, "--"].map(OsStr::new).to_vec();
    walk.extend(paths.iter().filter(|_| paths.len() <= MOST_PATHSPECS));
    let candidates: String = git.text(&walk)?.lines().take(MOST_CANDIDATES).flat_map(|it| [it, "\n"]).collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let landed: HashSet<String> =
        patch_ids(git, &["--stdin"], candidates.as_bytes())?.into_iter().map(|(id, _)| id).collect();
    if patch_ids(git, &[&fork, tip], &[])?.iter().any(|(whole, _)| landed.contains(whole)) {
        only.clear();
        return Ok(());
    }
    for (_, commit) in patch_ids(git, &["--stdin"], &commits)?.iter().filter(|(id, _)| landed.contains(id)) {
        only.remove(commit.as_str());
    }
    Ok(())
}

/// The id of each change that `git diff-tree` finds, with its commit.
fn patch_ids(git: Git, of: &[&str], input: &[u8]) -> Result<Vec<(String, String)>> {
    let ids = git.fed(&["patch-id", "--stable"], &git.fed(&[&BARE_PATCH[..], of].concat(), input)?)?;
    let pair = |line: &str| line.split_once(' ').map(|(id, commit)| (id.to_owned(), commit.to_owned()));
    Ok(String::from_utf8_lossy(&ids).lines().filter_map(pair).collect())
}
