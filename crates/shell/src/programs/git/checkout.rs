//! `git checkout` and `git switch`.

use bearing_model::Layer;

use super::{DETACHED, Git};
use crate::options::{Options, listed};
use crate::value::Field;

const CREATES: &str = "-b -B -c -C --create --force-create --orphan";

impl Git<'_, '_, '_> {
    pub(super) fn checkout(&mut self, verb: &str, args: &[Field]) {
        let options =
            self.with_pathspec_file(Options::read(args, &[CREATES, "--conflict --pathspec-from-file"].join(" ")));
        let operands = options.operands.as_slice();
        let first_path = match (options.before_dashes, operands) {
            _ if verb == "switch" || options.has(CREATES) => operands.len(),
            (Some(before), _) => before,
            (None, [first, ..]) if self.names_files(first) && (operands.len() > 1 || !self.is_branch(first)) => 0,
            (None, _) => operands.len().min(1),
        };
        match operands.split_at(first_path) {
            (revision, []) => self.switch(&options, revision.first().filter(|name| !listed("HEAD @", name))),
            ([], specs) => self.restore_files(&options, self.pathspecs(specs), Layer::Unstaged),
            (_, specs) => self.restore_files(&options, self.pathspecs(specs), Layer::Tracked),
        }
    }

    fn is_branch(&self, name: &str) -> bool {
        let branches = |repo| self.sh.walker.real.history().branches(repo);
        !name.starts_with('.')
            && self.repo.as_deref().is_some_and(|repo| branches(repo).iter().any(|branch| branch == name))
    }

    fn switch(&mut self, options: &Options, target: Option<&Field>) {
        if options.is_on("-f --force") || options.is_on("--discard-changes") {
            self.discard(self.whole_checkout(), Layer::Tracked);
        }
        if let Some(reset) = options.value("-B -C --force-create") {
            self.drop_branch(reset, Some(target.map_or("HEAD", |start| start)));
        }
        let created = options.value(CREATES);
        match target {
            Some(target) => self.leave_for(target),
            None if created.is_some() => self.keep("HEAD"),
            None => {}
        }
        match (created, target) {
            (Some(created), _) => self.switch_to(created.known()),
            _ if options.has("-d --detach") => self.switch_to(Some(DETACHED)),
            (None, Some(name)) if name.text == "-" => self.switch_back(),
            (None, Some(name)) if options.has("-t --track") => {
                self.switch_to(name.split_once('/').map(|(_, name)| name))
            }
            (None, Some(name)) => {
                self.switch_to(name.known().map(|name| if names_commit(name) { DETACHED } else { name }))
            }
            (None, None) => {}
        }
    }

    /// No name holds what was committed on a detached HEAD, so moving away from it drops those commits.
    fn leave_for(&mut self, target: &str) {
        if self.current_branch().as_deref() == Some(DETACHED) {
            self.drop_branch(DETACHED, Some(target));
        }
    }

    /// `git switch -` is taken to undo the script's own switching.
    fn switch_back(&mut self) {
        if let Some(repo) = self.repo.clone() {
            self.repos().branch.put(repo, None);
        }
    }
}

/// Going by its spelling alone, which costs no look at the refs.
fn names_commit(name: &str) -> bool {
    name.contains(['~', '^'])
        || name.ends_with("_HEAD")
        || ["origin/", "upstream/", "tags/"].iter().any(|start| name.starts_with(start))
        || name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
