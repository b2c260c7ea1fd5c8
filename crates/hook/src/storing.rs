//! Whether a call moves unsaved work into git or out of it.

use bearing_model::{Effect, Step};

/// Whether the steps stash or commit what is unsaved now, and nothing older.
pub fn stores_unsaved(steps: &[Step]) -> bool {
    if first_stash_change(steps).is_some() {
        return stashes(steps);
    }
    let reverts = git_arguments(steps).any(|args| args.first().is_some_and(|verb| verb == "revert"));
    let commits = reverts || steps.iter().any(|step| matches!(step.effect, Effect::Commit { .. }));
    // After a reset they could commit the owner's older work.
    commits && !git_arguments(steps).flatten().any(|arg| arg == "reset")
}

pub fn stashes(steps: &[Step]) -> bool {
    first_stash_change(steps).is_some_and(|verb| matches!(verb, "push" | "save") || verb.starts_with('-'))
}

pub fn unstashes(steps: &[Step]) -> bool {
    stash_verbs(steps).any(|verb| matches!(verb, "pop" | "apply" | "branch"))
}

fn first_stash_change(steps: &[Step]) -> Option<&str> {
    stash_verbs(steps).find(|verb| !matches!(*verb, "list" | "show"))
}

fn stash_verbs(steps: &[Step]) -> impl Iterator<Item = &str> {
    git_arguments(steps).filter_map(|args| {
        let at = args.iter().position(|word| word == "stash")?;
        Some(args.get(at + 1).map_or("push", String::as_str))
    })
}

fn git_arguments(steps: &[Step]) -> impl Iterator<Item = &[String]> {
    steps.iter().filter_map(|step| match &step.effect {
        Effect::Run { program, args } if program == "git" => Some(args.as_slice()),
        _ => None,
    })
}
