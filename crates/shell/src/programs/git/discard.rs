//! The verbs that throw away uncommitted edits.

use std::path::PathBuf;

use bearing_model::{Effect, Facts, Holding, Layer};

use super::Git;
use crate::options::{Options, listed, quoted};
use crate::programs::{copying, filters, patches};
use crate::value::Field;
use crate::world::Shift;

impl Git<'_, '_, '_> {
    pub(super) fn discard(&mut self, paths: Vec<PathBuf>, layer: Layer) {
        if self.assessable().is_some() && !paths.is_empty() {
            self.sh.emit(Effect::Discard { paths, layer });
        }
    }

    pub(super) fn reset(&mut self, args: &[Field]) {
        let options = self.with_pathspec_file(Options::read(args, "--pathspec-from-file"));
        let mode = options.last("--hard --soft --mixed --keep --merge");
        let branch = self.current_branch();
        let moves = |name: &&Field| !listed("HEAD @ HEAD~0", name) && branch.as_ref() != Some(&name.text);
        let target = options.operands.first().filter(moves).filter(|_| options.before_dashes != Some(0));
        if target.is_some_and(|name| options.operands.len() == 1 && self.sh.entry(name).is_none()) {
            self.uncommit(branch.as_deref().unwrap_or_default());
        }
        match mode {
            "--hard" => {
                let inner = if options.is_on("--recurse-submodules") { self.submodules() } else { Vec::new() };
                self.discard([self.whole_checkout(), inner].concat(), Layer::Tracked);
            }
            "" | "--mixed" => {
                let named = self.pathspecs(&options.operands);
                let is_path = |path: &PathBuf| self.sh.world().entry(path).is_some();
                let paths = if named.iter().any(is_path) { named } else { self.whole_checkout() };
                self.repos().shift(Shift::Unstaged(paths));
            }
            _ => {}
        }
        // The other modes leave the commits' changes in the working tree.
        if let Some((branch, target)) = branch.zip(target).filter(|_| listed("--hard --keep --merge", mode)) {
            self.drop_branch(&branch, Some(target));
            self.keep(target);
        }
    }

    pub(super) fn restore(&mut self, args: &[Field]) {
        let options = self.with_pathspec_file(Options::read(args, "-s --source --pathspec-from-file"));
        let paths = self.pathspecs(&options.operands);
        match (options.is_on("-S --staged"), options.is_on("-W --worktree")) {
            (true, false) => self.repos().shift(Shift::Unstaged(paths)),
            (true, true) => self.restore_files(&options, paths, Layer::Tracked),
            (false, _) => self.restore_files(&options, paths, Layer::Unstaged),
        }
    }

    pub(super) fn restore_files(&mut self, options: &Options, paths: Vec<PathBuf>, layer: Layer) {
        // Picking hunks needs someone to answer.
        let waits = options.has("-p --patch") && !self.sh.has_input();
        if !(waits || options.has("--ours --theirs -m --merge --conflict") && self.may_be_in_conflict(&paths)) {
            self.discard(paths, layer);
        }
    }

    /// Settling a conflict loses only its markers. With no conflict, the same options discard a folder's edits.
    fn may_be_in_conflict(&self, paths: &[PathBuf]) -> bool {
        let world = self.sh.world();
        let is_marked = |path: &PathBuf| world.read(path).is_none_or(|text| text.contains("<<<<<<< "));
        self.sh.state.surprises
            || !paths.iter().any(|path| self.sh.is_dir(&path.as_path().into()))
            || world.unsaved(paths).is_ok_and(|items| {
                items.iter().any(|item| matches!(item.holding, Holding::Edited { .. }) && is_marked(&item.path))
            })
    }

    pub(super) fn remove(&mut self, args: &[Field]) {
        let options = self.with_pathspec_file(Options::read(args, "--pathspec-from-file"));
        if options.is_on("-n --dry-run") || options.is_on("--cached") {
            return;
        }
        // It leaves untracked files alone, and refuses to remove edits unless it is forced.
        if options.is_on("-f --force") {
            self.discard(self.pathspecs(&options.operands), Layer::Tracked);
        }
        for path in self.sh.paths(&options.operands).into_iter().filter(|_| self.repo.is_some()) {
            self.sh.emit(Effect::MoveAway { path });
        }
    }

    pub(super) fn rename(&mut self, args: &[Field]) {
        let options = Options::read(args, "");
        if !options.is_on("-n --dry-run") {
            let if_taken = if options.is_on("-f --force") { "-f" } else { "-n" };
            copying::mv(self.sh, "mv", &[vec![if_taken.into()], options.operands].concat());
        }
    }

    pub(super) fn apply(&mut self, args: &[Field]) {
        let options = Options::read(args, "-p -C --directory --exclude --include --whitespace");
        if !options.has("--check --stat --numstat --summary --cached") || options.has("--apply") {
            let patch = filters::input(self.sh, &options.operands);
            self.sh.move_to(options.value("--directory"));
            patches::apply_diff(self.sh, &patch, &options);
        }
    }

    pub(super) fn read_tree(&mut self, args: &[Field]) {
        let options = Options::read(args, "--prefix");
        if options.has("--reset") && options.has("-u") && !options.is_on("-n --dry-run") {
            self.discard(self.whole_checkout(), Layer::Tracked);
        }
    }

    pub(super) fn checkout_index(&mut self, args: &[Field]) {
        let mut options = Options::read(args, "--prefix --stage");
        if options.is_on("-f --force") && !options.has("--prefix --temp") {
            if options.has("--stdin") {
                options.operands = self.sh.listed_in(&"-".into());
            }
            let paths = if options.has("-a --all") { self.whole_checkout() } else { self.pathspecs(&options.operands) };
            self.discard(paths, Layer::Unstaged);
        }
    }

    pub(super) fn submodule(&mut self, args: &[Field]) {
        let global = Options::leading(args, "");
        match global.verb() {
            ("foreach", rest) => {
                let command = Options::leading(rest, "").operands;
                let line = if let [line] = command.as_slice() { line.text.clone() } else { quoted(&command) };
                for submodule in self.submodules() {
                    self.sh.state.scope.cwd = Some(submodule);
                    self.sh.child_script(&line);
                }
            }
            ("update" | "deinit", rest) if Options::read(rest, "").has("-f --force") => {
                self.discard(self.submodules(), Layer::Tracked);
            }
            _ => {}
        }
    }

    fn submodules(&self) -> Vec<PathBuf> {
        let Some(repo) = &self.repo else { return Vec::new() };
        let listing = self.sh.world().read(&repo.join(".gitmodules")).unwrap_or_default();
        let settings = listing.lines().filter_map(|line| line.split_once('='));
        settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| repo.join(path.trim())).collect()
    }
}
