//! What the stop gate remembers: where a session's turn began, and how the checkout's last turn ended.

use std::path::PathBuf;

use bearing_model::config::Check;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::{Dirs, Project, Result, store};

const STARTED: &str = "started";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The files before the agent touched them, so the owner's earlier edits are in it.
    pub baseline: Snapshot,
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

impl store::Format for Turn {
    const VERSION: u32 = 1;
}

impl Turn {
    pub fn begin(baseline: Snapshot, checks: Vec<Check>) -> Self {
        Self { baseline, checks, phase: Phase::Open, sent_back: Vec::new() }
    }

    /// A record that cannot be understood counts as none: it serves one turn, and must not outlast it as an error.
    pub fn load(session: &Session, project: &Project) -> Result<Option<Self>> {
        let file = Self::file(session, project);
        Ok(store::read(&file)?.and_then(|bytes| store::decode(&file, &bytes).ok()))
    }

    pub fn save(&self, session: &Session, project: &Project) -> Result<()> {
        let file = Self::file(session, project);
        let bytes = store::encode(&file, self)?;
        if store::read(&file)?.is_some_and(|stored| stored == bytes) {
            return Ok(());
        }
        store::make_private_parent(&file)?;
        store::write_atomically(&file, &bytes)
    }

    /// Saves a turn that begins now.
    pub fn start(&self, session: &Session, project: &Project) -> Result<()> {
        self.save(session, project)?;
        store::touch(&Self::file(session, project).with_extension(STARTED))
    }

    pub fn started(session: &Session, project: &Project) -> Option<Timestamp> {
        store::modified(&Self::file(session, project).with_extension(STARTED))
    }

    /// A session can move between worktrees, and has a turn in each.
    fn file(session: &Session, project: &Project) -> PathBuf {
        session.file(&format!("turn-{}.json", store::key(project.root.as_os_str().as_encoded_bytes())))
    }
}

/// The last turn that changed something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastTurn {
    pub at: Timestamp,
    pub host: String,
    pub verified: bool,
    pub line: String,
}

impl store::Format for LastTurn {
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
