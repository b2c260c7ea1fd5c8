//! What differs from a baseline, by content. Commits and staging change nothing.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths::is_rebuildable;
use bearing_journey::Files;
use bearing_journey::rules::Candidate;
use bearing_model::globs;

use super::{Stored, upstream};
use crate::snapshot::{Blob, Difference, Kind, Snapshot};
use crate::{Project, Result};

/// The content id of a file that was removed.
pub const ABSENT: &str = "removed";

impl Stored {
    /// Before approval there is no baseline, and so no change. Nor is a file outside every scope that only follows the
    /// default branch. One inside a scope stays, so that pushing work hides it from no reviewer.
    pub fn candidate(&self, now: &Snapshot) -> Result<Candidate> {
        let scopes: Vec<&String> = self.plan.tasks.iter().flat_map(|task| &task.writes.scope).collect();
        let (project, baseline) = (&self.folder.project, self.baseline.as_ref().unwrap_or(now));
        let mut files = changes(project, baseline, now, &scopes)?.files;
        let merged = upstream::merged(project, baseline, now)?;
        let is_in_scope = |path: &str| self.plan.tasks.iter().any(|task| self.plan.covers(task, Path::new(path)));
        files.retain(|path, content| merged.get(path) != Some(content) || is_in_scope(path));
        Ok(Candidate { merged, ..Candidate::of(files) })
    }
}

/// Leaves out what running the tests left behind in a project that does not ignore it, unless a scope names it.
pub fn changes(project: &Project, baseline: &Snapshot, now: &Snapshot, scopes: &[&String]) -> Result<Candidate> {
    let is_by_product = |Difference { path, kind }: &Difference| {
        let is_output = is_rebuildable(path);
        let is_wanted = |scope: &&String| (!is_output || is_rebuildable(scope)) && globs::matches(scope, path);
        let is_untracked = now.is_new(path) || baseline.is_new(path);
        is_untracked && (is_output || *kind == Kind::Added && is_lock_file(path)) && !scopes.iter().any(is_wanted)
    };
    let differences = now.differences(baseline, project)?.into_iter().filter(|change| !is_by_product(change));
    let files = contents(project, now, differences.map(|change| change.path))?;
    Ok(Candidate::of(files))
}

/// Each path with an id of its content in the snapshot.
pub fn contents(project: &Project, snapshot: &Snapshot, paths: impl IntoIterator<Item = PathBuf>) -> Result<Files> {
    let paths: Vec<PathBuf> = paths.into_iter().collect();
    let blobs = snapshot.blobs(project, &paths)?;
    let id = |path: &Path| {
        // A file that a submodule has committed is known by that commit.
        let above = || path.ancestors().find_map(|above| blobs.get(above)).filter(|blob| blob.mode == Blob::SUBMODULE);
        let found = blobs.get(path).or_else(above).filter(|blob| blob.mode != 0);
        found.map_or_else(|| ABSENT.to_owned(), |blob| format!("{:o} {}", blob.mode, blob.id))
    };
    Ok(paths.iter().map(|path| (path.to_string_lossy().into_owned(), id(path))).collect())
}

fn is_lock_file(path: &Path) -> bool {
    let name = path.to_string_lossy();
    [".lock", "-lock.json", "-lock.yaml"].iter().any(|end| name.ends_with(end))
}
