//! `git`: its global options, its aliases, and a model for each verb that matters.

mod branches;
mod commit;
mod discard;
mod push;
mod queries;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use bearing_catalogue::rules;
use bearing_model::Facts;

use crate::options::{self, Options, listed};
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Stream};
use crate::wildcard;
use crate::world::{Made, Repos};

/// Git's own verbs cannot be aliases, so these cost no look at its config.
const HARMLESS: &str = "blame fetch describe shortlog rev-list merge-base ls-remote ls-tree check-ignore \
                        for-each-ref show-ref name-rev range-diff bisect format-patch bundle fsck count-objects \
                        help version notes hash-object sparse-checkout diff-tree diff-index cherry whatchanged";

/// The long options that change a verdict.
const WEIGHTY: &str = "--hard --force --delete --mirror --prune --no-verify --discard-changes --worktree --staged \
                       --dry-run --reverse --cached --include-untracked";

/// One git command, in the checkout where it runs.
pub struct Git<'g, 's, 'a> {
    sh: &'g mut Shell<'s, 'a>,
    /// `None` on another machine, or where the folder could not be worked out.
    repo: Option<PathBuf>,
    /// Settings given with `-c`.
    overrides: Vec<Field>,
}

pub fn git(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let global = Options::leading(args, "-C -c --git-dir --work-tree --namespace --exec-path");
    let (verb, args) = global.verb();
    if verb.is_empty()
        || listed(HARMLESS, verb)
        || args.iter().take_while(|arg| arg.text != "--").any(|arg| arg.text == "--help")
    {
        return Stream::unknown();
    }
    let before = (sh.state.scope.cwd.clone(), sh.state.repos.clone());
    let output = sh.subshell(|sh| {
        for dir in global
            .values("-C")
            .cloned()
            .chain(global.value("--work-tree").cloned().or_else(|| sh.scalar("GIT_WORK_TREE")))
        {
            sh.move_to(Some(&dir));
        }
        let repo = sh.path(&".".into()).filter(|_| sh.remote().is_none()).and_then(|dir| sh.world().checkout(&dir));
        Git { sh, repo, overrides: global.values("-c").cloned().collect() }
            .run(verb, &options::unabbreviated(args, WEIGHTY))
    });
    if !Rc::ptr_eq(&before.1, &sh.state.repos) {
        (sh.state.status, sh.state.on_failure) = (Status::Presumed, Some(before));
    }
    output
}

