//! The hooks' part in a Journey. The everyday path reads one small envelope; the records and git are consulted only
//! for what would otherwise be denied.

mod identity;
pub(crate) mod push;
mod report;
mod scope;

use std::path::Path;

use bearing_catalogue::rules::{area, journey, unclear, work};
use bearing_journey::records::GENERATED;
use bearing_model::{Action, Call, Envelope, Finding, Step, Verdict, globs};
use bearing_policy::journey::{BearingCall, changed_paths};
use bearing_policy::{Assessment, Progress};
use bearing_workspace::journey::{Folder, Watch};
use bearing_workspace::session::Touch;
use bearing_workspace::{Dirs, Error, Project, Result};

pub(crate) use identity::identify;
pub(crate) use report::brief;
pub use report::view;
use scope::Checkout;

use crate::hook::Hook;
use crate::{Scene, action};

/// Adds what the open Journey forbids, and removes the questions that its approval has answered.
pub(crate) fn gate(scene: Scene<'_>, assessment: &mut Assessment, watch: &mut dyn FnMut(Progress<'_>)) {
    let is_owners = |effect| BearingCall::of(effect).is_some_and(BearingCall::is_owners);
    let owners = assessment.steps.iter().filter(|step| is_owners(&step.effect));
    let mut found: Vec<Finding> =
        owners.map(|step| Finding { fragment: step.fragment.clone(), ..Finding::new(&journey::OWNER, "") }).collect();
    let writes = || assessment.steps.iter().any(|step| !changed_paths(&step.effect).is_empty());
    let weighed = match scene.dirs {
        Some(dirs) => weigh(scene, dirs, assessment, watch),
        None if writes() && Folder::pointer(scene.project).is_some() => Err(Error::NoHome),
        None => Ok(Vec::new()),
    };
    let unchecked =
        |error| Finding::new(&unclear::FAULT, "").harming(format!("run with the Journey unchecked ({error})"));
    found.extend(weighed.unwrap_or_else(|error| vec![unchecked(error)]));
    for finding in found {
        watch(Progress::Found(assessment.findings.push_mut(finding)));
    }
}

fn weigh(
    scene: Scene<'_>,
    dirs: &Dirs,
    assessment: &mut Assessment,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<Vec<Finding>> {
    let Assessment { steps, findings, .. } = assessment;
    let (mut checkouts, mut found) = (Vec::<Checkout>::new(), Vec::new());
    for (at, step) in steps.iter().enumerate() {
        for path in changed_paths(&step.effect) {
            let Some(project) = checkout_of(scene.project, path) else { continue };
            if !checkouts.iter().any(|known| known.project == project) {
                checkouts.push(Checkout::open(project.clone(), scene, dirs)?);
            }
            let Some(checkout) = checkouts.iter_mut().find(|known| known.project == project) else { continue };
            let relative = path.strip_prefix(&project.root).unwrap_or(path);
            let objection = checkout.judge(relative, step, steps.get(..at).unwrap_or_default(), watch)?;
            if objection.is_none() && (checkout.is_approved(relative) || checkout.is_planning(relative)) {
                findings.retain(|finding| !asks_leave_to_change(finding, relative));
            }
            found.extend(objection.map(|finding| Finding { fragment: step.fragment.clone(), ..finding }));
        }
    }
    if findings.iter().any(|finding| finding.verdict == Verdict::Ask) {
        let Envelope { allowed_actions, .. } =
            Watch::of(scene.project, dirs, None)?.and_then(|watch| watch.envelope).unwrap_or_default();
        let is_asked =
            |finding: &Finding| scene.settings.verdict_for(&finding.rule).unwrap_or(finding.verdict) == Verdict::Ask;
        findings.retain(|finding| !(is_asked(finding) && allowed_actions.iter().any(|rule| *rule == finding.rule)));
    }
    Ok(found)
}

/// A Journey outlasts a session, so the guard would take an earlier session's draft for the owner's. It still saves a copy.
fn asks_leave_to_change(finding: &Finding, relative: &Path) -> bool {
    finding.rule == area::CHANGE.id && globs::matches(&finding.target, relative)
        || finding.rule == work::OVERWRITE.id && Path::new(&finding.target).ends_with(relative)
}

/// Each worktree is judged by its own Journey, wherever the session sits. A submodule belongs to the checkout around it.
fn checkout_of(session: &Project, path: &Path) -> Option<Project> {
    let innermost = Project::checkout_of(path)?;
    let is_part = path.starts_with(&session.root) && session.git.is_some() && !innermost.is_worktree_of(session);
    Some(if is_part { session.clone() } else { innermost })
}

/// Before a call: brings the envelope and the witness up to date, so that nothing the call does can wind them back.
pub(crate) fn keep_watch(hook: &Hook, call: &Call) {
    if let Some(dirs) = hook.state().filter(|_| action::can_write(&call.action)) {
        // The gate reads the records for itself, and reports what cannot be read.
        let _ = Watch::of(&hook.project, dirs, Some(dirs));
    }
}

/// The open Journey's files, if a step runs a `bearing` command that writes them. What it writes is the agent's work.
pub(crate) fn records_written(hook: &Hook, steps: &[Step]) -> Vec<Touch> {
    let writes = |call: BearingCall<'_>| matches!(call.words(), ["journey" | "task" | "review", ..]);
    let dirs = hook.state().filter(|_| steps.iter().filter_map(|step| BearingCall::of(&step.effect)).any(writes));
    let watch = dirs.and_then(|dirs| Watch::stored(&hook.project, dirs).ok()?);
    let Some(folder) = watch.and_then(|watch| Folder::named(&hook.project, &watch.journey)) else { return Vec::new() };
    GENERATED
        .into_iter()
        .chain([folder.plan_name().as_str()])
        .map(|name| Touch::before_call(&folder.file(name), None))
        .collect()
}

/// After a call: takes note of what a `bearing` command did.
pub(crate) fn after_call(hook: &Hook, call: &Call) {
    let (Some(dirs), Action::Shell { command, .. }) = (hook.state(), &call.action) else { return };
    if command.contains("submit") {
        identity::after_submit(hook, dirs);
    }
    if command.contains("bearing") && ["journey", "task", "review"].iter().any(|word| command.contains(word)) {
        // Whatever fails here is tried again before the next call.
        let _ = Watch::renew(&hook.project, dirs, Some(dirs));
    }
}
