//! How a checkout has moved from its baseline, and the baseline of a worktree that is bound to one task.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_journey::{Files, Plan};
use bearing_model::StoredPath;
use serde::{Deserialize, Serialize};

use super::{Stored, Watch, changes, contents};
use crate::snapshot::{Kind, Snapshot, id_of};
use crate::{Dirs, Project, Result, store};

/// Ties a worktree to one task of a Journey that is open in another checkout.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub checkout: StoredPath,
    pub task: String,
}

impl Binding {
    pub(super) fn has_baseline(worktree: &Project, dirs: &Dirs) -> bool {
        baseline_file(worktree, dirs).exists()
    }

    pub fn save_baseline(worktree: &Project, dirs: &Dirs, baseline: &Snapshot) -> Result<()> {
        store::save(&baseline_file(worktree, dirs), baseline)
    }

    pub fn release(worktree: &Project, dirs: &Dirs) -> Result<()> {
        if Watch::stored(worktree, dirs)?.is_some_and(|watch| watch.binding.is_some()) {
            Watch::forget(worktree, dirs)?;
        }
        store::remove(&baseline_file(worktree, dirs))
    }

    /// What changed in the worktree, and which of that is outside the task's scope.
    pub fn changes(
        &self,
        worktree: &Project,
        dirs: &Dirs,
        plan: &Plan,
        now: &Snapshot,
    ) -> Result<(Files, Vec<String>)> {
        let task = plan.task(&self.task).ok();
        let scopes: Vec<&String> = task.iter().flat_map(|task| &task.writes.scope).collect();
        let files = changes(worktree, &baseline(worktree, dirs)?, now, &scopes)?.files;
        let outside =
            files.keys().filter(|path| !task.is_some_and(|task| plan.covers(task, Path::new(path)))).cloned().collect();
        Ok((files, outside))
    }
}

fn baseline_file(worktree: &Project, dirs: &Dirs) -> PathBuf {
    worktree.checkout_state_dir(dirs).join("task-baseline.json")
}

/// Without one, every file is a change, which errs on the safe side.
fn baseline(worktree: &Project, dirs: &Dirs) -> Result<Snapshot> {
    Ok(store::load(&baseline_file(worktree, dirs))?.unwrap_or_default())
}

#[derive(Debug, Default)]
pub struct Drift {
    baseline: Option<Snapshot>,
    changed: BTreeSet<PathBuf>,
    added: BTreeSet<PathBuf>,
    strays: BTreeSet<PathBuf>,
    settled: Files,
}

impl Watch {
    /// The changes that nothing accounts for. Before approval there is no baseline, and so there are none.
    pub fn strays(&self, project: &Project, dirs: &Dirs, stored: &Stored, now: &Snapshot) -> Result<BTreeSet<PathBuf>> {
        let strays = match &self.binding {
            Some(binding) => binding.changes(project, dirs, &stored.plan, now)?.1,
            None => stored.journey().strays(&stored.candidate(now)?).into_keys().collect(),
        };
        Ok(strays.into_iter().map(PathBuf::from).collect())
    }

    pub fn drift(&self, project: &Project, dirs: &Dirs, stored: &Stored, now: &Snapshot) -> Result<Drift> {
        let baseline = match (&self.binding, &stored.baseline) {
            (Some(_), _) => baseline(project, dirs)?,
            (None, Some(baseline)) => baseline.clone(),
            (None, None) => return Ok(Drift::default()),
        };
        let differences = now.differences(&baseline, project)?;
        Ok(Drift {
            baseline: Some(baseline),
            added: differences
                .iter()
                .filter(|change| change.kind == Kind::Added)
                .map(|change| change.path.clone())
                .collect(),
            changed: differences.into_iter().map(|change| change.path).collect(),
            strays: self.strays(project, dirs, stored, now)?,
            settled: stored.state.settled.clone(),
        })
    }
}

impl Drift {
    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    pub fn has_changed(&self, file: &Path) -> bool {
        self.changed.contains(file)
    }

    /// Whether the baseline has no such file.
    pub fn is_new(&self, file: &Path) -> bool {
        self.added.contains(file)
    }

    /// Whether it holds a change that nothing accounts for.
    pub fn is_astray(&self, file: &Path) -> bool {
        self.strays.contains(file)
    }

    /// Whether this is the file's text in the baseline, or in its last receipt.
    pub fn is_restored_by(&self, project: &Project, file: &Path, text: &str) -> Result<bool> {
        let Some(baseline) = self.baseline.as_ref().filter(|_| self.has_changed(file)) else { return Ok(false) };
        let (original, id) = (contents(project, baseline, [file.to_owned()])?, id_of(text.as_bytes()));
        Ok(original.values().chain(self.settled.get(&*file.to_string_lossy())).any(|content| content.ends_with(&id)))
    }
}
