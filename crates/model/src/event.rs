//! What a host tells Bearing, free of any host's wire format.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// File content, which can be megabytes and so is shared instead of copied.
pub type Text = Arc<String>;

/// The argument of a hook binary. It is known even when the input cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    SessionStart,
    Prompt,
    PreTool,
    PostTool,
    SubagentStart,
    SubagentStop,
    Stop,
}

impl EventKind {
    pub const ALL: [Self; 7] = [
        Self::SessionStart,
        Self::Prompt,
        Self::PreTool,
        Self::PostTool,
        Self::SubagentStart,
        Self::SubagentStop,
        Self::Stop,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "session-start",
            Self::Prompt => "prompt",
            Self::PreTool => "pre-tool",
            Self::PostTool => "post-tool",
            Self::SubagentStart => "subagent-start",
            Self::SubagentStop => "subagent-stop",
            Self::Stop => "stop",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub session: String,
    /// The subagent's id; `None` for the main agent, or where the host does not tell.
    pub agent: Option<String>,
    /// Where the agent is now. It need not be the project's root, and may no longer exist.
    pub cwd: PathBuf,
    /// Where the session started, on hosts that tell.
    pub root: Option<PathBuf>,
    /// Whether an ask would be held in the host's own dialog, in the mode that this session runs in.
    pub can_ask: bool,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    SessionStart,
    /// The host dropped the session's context and fires no new session start.
    Compacted,
    Prompt {
        /// False where the host marks it as its own text, such as a task notice.
        from_user: bool,
    },
    PreTool(Call),
    /// The call ran, whether or not it succeeded.
    PostTool(Call),
    SubagentStart {
        /// The subagent's own session, on hosts that give it one.
        session: Option<String>,
    },
    SubagentStop,
    Stop {
        ending: Ending,
        /// This stop follows a continuation that a hook asked for.
        continued: bool,
    },
    /// Nothing for Bearing, such as a failure event for a call that was denied.
    Irrelevant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The agent considers its turn done.
    Finished,
    BackgroundPending,
    /// An interrupt, an error or a shutdown.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Pairs a pre-tool event with its post-tool event, on hosts that give one.
    pub id: Option<String>,
    pub action: Action,
}

/// What a tool call asks for. Paths are as the host gave them: relative to the event's `cwd`, or absolute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tool", rename_all = "kebab-case")]
pub enum Action {
    Shell {
        command: String,
        dir: Option<PathBuf>,
    },
    Write {
        path: PathBuf,
        content: Text,
        append: bool,
    },
    /// No replacements means an edit whose text is not known, such as a notebook cell's.
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    Delete {
        path: PathBuf,
    },
    /// An `apply_patch` envelope or a unified diff.
    Patch {
        text: String,
    },
    Read {
        path: PathBuf,
    },
    /// A search that prints matching lines. One that lists names only is `Other`.
    Search {
        pattern: String,
        path: Option<PathBuf>,
        glob: Option<String>,
    },
    Mcp {
        server: Option<String>,
        name: String,
        arguments: serde_json::Value,
    },
    /// Input that cannot be walked: PowerShell, or text that the host cut short.
    Opaque {
        text: String,
    },
    /// A tool that touches nothing Bearing guards.
    Other {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}
