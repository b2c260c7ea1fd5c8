//! What the stop gate remembers: where a session's turn began, and how the checkout's last turn ended.

use std::path::{Path, PathBuf};

use bearing_model::config::Check;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::store::{self, Format};
use crate::{Dirs, Project, Result};

const TAKEN: &str = "taken";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub checks: Vec<Check>,
    pub phase: Phase,
    /// One situation for each time that the agent was sent back.
    pub sent_back: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// The agent works, or waits for its background tasks.
    Open,
    /// The agent was just sent back, and the host has not been heard from since.
    SentBack,
    Over,
}

impl Format for Turn {
    const VERSION: u32 = 1;
}

impl Turn {
    pub fn begin(checks: Vec<Check>) -> Self {
        Self { checks, phase: Phase::Open, sent_back: Vec::new() }
    }

    pub fn load(session: &Session, project: &Project) -> Result<Option<Self>> {
        load(&file("turn", session, project))
    }

    pub fn save(&self, session: &Session, project: &Project) -> Result<()> {
        save(&file("turn", session, project), self)
    }
}

/// The files before the agent touched them, so the owner's earlier edits are in it. It is kept apart from its turn,
/// because it grows with the uncommitted files and does not change.
#[derive(Clone, Debug)]
pub struct Baseline {
    pub files: Snapshot,
    /// `None` if the turn's start was missed.
    pub at: Option<Timestamp>,
}

impl Baseline {
    pub fn load(session: &Session, project: &Project) -> Result<Option<Self>> {
        let at = store::modified(&file("baseline", session, project).with_extension(TAKEN));
        Ok(load(&file("baseline", session, project))?.map(|files| Self { files, at }))
    }

    /// Saves the files as they are now.
    pub fn mark(files: &Snapshot, session: &Session, project: &Project) -> Result<()> {
        let file = file("baseline", session, project);
        save(&file, files).and_then(|()| store::touch(&file.with_extension(TAKEN)))
    }

    /// Saves the files as they must have been.
    pub fn assume(files: Snapshot, session: &Session, project: &Project) -> Result<Self> {
        save(&file("baseline", session, project), &files).map(|()| Self { files, at: None })
    }
}

/// A record that cannot be understood counts as none: it serves one turn, and must not outlast it as an error.
fn load<T: Format>(file: &Path) -> Result<Option<T>> {
    Ok(store::read(file)?.and_then(|bytes| store::decode(file, &bytes).ok()))
}

fn save<T: Format>(file: &Path, body: &T) -> Result<()> {
    let bytes = store::encode(file, body)?;
    if store::read(file)?.is_some_and(|stored| stored == bytes) {
        return Ok(());
    }
    store::make_private_parent(file)?;
    store::write_atomically(file, &bytes)
}

/// A session can move between worktrees, and has a turn in each.
fn file(kind: &str, session: &Session, project: &Project) -> PathBuf {
    session.file(&format!("{kind}-{}.json", store::key(project.root.as_os_str().as_encoded_bytes())))
}

/// The last turn that changed something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastTurn {
    pub at: Timestamp,
    pub host: String,
    pub verified: bool,
    pub line: String,
}

impl Format for LastTurn {
    const VERSION: u32 = 1;
}

impl LastTurn {
    pub fn load(project: &Project, dirs: &Dirs) -> Result<Option<Self>> {
        store::load(&Self::file(project, dirs))
    }

    pub fn save(&self, project: &Project, dirs: &Dirs) -> Result<()> {
        store::save(&Self::file(project, dirs), self)
    }

    fn file(project: &Project, dirs: &Dirs) -> PathBuf {
        project.checkout_state_dir(dirs).join("last-turn.json")
    }
}
