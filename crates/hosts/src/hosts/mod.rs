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

/// Exports each host and lists it, so that neither can be forgotten.
macro_rules! hosts {
    ($($file:ident::$host:ident),+ $(,)?) => {
        $(pub use $file::$host;)+

        /// In the order of the manual.
        pub static ALL: [&crate::Host; [$(stringify!($host)),+].len()] = [$(&$host),+];
    };
}

hosts![
    claude::CLAUDE,
    codex::CODEX,
    grok::GROK,
    kimi::KIMI,
    gemini::GEMINI,
    copilot::COPILOT,
    pi::PI,
    opencode::OPENCODE,
    cursor::CURSOR,
];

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
