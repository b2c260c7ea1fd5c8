//! A file for each host.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod grok;
mod kimi;
mod opencode;
mod pi;

pub use claude::CLAUDE;
pub use codex::CODEX;
pub use copilot::COPILOT;
pub use cursor::CURSOR;
pub use gemini::GEMINI;
pub use grok::GROK;
pub use kimi::KIMI;
pub use opencode::OPENCODE;
pub use pi::PI;

pub static ALL: [&crate::Host; 9] = [&CLAUDE, &CODEX, &GROK, &KIMI, &GEMINI, &COPILOT, &PI, &OPENCODE, &CURSOR];

/// What every host's file needs.
mod prelude {
    pub use std::ops::Add;

    pub use bearing_model::EventKind::{PostTool, PreTool, Prompt, SessionStart, Stop, SubagentStart, SubagentStop};
    pub use bearing_model::{Action, Answer, Call, Detail, Ending, Event, EventKind};
    pub use serde_json::{Value, json};

    pub(crate) use crate::headless::{self, Access, Headless, Request, Said, Start, Tokens, UsageFiles};
    pub(crate) use crate::payload::Payload;
    pub(crate) use crate::tools::{self, McpNames, Shape, Tools};
    pub(crate) use crate::{
        Capabilities, Compaction, Continuation, Dialog, Fault, Host, OffSwitches, Outgoing, Wire, replies,
    };
}
