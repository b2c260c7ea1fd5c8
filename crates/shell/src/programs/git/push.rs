//! `git push`: which refs go where.

use bearing_catalogue::rules;
use bearing_model::{Effect, Push};

use super::Git;
use crate::options::Options;
use crate::value::Field;

impl Git<'_, '_, '_> {
    pub(super) fn push(&mut self, args: &[Field]) {
        let options = Options::read(args, "-o --push-option --repo --receive-pack --exec --recurse-submodules");
        let (remote, refspecs) = options.verb();
        let remote = if remote.is_empty() { "origin" } else { remote };
        if options.is_on("-n --dry-run") || self.is_scratch_remote(remote) {
            return;
        }
        self.notice_skipped_hooks(options.is_on("--no-verify"));
        let mirrors =
            options.has("--mirror") || self.setting(&format!("remote.{remote}.mirror")).is_some_and(|on| on == "true");
        if mirrors || options.has("--prune") {
            self.sh.flag(&rules::remote::DELETE, remote);
        }
        let forced = mirrors || options.is_on("-f --force");
        let mut refspecs: Vec<String> =
            refspecs.iter().filter(|word| word.text != "tag").map(|spec| spec.text.clone()).collect();
        if let (true, Some(repo)) = (options.has("--all --branches"), &self.repo) {
            refspecs = self.sh.walker.real.history().branches(repo);
        } else if refspecs.is_empty() {
            refspecs.push(if options.has("--tags") { "refs/tags/*".to_owned() } else { self.implied_refspec(remote) });
        }
        for refspec in &refspecs {
            // A lone colon pushes every branch that the remote also has.
            let plain = Some(refspec.trim_start_matches('+')).filter(|plain| *plain != ":").unwrap_or("*");
            let (source, destination) = plain.split_once(':').unwrap_or((plain, plain));
            let deletes = source.is_empty() || options.has("-d --delete");
            let destination = match destination {
                "HEAD" | "@" => self.current_branch().unwrap_or_else(|| "HEAD".to_owned()),
                name => name.trim_start_matches("refs/").strip_prefix("heads/").unwrap_or(name).to_owned(),
            };
            self.sh.emit(Effect::Push(Push {
                repo: self.repo.clone().unwrap_or_default(),
                remote: remote.to_owned(),
                source: (!deletes).then(|| source.to_owned()),
                destination,
                forced: forced || refspec.starts_with('+'),
            }));
            if !deletes {
                self.keep(source);
            }
        }
    }

    /// What a push with no refspec sends. By default git refuses one whose upstream has another name.
    fn implied_refspec(&self, remote: &str) -> String {
        if let Some(configured) = self.setting(&format!("remote.{remote}.push")) {
            return configured;
        }
        if self.setting("push.default").is_some_and(|mode| mode == "matching") {
            return ":".to_owned();
        }
        let to_upstream = self.setting("push.default").is_some_and(|mode| mode == "upstream" || mode == "tracking");
        let upstream = self
            .current_branch()
            .filter(|_| to_upstream)
            .and_then(|branch| self.setting(&format!("branch.{branch}.merge")));
        upstream.map_or_else(|| "HEAD".to_owned(), |upstream| format!("HEAD:{upstream}"))
    }

    /// Whether the remote is a throwaway repository on this machine, as tests set up.
    fn is_scratch_remote(&self, remote: &str) -> bool {
        let url = self.setting(&format!("remote.{remote}.url")).unwrap_or_else(|| remote.to_owned());
        let path = url.trim_start_matches("file://");
        self.is_scratch()
            && path.starts_with(['/', '.'])
            && self.sh.path(&path.into()).is_some_and(|path| self.sh.is_scratch(&path))
    }
}
