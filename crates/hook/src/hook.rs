//! One event, with everything that its handler may need.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use bearing_hosts::{CLAUDE, CODEX, Dialog, Host, Received};
use bearing_model::config::Settings;
use bearing_model::{Event, EventKind, Reply};
use bearing_workspace::config::{self, Loaded};
use bearing_workspace::session::Session;
use bearing_workspace::{Dirs, Project, resolved};
use jiff::Timestamp;

use crate::command;
use crate::failure::SoFar;

/// Set by the hooks of a project or a plugin, and not by those that are installed for the user.
pub const SCOPE: &str = "BEARING_SCOPE";

pub struct Hook {
    /// The host whose binary this is, which need not be the one that sent the event.
    pub receiver: &'static Host,
    pub kind: EventKind,
    pub arrived: Timestamp,
    /// The event's folder, resolved.
    pub cwd: PathBuf,
    pub project: Project,
    /// For reading. `None` without a home folder.
    pub dirs: Option<Dirs>,
    received: Received,
    /// A test event from `bearing doctor`, which must leave no trace.
    is_probe: bool,
    config: OnceLock<Loaded>,
    so_far: Mutex<SoFar>,
}

impl Hook {
    pub fn new(receiver: &'static Host, kind: EventKind, mut received: Received, arrived: Timestamp) -> Self {
        let is_set = |(name, value): (&str, &str)| env::var_os(name).is_some_and(|set| set == value);
        if let Dialog::AnnouncedUnless(name, value) = received.host.can.dialog {
            received.event.can_ask &= !is_set((name, value));
        }
        let cwd = resolved(&as_named_on_disk(&received.event.cwd));
        Self {
            receiver,
            kind,
            arrived,
            project: project_of(&received, &cwd),
            cwd,
            dirs: Dirs::from_env().ok(),
            received,
            is_probe: is_set(("BEARING_PROBE", "1")),
            config: OnceLock::new(),
            so_far: Mutex::default(),
        }
    }

    /// Tells this hook from another that gets the same event: another host's, or a project's beside the user's.
    pub fn registration(&self) -> String {
        format!("{} {}", self.receiver.name, env::var(SCOPE).unwrap_or_default())
    }

    /// Whether such another hook has already answered this event on the topic. In doubt it has not.
    pub fn is_echo(&self, topic: &str) -> bool {
        let topic = format!("{} {} {:?} {topic}", self.host().name, self.kind.name(), self.event().agent);
        self.session().is_some_and(|session| session.is_echo(&topic, &self.registration()).unwrap_or(false))
    }

    pub fn event(&self) -> &Event {
        &self.received.event
    }

    /// The host that sent the event.
    pub fn host(&self) -> &'static Host {
        self.received.host
    }

    /// The folders to write state in; `None` where none may be written.
    pub fn state(&self) -> Option<&Dirs> {
        self.dirs.as_ref().filter(|_| !self.is_probe)
    }

    pub fn session(&self) -> Option<Session> {
        self.state().map(|dirs| Session::new(&self.project, dirs, &self.event().session))
    }

    pub fn config(&self) -> &Loaded {
        self.config.get_or_init(|| config::load(&self.project, self.dirs.as_ref()))
    }

    pub fn settings(&self) -> &Settings {
        &self.config().settings
    }

    /// The settings if they have been read, for a reply that must wait for nothing.
    pub fn loaded_settings(&self) -> Option<&Settings> {
        self.config.get().map(|loaded| &loaded.settings)
    }

    /// `bearing`, spelled so that it works in the agent's shell.
    pub fn bearing(&self) -> String {
        // Codex starts a login shell, whose PATH is not the one that its hooks get.
        if *self.host() == CODEX { command::beside_hook() } else { command::bearing_command() }
    }

    pub fn so_far(&self) -> MutexGuard<'_, SoFar> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn render(&self, reply: &Reply) -> String {
        self.received.reply(self.kind, reply)
    }
}

/// JSON cannot spell a name that is not UTF-8, so hosts replace such bytes. The hook's own folder still has them.
fn as_named_on_disk(path: &Path) -> PathBuf {
    let Some(spelled) = path.to_str().filter(|it| it.contains(char::REPLACEMENT_CHARACTER)) else {
        return path.to_owned();
    };
    let own = env::current_dir().unwrap_or_default();
    let restored = |real: &Path| Some(real.join(Path::new(spelled).strip_prefix(&*real.to_string_lossy()).ok()?));
    own.ancestors().find_map(restored).unwrap_or_else(|| path.to_owned())
}

/// A session stays in the project where it started, but may move among that project's worktrees. One that started
/// outside git works in whichever checkout below its folder the agent has entered.
fn project_of(received: &Received, cwd: &Path) -> Project {
    let here = Project::around(cwd);
    let from_variable = || {
        let root = resolved(env::var_os("CLAUDE_PROJECT_DIR").filter(|_| *received.host == CLAUDE)?.as_ref());
        (root.is_absolute() && cwd.starts_with(&root)).then_some(root)
    };
    let root = received.event.root.clone().or_else(from_variable).filter(|root| *root != here.root);
    let Some(started) = root.map(|root| Project::around(&root)) else { return here };
    let is_below = started.git.is_none() && here.git.is_some() && here.root.starts_with(&started.root);
    if is_below || here.is_worktree_of(&started) { here } else { started }
}
