//! What is reviewed when no Journey is open.

use anyhow::{Context as _, Result};
use bearing_journey::Role;
use bearing_journey::rules::Candidate;
use bearing_workspace::journey;
use bearing_workspace::snapshot::Snapshot;

use crate::{Context, Refusal};

/// Where the branch left its base, and what has changed since, committed or not.
pub fn candidate(cx: &Context, role: Role, named: Option<&str>, now: &Snapshot) -> Result<(Option<String>, Candidate)> {
    if cx.project.git.is_none() || role == Role::PlanReviewer {
        return Err(Refusal::new(
            "There is no branch or plan to review here",
            "Work in a git repository, or in a Journey",
        )
        .into());
    }
    let base = fork_point(cx, named)?;
    let candidate =
        journey::changes(&cx.project, &base.as_ref().map(Snapshot::of_commit).unwrap_or_default(), now, &[])?;
    if candidate.files.is_empty() {
        return Err(Refusal::new("Nothing has changed since the base", "Name an earlier one with --base REF").into());
    }
    Ok((base, candidate))
}

/// Where HEAD left the named revision, or else the default branch. `None` before the first commit.
pub fn fork_point(cx: &Context, named: Option<&str>) -> Result<Option<String>> {
    let fork = |base: &str| cx.project.git().text(&["merge-base", "--end-of-options", base, "HEAD"]);
    let usual = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "@{upstream}", "HEAD"];
    Ok(match named {
        Some(base) => Some(fork(base).with_context(|| format!("HEAD and `{base}` have no commit in common"))?),
        None => usual.iter().find_map(|base| fork(base).ok()),
    })
}
