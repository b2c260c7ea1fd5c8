//! What no commit holds, from as few and as narrow `git status` calls as will do.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use bearing_model::{Facts, Holding, Unknown, Unsaved};

use super::Disk;
use crate::Project;
use crate::git::{Changed, Git, State};

/// Git tests every file against every pathspec, so past this many the whole checkout is cheaper.
const MOST_PATHSPECS: usize = 32;
/// A command that names many files asks about each in turn.
const MOST_NARROW_CALLS: usize = 2;

/// What git has said so far about one checkout. Paths are absolute.
#[derive(Debug, Default)]
pub(super) struct Scan {
    covered: BTreeSet<PathBuf>,
    items: BTreeMap<PathBuf, State>,
    calls: usize,
}

impl Scan {
    fn cover(&mut self, root: &Path, paths: &[&Path]) -> Result<(), Unknown> {
        let is_new = |path: &&Path| !path.ancestors().any(|above| self.covered.contains(above));
        let mut scopes: Vec<&Path> = paths.iter().copied().filter(is_new).collect();
        if scopes.is_empty() {
            return Ok(());
        }
        if scopes.len() > MOST_PATHSPECS || self.calls >= MOST_NARROW_CALLS || scopes.contains(&root) {
            scopes = vec![root];
        }
        let pathspecs = scopes.iter().filter(|&&scope| scope != root).filter_map(|scope| scope.strip_prefix(root).ok());
        let status = Git::at(root).status_with_ignored(&pathspecs.collect::<Vec<_>>())?;
        let holding = status.changed.into_iter().filter(|changed| holding(&changed.state).is_some());
        self.items.extend(holding.map(|Changed { path, state }| (root.join(path), state)));
        self.covered.extend(scopes.into_iter().map(Path::to_owned));
        self.calls += 1;
        Ok(())
    }

    fn below(&self, path: &Path) -> Vec<(PathBuf, State)> {
        let ignored_above = path.ancestors().skip(1).any(|above| self.items.get(above) == Some(&State::Ignored));
        if ignored_above {
            return path.symlink_metadata().map(|_| (path.to_owned(), State::Ignored)).into_iter().collect();
        }
        let from_here = self.items.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        let below = from_here.take_while(|(item, _)| item.starts_with(path));
        below.map(|(item, state)| (item.clone(), state.clone())).collect()
    }
}

impl Disk {
    pub(super) fn unsaved_below(&self, paths: &[PathBuf]) -> Result<Vec<Unsaved>, Unknown> {
        let mut by_checkout: BTreeMap<PathBuf, Vec<&Path>> = BTreeMap::new();
        for path in paths {
            let outside = || Unknown(format!("{} is not in a git repository", path.display()));
            by_checkout.entry(self.checkout(path).ok_or_else(outside)?).or_default().push(path);
        }
        let mut found = BTreeMap::new();
        for (root, paths) in by_checkout {
            self.collect(&root, &paths, &mut found)?;
        }
        Ok(found.into_iter().map(|(path, holding)| Unsaved { path, holding }).collect())
    }

    /// Submodules and linked worktrees keep their commits elsewhere, so they count for what is unsaved inside them.
    /// A nested repository would lose its history too, and stays one item.
    fn collect(&self, root: &Path, paths: &[&Path], found: &mut BTreeMap<PathBuf, Holding>) -> Result<(), Unknown> {
        let mut inner = Vec::new();
        let mut ignored = BTreeSet::new();
        for (path, state) in self.changed_in(root, paths)? {
            if is_linked_checkout(&path) {
                inner.push(path);
            } else if let Some(holding) = holding(&state) {
                ignored.extend((holding == Holding::Ignored).then(|| path.clone()));
                found.insert(path, holding);
            }
        }
        if !ignored.is_empty() {
            let is_hidden = |tree: &PathBuf| tree.ancestors().any(|above| ignored.contains(above));
            inner.extend(worktrees(root).into_iter().filter(is_hidden));
        }
        inner.iter().try_for_each(|checkout| self.collect(checkout, &[checkout], found))
    }

    pub(super) fn changed_in(&self, root: &Path, paths: &[&Path]) -> Result<Vec<(PathBuf, State)>, Unknown> {
        let mut scans = self.scans.borrow_mut();
        let scan = scans.entry(root.to_owned()).or_default();
        scan.cover(root, paths)?;
        Ok(paths.iter().flat_map(|path| scan.below(path)).collect())
    }
}

fn holding(state: &State) -> Option<Holding> {
    match *state {
        State::Untracked => Some(Holding::Untracked),
        State::Ignored => Some(Holding::Ignored),
        State::Tracked { deleted: false, staged, unstaged, .. } => Some(Holding::Edited { staged, unstaged }),
        // The file is gone, and the index still has a version that no commit does.
        State::Tracked { staged: true, indexed: Some(_), .. } => {
            Some(Holding::Edited { staged: true, unstaged: false })
        }
        State::Tracked { .. } => None,
    }
}

fn is_linked_checkout(path: &Path) -> bool {
    path.join(".git").is_file() && !path.is_symlink() && Project::checkout_of(path).is_some_and(|it| it.root == path)
}

/// The repository's linked worktrees that still exist.
fn worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(git) = Project::checkout_of(root).and_then(|checkout| checkout.git) else { return Vec::new() };
    let listed = fs::read_dir(git.common.join("worktrees")).into_iter().flatten().flatten();
    let located = listed.filter_map(|tree| {
        let dot_git = fs::read_to_string(tree.path().join("gitdir")).ok()?;
        Some(tree.path().join(dot_git.trim_end()).canonicalize().ok()?.parent()?.to_owned())
    });
    located.filter(|tree| is_linked_checkout(tree)).collect()
}
