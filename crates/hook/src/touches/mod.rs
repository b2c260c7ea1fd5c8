//! The files that a call is about to change, for the journal that later says whose work they hold.

mod command;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::slice;

use bearing_catalogue::rewriters::Reach;
use bearing_model::{Action, Change, Content, Effect, Facts, Holding, Step};
use bearing_workspace::Disk;
use bearing_workspace::session::{Touch, Writer};

use crate::storing;
use command::Command;

/// Files past this many are judged by their times alone.
const MOST_TOUCHES: usize = 500;

#[derive(Debug, Default)]
pub struct Touches {
    /// As they are before the call.
    pub files: Vec<Touch>,
    /// It may rewrite any clean file besides.
    pub rewrites: bool,
    /// Only formatters do that.
    pub layout_only: bool,
}

/// Each file, and where its content is now if it is moved there.
type Origins = BTreeMap<PathBuf, Option<PathBuf>>;

pub fn touches(action: &Action, steps: &[Step], cwd: &Path, disk: &Disk) -> Touches {
    // A stash can bring the owner's edits back into a file that looks clean beforehand.
    if storing::unstashes(steps) {
        return Touches::default();
    }
    let mut origins = named(steps);
    let command = Command { text: if let Action::Shell { command, .. } = action { command } else { "" }, cwd, disk };
    let reaches: Vec<_> = steps.iter().filter_map(|step| command.reach(step, steps, &origins)).collect();
    // A formatter names no files, so every edited one is watched, and stays with whoever had it.
    let is_broad = reaches.contains(&Reach::AnyFile);
    let edited = (is_broad || reaches.contains(&Reach::Layout)).then(|| edited(disk)).flatten();
    let is_watching = edited.is_some();
    for file in command.manifests(&reaches) {
        origins.entry(file).or_default();
    }
    let watched: Vec<_> = edited.into_iter().flatten().filter(|file| !origins.contains_key(file)).collect();
    let rewrites = is_watching && origins.len() + watched.len() <= MOST_TOUCHES;
    let layout_only = is_watching && !is_broad;
    let named = origins.iter().filter(|(path, _)| !path.starts_with("/dev") || path.starts_with("/dev/shm"));
    let fed = command.background_outputs(steps);
    let named = named.map(|(path, origin)| {
        let touch = Touch::before_call(path, origin.as_deref());
        Touch { writer: fed.contains(path).then_some(Writer::Background), ..touch }
    });
    let writer = layout_only.then_some(Writer::Formatter);
    let watched = watched.iter().map(|path| Touch { writer, ..Touch::before_call(path, None) });
    Touches { files: named.chain(watched).take(MOST_TOUCHES).collect(), rewrites, layout_only }
}

/// The files that the walk saw written or removed.
fn named(steps: &[Step]) -> Origins {
    let leaving: HashSet<&Path> = steps.iter().filter_map(|step| departure(&step.effect)).collect();
    let mut origins: Origins = leaving.iter().map(|&path| (path.to_owned(), None)).collect();
    for step in steps {
        let Effect::Write { path, change } = &step.effect else { continue };
        match change {
            // A copy whose source goes is as much the owner's as the source was.
            Change::Replace(Content::CopyOf(source)) | Change::Append(Content::CopyOf(source))
                if source.ancestors().any(|above| leaving.contains(above)) =>
            {
                origins.insert(path.clone(), Some(origin(source, &origins)));
            }
            Change::Mode => {}
            _ => drop(origins.entry(path.clone()).or_default()),
        }
    }
    origins
}

fn departure(effect: &Effect) -> Option<&Path> {
    match effect {
        Effect::Delete { path } | Effect::MoveAway { path } => Some(path),
        _ => None,
    }
}

/// Where a path's content was before the call, given the moves so far.
fn origin(path: &Path, moves: &Origins) -> PathBuf {
    let moved = path.ancestors().find_map(|above| {
        let mut origin = moves.get(above)?.clone()?;
        origin.extend(path.strip_prefix(above).ok()?);
        Some(origin)
    });
    moved.unwrap_or_else(|| path.to_owned())
}

/// The edited files that the steps would stash.
pub fn stashed(steps: &[Step], disk: &Disk) -> Option<Vec<PathBuf>> {
    let files = storing::stashes(steps).then(|| edited(disk))??;
    Some(files.into_iter().take(MOST_TOUCHES).collect())
}

/// `None` if git cannot tell.
fn edited(disk: &Disk) -> Option<Vec<PathBuf>> {
    let unsaved = disk.unsaved(slice::from_ref(&disk.places().project)).ok()?.into_iter();
    Some(unsaved.filter(|item| matches!(item.holding, Holding::Edited { .. })).map(|item| item.path).collect())
}
