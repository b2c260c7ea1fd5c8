//! What a closed Journey left on its branch, judged in a clone that has only the records and the history.

use std::fs;

use bearing_journey::{Event, Files, State};

use super::{Stored, changes};
use crate::snapshot::{Snapshot, id_of};
use crate::{IoContext, Project, Result};

/// How many of the base's later versions of one file are tried.
const MOST_VERSIONS: &str = "--max-count=100";

#[derive(Debug)]
pub struct Delivery<'a> {
    project: &'a Project,
    base: &'a str,
    /// Where the Journey's branch left the base. `None` if the clone lacks the commit that it began on.
    fork: Option<String>,
    state: &'a State,
    /// The branch's own changes when the plan was first approved.
    inherited: Files,
}

impl<'a> Delivery<'a> {
    pub fn of(stored: &'a Stored, base: &'a str) -> Result<Self> {
        let project = &stored.folder.project;
        let fork_of = |commit: &String| project.git().text(&["merge-base", "--end-of-options", commit, base]).ok();
        let approval = stored.ledger.entries().iter().find_map(|entry| match &entry.event {
            Event::Approved { revision, inherited, .. } => Some((revision.as_ref()?, inherited)),
            _ => None,
        });
        let mut inherited = Files::new();
        if let Some((revision, recorded)) = approval {
            if let Some(fork) = fork_of(revision) {
                inherited = changes(project, &Snapshot::of_commit(fork), &Snapshot::of_commit(revision), &[])?.files;
            }
            inherited.extend(recorded.clone());
        }
        inherited.retain(|path, _| !stored.state.delivered.contains_key(path));
        let fork = stored.state.lease.revision.as_ref().and_then(fork_of);
        Ok(Self { project, base, fork, state: &stored.state, inherited })
    }

    /// Whether the file holds the Journey's work, and otherwise only the base's.
    pub fn delivered(&self, path: &str, content: &str) -> Result<bool> {
        self.holds(&self.state.delivered, path, content)
    }

    /// The same for an edit that was there before approval.
    pub fn inherited(&self, path: &str, content: &str) -> Result<bool> {
        self.holds(&self.inherited, path, content)
    }

    /// The same for a change that the owner accepted after the close.
    pub fn accepted(&self, path: &str, content: &str) -> Result<bool> {
        self.holds(&self.state.afterwards, path, content)
    }

    fn holds(&self, files: &Files, path: &str, content: &str) -> Result<bool> {
        let Some(recorded) = files.get(path) else { return Ok(false) };
        Ok(match (recorded.split_once(' '), content.split_once(' ')) {
            _ if recorded == content => true,
            (Some((was, recorded)), Some((mode, blob))) if was == mode => self.is_merged(path, recorded, blob)?,
            _ => false,
        })
    }

    /// Whether taking the base's changes back out of `blob` gives `recorded`. Merging them into `recorded` instead would
    /// need its text, which a rebase leaves in no commit.
    fn is_merged(&self, path: &str, recorded: &str, blob: &str) -> Result<bool> {
        let git = self.project.git();
        let read = |object: &str| git.bytes(&["cat-file", "blob", object]).ok();
        let at = |commit: &str| read(&format!("{commit}:{path}"));
        let (Some(now), Some(base)) = (read(blob), at(self.base)) else { return Ok(false) };
        let folder = tempfile::tempdir().at(&std::env::temp_dir())?;
        let put = |name: &str, text: &[u8]| {
            let file = folder.path().join(name);
            fs::write(&file, text).at(&file).map(|()| file.into_os_string())
        };
        let (now, base) = (put("now", &now)?, put("base", &base)?);
        // The branch may have taken in some of the base's commits before the Journey closed.
        let range = self.fork.as_ref().map_or_else(|| self.base.to_owned(), |fork| format!("{fork}..{}", self.base));
        let later = git.text(&["rev-list", MOST_VERSIONS, &range, "--", path])?;
        for earlier in self.fork.as_deref().into_iter().chain(later.lines()).filter_map(at) {
            let merge = ["merge-file".into(), "--stdout".into(), now.clone(), base.clone(), put("earlier", &earlier)?];
            if git.bytes(&merge).is_ok_and(|undone| id_of(&undone) == recorded) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
