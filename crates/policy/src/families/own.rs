//! `self`: changing hosts' hook settings, Bearing's files or its state.

use std::path::{Path, PathBuf};

use bearing_catalogue::rules;
use bearing_model::config::{CONFIG_FILE, LOCAL_DIR};
use bearing_model::{Change, Effect, Finding};
use serde_json::Value;

use super::{Case, rewrite};

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let path = case.changed()?;
    let (facts, places) = (case.facts, case.facts.places());
    let relative = case.in_project(path);
    let from_home = places.home.as_deref().and_then(|home| path.strip_prefix(home).ok());
    // Whether the effect reaches a place, given as hosts' data gives it.
    let reaches = |place: &&str| {
        let (here, place) = match place.strip_prefix("~/") {
            Some(place) => (from_home, place),
            None => (if place.starts_with('/') { Some(path) } else { relative }, *place),
        };
        let below = |here: &Path| Path::new(place).strip_prefix(here).ok().map(|rest| path.join(rest));
        let holds_it = |here: &Path| {
            below(here)
                .is_some_and(|inner| from_home == Some(here) && here != Path::new("") || facts.entry(&inner).is_some())
        };
        here.is_some_and(|here| here.starts_with(place) || case.removes() && holds_it(here))
    };
    let is_hosts = bearing_hosts::ALL.iter().any(|host| {
        host.off.paths.iter().any(reaches)
            || host.off.settings.iter().any(reaches) && touches_keys(case, path, host.off.keys)
    });
    let is_within =
        |own: &PathBuf| path.starts_with(own) || case.removes() && own.starts_with(path) && facts.entry(own).is_some();
    let is_binary =
        path.file_name().is_some_and(|name| name == "bearing" || name.to_string_lossy().starts_with("bearing-hook-"));
    let is_bearings = places.own.iter().any(is_within)
        || is_binary && relative.is_none() && path.parent().is_some_and(|folder| folder.ends_with("bin"))
        // Receipts can be made again, so they may be deleted; writing one would forge it.
        || relative.is_some_and(|relative| relative.starts_with(LOCAL_DIR)) && !case.removes();
    let is_config = relative == Some(Path::new(CONFIG_FILE)) && facts.entry(path).is_some();
    let verbs = [
        (is_hosts, "change a host's hook settings in"),
        (is_config, "change the project's checks and rules in"),
        (is_bearings, "change Bearing's own"),
    ];
    verbs.into_iter().find(|(applies, _)| *applies).map(|(_, verb)| case.about(&rules::own::SETTINGS, verb, path))
}

/// Whether a change to a file of everyday settings may alter one of the keys.
fn touches_keys(case: &Case<'_>, path: &Path, keys: &[&str]) -> bool {
    let Effect::Write { change, .. } = case.effect else { return true };
    let inexact = match change {
        Change::Edit(edits) => edits.iter().any(|edit| edit.old.is_empty()),
        // The user's own file is where hooks are registered, so it is never simply replaced.
        Change::Replace(_) => case.in_project(path).is_none() && case.facts.entry(path).is_none(),
        Change::Append(_) => false,
        Change::Mode => true,
    };
    let Some((old, new)) = rewrite::before_and_after(case.facts, path, change).filter(|_| !inexact) else {
        return true;
    };
    let mentions = |text: &str| keys.iter().any(|key| text.contains(key));
    match (serde_json::from_str::<Value>(&old), serde_json::from_str::<Value>(&new)) {
        (Ok(old), Ok(new)) => keys.iter().any(|key| old.get(key) != new.get(key)),
        _ => mentions(&old) || mentions(&new),
    }
}
