//! What the journal needs to know about a call before it runs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use bearing_model::{Change, Content, Effect, Step};
use bearing_workspace::session::{Call, Session, Touch};

/// Files past this many are judged by their times alone.
const MOST_TOUCHES: usize = 500;
const FORMATTERS: [&str; 10] =
    ["black", "clang-format", "gofmt", "goimports", "isort", "prettier", "rubocop", "rustfmt", "shfmt", "swiftformat"];
const FORMATTING_VERBS: [&str; 3] = ["fix", "fmt", "format"];

/// The files that the steps write or remove, as they are now.
pub fn touches(steps: &[Step], session: &Session, root: &Path) -> Vec<Touch> {
    // A stash can bring the owner's edits back into a file that looks clean beforehand.
    if stash_verbs(steps).any(|verb| matches!(verb, "pop" | "apply" | "branch")) {
        return Vec::new();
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
    // A formatter names no files. Those that the session has written are watched, so that they stay its own.
    let calls = if steps.iter().any(formats) { session.journal().unwrap_or_default().calls } else { Vec::new() };
    let mut known: HashSet<&Path> = origins.keys().copied().collect();
    let written =
        calls.iter().rev().flat_map(Call::written).filter(|path| path.starts_with(root) && known.insert(path));
    let named = origins.into_iter().filter(|(path, _)| !path.starts_with("/dev") || path.starts_with("/dev/shm"));
    let files = named.chain(written.map(|path| (path, None)));
    files.take(MOST_TOUCHES).map(|(path, origin)| Touch::before_call(path, origin.as_deref())).collect()
}

/// Other commands are not watched: the owner may well save a file while the tests run.
fn formats(step: &Step) -> bool {
    let Effect::Run { program, args } = &step.effect else { return false };
    let has = |words: &[&str]| args.iter().any(|arg| words.contains(&arg.as_str()));
    let has_verb = args.iter().take(2).any(|arg| FORMATTING_VERBS.contains(&arg.as_str()));
    (FORMATTERS.contains(&program.as_str()) || has_verb || has(&["--fix", "--write"])) && !has(&["--check", "--diff"])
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
