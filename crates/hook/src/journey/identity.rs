//! Notes who writes, and tells `bearing review submit` who is calling it.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths::is_rebuildable;
use bearing_catalogue::rules::journey::AUTHOR;
use bearing_model::{Effect, Finding, Step, Verdict};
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
    let goes_ahead = assessment.verdict() != Verdict::Deny;
    if goes_ahead && assessment.steps.iter().any(|step| is_authoring(hook, step)) {
        let caller = caller(hook, dirs);
        let _ = caller.is_author() || caller.mark_as_author().is_ok();
    }
    for step in &assessment.steps {
        let Some(call) = BearingCall::of(&step.effect).filter(|call| matches!(call.words(), ["review", "submit", _]))
        else {
            continue;
        };
        let caller = caller(hook, dirs);
        let _ = submission(call).map(|submission| submission.announce(&hook.project, dirs, &caller));
        if caller.is_author() {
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

fn is_authoring(hook: &Hook, Step { effect, .. }: &Step) -> bool {
    let is_work = |path: &PathBuf| {
        let Some(checkout) = super::checkout_of(&hook.project, path) else { return false };
        let relative = path.strip_prefix(&checkout.root).unwrap_or(path);
        let is_ours = checkout == hook.project || checkout.is_worktree_of(&hook.project);
        is_ours && !is_rebuildable(relative) && (!is_own_output(relative) || is_planning(relative))
    };
    let writes = || matches!(effect, Effect::Commit { .. }) || changed_paths(effect).iter().any(is_work);
    BearingCall::of(effect).is_some_and(BearingCall::is_an_authors) || hook.settings().activated && writes()
}

/// A reviewer may leave its findings in the Journey's folder without becoming an author.
fn is_planning(relative: &Path) -> bool {
    relative.ends_with(Folder::DESIGN) || relative.to_string_lossy().ends_with(Folder::PLAN_SUFFIX)
}
