//! What the checks and the reviews say about the content that a push would publish.

use std::collections::HashSet;

use bearing_catalogue::paths::is_rebuildable;
use bearing_model::config::Check;
use bearing_model::{Effect, Finding, Push, Step};
use bearing_policy::shipping;
use bearing_workspace::git::{Changed, State};
use bearing_workspace::journey::reviews;
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Project, Result, config, receipts};

use super::commit::taken;
use super::{checkout_at, runs};
use crate::Look;
use crate::journey::push::Pushing;

/// `earlier` is what the same command does first, as in `git commit -am fix && git push`.
pub fn push(push: &Push, dirs: Option<&Dirs>, look: Look, earlier: &[Step]) -> Result<Vec<Finding>> {
    let Some((source, project)) = push.source.as_deref().zip(checkout_at(&push.repo)) else { return Ok(Vec::new()) };
    let settings = config::load(&project, dirs).settings;
    let Some(dirs) = dirs.filter(|_| settings.activated) else { return Ok(Vec::new()) };
    let files = look(&project, dirs)?;
    let Some(pushed) = pushed_content(&project, source, &files, earlier)? else { return Ok(Vec::new()) };
    let unreviewed = Pushing { project: &project, dirs, settings: &settings, push, content: &pushed }.unreviewed()?;
    let checks = settings.checks;
    let states = receipts::standings(&project, &checks, &files);
    let is_failing = states.iter().any(|state| state.standing.is_failed());
    if !is_failing
        && (earlier.iter().any(|step| runs(step, "bearing", &["verify"])) || is_verified(&project, &checks, &pushed))
    {
        return Ok(Vec::from_iter(unreviewed));
    }
    let mut unlike = pushed.changed_since(&files, &project)?;
    // Build output that the project does not ignore yet is no forgotten `git add`.
    unlike.retain(|path| !(files.is_new(path) && is_rebuildable(path)));
    Ok(shipping::push(push, &states, &unlike).into_iter().chain(unreviewed).collect())
}

/// A push that goes ahead may be a review's one repair, and then spends it. Judging a push never does.
pub fn note_push(push: &Push, dirs: &Dirs, earlier: &[Step]) -> Result<()> {
    let Some((source, project)) = push.source.as_deref().zip(checkout_at(&push.repo)) else { return Ok(()) };
    if !reviews::load(&project, dirs)?.awaits_repair() {
        return Ok(());
    }
    let files = Snapshot::take_in_hook(&project, dirs)?;
    let Some(pushed) = pushed_content(&project, source, &files, earlier)? else { return Ok(()) };
    let settings = config::load(&project, Some(dirs)).settings;
    Pushing { project: &project, dirs, settings: &settings, push, content: &pushed }.spend_repair()
}

pub(crate) fn note_pushes(dirs: &Dirs, steps: &[Step]) -> Result<()> {
    steps.iter().enumerate().try_for_each(|(at, step)| match &step.effect {
        Effect::Push(push) => note_push(push, dirs, steps.get(..at).unwrap_or_default()),
        _ => Ok(()),
    })
}

/// `None` if there is no commit to push.
fn pushed_content(project: &Project, source: &str, files: &Snapshot, earlier: &[Step]) -> Result<Option<Snapshot>> {
    let last_commit = earlier.iter().rev().find_map(|step| match &step.effect {
        Effect::Commit { repo, paths, added } if *repo == project.root => Some(taken(paths, added, earlier)),
        _ => None,
    });
    if let Some(taken) = last_commit {
        let is_left =
            |it: &Changed| !matches!(it.state, State::Tracked { unstaged: false, .. }) && !taken.has(project, it);
        let left: HashSet<_> = project.git().status()?.changed.into_iter().filter(is_left).map(|it| it.path).collect();
        return Ok(Some(files.without_edits(|path| left.contains(path))));
    }
    let resolve =
        |name: &str| project.git().text(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
    // A branch or tag that the same command creates starts at HEAD.
    let commit = resolve(source).ok().or_else(|| files.head().map(str::to_owned));
    Ok(commit.map(Snapshot::of_commit))
}

fn is_verified(project: &Project, checks: &[Check], content: &Snapshot) -> bool {
    receipts::standings(project, checks, content).iter().all(|state| state.standing.is_passed())
}
