//! The open Journey at the start of a session and at the end of a turn.

use std::path::PathBuf;

use bearing_catalogue::paths::is_test;
use bearing_model::proof::Difference;
use bearing_policy::closeout::JourneyView;
use bearing_workspace::journey::Watch;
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
    let Some(watch) = Watch::of(project, dirs, None)? else { return Ok(JourneyView::default()) };
    let Some(envelope) = &watch.envelope else { return Ok(JourneyView::default()) };
    // A turn that kept to the open scopes needs neither the records nor git.
    let is_suspect = |path: &&PathBuf| !envelope.allows(path, |path| is_test(path));
    let mut outside_scope: Vec<PathBuf> =
        changes.iter().map(|change| &change.path).filter(is_suspect).cloned().collect();
    if !outside_scope.is_empty() {
        let Some(stored) = watch.load(project, dirs)? else { return Ok(JourneyView::default()) };
        if stored.baseline.is_none() {
            // Before approval nothing may change, but the turn may have begun before the Journey did.
            let opened = stored.state.lease.acquired;
            outside_scope.retain(|path| store::modified(&project.root.join(path)).is_some_and(|at| at > opened));
        } else {
            let strays = watch.strays(project, dirs, &stored, now)?;
            outside_scope.retain(|path| strays.contains(path));
        }
    }
    Ok(JourneyView { outside_scope, may_stop: watch.may_stop })
}
