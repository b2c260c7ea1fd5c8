//! Looks at the files that may differ from HEAD.

use std::fs;
use std::path::{Path, PathBuf};

use bearing_model::StoredPath;

use super::cache::{Cache, Unwatched};
use super::hash::{Hasher, id_of};
use super::listing::records;
use super::{Blob, Content, Dirty, Snapshot, is_own_output};
use crate::git::{Changed, State, Status};
use crate::{GitDirs, Project, Result, Stat};

/// A path that may differ from HEAD.
struct Suspect {
    path: PathBuf,
    committed: Option<Blob>,
    /// `None` where git sees no file, even if one can be reached through a link or is now ignored.
    file: Option<Stat>,
}

impl Suspect {
    fn on_disk(project: &Project, path: PathBuf, committed: Option<Blob>) -> Self {
        Self { file: Stat::at(&project.root.join(&path)), path, committed }
    }

    fn listed(Changed { path, state, file }: &Changed) -> Option<Self> {
        let (committed, file) = match state {
            State::Ignored => return None,
            State::Untracked => (None, *file),
            State::Tracked { committed, deleted, .. } => {
                (committed.clone().map(|(mode, id)| Blob { mode, id }), file.filter(|_| !deleted))
            }
        };
        Some(Self { path: path.clone(), committed, file })
    }
}

pub fn project(project: &Project, status: Option<&Status>, cache: &mut Cache) -> Result<Snapshot> {
    let (head, mut suspects) = match (&project.git, status) {
        (Some(git), Some(status)) => (status.head.clone(), suspects(project, git, status, cache)?),
        (Some(_), None) => return self::project(project, Some(&project.git().status()?), cache),
        (None, _) => (None, project.files()?.into_iter().map(|path| Suspect::on_disk(project, path, None)).collect()),
    };
    suspects.retain(|suspect| !is_own_output(&suspect.path));
    let contents = contents(project, &suspects, cache)?;
    let dirty = suspects.into_iter().zip(contents).filter_map(|(Suspect { path, committed, .. }, now)| {
        let is_as_committed = match (&now, &committed) {
            (Some(Content::Blob(now)), committed) => Some(now) == committed.as_ref(),
            _ => now == committed.clone().map(Content::from),
        };
        (!is_as_committed).then_some((StoredPath(path), Dirty { committed, now }))
    });
    Ok(Snapshot { head, dirty: dirty.collect() })
}

/// In order, so that a run that was cut short and the next one read the same files first.
fn suspects(project: &Project, git: &GitDirs, status: &Status, cache: &mut Cache) -> Result<Vec<Suspect>> {
    let mut suspects = Vec::with_capacity(status.changed.len());
    suspects.extend(status.changed.iter().filter_map(Suspect::listed));
    // Status does not say what HEAD holds of a conflicted file.
    let is_conflicted = |it: &Changed| matches!(it.state, State::Tracked { committed: None, indexed: None, .. });
    if let Some(head) = status.head.as_ref().filter(|_| status.changed.iter().any(is_conflicted)) {
        let committed = Snapshot::of_commit(head).files(project)?;
        for suspect in &mut suspects {
            suspect.committed = committed.get(&suspect.path).cloned();
        }
    }
    for Unwatched { path, indexed, optional } in cache.unwatched(&git.own.join("index"), || unwatched(project))? {
        let suspect = Suspect::on_disk(project, path.0, Some(indexed));
        suspects.extend((!optional || suspect.file.is_some()).then_some(suspect));
    }
    // The first word on a path counts. But after `git rm --cached` it is listed as deleted, and then as untracked.
    suspects.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
    suspects.dedup_by(|later, first| {
        let is_same = later.path.as_os_str() == first.path.as_os_str();
        first.file = first.file.or(later.file.filter(|_| is_same));
        is_same
    });
    Ok(suspects)
}

/// The files marked assume-unchanged or skip-worktree, which `git status` passes over.
fn unwatched(project: &Project) -> Result<Vec<Unwatched>> {
    let listing = project.git().bytes(&["ls-files", "-v", "--stage", "-z"])?;
    let marked = records(&listing).filter_map(|([tag, mode, id], path)| {
        let optional = tag.eq_ignore_ascii_case("s");
        let wanted = if optional { Stat::at(&project.root.join(path)).is_some() } else { tag == "h" };
        wanted.then(|| Some(Unwatched { path: path.to_owned().into(), indexed: Blob::parse(mode, id)?, optional }))?
    });
    Ok(marked.collect())
}

/// What is at each suspect's path, in their order.
fn contents(project: &Project, suspects: &[Suspect], cache: &mut Cache) -> Result<Vec<Option<Content>>> {
    let mut hasher = Hasher::new(project);
    let mut contents = vec![None; suspects.len()];
    let mut left_to_git = Vec::new();
    for (Suspect { path, committed, file }, content) in suspects.iter().zip(&mut contents) {
        let Some(file) = *file else { continue };
        if !file.is_file() {
            *content = link_or_repository(&project.root.join(path), cache)?;
            continue;
        }
        let mode = hasher.mode(file, committed.as_ref());
        match cache.id(file.stamp).or_else(|| Some(cache.learn(file.stamp, hasher.id(path, file)?))) {
            Some(id) => *content = Some(Content::Blob(Blob { mode, id })),
            None => left_to_git.push((path.as_path(), file.stamp, mode, content)),
        }
    }
    let ids = hasher.ids_from_git(&left_to_git.iter().map(|(path, ..)| *path).collect::<Vec<_>>())?;
    for ((_, stamp, mode, content), id) in left_to_git.into_iter().zip(ids) {
        *content = Some(Content::Blob(Blob { mode, id: cache.learn(stamp, id) }));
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
