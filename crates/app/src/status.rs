//! Where things stand, and the stop gate by hand. Neither runs a check.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_model::StoredPath;
use bearing_model::config::Check;
use bearing_model::proof::CheckState;
use bearing_policy::closeout::{self, Judgement, Work};
use bearing_workspace::config::{self, Loaded};
use bearing_workspace::handoff::Handoff;
use bearing_workspace::snapshot::{Snapshot, is_own_output};
use bearing_workspace::turn::LastTurn;
use bearing_workspace::{Project, receipts};
use serde::Serialize;

use crate::{Context, approvals, verify};

#[derive(Clone, Debug, Serialize)]
pub struct Status {
    pub root: StoredPath,
    pub activated: bool,
    pub in_git: bool,
    pub branch: Option<String>,
    pub uncommitted: usize,
    /// There are checks, and all passed on these files.
    pub verified: bool,
    pub checks: Vec<CheckState>,
    /// Set if it ended unverified, and the files have not been verified since.
    pub last_turn: Option<LastTurn>,
    /// Settings that would loosen the guard, and that the owner has not approved.
    pub waiting: Vec<String>,
    /// How many stopped actions the owner has not answered.
    pub stopped: usize,
    pub handoff: Option<PathBuf>,
    pub journey: Option<crate::journey::Summary>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Closeout {
    pub verified: bool,
    pub summary: String,
    pub checks: Vec<CheckState>,
}

pub fn status(cx @ Context { project, dirs, .. }: &Context) -> Result<Status> {
    let Loaded { settings, waiting, .. } = config::load(project, Some(dirs)).sound()?;
    // With no checks, no file need be read and `.bearing/` is not made.
    let (checks, git) = if settings.checks.is_empty() {
        (Vec::new(), project.git.as_ref().map(|_| project.git().status()).transpose()?.unwrap_or_default())
    } else {
        let (files, git) = Snapshot::take_with_status(project)?;
        (receipts::standings(project, &settings.checks, &files), git)
    };
    let verified = !checks.is_empty() && checks.iter().all(|state| state.standing.is_passed());
    Ok(Status {
        root: project.root.clone().into(),
        activated: settings.activated,
        in_git: project.git.is_some(),
        uncommitted: git.changed.iter().filter(|changed| !is_own_output(&changed.path)).count(),
        branch: git.branch,
        verified,
        checks,
        // One that cannot be read is replaced at the next stop, and the checks above say what counts.
        last_turn: LastTurn::load(project, dirs).unwrap_or_default().filter(|turn| !turn.verified && !verified),
        waiting: waiting.iter().map(ToString::to_string).collect(),
        stopped: approvals::waiting(cx)?.len(),
        journey: crate::journey::current(cx)?,
        handoff: Handoff::newest_name(project).map(|(.., path)| path),
    })
}

pub fn closeout(cx: &Context) -> Result<Closeout> {
    let project = &cx.project;
    let defined = verify::defined(cx)?;
    let files = Snapshot::take(project)?;
    let checks = receipts::standings(project, &defined, &files);
    let changes = files.differences(&files.head().map(Snapshot::of_commit).unwrap_or_default(), project)?;
    let Judgement { verified, line } = closeout::by_hand(&Work {
        changes: &changes,
        checks: &checks,
        checks_before: &files.head().map(|head| checks_at(project, head)).unwrap_or_default(),
        journey: &bearing_hook::journey::view(project, &cx.dirs, &files, &changes)?,
    });
    Ok(Closeout { verified, summary: line, checks })
}

/// The checks that a commit defines: none if it has no `bearing.toml`, or a broken one.
pub(crate) fn checks_at(project: &Project, commit: &str) -> Vec<Check> {
    let text = project.git().text(&["cat-file", "blob", &format!("{commit}:{}", Project::CONFIG_FILE)]);
    config::parse(Path::new(Project::CONFIG_FILE), &text.unwrap_or_default()).unwrap_or_default().checks
}