impl Git<'_, '_, '_> {
    fn run(&mut self, verb: &str, args: &[Field]) -> Stream {
        match verb {
            "reset" => self.reset(args),
            "checkout" | "switch" => self.checkout(verb, args),
            "restore" => self.restore(args),
            "clean" => self.clean(args),
            "rm" | "mv" => self.remove_or_move(verb, args),
            "apply" => self.apply(args),
            "checkout-index" | "read-tree" | "submodule" => self.plumbing(verb, args),
            "add" | "stage" => self.add(args),
            "update-index" if args.iter().any(|arg| arg.text == "--add") => self.add(&[args, &["-f".into()]].concat()),
            "commit" => self.commit(args),
            "merge" | "rebase" | "cherry-pick" | "pull" | "revert" | "am" => self.integrate(verb, args),
            "config" => return self.config(args),
            "stash" => self.stash(args),
            "branch" => return self.branch(args),
            "update-ref" | "reflog" | "gc" | "prune" | "filter-branch" | "filter-repo" => self.rewrite(verb, args),
            "worktree" => self.worktree(args),
            "init" | "clone" => self.create(verb, args),
            "remote" => return self.remote(args),
            "push" => self.push(args),
            "tag" => return self.tag(args),
            "status" | "rev-parse" | "symbolic-ref" | "ls-files" | "diff" | "show" | "cat-file" | "log" | "grep"
            | "credential" | "archive" => {
                return self.query(verb, args);
            }
            alias => self.alias(alias, args),
        }
        Stream::default()
    }

    fn alias(&mut self, name: &str, args: &[Field]) {
        let Some(meaning) = self.setting(&format!("alias.{name}")) else { return };
        let args = options::quoted(args);
        let root = self.repo.clone();
        self.sh.enter(&format!("git {name}"), |sh| match meaning.strip_prefix('!') {
            Some(command) => {
                sh.state.scope.cwd = root;
                sh.child_script(&format!("{command} {args}"));
            }
            None => sh.child_script(&format!("git {meaning} {args}")),
        });
    }

    fn setting(&self, key: &str) -> Option<String> {
        let overridden = self
            .overrides
            .iter()
            .filter_map(|each| each.split_once('='))
            .rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        (overridden.map(|(_, value)| value.to_owned()))
            .or_else(|| self.sh.state.repos.settings.get(&(self.repo.clone(), key.to_ascii_lowercase())).cloned())
            .or_else(|| self.sh.walker.real.history().setting(self.repo.as_deref()?, key))
    }

    fn set(&mut self, key: &str, value: &str) {
        let key = (self.repo.clone(), key.to_ascii_lowercase());
        self.repos().settings.insert(key, value.to_owned());
    }

    fn repos(&mut self) -> &mut Repos {
        Rc::make_mut(&mut self.sh.state.repos)
    }

    /// The branch that the checkout is on by now.
    fn current_branch(&self) -> Option<String> {
        let repo = self.repo.as_deref()?;
        self.sh.state.repos.branch.get(repo).cloned().unwrap_or_else(|| self.sh.walker.real.history().branch(repo))
    }

    fn switch_to(&mut self, branch: Option<&str>) {
        if let Some(repo) = self.repo.clone() {
            self.repos().branch.insert(repo, branch.map(Into::into));
        }
    }

    fn whole_checkout(&self) -> Vec<PathBuf> {
        self.repo.iter().cloned().collect()
    }

    /// The paths that pathspecs name. One that cannot be worked out stands for the whole checkout.
    fn pathspecs(&self, specs: &[Field]) -> Vec<PathBuf> {
        let excludes: Vec<&str> = specs
            .iter()
            .filter_map(|spec| [":!", ":^", ":(exclude)"].iter().find_map(|mark| spec.strip_prefix(mark)))
            .collect();
        let resolve = |spec: &Field| match (spec.strip_prefix(":/").or(spec.strip_prefix(":(top)")), &self.repo) {
            (Some(from_root), Some(repo)) => vec![repo.join(from_root).components().collect()],
            _ if spec.starts_with(':') => Vec::new(),
            _ if spec.guess.is_some() || wildcard::is_pattern(spec) => {
                self.unsaved_matching(spec.guess.as_ref().unwrap_or(&spec.text))
            }
            _ => self.sh.entry_path(spec).into_iter().collect(),
        };
        let named: Vec<PathBuf> = specs.iter().flat_map(resolve).collect();
        if excludes.is_empty() {
            return named;
        }
        let excluded: Vec<PathBuf> = excludes.iter().flat_map(|&spec| resolve(&spec.into())).collect();
        let within = |paths: &[PathBuf], path: &Path| paths.iter().any(|each| path.starts_with(each));
        let wanted = |path: &PathBuf| (named.is_empty() || within(&named, path)) && !within(&excluded, path);
        self.unsaved_matching("*").into_iter().filter(wanted).collect()
    }

    /// Git matches a wildcard across folders. Only unsaved files can matter, so only those are listed.
    fn unsaved_matching(&self, pattern: &str) -> Vec<PathBuf> {
        let Some(here) = self.sh.path(&".".into()) else { return Vec::new() };
        let Ok(items) = self.sh.world().unsaved(std::slice::from_ref(&here)) else { return vec![here] };
        let fits = wildcard::matcher(&pattern.trim_start_matches("./").replace("**/", "*"), glob::MatchOptions::new());
        let named = |path: &PathBuf| {
            fits(&path.strip_prefix(&here).unwrap_or(path).to_string_lossy()) || fits(&path.to_string_lossy())
        };
        items.into_iter().map(|item| item.path).filter(named).collect()
    }

    /// The checkout, for a command that destroys something in it. If there is none to look at, that is reported.
    fn assessable(&mut self) -> Option<PathBuf> {
        match (self.sh.remote(), &self.sh.state.scope.cwd) {
            (Some(machine), _) => self.sh.flag(&rules::outside::REMOTE, machine),
            (None, None) => self.sh.flag(&rules::work::UNKNOWN_TARGET, "git"),
            (None, Some(_)) => {}
        }
        self.repo.clone()
    }

    fn create(&mut self, verb: &str, args: &[Field]) {
        let options =
            Options::read(args, "-b --branch --initial-branch --depth -o --origin -c --config --filter --reference -j");
        let name = match (verb, options.operands.as_slice()) {
            ("clone", [_, dir]) | ("init", [dir]) => dir.clone(),
            ("clone", [url]) => {
                url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next().unwrap_or_default().into()
            }
            _ => ".".into(),
        };
        if let Some(dir) = self.sh.path(&name) {
            self.make_checkout(&dir, options.value("-b --branch --initial-branch").map_or("main", |branch| branch));
        }
        if let ("clone", Some(url)) = (verb, options.operands.first()) {
            self.repo = self.sh.path(&name);
            self.set("remote.origin.url", url);
        }
    }

    fn make_checkout(&mut self, dir: &Path, branch: &str) {
        self.sh.state.surprises = true;
        if self.sh.remote().is_none() && self.sh.world().entry(&dir.join(".git")).is_none() {
            self.sh.make_dir(dir);
            self.sh.state.files.set(&dir.join(".git"), Made::Dir);
            self.repos().branch.insert(dir.to_owned(), Some(branch.to_owned()));
        }
    }
}
