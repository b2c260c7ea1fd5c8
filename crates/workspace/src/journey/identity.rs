//! Who wrote the work, and who is about to judge it. Only hooks know, so only hooks write these files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_journey::{Judgement, Role};
use bearing_model::StoredPath;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::session::Session;
use crate::{Dirs, Project, Result, lines, store};

/// Long enough for the host's permission dialog, between the hook and the command.
const TICKET_LIFE: SignedDuration = SignedDuration::from_mins(10);

/// A session's main agent, or one of its subagents.
#[derive(Clone, Debug)]
pub struct Caller {
    pub id: String,
    marker: PathBuf,
}

/// What one call changed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Work {
    paths: Vec<StoredPath>,
}

impl store::Format for Work {
    const VERSION: u32 = 1;
}

impl Caller {
    pub fn new(project: &Project, dirs: &Dirs, session: &str, agent: Option<&str>) -> Self {
        let id = store::key(format!("{session}\0{}", agent.unwrap_or_default()).as_bytes());
        Self { marker: Session::new(project, dirs, session).file(&format!("author-{id}")), id }
    }

    /// Whether it has changed the project, in any of its worktrees. Files that git ignores are no part of it.
    pub fn is_author(&self, project: &Project) -> bool {
        // A note that cannot be read may name anything.
        let Ok(noted) = self.noted() else { return true };
        let paths: BTreeSet<&Path> = noted.iter().flat_map(|work| &work.paths).map(|path| &**path).collect();
        paths.into_iter().any(|path| path.as_os_str().is_empty() || !project.is_ignored(path))
    }

    fn noted(&self) -> Result<Vec<Work>> {
        let bytes = store::read(&self.marker)?.unwrap_or_default();
        bytes.split_inclusive(|&byte| byte == b'\n').map(|line| store::decode(&self.marker, line)).collect()
    }

    /// Notes the paths as they are, so that git is asked only if a verdict follows. An empty one is the whole project.
    pub fn note_work(&self, paths: &[&Path]) -> Result<()> {
        let paths = paths.iter().map(|&path| path.to_owned().into()).collect();
        lines::append(&self.marker, &Work { paths }).map(drop)
    }
}

/// The arguments of one `bearing review submit`, by which the command finds what the hook saw of it.
#[derive(Clone, Copy, Debug)]
pub struct Submission {
    pub role: Role,
    pub verdict: Judgement,
    pub slot: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ticket {
    pub caller: String,
    pub is_author: bool,
    at: Timestamp,
}

impl store::Format for Ticket {
    const VERSION: u32 = 1;
}

impl Submission {
    pub fn announce(self, project: &Project, dirs: &Dirs, caller: &Caller) -> Result<()> {
        let ticket = Ticket { caller: caller.id.clone(), is_author: caller.is_author(project), at: Timestamp::now() };
        store::save(&self.file(project, dirs), &ticket)
    }

    /// `None` if no hook saw this submission.
    pub fn ticket(self, project: &Project, dirs: &Dirs) -> Result<Option<Ticket>> {
        let is_fresh = |ticket: &Ticket| Timestamp::now().duration_since(ticket.at).abs() < TICKET_LIFE;
        Ok(store::load(&self.file(project, dirs))?.filter(is_fresh))
    }

    fn file(self, project: &Project, dirs: &Dirs) -> PathBuf {
        tickets(project, dirs).join(format!("{}.{}.{}.json", self.role, self.verdict, self.slot.unwrap_or_default()))
    }
}

/// Once a caller's command has ended, nobody else may submit in its name.
pub fn withdraw_tickets(project: &Project, dirs: &Dirs, caller: &Caller) -> Result<()> {
    let is_callers = |file: &PathBuf| {
        store::load::<Ticket>(file).is_ok_and(|held| held.is_some_and(|held| held.caller == caller.id))
    };
    store::children(&tickets(project, dirs)).into_iter().filter(is_callers).try_for_each(|file| store::remove(&file))
}

fn tickets(project: &Project, dirs: &Dirs) -> PathBuf {
    project.checkout_state_dir(dirs).join("reviewers")
}
