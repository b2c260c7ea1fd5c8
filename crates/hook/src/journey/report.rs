//! The open Journey at the start of a session and at the end of a turn.

use std::path::PathBuf;

use bearing_journey::{Next, TaskState};
use bearing_model::proof::Difference;
use bearing_policy::closeout::JourneyView;
use bearing_workspace::journey::{Stored, Watch};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Project, Result, fired, store};

use crate::hook::Hook;

/// One line from which a session can take up the work.
pub fn brief(hook: &Hook) -> Option<String> {
    // An agent that Bearing started has its packet, and the next step is not its to take.
    let dirs = hook.dirs.as_ref().filter(|_| !fired::is_dispatched())?;
    let watch = match Watch::of(&hook.project, dirs, hook.state()) {
        // `.bearing/` may have gone before any hook saw the Journey.
        Ok(None) => Watch::renew(&hook.project, dirs, hook.state()),
        known => known,
    };
    watch.map_or_else(|error| Some(format!("The open Journey cannot be read: {error}.")), |watch| Some(watch?.brief))
}

/// What the open Journey says about a stretch of work.
pub fn view(project: &Project, dirs: &Dirs, now: &Snapshot, changes: &[Difference]) -> Result<JourneyView> {
    let Some(watch) = Watch::of(project, dirs, None)?.filter(|watch| watch.envelope.is_some()) else {
        return Ok(JourneyView::default());
    };
    let Some(stored) = watch.load(project, dirs)? else { return Ok(JourneyView::default()) };
    let drift = watch.drift(project, dirs, &stored, now)?;
    let is_outside = |path: &&PathBuf| match drift.has_baseline() {
        true => drift.is_astray(path),
        // Before approval nothing may change, but the turn may have begun before the Journey did.
        false => store::modified(&project.root.join(path)).is_some_and(|at| at > stored.state.lease.acquired),
    };
    let outside_scope = changes.iter().map(|change| &change.path).filter(is_outside).cloned().collect();
    Ok(JourneyView { outside_scope, may_stop: may_stop(&stored, &watch) })
}

fn may_stop(stored: &Stored, watch: &Watch) -> Option<String> {
    let journey = stored.journey();
    let is_writing_tests = journey.tasks_in(TaskState::InProgress).any(|task| task.writes_tests());
    let reason = match journey.next() {
        _ if watch.binding.is_some() => "Bearing judges this task when the agent stops",
        Next::Approve | Next::Owner { .. } => "The Journey waits for the owner",
        Next::Wait { .. } => "The Journey's tasks are waiting",
        _ if is_writing_tests || journey.has_red_tests() => "The Journey's new tests are meant to fail for now",
        _ => return None,
    };
    Some(reason.to_owned())
}
