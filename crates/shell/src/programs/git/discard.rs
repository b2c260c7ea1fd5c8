//! The verbs that throw away uncommitted work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_model::{Effect, Facts, Holding, Layer, Unsaved};

use super::Git;
use crate::options::{Options, listed, quoted};
use crate::programs::{copying, editors, filters};
use crate::value::{Field, Origin, Stream};
use crate::wildcard;
use crate::world::{Reach, Shift};

impl Git<'_, '_, '_> {
    pub(super) fn discard(&mut self, paths: Vec<PathBuf>, layer: Layer) {
        if self.assessable().is_some() && !paths.is_empty() {
            self.sh.emit(Effect::Discard { paths, layer });
        }
    }

    pub(super) fn reset(&mut self, args: &[Field]) {
        let options = Options::read(args, "");
        let target =
            options.operands.first().map(|target| target.text.clone()).filter(|target| !listed("HEAD @", target));
        let (whole, moves) = (self.whole_checkout(), target.is_some() && options.before_dashes != Some(0));
        if moves && options.operands.len() == 1 && options.operands.iter().all(|name| self.sh.entry(name).is_none()) {
            // What the script committed is uncommitted again.
            self.repos().shifts.retain(|shift| !matches!(shift, Shift::Committed(_)));
        }
        if options.has("--hard") {
            let inner = if options.has("--recurse-submodules") { self.submodules() } else { Vec::new() };
            self.discard([whole, inner].concat(), Layer::Tracked);
            if let Some((branch, target)) = self.current_branch().zip(target) {
                self.drop_branch(&branch, Some(target));
            }
        } else if !options.has("--soft --keep --merge") {
            let named = self.pathspecs(&options.operands);
            let is_path = |path: &PathBuf| self.sh.world().entry(path).is_some();
            let paths = if named.iter().any(is_path) { named } else { whole };
            self.repos().shifts.push(Shift::Unstaged(paths));
        }
    }

    pub(super) fn checkout(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "-b -B -c -C --create --force-create --orphan --conflict");
        let operands = options.operands.as_slice();
        let names_files =
            |name: &Field| wildcard::is_pattern(name) || name.starts_with(':') || self.sh.entry(name).is_some();
        let first_path = match (options.before_dashes, operands) {
            _ if verb == "switch" || options.has("-b -B --orphan") => operands.len(),
            (Some(before), _) => before,
            (None, [first, ..]) if names_files(first) && (operands.len() > 1 || !self.is_branch(first)) => 0,
            (None, _) => operands.len().min(1),
        };
        let (revision, specs) = operands.split_at(first_path);
        if !specs.is_empty() {
            if !self.is_choosy(&options) {
                self.discard(self.pathspecs(specs), if revision.is_empty() { Layer::Unstaged } else { Layer::Tracked });
            }
            return;
        }
        if options.has("-f --force --discard-changes") {
            self.discard(self.whole_checkout(), Layer::Tracked);
        }
        if let Some(reset) = options.value("-B -C --force-create") {
            self.drop_branch(reset, Some(revision.first().map_or("HEAD", |start| start).to_owned()));
        }
        match (options.value("-b -B -c -C --create --force-create --orphan"), revision.first()) {
            (Some(created), _) => self.switch_to(created.known()),
            (None, Some(name)) if name.text == "-" => {
                drop(self.repo.clone().and_then(|repo| self.repos().branch.remove(&repo)))
            }
            (None, Some(name)) => self.switch_to(name.known().filter(|_| !options.has("--detach -d"))),
            (None, None) => {}
        }
    }

    /// Settling a conflict loses only its markers, and picking hunks needs someone to answer.
    fn is_choosy(&self, options: &Options) -> bool {
        options.has("--ours --theirs -m --merge")
            || options.has("-p --patch") && self.sh.state.stdin == Stream::default()
    }

    fn is_branch(&self, name: &str) -> bool {
        let branches = |repo| self.sh.walker.real.history().branches(repo);
        !name.starts_with('.')
            && self.repo.as_deref().is_some_and(|repo| branches(repo).iter().any(|branch| branch == name))
    }

    pub(super) fn restore(&mut self, args: &[Field]) {
        let options = Options::read(args, "-s --source");
        let paths = self.pathspecs(&options.operands);
        match (options.has("-S --staged"), options.has("-W --worktree")) {
            _ if self.is_choosy(&options) => {}
            (true, false) => self.repos().shifts.push(Shift::Unstaged(paths)),
            (true, true) => self.discard(paths, Layer::Tracked),
            (false, _) => self.discard(paths, Layer::Unstaged),
        }
    }

    pub(super) fn clean(&mut self, args: &[Field]) {
        let options = Options::read(args, "-e --exclude");
        let forced =
            options.has("-f --force") || self.setting("clean.requireForce").is_some_and(|value| value == "false");
        let Some(repo) = (forced && !options.has("-n --dry-run -i --interactive")).then(|| self.assessable()).flatten()
        else {
            return;
        };
        let here = [Field::from(".")];
        let paths = self.pathspecs(if options.operands.is_empty() { &here } else { &options.operands });
        let Ok(items) = self.sh.world().unsaved(&paths) else { return self.sh.delete_all(&paths) };
        let spared = |path: &Path| {
            let relative = path.strip_prefix(&repo).unwrap_or(path);
            let names =
                relative.ancestors().flat_map(|above| [above.as_os_str(), above.file_name().unwrap_or_default()]);
            let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
            options
                .values("-e --exclude")
                .any(|pattern| names.iter().any(|name| wildcard::matches(pattern.trim_matches('/'), name)))
        };
        let reached = |item: &Unsaved| match item.holding {
            Holding::Edited { .. } => false,
            Holding::Untracked => !options.has("-X"),
            Holding::Ignored => options.has("-x -X"),
        };
        let mut doomed: Vec<PathBuf> =
            items.into_iter().filter(reached).map(|item| item.path).filter(|path| !spared(path)).collect();
        // Git leaves another repository alone unless it is forced twice.
        let is_ours = |path: &PathBuf| self.sh.world().checkout(path).as_ref() == Some(&repo);
        doomed.retain(|path| options.count("-f --force") > 1 || is_ours(path));
        if !options.has("-d") && options.operands.is_empty() && !doomed.is_empty() {
            // Without `-d`, git stays out of folders in which it tracks nothing.
            let tracked = self.sh.world().history().tracked(&repo, &repo).unwrap_or_default();
            let entered: BTreeSet<&Path> =
                tracked.iter().flat_map(|path| path.ancestors()).chain([repo.as_path()]).collect();
            doomed.retain(|path| {
                path.parent().is_some_and(|parent| entered.contains(parent)) && !self.sh.is_dir(&path.as_path().into())
            });
        }
        self.sh.delete_all(&doomed);
    }

    pub(super) fn remove_or_move(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "");
        if options.has("-n --dry-run --cached") {
            return;
        }
        if verb == "mv" {
            let careful = (!options.has("-f --force")).then(|| "-n".into());
            copying::copy(self.sh, "mv", &careful.into_iter().chain(options.operands).collect::<Vec<_>>());
            return;
        }
        // It leaves untracked files alone, and refuses to remove edits unless it is forced.
        if options.has("-f --force") {
            self.discard(self.pathspecs(&options.operands), Layer::Tracked);
        }
        for path in self.sh.paths(&options.operands).into_iter().filter(|_| self.repo.is_some()) {
            self.sh.emit(Effect::MoveAway { path });
        }
    }

    pub(super) fn apply(&mut self, args: &[Field]) {
        let options = Options::read(args, "-p --directory --exclude --include");
        if options.has("--check --stat --numstat --summary --cached") && !options.has("--apply") {
            return;
        }
        let patch = filters::input(self.sh, &options.operands);
        let edits = patch.origins.iter().filter_map(|origin| match origin {
            Origin::Edits(path) if options.has("-R --reverse") => Some(path.clone()),
            _ => None,
        });
        let undone: Vec<PathBuf> = edits.collect();
        if !undone.is_empty() {
            self.discard(undone, Layer::Unstaged);
        } else if let Some(text) = patch.code(&self.sh.world()) {
            editors::apply_patch(self.sh, &text, options.value("-p").and_then(|level| level.parse().ok()));
        }
    }

    pub(super) fn plumbing(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "--prefix");
        match (verb, options.verb().0) {
            ("read-tree", _) if options.has("--reset") && options.has("-u") => {
                self.discard(self.whole_checkout(), Layer::Tracked)
            }
            ("checkout-index", _) if options.has("-f --force") && !options.has("--prefix") => {
                let paths =
                    if options.has("-a --all") { self.whole_checkout() } else { self.pathspecs(&options.operands) };
                self.discard(paths, Layer::Unstaged);
            }
            ("submodule", "foreach") => {
                let command = Options::leading(Options::leading(args, "").verb().1, "").operands;
                let line = if let [line] = command.as_slice() { line.text.clone() } else { quoted(&command) };
                for submodule in self.submodules() {
                    self.sh.state.scope.cwd = Some(submodule);
                    self.sh.child_script(&line);
                }
            }
            ("submodule", "update" | "deinit") if options.has("-f --force") => {
                self.discard(self.submodules(), Layer::Tracked)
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

    pub(super) fn stash(&mut self, args: &[Field]) {
        let options = Options::read(args, "-m --message");
        let (verb, rest) =
            if options.before_dashes == Some(0) { ("push", options.operands.as_slice()) } else { options.verb() };
        let index =
            rest.first().map_or(Some(0), |name| name.trim_start_matches("stash@{").trim_end_matches('}').parse().ok());
        let is_stash = |shift: &Shift| matches!(shift, Shift::Stashed { .. });
        let made: Vec<usize> = (self.sh.state.repos.shifts.iter().enumerate().rev())
            .filter(|(_, shift)| is_stash(shift))
            .map(|(at, _)| at)
            .collect();
        let own = index.and_then(|index: usize| made.get(index).copied());
        match (verb, own) {
            ("" | "push" | "save", _) if !options.has("-p --patch -S --staged") => {
                let reach = [("-a --all", Reach::Ignored), ("-u --include-untracked", Reach::Untracked)];
                let reach =
                    reach.into_iter().find(|(flags, _)| options.has(flags)).map_or(Reach::Tracked, |(_, reach)| reach);
                let paths =
                    if verb == "save" || rest.is_empty() { self.whole_checkout() } else { self.pathspecs(rest) };
                self.repos().shifts.push(Shift::Stashed { paths, reach, applied: false });
            }
            ("pop", Some(at)) => drop(self.repos().shifts.remove(at)),
            ("apply", Some(at)) => {
                if let Some(Shift::Stashed { applied, .. }) = self.repos().shifts.get_mut(at) {
                    *applied = true;
                }
            }
            ("apply", None) => drop(self.repos().kept.insert(format!("stash@{index:?}"))),
            ("drop", Some(at)) => self.drop_own_stash(at),
            ("drop", None) if self.sh.state.repos.kept.contains(&format!("stash@{index:?}")) => {}
            ("drop", None) => self.drop_stash(index.map(|index| index.saturating_sub(made.len()))),
            ("clear", _) => {
                made.iter().for_each(|&at| self.drop_own_stash(at));
                self.drop_stash(None);
            }
            _ => {}
        }
    }

    /// Dropping what the script itself stashed discards that work.
    fn drop_own_stash(&mut self, at: usize) {
        if let Shift::Stashed { paths, reach, applied: false } = self.repos().shifts.remove(at) {
            self.repos().shifts.push(Shift::Staged(paths.clone(), reach));
            self.discard(paths, Layer::Tracked);
        }
    }

    pub(super) fn drop_stash(&mut self, index: Option<usize>) {
        if let Some(repo) = self.assessable() {
            self.sh.emit(Effect::DropStash { repo, index });
        }
    }
}
