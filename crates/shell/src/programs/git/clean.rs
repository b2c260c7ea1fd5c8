//! `git clean`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_model::{Facts, Holding, Unsaved};

use super::Git;
use crate::options::Options;
use crate::value::Field;
use crate::wildcard::Patterns;

impl Git<'_, '_, '_> {
    pub(super) fn clean(&mut self, args: &[Field]) {
        let options = Options::read(args, "-e --exclude");
        if options.is_on("-n --dry-run") || options.has("-i --interactive") {
            return;
        }
        let forced = options.is_on("-f --force") || self.setting("clean.requireForce").is_some_and(|it| it == "false");
        let Some(repo) = forced.then(|| self.assessable()).flatten() else { return };
        let here = [Field::from(".")];
        let paths = self.pathspecs(if options.operands.is_empty() { &here } else { &options.operands });
        let Ok(items) = self.sh.world().unsaved(&paths) else { return self.sh.delete_all(&paths) };
        let mut doomed = reached(items, &options, &repo);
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
}

/// `-e` adds an ignore rule. That spares a file, except under `-X`, which removes what is ignored.
fn reached(items: Vec<Unsaved>, options: &Options, repo: &Path) -> Vec<PathBuf> {
    let rules = || options.values("-e --exclude");
    let negations: Vec<Field> = rules().filter_map(|rule| rule.after("!")).collect();
    let (added, negated) = (Patterns::new(rules()), Patterns::new(&negations));
    let is_ignored = |item: &Unsaved| {
        let relative = item.path.strip_prefix(repo).unwrap_or(&item.path);
        !negated.cover(relative) && (added.cover(relative) || item.holding == Holding::Ignored && !options.has("-x"))
    };
    let untracked = items.into_iter().filter(|item| !matches!(item.holding, Holding::Edited { .. }));
    untracked.filter(|item| is_ignored(item) == options.has("-X")).map(|item| item.path).collect()
}
