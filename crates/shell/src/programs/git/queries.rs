//! The verbs that only print, where later commands may depend on what they print.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths;
use bearing_model::{Facts, Holding};

use super::Git;
use crate::options::{Options, listed};
use crate::programs::{filters, search};
use crate::value::{Field, Origin, Stream};
use crate::wildcard;

impl Git<'_, '_, '_> {
    pub(super) fn query(&mut self, verb: &str, args: &[Field]) -> Stream {
        let valued =
            if verb == "archive" { "-o --output --format --prefix" } else { "-n -x --exclude --output --diff-filter" };
        let options = Options::read(args, valued);
        let output = if verb == "grep" { self.grep(&options, args) } else { self.answer(verb, &options) };
        filters::deliver(self.sh, output, options.value("-o --output"))
    }

    fn answer(&self, verb: &str, options: &Options) -> Stream {
        let line = |text: Option<String>| text.map_or_else(Stream::unknown, |text| Stream::literal(text + "\n"));
        let shown = |path: PathBuf| path.to_string_lossy().into_owned();
        let asks_for_head = options.verb().0 == "HEAD";
        match verb {
            "rev-parse" if options.has("--show-toplevel") => line(self.repo.clone().map(shown)),
            "rev-parse" if options.has("--git-path") => {
                line(self.repo.as_ref().map(|repo| shown(repo.join(".git").join(options.verb().0))))
            }
            "rev-parse" if options.has("--git-dir --git-common-dir") => {
                line(self.repo.as_ref().map(|repo| shown(repo.join(".git"))))
            }
            "rev-parse" | "symbolic-ref"
                if options.has("--abbrev-ref --short")
                    && asks_for_head
                    && (verb != "rev-parse" || !options.has("--short")) =>
            {
                line(self.current_branch())
            }
            "rev-parse" | "symbolic-ref" if options.verb().0.ends_with("/HEAD") => {
                line(self.remote_head(options.verb().0, verb, options))
            }
            "credential" if options.verb().0 == "fill" => {
                Stream::unknown().with_origin(Origin::Printed("git credential".to_owned()))
            }
            "status" if options.has("--porcelain -s --short") && !options.has("-b --branch") => self.status(),
            "ls-files" => self.list_files(options),
            "diff" if options.has("--name-only") => self.list_edited(options),
            "archive" if !options.has("--prefix") => self.archive(options),
            "diff" if !options.has("--stat --shortstat --numstat --name-status --summary --raw --check --quiet") => {
                self.diff(options)
            }
            "show" | "cat-file" => self.show(options),
            _ => Stream::unknown(),
        }
    }

    /// It reads tracked files alone, which hold no secret, unless it is told to read more.
    fn grep(&mut self, options: &Options, args: &[Field]) -> Stream {
        let reads_ignored = options.has("--no-index --no-exclude-standard") && !options.has("--exclude-standard");
        if !reads_ignored && !options.has("-l --files-with-matches") {
            return Stream::unknown();
        }
        search::grep(self.sh, "grep", &[&["-r".into()], args].concat())
    }

    /// The name that `origin/HEAD` stands for, as the command would spell it.
    fn remote_head(&self, name: &str, verb: &str, options: &Options) -> Option<String> {
        let start = match (verb, options.has("--abbrev-ref"), options.has("--short")) {
            ("symbolic-ref", _, false) => "refs/remotes/",
            ("symbolic-ref", ..) | (_, true, _) => "",
            _ => return None,
        };
        let remote = name.rsplit('/').nth(1)?;
        let branch = self.sh.walker.real.history().default_branch(self.repo.as_deref()?, remote)?;
        Some(format!("{start}{remote}/{branch}"))
    }

    fn status(&self) -> Stream {
        let Some(repo) = self.repo.clone() else { return Stream::unknown() };
        // After a program that the guard cannot read, a tree that is clean now need not be.
        let certain = !self.sh.state.surprises;
        Stream::listing(move |facts| {
            let items = facts.unsaved(std::slice::from_ref(&repo)).ok()?.into_iter();
            let lines = items.filter_map(|item| {
                let mark = match item.holding {
                    Holding::Edited { .. } => " M",
                    Holding::Untracked => "??",
                    Holding::Ignored => return None,
                };
                Some(format!("{mark} {}", relative(&item.path, &repo)))
            });
            // A deleted file also shows in the status, so an empty list proves nothing either.
            Some(lines.collect::<Vec<_>>()).filter(|lines| certain && !lines.is_empty())
        })
    }

    fn list_files(&self, options: &Options) -> Stream {
        let (ignored, standard) = (options.has("-i --ignored"), options.has("--exclude-standard"));
        if options.has("-o --others") {
            return self.list_unsaved(options, move |holding| match holding {
                Holding::Untracked => !ignored,
                Holding::Ignored => ignored || !standard,
                Holding::Edited { .. } => false,
            });
        }
        if options.has("-m --modified") {
            return self.list_unsaved(options, |holding| matches!(holding, Holding::Edited { .. }));
        }
        let Some((repo, here)) = self.repo.clone().zip(self.sh.here()) else { return Stream::unknown() };
        let (picked, deleted) = (picker(&options.operands), options.has("-d --deleted"));
        Stream::listing(move |facts| {
            let tracked = facts
                .history()
                .tracked(&repo, &here)
                .ok()?
                .into_iter()
                .filter(|path| !deleted || facts.entry(path).is_none());
            Some(tracked.map(|path| relative(&path, &here)).filter(|name| picked(name)).collect())
        })
    }

    fn list_unsaved(&self, options: &Options, wanted: impl Fn(Holding) -> bool + 'static) -> Stream {
        let Some((repo, here)) = self.repo.clone().zip(self.sh.here()) else { return Stream::unknown() };
        // `git diff` names files from the top of the checkout, wherever it runs.
        let top = if options.has("--name-only") && !options.has("--relative") { repo } else { here.clone() };
        let picked = picker(self.specs_among(options));
        Stream::listing(move |facts| {
            let items = facts.unsaved(std::slice::from_ref(&top)).ok()?.into_iter().filter(|item| wanted(item.holding));
            Some(
                items
                    .filter(|item| picked(&relative(&item.path, &here)))
                    .map(|item| relative(&item.path, &top))
                    .collect(),
            )
        })
    }

    /// Against an older commit more files differ, but they hold nothing unsaved.
    fn list_edited(&self, options: &Options) -> Stream {
        let (in_index, in_tree) = match options.operands.len() - self.specs_among(options).len() {
            // Deleted and conflicted files have no edits to lose.
            _ if options.text("--diff-filter").is_some_and(|kinds| listed("D U", kinds)) => (false, false),
            _ if options.has("--cached --staged") => (true, false),
            0 => (false, true),
            1 if !options.verb().0.contains("..") => (true, true),
            _ => return Stream::unknown(),
        };
        self.list_unsaved(options, move |holding| {
            matches!(holding, Holding::Edited { staged, unstaged } if staged && in_index || unstaged && in_tree)
        })
    }

    /// The operands that name files. In `git diff`, revisions may come before them.
    fn specs_among<'o>(&self, options: &'o Options) -> &'o [Field] {
        let is_revision = |name: &&Field| options.has("--name-only") && !self.names_files(name);
        let revisions =
            options.before_dashes.unwrap_or_else(|| options.operands.iter().take_while(is_revision).count());
        options.operands.get(revisions..).unwrap_or_default()
    }

    fn archive(&self, options: &Options) -> Stream {
        let Some(made_in) = self.sh.here() else { return Stream::unknown() };
        let named = self.sh.paths(options.verb().1);
        let members = if named.is_empty() { vec![made_in.clone()] } else { named };
        let origins = members.into_iter().map(|member| Origin::Archive { made_in: made_in.clone(), member }).collect();
        Stream { origins, ..Stream::unknown() }
    }

    fn diff(&self, options: &Options) -> Stream {
        let mut output = Stream::unknown();
        if options.has("--no-index") {
            output.origins.extend(options.operands.iter().flat_map(|file| self.sh.read(file).origins));
        } else if self.sh.state.captured.is_some() && !options.has("--cached --staged --diff-filter -w -b") {
            let named =
                self.sh.paths(&options.operands).into_iter().filter(|path| self.sh.world().entry(path).is_some());
            let named: Vec<PathBuf> = named.collect();
            let of_edits = options.operands.iter().filter(|word| word.text != "HEAD").count() == named.len();
            let paths = if named.is_empty() { self.whole_checkout() } else { named };
            output.origins.extend(
                paths.into_iter().filter(|_| of_edits).map(|path| Origin::Edits { path, reversed: options.has("-R") }),
            );
        }
        output
    }

    /// `git show REV:PATH` prints a file, perhaps a secret that was once committed.
    fn show(&self, options: &Options) -> Stream {
        let files = options.operands.iter().filter_map(|object| object.split_once(':')).map(|(_, path)| path);
        let secrets = files.filter(|path| paths::is_secret_file(path)).map(|path| Origin::Printed(path.to_owned()));
        Stream { origins: secrets.collect(), ..Stream::unknown() }
    }
}

fn relative(path: &Path, base: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().into_owned()
}

/// Whether a relative path is among those that the operands name.
fn picker(specs: &[Field]) -> impl Fn(&str) -> bool + use<> {
    let specs: Vec<String> = specs.iter().map(|spec| spec.trim_start_matches("./").to_owned()).collect();
    move |name| {
        specs.is_empty()
            || specs
                .iter()
                .any(|spec| spec == "." || Path::new(name).starts_with(spec) || wildcard::matches(spec, name))
    }
}
