//! The verbs that make, move and delete refs and worktrees.

use bearing_catalogue::rules;
use bearing_model::{Effect, Facts, Layer};

use super::Git;
use crate::options::{Options, listed};
use crate::value::{Field, Stream};
use crate::wildcard;
use crate::world::{Reach, Shift};

impl Git<'_, '_, '_> {
    pub(super) fn drop_branch(&mut self, branch: &str, keeping: Option<String>) {
        if !self.sh.state.repos.kept.contains(branch)
            && let Some(repo) = self.assessable()
        {
            self.sh.emit(Effect::DropBranch { repo, branch: branch.to_owned(), keeping });
        }
    }

    pub(super) fn branch(&mut self, args: &[Field]) -> Stream {
        let options = Options::read(args, "--format --sort -u --set-upstream-to --contains");
        let forced = options.has("-f --force");
        match options.operands.as_slice() {
            _ if options.has("--show-current") => {
                return self.current_branch().map_or_else(Stream::unknown, |branch| Stream::literal(branch + "\n"));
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
                let source = options.operands.iter().rev().nth(1).map_or("HEAD", |source| source).to_owned();
                self.drop_branch(replaced, Some(source));
                if options.operands.len() == 1 {
                    self.switch_to(replaced.known());
                }
            }
            [moved, start @ ..] if forced => {
                self.drop_branch(moved, Some(start.first().map_or("HEAD", |start| start).to_owned()))
            }
            // A second name for this commit keeps it safe, whatever happens to the first.
            [_] if !options.has("-d --delete -l --list --merged --no-merged -m -u") => self.keep_current_branch(),
            patterns => return self.list_branches(&options, patterns),
        }
        Stream::unknown()
    }

    fn keep_current_branch(&mut self) {
        let current = self.current_branch();
        self.repos().kept.extend(current);
    }

    pub(super) fn tag(&mut self, args: &[Field]) -> Stream {
        let options = Options::read(args, "-m -F");
        if options.operands.len() == 1 && !options.has("-d --delete -l --list") {
            self.keep_current_branch();
        }
        Stream::unknown()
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

    pub(super) fn integrate(&mut self, verb: &str, args: &[Field]) {
        let options = Options::read(args, "-m -X -s --strategy --onto -x --exec -F");
        self.notice_skipped_hooks(options.has("--no-verify"));
        self.sh.state.surprises = true;
        if verb == "merge" && !options.has("--abort") {
            self.repos().kept.extend(options.operands.iter().map(|branch| branch.text.clone()));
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
                        target.first().filter(|_| !options.has("-d")).map(|target| target.text.clone()),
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
        if erases && !options.has("-n --dry-run") {
            let scratch = self.repo.as_deref().is_some_and(|repo| self.sh.is_scratch(repo));
            if !scratch {
                self.sh.flag(&rules::work::HISTORY, verb);
            }
        }
    }

    pub(super) fn worktree(&mut self, args: &[Field]) {
        let options = Options::read(args, "-b -B --reason");
        let (verb, rest) = options.verb();
        let Some(dir) = rest.first().and_then(|name| self.sh.path(name)) else { return };
        match verb {
            "add" => {
                self.make_checkout(&dir, options.value("-b -B").or(rest.get(1)).map_or("worktree", |branch| branch))
            }
            // Unforced, it refuses to remove unsaved work.
            "remove" if options.has("-f --force") && self.sh.world().entry(&dir).is_some() => {
                self.repos().shifts.push(Shift::Staged(vec![dir.clone()], Reach::Untracked));
                self.discard(vec![dir], Layer::Tracked);
            }
            _ => {}
        }
    }

    pub(super) fn remote(&mut self, args: &[Field]) -> Stream {
        if let [verb, name, url] = Options::read(args, "-t -m").operands.as_slice()
            && listed("add set-url", verb)
        {
            self.set(&format!("remote.{}.url", name.text), url);
        }
        Stream::unknown()
    }
}
