//! The verbs that make, move and delete refs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bearing_catalogue::rules;
use bearing_model::{Effect, Facts, Layer};

use super::{DETACHED, Git};
use crate::options::{Options, listed};
use crate::value::{Field, Stream};
use crate::wildcard;
use crate::world::{Shift, World};

impl Git<'_, '_, '_> {
    /// Deletes a branch, or moves it to `keeping`.
    pub(super) fn drop_branch(&mut self, branch: &str, keeping: Option<&str>) {
        let Some(repo) = self.assessable() else { return };
        self.lose_own_commits(branch);
        // A HEAD that the script itself detached holds nothing else.
        let is_new = branch == DETACHED && self.sh.state.repos.branch.get(&repo).is_some();
        if !is_new && !self.is_kept(branch) {
            self.sh.emit(Effect::DropBranch { repo, branch: branch.to_owned(), keeping: keeping.map(Into::into) });
        }
    }

    /// Dropping what the script itself committed discards that work.
    fn lose_own_commits(&mut self, branch: &str) {
        let before = self.sh.state.repos.clone();
        if self.uncommit(branch) {
            let unsaved =
                |repos| World { repos, ..self.sh.world() }.unsaved(&self.whole_checkout()).unwrap_or_default();
            let anyway: BTreeSet<PathBuf> = unsaved(&before).into_iter().map(|item| item.path).collect();
            let now = unsaved(&self.sh.state.repos).into_iter().map(|item| item.path);
            self.discard(now.filter(|path| !anyway.contains(path)).collect(), Layer::Tracked);
        }
    }

    /// Takes back the script's commits that only this branch holds, and says whether there were any.
    pub(super) fn uncommit(&mut self, branch: &str) -> bool {
        let is_on_it = |shift: &Shift| matches!(shift, Shift::Committed { only_on: Some(name), .. } if name == branch);
        let any = self.sh.state.repos.shifts.iter().any(is_on_it);
        if any {
            self.repos().shifts.retain(|shift| !is_on_it(shift));
        }
        any
    }

    /// Notes that a revision's commits now have a second holder, whatever happens to the first.
    pub(super) fn keep(&mut self, revision: &str) {
        let branch = if listed("HEAD @", revision) { self.current_branch() } else { Some(revision.to_owned()) };
        let Some(branch) = branch else { return };
        for shift in &mut self.repos().shifts {
            if let Shift::Committed { only_on, .. } = shift {
                only_on.take_if(|name| *name == branch);
            }
        }
        self.repos().kept.insert(branch, ());
    }

    pub(super) fn is_kept(&self, name: &str) -> bool {
        self.sh.state.repos.kept.get(name).is_some()
    }

    pub(super) fn branch(&mut self, args: &[Field]) -> Stream {
        let options = Options::read(args, "--format --sort -u --set-upstream-to --contains --no-contains --points-at");
        let forced = options.is_on("-f --force");
        match options.operands.as_slice() {
            _ if options.has("--show-current") => {
                let line = |branch: String| if branch == DETACHED { String::new() } else { branch + "\n" };
                return self.current_branch().map(line).map_or_else(Stream::unknown, Stream::literal);
            }
            _ if options.has("-r --remotes") => {}
            names if options.has("-D") || forced && options.has("-d --delete") => {
                for name in names {
                    match name.known() {
                        Some(branch) => self.drop_branch(branch, None),
                        None => self.sh.flag(&rules::work::UNKNOWN_TARGET, &name.text),
                    }
                }
            }
            [.., replaced] if options.has("-M -C") || forced && options.has("-m -c") => {
                let source = options.operands.iter().rev().nth(1).map_or("HEAD", |source| source);
                self.drop_branch(replaced, Some(source));
                if options.operands.len() == 1 {
                    self.switch_to(replaced.known());
                }
            }
            [moved, start @ ..] if forced => self.drop_branch(moved, Some(start.first().map_or("HEAD", |start| start))),
            [_, start @ ..] if !options.has("-d --delete -l --list --merged --no-merged --points-at -m --move -u") => {
                self.keep(start.first().map_or("HEAD", |start| start));
            }
            patterns => return self.list_branches(&options, patterns),
        }
        Stream::unknown()
    }

    pub(super) fn tag(&mut self, args: &[Field]) {
        let options = Options::read(args, "-m --message -F --file -u --local-user --sort --format");
        if !options.operands.is_empty() && !options.has("-d --delete -l --list -v --verify --contains --points-at") {
            self.keep(options.operands.get(1).map_or("HEAD", |revision| revision));
        }
    }

    pub(super) fn list_refs(&self, args: &[Field]) -> Stream {
        let options = Options::read(args, "--format --sort --count");
        let of_branches = options.operands.last().is_some_and(|refs| refs.trim_end_matches('/') == "refs/heads");
        let are_names = options.text("--format") == Some("%(refname:short)");
        if of_branches && are_names { self.list_branches(&options, &[]) } else { Stream::unknown() }
    }

    fn list_branches(&self, options: &Options, operands: &[Field]) -> Stream {
        let Some(repo) = self.repo.clone() else { return Stream::unknown() };
        // Merged branches hold nothing to lose, so it does not matter which they are.
        if options.has("--merged") {
            return Stream::listing(|_| Some(Vec::new()));
        }
        let patterns: Vec<String> =
            operands.iter().filter(|_| !options.has("--no-merged")).map(|pattern| pattern.text.clone()).collect();
        let (current, marked) = (self.current_branch(), !options.has("--format"));
        Stream::listing(move |facts| {
            let wanted = |branch: &String| {
                patterns.is_empty() || patterns.iter().any(|pattern| wildcard::matches(pattern, branch))
            };
            let line = |branch: String| match (marked, current.as_ref() == Some(&branch)) {
                (true, true) => format!("* {branch}"),
                (true, false) => format!("  {branch}"),
                (false, _) => branch,
            };
            Some(facts.history().branches(&repo).into_iter().filter(wanted).map(line).collect())
        })
    }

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
        if verb == "merge" && !options.has("--abort") {
            options.operands.iter().for_each(|branch| self.keep(branch));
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

    pub(super) fn remote(&mut self, args: &[Field]) {
        if let [verb, name, url] = Options::read(args, "-t -m").operands.as_slice()
            && listed("add set-url", verb)
        {
            self.set(&format!("remote.{}.url", name.text), url);
        }
    }
}
