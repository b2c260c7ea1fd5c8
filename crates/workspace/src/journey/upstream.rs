//! What a merge or a rebase brought in from a remote's default branch, which is other people's work.
//!
//! A local branch never counts, because an agent can commit to one unasked.

use bearing_journey::Files;

use super::changes;
use crate::snapshot::Snapshot;
use crate::{Project, Result};

const DEFAULT_BRANCHES: [&str; 3] = ["refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master"];

/// The newest commit that `revision` shares with a remote's default branch.
pub fn fork_of(project: &Project, revision: &str) -> Option<String> {
    let git = project.git();
    let tips = git.text(&[&["for-each-ref", "--format=%(objectname)"][..], &DEFAULT_BRANCHES].concat()).ok()?;
    git.text(&["merge-base", "--end-of-options", revision].into_iter().chain(tips.lines()).collect::<Vec<_>>()).ok()
}

/// The files that the default branch has changed between the baseline and now, as it has them.
pub(super) fn merged(project: &Project, baseline: &Snapshot, now: &Snapshot) -> Result<Files> {
    let is_merging = project.git.as_ref().is_some_and(|git| git.own.join("MERGE_HEAD").exists());
    let Some(start) = baseline.head().filter(|_| is_merging || baseline.head() != now.head()) else {
        return Ok(Files::new());
    };
    let incoming = is_merging.then(|| fork_of(project, "MERGE_HEAD")).flatten();
    let (Some(old), Some(new)) = (fork_of(project, start), incoming.or_else(|| fork_of(project, "HEAD"))) else {
        return Ok(Files::new());
    };
    changes(project, &Snapshot::of_commit(old), &Snapshot::of_commit(new), &[]).map(|candidate| candidate.files)
}
