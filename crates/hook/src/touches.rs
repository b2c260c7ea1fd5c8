//! The files that a call is about to change, for the journal that later says whose work they hold.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::slice;

use bearing_catalogue::rewriters::{self, Reach};
use bearing_model::{Action, Change, Content, Effect, Facts, Holding, Step};
use bearing_workspace::session::{Touch, Writer};
use bearing_workspace::{Disk, resolved};

use crate::storing;

/// Files past this many are judged by their times alone.
const MOST_TOUCHES: usize = 500;
/// How many of a command's words are tried as the folder that it works in.
const MOST_WORDS: usize = 64;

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

struct Command<'a> {
    text: &'a str,
    cwd: &'a Path,
    disk: &'a Disk,
}

impl Command<'_> {
    /// What one of its programs changes that the walk could not name.
    fn reach(&self, step: &Step, steps: &[Step], named: &Origins) -> Option<Reach> {
        let Effect::Run { program, args } = &step.effect else { return None };
        let launches = |inner: &String| args.iter().take(2).any(|arg| arg == inner);
        let is_launched = |other: &Step| matches!(&other.effect, Effect::Run { program, .. } if launches(program));
        let is_named = |last: &String| named.keys().any(|path| path.ends_with(last.trim_start_matches("./")));
        let listed = rewriters::reach(program, args).filter(|_| !args.last().is_some_and(is_named));
        // In `npx prettier --write`, the program that is launched says what the flag reaches.
        let listed = listed.filter(|_| !steps.iter().any(is_launched));
        listed.or_else(|| {
            let is_codemod = rewriters::is_interpreter(program) && !has_writes(step, steps) && self.writes_files(args);
            is_codemod.then_some(Reach::AnyFile)
        })
    }

    /// Whether an interpreter's code does, be it in the command or in a script.
    fn writes_files(&self, args: &[String]) -> bool {
        let mut scripts = args.iter().take(2).filter_map(|name| self.disk.read(&self.cwd.join(name)));
        rewriters::writes_files(self.text) || scripts.any(|code| rewriters::writes_files(&code))
    }

    /// The files that output is redirected to on a line that leaves something running.
    fn background_outputs<'s>(&self, steps: &'s [Step]) -> HashSet<&'s PathBuf> {
        let detaches = |line: &&str| line.split_ascii_whitespace().any(|word| word == "&" || word == "&)");
        let redirected = self.text.lines().filter(detaches).flat_map(|line| line.split('>').skip(1));
        let names = redirected.filter_map(|rest| rest.split_ascii_whitespace().next());
        let detached: HashSet<_> = names.map(|name| Path::new(name.trim_matches(['"', '\''])).file_name()).collect();
        let outputs = steps.iter().filter_map(|step| match &step.effect {
            Effect::Write { path, change: Change::Replace(Content::Output) | Change::Append(Content::Output) } => {
                Some(path)
            }
            _ => None,
        });
        outputs.filter(|path| detached.contains(&path.file_name())).collect()
    }

    /// The manifests in each folder that a package manager may work in: this one, the root, and any that is named.
    fn manifests(&self, reaches: &[Reach]) -> Vec<PathBuf> {
        let lists = reaches.iter().filter_map(|reach| if let Reach::Manifests(it) = reach { Some(it) } else { None });
        let names: BTreeSet<&str> = lists.flat_map(|names| names.split(' ')).collect();
        if names.is_empty() {
            return Vec::new();
        }
        let words = self.text.split([' ', '\n', ';', '&', '=', '(', '"', '\'']).take(MOST_WORDS);
        let folders = words.map(|word| self.cwd.join(word)).filter(|folder| folder.is_dir());
        let known = [self.cwd.to_owned(), self.disk.places().project.clone()];
        let folders: BTreeSet<_> = folders.map(|folder| resolved(&folder)).chain(known).collect();
        let files = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        files.filter(|file| file.is_file()).collect()
    }
}

/// Whether the walk found what the step's program writes.
fn has_writes(run: &Step, steps: &[Step]) -> bool {
    steps.iter().any(|step| matches!(step.effect, Effect::Write { .. }) && step.fragment == run.fragment)
}
