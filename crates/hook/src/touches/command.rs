//! What a command changes beyond the writes that the walk could name, read from its programs and its text.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use bearing_catalogue::rewriters::{self, Reach};
use bearing_model::{Change, Effect, Facts, Step};
use bearing_workspace::{Disk, resolved};

use super::Origins;

/// How many of a command's words are tried as the folder that it works in.
const MOST_WORDS: usize = 64;

pub struct Command<'a> {
    pub text: &'a str,
    pub cwd: &'a Path,
    pub disk: &'a Disk,
}

impl Command<'_> {
    /// What one of its programs changes that the walk could not name.
    pub fn reach(&self, step: &Step, steps: &[Step], named: &Origins) -> Option<Reach> {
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
    pub fn background_outputs<'s>(&self, steps: &'s [Step]) -> HashSet<&'s PathBuf> {
        let detaches = |line: &&str| line.split_ascii_whitespace().any(|word| word == "&" || word == "&)");
        let redirected = self.text.lines().filter(detaches).flat_map(|line| line.split('>').skip(1));
        let names = redirected.filter_map(|rest| rest.split_ascii_whitespace().next());
        let detached: HashSet<_> = names.map(|name| Path::new(name.trim_matches(['"', '\''])).file_name()).collect();
        let outputs = steps.iter().filter_map(|step| match &step.effect {
            Effect::Write { path, change: Change::Replace(_) | Change::Append(_) } => Some(path),
            _ => None,
        });
        outputs.filter(|path| detached.contains(&path.file_name())).collect()
    }

    /// The manifests in each folder that a package manager may work in: this one, the root, and any that is named.
    pub fn manifests(&self, reaches: &[Reach]) -> Vec<PathBuf> {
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
