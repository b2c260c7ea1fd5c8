//! Staging and committing, and the ways round git's hooks.

use std::path::{Path, PathBuf};

use bearing_catalogue::{paths, rules};
use bearing_model::{Destination, Effect, Facts};

use super::Git;
use crate::options::{Options, listed};
use crate::value::{Field, Origin, Origins};
use crate::world::{Reach, Shift};

/// Variables with which hook managers are switched off, and the values that do it. No values means any.
const HOOK_SWITCHES: [(&str, &str); 9] = [
    ("HUSKY", "0"),
    ("HUSKY_SKIP_HOOKS", ""),
    ("SKIP", ""),
    ("SKIP_SIMPLE_GIT_HOOKS", ""),
    ("LEFTHOOK", "0 false"),
    ("LEFTHOOK_EXCLUDE", ""),
    ("OVERCOMMIT_DISABLE", ""),
    ("PRE_COMMIT_ALLOW_NO_CONFIG", ""),
    ("GIT_CONFIG_KEY_0", "core.hooksPath core.hookspath"),
];

impl Git<'_, '_, '_> {
    pub(super) fn add(&mut self, args: &[Field]) {
        let options = self.with_pathspec_file(Options::read(args, "--chmod --pathspec-from-file"));
        if options.has("-n --dry-run -p --patch -i --interactive -N --intent-to-add") {
            return;
        }
        let paths = if options.operands.is_empty() { self.whole_checkout() } else { self.pathspecs(&options.operands) };
        let reach = match (options.has("-u --update"), options.has("-f --force")) {
            (true, _) => Reach::Tracked,
            (false, true) => Reach::Ignored,
            (false, false) => Reach::Untracked,
        };
        let is_named_secret = |path: &PathBuf| paths::is_secret_file(path);
        // A wildcard, or a name that is not known, does not reach an ignored file unless it is forced to.
        let names_secret = |spec: &Field| spec.guess.is_none() && paths::is_secret_file(&spec.text);
        if reach == Reach::Ignored || options.operands.iter().any(names_secret) {
            let ignored = self.sh.world().unsaved(&paths).unwrap_or_default().into_iter().map(|item| item.path);
            let secrets = ignored.chain(paths.clone()).filter(is_named_secret).map(Origin::File).collect();
            self.sh.disclose(&secrets, Destination::Repository);
        }
        self.repos().shift(Shift::Staged(paths, reach));
    }

    pub(super) fn commit(&mut self, args: &[Field]) {
        const VALUED: &str = "-m --message -F --file -C --reuse-message -c --reedit-message -t --template --author --date \
 --fixup --squash --trailer --cleanup --pathspec-from-file -S? -u?";
        let options = self.with_pathspec_file(Options::read(args, VALUED));
        if options.is_on("--dry-run") || options.has("--short --porcelain --long") {
            return;
        }
        self.notice_skipped_hooks(options.is_on("-n --no-verify"));
        let mut origins: Origins = options.values("-m --message").flat_map(|message| message.origins.clone()).collect();
        let Some(repo) = self.repo.clone() else { return };
        let named = if options.has("-a --all") { vec![repo.clone()] } else { self.pathspecs(&options.operands) };
        self.repos().shift(Shift::Staged(named, Reach::Tracked));
        let (paths, added) = (self.staged(&repo, Reach::Tracked), self.staged(&repo, Reach::Untracked));
        // A secret that the script copied into an ordinary file is not on disk yet for the commit gate to find.
        for (file, _) in self.sh.state.files.below(&repo) {
            if paths.iter().any(|path| file.starts_with(path)) && !paths::is_secret_file(file) {
                origins.extend(self.sh.read_path(file).origins);
            }
        }
        self.sh.disclose(&origins, Destination::Repository);
        self.sh.emit(Effect::Commit { repo: repo.clone(), paths, added });
        let only_on = Some(self.current_branch().unwrap_or_default());
        self.repos().shift(Shift::Committed { repo, only_on });
    }

    /// What the script has staged in a checkout, by commands that reach at least this far.
    fn staged(&self, repo: &Path, least: Reach) -> Vec<PathBuf> {
        let staged = self.sh.state.repos.shifts.iter().filter_map(|shift| match shift {
            Shift::Staged(paths, reach) if *reach >= least => Some(paths),
            _ => None,
        });
        staged.flatten().filter(|path| path.starts_with(repo)).cloned().collect()
    }

    pub(super) fn notice_skipped_hooks(&mut self, by_flag: bool) {
        let redirected =
            self.overrides.iter().any(|setting| setting.to_ascii_lowercase().starts_with("core.hookspath"));
        let switched = HOOK_SWITCHES.iter().any(|(name, values)| {
            let set = self.sh.state.scope.get(name).and_then(|values| values.first());
            set.is_some_and(|value| !value.is_empty() && (values.is_empty() || listed(values, value)))
        });
        if (by_flag || redirected || switched) && !self.is_scratch() {
            self.sh.flag(&rules::checks::SKIP_HOOKS, "git hooks");
        }
    }
}
