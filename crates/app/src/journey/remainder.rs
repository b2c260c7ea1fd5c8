//! What a branch changes beyond what its Journeys closed with.

use std::path::Path;

use anyhow::Result;
use bearing_journey::Files;
use bearing_journey::records::JOURNEY;
use bearing_workspace::Project;
use bearing_workspace::journey::{self, Delivery, Folder, Stored};
use bearing_workspace::snapshot::Snapshot;

#[derive(Default)]
pub(super) struct Remainder {
    /// By the owner, after the close.
    pub accepted: Files,
    /// Unchanged since before approval.
    pub early: Files,
    /// Inside an approved scope.
    pub late: Files,
    pub outside: Files,
}

/// The Journeys whose ledgers have changed since the base, oldest first.
pub(super) fn moved_since(project: &Project, base: &str) -> Vec<Folder> {
    let has_moved = |folder: &Folder| {
        let (git, record) = (project.git(), format!("{}/{JOURNEY}", folder.relative()));
        let at_base = git.text(&["rev-parse", "--verify", "--quiet", &format!("{base}:{record}")]).ok();
        folder.file(JOURNEY).exists() && at_base != git.text(&["hash-object", "--", &record]).ok()
    };
    Folder::all(project).into_iter().filter(has_moved).collect()
}

impl Remainder {
    pub fn of(project: &Project, base: &str, complete: &[Stored]) -> Result<Self> {
        let tasks = || complete.iter().flat_map(|stored| stored.plan.tasks.iter().map(|task| (&stored.plan, task)));
        let scopes: Vec<&String> = tasks().flat_map(|(_, task)| &task.writes.scope).collect();
        let mut files =
            journey::changes(project, &Snapshot::of_commit(base), &Snapshot::take(project)?, &scopes)?.files;
        // `bearing journey new` writes it before there is a scope.
        if project.git().bytes(&["cat-file", "-e", &format!("{base}:{}", Project::CONFIG_FILE)]).is_err() {
            files.remove(Project::CONFIG_FILE);
        }
        let deliveries = complete.iter().map(|stored| Delivery::of(stored, base)).collect::<Result<Vec<_>, _>>()?;
        let mut remainder = Self::default();
        for (path, content) in files {
            let is = |kind: fn(&_, &str, &str) -> bearing_workspace::Result<bool>| -> Result<bool> {
                deliveries.iter().try_fold(false, |found, delivery| Ok(found || kind(delivery, &path, &content)?))
            };
            let kind = if is(Delivery::delivered)? {
                continue;
            } else if is(Delivery::accepted)? {
                &mut remainder.accepted
            } else if is(Delivery::inherited)? {
                &mut remainder.early
            } else if tasks().any(|(plan, task)| plan.covers(task, Path::new(&path))) {
                &mut remainder.late
            } else {
                &mut remainder.outside
            };
            kind.insert(path, content);
        }
        Ok(remainder)
    }
}
