//! Whether a branch's work lives on elsewhere: merged, pushed, rebased or squashed.

use std::collections::HashSet;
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

pub(super) fn commits_only_on(refs: &dyn History, repo: &Path, branch: &str, keeping: Option<&str>) -> Result<usize> {
    let git = Git::at(repo);
    let tip = format!("refs/heads/{branch}");
    let head = (refs.branch(repo).as_deref() != Some(branch)).then_some("HEAD");
    let kept: Vec<&str> = keeping.into_iter().filter(|name| !name.starts_with('-')).chain(head).collect();
    let exclude = format!("--exclude={branch}");
    let others = ["rev-list", "--ignore-missing", "--no-merges", &tip, "--not", &exclude, "--branches", "--remotes"];
    let only = git.text(&[&others[..], &["--tags"], &kept, &["--"]].concat())?;
    let mut only: HashSet<&str> = only.lines().collect();
    if only.is_empty() {
        return Ok(0);
    }
    for base in landing_places(git, branch, &kept)?.lines() {
        let range = format!("{base}...{tip}");
        let unpicked = git.text(&["rev-list", "--cherry-pick", "--right-only", "--no-merges", &range, "--"])?;
        only = unpicked.lines().filter_map(|commit| only.get(commit).copied()).collect();
        if only.is_empty() || is_squashed_into(git, base, &tip)? {
            return Ok(0);
        }
    }
    Ok(only.len())
}

/// The commits, one a line, at the tips where a copy of the branch's changes is worth looking for.
fn landing_places(git: Git, branch: &str, kept: &[&str]) -> Result<String> {
    let local = TRUNKS.iter().filter(|&&trunk| trunk != branch).map(|trunk| format!("refs/heads/{trunk}"));
    let remote = TRUNKS.into_iter().chain(["HEAD", branch]).map(|name| format!("--glob=refs/remotes/*/{name}"));
    let fixed = ["rev-list", "--no-walk", "--ignore-missing"].iter().chain(kept).map(|&word| word.to_owned());
    git.text(&fixed.chain(local).chain(remote).chain(["--".to_owned()]).collect::<Vec<_>>())
}

/// Whether one commit on `base` makes the branch's whole change.
fn is_squashed_into(git: Git, base: &str, tip: &str) -> Result<bool> {
    // Unrelated histories have no fork.
    let Ok(fork) = git.text(&["merge-base", base, tip]) else { return Ok(false) };
    let names = git.bytes(&["diff-tree", "-r", "-z", "--name-only", "--no-renames", &fork, tip])?;
    let mut paths: Vec<&OsStr> = listed_paths(&names).map(Path::as_os_str).collect();
    if paths.len() > MOST_PATHSPECS {
        paths.clear();
    }
    let on_paths = |args: &[&str], input: &[u8]| {
        git.fed(&args.iter().chain(&["--"]).map(OsStr::new).chain(paths.iter().copied()).collect::<Vec<_>>(), input)
    };
    let candidates = on_paths(&["rev-list", "--no-merges", &format!("{fork}..{base}")], &[])?;
    if candidates.is_empty() {
        return Ok(false);
    }
    let landed = patch_ids(git, &on_paths(&[&BARE_PATCH[..], &["--stdin"]].concat(), &candidates)?)?;
    let whole = patch_ids(git, &git.bytes(&[&BARE_PATCH[..], &[&fork, tip]].concat())?)?;
    Ok(!whole.is_disjoint(&landed))
}

fn patch_ids(git: Git, patches: &[u8]) -> Result<HashSet<String>> {
    let ids = git.fed(&["patch-id", "--stable"], patches)?;
    Ok(String::from_utf8_lossy(&ids).lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect())
}
