//! The verbs that bring in commits or rewrite them.

use bearing_catalogue::rules;

use super::Git;
use crate::options::{Options, listed};
use crate::value::Field;

impl Git<'_, '_, '_> {
    /// A forced refspec moves a local branch, whatever that branch held.
    pub(super) fn fetch(&mut self, args: &[Field]) {
        let options = Options::read(
            args,
            "--depth --deepen --refmap -j --jobs -o --server-option --upload-pack -s --strategy -X",
        );
        let (remote, refspecs) = options.verb();
        let forced = refspecs.iter().filter(|refspec| options.is_on("-f --force") || refspec.starts_with('+'));
        for (source, target) in forced.filter_map(|refspec| refspec.trim_start_matches('+').split_once(':')) {
            let [source, branch] = [source, target].map(|name| name.trim_start_matches("refs/heads/"));
            // A branch that mirrors a pull request holds nothing that the forge has not seen.
            let is_mirror = source.ends_with("/head");
            if !options.is_on("--dry-run") && !branch.is_empty() && !branch.starts_with("refs/") && !is_mirror {
                self.drop_branch(
                    branch,
                    Some(&if remote == "." { source.to_owned() } else { format!("{remote}/{source}") }),
                );
            }
        }
    }

    pub(super) fn integrate(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "-m -X -s --strategy --onto -x --exec -F");
        self.notice_skipped_hooks(options.has("--no-verify"));
        self.sh.state.surprises = true;
        for branch in &options.operands {
            match verb {
                "merge" => self.keep(branch),
                "cherry-pick" => self.keep_own_commits(branch),
                _ => {}
            }
        }
        for command in options.values("-x --exec").filter(|_| verb == "rebase") {
            self.sh.child_script(command);
        }
    }

    pub(super) fn rewrite(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "-m");
        let at_once = |flags| options.values(flags).any(|when| listed("now all 0", when));
        let erases = match (verb, options.verb()) {
            ("update-ref", ("refs/stash", _)) => return self.drop_stash(None),
            ("update-ref", (name, target)) => {
                let branch = name.strip_prefix("refs/heads/").map(Into::into);
                if let Some(branch) = branch.or_else(|| self.current_branch().filter(|_| name == "HEAD")) {
                    self.drop_branch(
                        &branch,
                        target.first().filter(|_| !options.has("-d")).map(|target| target.text.as_str()),
                    );
                }
                false
            }
            ("reflog", (action, _)) => {
                listed("delete drop", action) || action == "expire" && at_once("--expire --expire-unreachable")
            }
            ("gc", _) => at_once("--prune"),
            ("prune", _) => true,
            _ => !options.has("--analyze"),
        };
        if erases && !options.has("-n --dry-run") && !self.is_scratch() {
            self.sh.flag(&rules::work::HISTORY, verb);
        }
    }
}
