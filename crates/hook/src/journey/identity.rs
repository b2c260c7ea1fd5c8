//! Notes who writes, and tells `bearing review submit` who is calling it.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths::is_rebuildable;
use bearing_catalogue::rules::journey::AUTHOR;
use bearing_model::{Effect, Finding, Verdict};
use bearing_policy::Assessment;
use bearing_policy::journey::{BearingCall, changed_paths};
use bearing_workspace::Dirs;
use bearing_workspace::journey::identity::{self, Caller, Submission};
use bearing_workspace::journey::{Folder, reviews};
use bearing_workspace::snapshot::is_own_output;

use crate::hook::Hook;

/// A note that cannot be written leaves the verdict merely declared, which errs on the safe side.
pub fn identify(hook: &Hook, assessment: &mut Assessment) {
    let Some(dirs) = hook.state() else { return };
    let work: Vec<&Path> = assessment.steps.iter().flat_map(|step| work_of(hook, &step.effect)).collect();
    if !work.is_empty() && assessment.verdict() != Verdict::Deny {
        let _ = caller(hook, dirs).note_work(&work);
    }
    for step in &assessment.steps {
        let Some(call) = BearingCall::of(&step.effect).filter(|call| matches!(call.words(), ["review", "submit", _]))
        else {
            continue;
        };
        let caller = caller(hook, dirs);
        let _ = submission(call).map(|submission| submission.announce(&hook.project, dirs, &caller));
        if caller.is_author(&hook.project) {
            assessment.findings.insert(0, Finding { fragment: step.fragment.clone(), ..Finding::new(&AUTHOR, "") });
        }
    }
}

pub fn after_submit(hook: &Hook, dirs: &Dirs) {
    // A ticket also expires by itself, and the next push copies the reviews.
    let _ = identity::withdraw_tickets(&hook.project, dirs, &caller(hook, dirs));
    let _ = reviews::witness(&hook.project, dirs);
}

fn caller(hook: &Hook, dirs: &Dirs) -> Caller {
    Caller::new(&hook.project, dirs, &hook.event().session, hook.event().agent.as_deref())
}

fn submission(call: BearingCall<'_>) -> Option<Submission> {
    let slot = call.option("--slot").map(str::parse).transpose().ok()?;
    Some(Submission {
        role: call.option("--role")?.parse().ok()?,
        verdict: call.option("--verdict")?.parse().ok()?,
        slot,
    })
}

/// The paths in the project that an effect is work on. An empty one is the project as a whole.
fn work_of<'a>(hook: &Hook, effect: &'a Effect) -> Vec<&'a Path> {
    let in_project = |path: &'a PathBuf| {
        let checkout = super::checkout_of(&hook.project, path)?;
        let relative = path.strip_prefix(&checkout.root).ok()?;
        let is_ours = checkout == hook.project || checkout.is_worktree_of(&hook.project);
        (is_ours && !is_rebuildable(relative) && (!is_own_output(relative) || is_planning(relative)))
            .then_some(relative)
    };
    match effect {
        _ if BearingCall::of(effect).is_some_and(BearingCall::is_an_authors) => vec![Path::new("")],
        _ if !hook.settings().activated => Vec::new(),
        Effect::Commit { .. } => vec![Path::new("")],
        _ => changed_paths(effect).iter().filter_map(in_project).collect(),
    }
}

/// A reviewer may leave its findings in the Journey's folder without becoming an author.
fn is_planning(relative: &Path) -> bool {
    relative.ends_with(Folder::DESIGN) || relative.to_string_lossy().ends_with(Folder::PLAN_SUFFIX)
}
