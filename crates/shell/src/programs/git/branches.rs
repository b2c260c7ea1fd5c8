//! `git branch`, `git tag` and `git for-each-ref`.

use bearing_catalogue::rules;

use super::{DETACHED, Git};
use crate::options::Options;
use crate::value::{Field, Stream};
use crate::wildcard;

impl Git<'_, '_, '_> {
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
}
