//! Looks at the files that may differ from HEAD.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bearing_model::StoredPath;

use super::cache::{Cache, Stamp, Unwatched};
use super::hash::{Hasher, id_of};
use super::listing::records;
use super::{Blob, Content, Dirty, Snapshot, is_own_output};
use crate::git::{Changed, State, Status};
use crate::{GitDirs, Project, Result};

/// A path that may differ from HEAD.
#[derive(Default)]
struct Suspect {
    committed: Option<Blob>,
    /// False where git sees no file, even if one can be reached through a link or is now ignored.
    present: bool,
}

/// In order, so that a run that was cut short and the next one read the same files first.
type Suspects = BTreeMap<PathBuf, Suspect>;

pub fn project(project: &Project, status: Option<&Status>, cache: &mut Cache) -> Result<Snapshot> {
    let (head, mut suspects) = match (&project.git, status) {
        (Some(git), Some(status)) => (status.head.clone(), suspects(project, git, status, cache)?),
        (Some(_), None) => return self::project(project, Some(&project.git().status()?), cache),
        (None, _) => {
            let untracked = |path| (path, Suspect { committed: None, present: true });
            (None, project.files()?.into_iter().map(untracked).collect())
        }
    };
    suspects.retain(|path, _| !is_own_output(path));
    let contents = contents(project, &suspects, cache)?;
    let dirty = suspects.into_iter().zip(contents).filter_map(|((path, Suspect { committed, .. }), now)| {
        (now != committed.clone().map(Content::from)).then_some((StoredPath(path), Dirty { committed, now }))
    });
    Ok(Snapshot { head, dirty: dirty.collect() })
}

fn suspects(project: &Project, git: &GitDirs, status: &Status, cache: &mut Cache) -> Result<Suspects> {
    let mut suspects = Suspects::new();
    // After `git rm --cached` a path is listed twice: as deleted, and as untracked.
    for changed in status.changed.iter().filter(|changed| changed.state != State::Ignored) {
        let suspect = suspects.entry(changed.path.clone()).or_default();
        if let State::Tracked { committed, deleted, .. } = &changed.state {
            suspect.committed = committed.clone().map(|(mode, id)| Blob { mode, id });
            suspect.present |= !deleted;
        } else {
            suspect.present = true;
        }
    }
    // Status does not say what HEAD holds of a conflicted file.
    let is_conflicted = |it: &Changed| matches!(it.state, State::Tracked { committed: None, indexed: None, .. });
    if let Some(head) = status.head.as_ref().filter(|_| status.changed.iter().any(is_conflicted)) {
        let mut committed = Snapshot::of_commit(head).files(project)?;
        for (path, suspect) in &mut suspects {
            suspect.committed = committed.remove(path);
        }
    }
    for Unwatched { path, indexed, optional } in cache.unwatched(git.own.join("index"), || unwatched(project))? {
        if !optional || exists(project, &path) {
            suspects.entry(path.0).or_insert(Suspect { committed: Some(indexed), present: true });
        }
    }
    Ok(suspects)
}

/// The files marked assume-unchanged or skip-worktree, which `git status` passes over.
fn unwatched(project: &Project) -> Result<Vec<Unwatched>> {
    let listing = project.git().bytes(&["ls-files", "-v", "--stage", "-z"])?;
    let marked = records(&listing).filter_map(|([tag, mode, id], path)| {
        let optional = tag.eq_ignore_ascii_case("s");
        let wanted = if optional { exists(project, path) } else { tag == "h" };
        wanted.then(|| Some(Unwatched { path: path.to_owned().into(), indexed: Blob::parse(mode, id)?, optional }))?
    });
    Ok(marked.collect())
}

fn exists(project: &Project, path: &Path) -> bool {
    project.root.join(path).symlink_metadata().is_ok()
}

/// What is at each suspect's path, in their order.
fn contents(project: &Project, suspects: &Suspects, cache: &mut Cache) -> Result<Vec<Option<Content>>> {
    let mut hasher = Hasher::new(project);
    let mut contents = vec![None; suspects.len()];
    let mut left_to_git = Vec::new();
    for ((path, suspect), content) in suspects.iter().zip(&mut contents).filter(|((_, suspect), _)| suspect.present) {
        let file = StoredPath(project.root.join(path));
        let Ok(found) = file.symlink_metadata() else { continue };
        if !found.is_file() {
            *content = link_or_repository(&file, cache)?;
            continue;
        }
        let (stamp, mode) = (Stamp::of(&found), hasher.mode(&found, suspect.committed.as_ref()));
        match cache.id(&file, stamp).or_else(|| Some(cache.learn(file.clone(), stamp, hasher.id(path, &found)?))) {
            Some(id) => *content = Some(Content::Blob(Blob { mode, id })),
            None => left_to_git.push((path.as_path(), file, stamp, mode, content)),
        }
    }
    let ids = hasher.ids_from_git(&left_to_git.iter().map(|(path, ..)| *path).collect::<Vec<_>>())?;
    for ((_, file, stamp, mode, content), id) in left_to_git.into_iter().zip(ids) {
        *content = Some(Content::Blob(Blob { mode, id: cache.learn(file, stamp, id) }));
    }
    Ok(contents)
}

fn link_or_repository(path: &Path, cache: &mut Cache) -> Result<Option<Content>> {
    if let Ok(target) = fs::read_link(path) {
        return Ok(Some(Content::Blob(Blob { mode: Blob::LINK, id: id_of(target.as_os_str().as_encoded_bytes()) })));
    }
    let inner = Project::checkout_of(path).filter(|inner| inner.root == path);
    inner.map(|inner| project(&inner, None, cache).map(Content::Repository)).transpose()
}
