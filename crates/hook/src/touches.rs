//! What the journal needs to know about a call before it runs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::slice;

use bearing_model::{Change, Content, Effect, Facts, Holding, Step};
use bearing_workspace::Disk;
use bearing_workspace::session::Touch;

/// Files past this many are judged by their times alone.
const MOST_TOUCHES: usize = 500;
const FORMATTERS: [&str; 10] =
    ["black", "clang-format", "gofmt", "goimports", "isort", "prettier", "rubocop", "rustfmt", "shfmt", "swiftformat"];
const FORMATTING_VERBS: [&str; 3] = ["fix", "fmt", "format"];

/// The files that the steps write or remove, as they are now, and whether they may rewrite any clean file besides.
pub fn touches(steps: &[Step], disk: &Disk) -> (Vec<Touch>, bool) {
    // A stash can bring the owner's edits back into a file that looks clean beforehand.
    if stash_verbs(steps).any(|verb| matches!(verb, "pop" | "apply" | "branch")) {
        return (Vec::new(), false);
    }
    let leaving: HashSet<&Path> = steps.iter().filter_map(|step| departure(&step.effect)).collect();
    let mut origins: BTreeMap<&Path, Option<PathBuf>> = leaving.iter().map(|&path| (path, None)).collect();
    for step in steps {
        let Effect::Write { path, change } = &step.effect else { continue };
        match change {
            // A copy whose source goes is as much the owner's as the source was.
            Change::Replace(Content::CopyOf(source)) | Change::Append(Content::CopyOf(source))
                if source.ancestors().any(|above| leaving.contains(above)) =>
            {
                origins.insert(path, Some(origin(source, &origins)));
            }
            Change::Mode => {}
            _ => drop(origins.entry(path).or_default()),
        }
    }
    // A formatter names no files, so every edited one is watched, and stays with whoever had it.
    let rewriting = steps.iter().any(|step| rewrites(step, &origins));
    let unsaved = rewriting.then(|| disk.unsaved(slice::from_ref(&disk.places().project)).ok()).flatten();
    for edited in unsaved.iter().flatten().filter(|item| matches!(item.holding, Holding::Edited { .. })) {
        origins.entry(&edited.path).or_default();
    }
    let rewrites = unsaved.is_some() && origins.len() <= MOST_TOUCHES;
    let files = origins.into_iter().filter(|(path, _)| !path.starts_with("/dev") || path.starts_with("/dev/shm"));
    (files.take(MOST_TOUCHES).map(|(path, origin)| Touch::before_call(path, origin.as_deref())).collect(), rewrites)
}

/// Whether a program changes tracked files that the walk could not name. Other commands are not taken to: the owner
/// may well save a file while the tests run.
fn rewrites(step: &Step, named: &BTreeMap<&Path, Option<PathBuf>>) -> bool {
    let Effect::Run { program, args } = &step.effect else { return false };
    let has = |words: &[&str]| args.iter().any(|arg| words.contains(&arg.as_str()));
    let starts = |start: &str| args.iter().any(|arg| arg.starts_with(start));
    let does = |verbs: &[&str]| args.iter().take(2).any(|arg| verbs.contains(&arg.as_str()));
    let is_named =
        || args.last().is_some_and(|last| named.keys().any(|path| path.ends_with(last.trim_start_matches("./"))));
    match program.as_str() {
        "git" => {
            does(&["revert", "cherry-pick", "apply"])
                || does(&["restore"]) && (starts("--source") || has(&["-s"]))
                || does(&["checkout"]) && args.iter().position(|arg| arg == "--").is_some_and(|at| at > 1)
        }
        "sed" | "perl" => (starts("-i") || starts("-pi") || starts("--in-place")) && !is_named(),
        "npm" | "pnpm" | "yarn" if does(&["version"]) => true,
        "cargo" if does(&["add", "remove", "update"]) => true,
        name => {
            (FORMATTERS.contains(&name) || does(&FORMATTING_VERBS) || has(&["--fix", "--write"]))
                && !has(&["--check", "--diff"])
        }
    }
}

/// Whether the steps commit, and only what is unsaved now: after a reset they could commit the owner's older work.
pub fn commits(steps: &[Step]) -> bool {
    let resets = |step: &Step| matches!(&step.effect, Effect::Run { program, args } if program == "git" && args.iter().any(|arg| arg == "reset" || arg == "stash"));
    steps.iter().any(|step| matches!(step.effect, Effect::Commit { .. })) && !steps.iter().any(resets)
}

/// Whether the first thing that the steps do to the stash is add to it.
pub fn stashes(steps: &[Step]) -> bool {
    let first = stash_verbs(steps).find(|verb| !matches!(*verb, "list" | "show"));
    first.is_some_and(|verb| matches!(verb, "push" | "save") || verb.starts_with('-'))
}

fn departure(effect: &Effect) -> Option<&Path> {
    match effect {
        Effect::Delete { path } | Effect::MoveAway { path } => Some(path),
        _ => None,
    }
}

/// Where a path's content was before the call, given the moves so far.
fn origin(path: &Path, moves: &BTreeMap<&Path, Option<PathBuf>>) -> PathBuf {
    let moved = path.ancestors().find_map(|above| {
        let mut origin = moves.get(above)?.clone()?;
        origin.extend(path.strip_prefix(above).ok()?);
        Some(origin)
    });
    moved.unwrap_or_else(|| path.to_owned())
}

fn stash_verbs(steps: &[Step]) -> impl Iterator<Item = &str> {
    steps.iter().filter_map(|step| {
        let Effect::Run { program, args } = &step.effect else { return None };
        let mut from_stash = args.iter().skip_while(|word| *word != "stash");
        from_stash.next().filter(|_| program == "git")?;
        Some(from_stash.next().map_or("push", String::as_str))
    })
}
