//! `git`: its global options, its aliases, and a model for each verb that matters.

mod branches;
mod checkout;
mod clean;
mod commit;
mod discard;
mod history;
mod holding;
mod pathspecs;
mod push;
mod queries;
mod settings;
mod stash;
mod worktrees;

use std::path::PathBuf;
use std::rc::Rc;

use bearing_catalogue::rules;
use bearing_model::Facts;

use crate::options::{self, Options, listed};
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Stream};
use crate::world::Repos;

/// Git's own verbs cannot be aliases, so these cost no look at its config.
const HARMLESS: &str = "blame describe shortlog rev-list merge-base ls-remote ls-tree check-ignore \
                        show-ref name-rev range-diff format-patch bundle fsck count-objects \
                        help version notes hash-object sparse-checkout diff-tree diff-index cherry whatchanged";

/// The long options that change a verdict.
const WEIGHTY: &str = "--hard --force --delete --mirror --prune --no-verify --discard-changes --worktree --staged \
                       --dry-run --reverse --cached --include-untracked";

/// What stands for the branch of a detached HEAD. Git allows no branch this name.
const DETACHED: &str = "HEAD";

/// One git command, in the checkout where it runs.
pub struct Git<'g, 's, 'a> {
    sh: &'g mut Shell<'s, 'a>,
    /// `None` on another machine, or where the folder could not be worked out.
    repo: Option<PathBuf>,
    /// Settings given with `-c`.
    overrides: Vec<Field>,
}

pub fn git(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let global = Options::leading(args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source");
    let (verb, args) = global.verb();
    if verb.is_empty()
        || listed(HARMLESS, verb)
        || args.iter().take_while(|arg| arg.text != "--").any(|arg| arg.text == "--help")
        || matches!(args, [only] if only.text == "-h")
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
        let repo = sh.here().and_then(|dir| sh.world().checkout(&dir));
        Git { sh, repo, overrides: global.values("-c").cloned().collect() }
            .run(verb, &options::unabbreviated(args, &[WEIGHTY]))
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
            "rm" => self.remove(args),
            "mv" => self.rename(args),
            "apply" => self.apply(args),
            "checkout-index" => self.checkout_index(args),
            "read-tree" => self.read_tree(args),
            "submodule" => self.submodule(args),
            "bisect" => {
                if let ("run", command) = Options::leading(args, "").verb() {
                    return super::launch(self.sh, command);
                }
            }
            "for-each-ref" => return self.list_refs(args),
            "add" | "stage" => self.add(args),
            "update-index" if args.iter().any(|arg| arg.text == "--add") => self.add(&[args, &["-f".into()]].concat()),
            "commit" => self.commit(args),
            "fetch" => self.fetch(args),
            "pull" => {
                self.fetch(args);
                self.integrate(verb, args);
            }
            "merge" | "rebase" | "cherry-pick" | "revert" | "am" => self.integrate(verb, args),
            "config" => self.config(args),
            "stash" => self.stash(args),
            "branch" => return self.branch(args),
            "update-ref" | "reflog" | "gc" | "prune" | "filter-branch" | "filter-repo" => self.rewrite(verb, args),
            "worktree" => self.worktree(args),
            "init" | "clone" => self.create(verb, args),
            "remote" => self.remote(args),
            "push" => self.push(args),
            "tag" => self.tag(args),
            "status" | "rev-parse" | "symbolic-ref" | "ls-files" | "diff" | "show" | "cat-file" | "log" | "grep"
            | "credential" | "archive" => {
                return self.query(verb, args);
            }
            alias => return self.alias(alias, args),
        }
        Stream::unknown()
    }

    fn alias(&mut self, name: &str, args: &[Field]) -> Stream {
        let Some(meaning) = self.setting(&format!("alias.{name}")) else { return Stream::unknown() };
        let args = options::quoted(args);
        let root = self.repo.clone();
        self.sh.enter(&format!("git {name}"), |sh| match meaning.strip_prefix('!') {
            Some(command) => {
                sh.state.scope.cwd = root;
                sh.child_script(&format!("{command} {args}"));
            }
            None => sh.child_script(&format!("git {meaning} {args}")),
        });
        Stream::default()
    }

    fn is_scratch(&self) -> bool {
        self.repo.as_deref().is_some_and(|repo| self.sh.is_scratch(repo))
    }

    fn repos(&mut self) -> &mut Repos {
        Rc::make_mut(&mut self.sh.state.repos)
    }

    /// The branch that the checkout is on by now, or [`DETACHED`].
    fn current_branch(&self) -> Option<String> {
        let repo = self.repo.as_deref()?;
        let at_first = || self.sh.walker.real.history().branch(repo).or_else(|| Some(DETACHED.to_owned()));
        self.sh.state.repos.branch.get(repo).cloned().unwrap_or_else(at_first)
    }

    fn switch_to(&mut self, branch: Option<&str>) {
        if let Some(repo) = self.repo.clone() {
            self.repos().branch.insert(repo, branch.map(Into::into));
        }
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
}
