//! The vocabulary that every other crate shares. It does no I/O and knows no host.

pub mod config;
mod effect;
mod envelope;
mod event;
mod facts;
pub mod globs;
pub mod proof;
mod refusal;
mod reply;
mod rule;
mod stored_path;
pub mod text;
mod verdict;

pub use effect::{Change, Content, Destination, Effect, Layer, Push, Step, is_usual_default_branch};
pub use envelope::{Envelope, TaskKind, WriteSet};
pub use event::{Action, Call, Detail, Ending, Event, EventKind, Replacement, Text};
pub use facts::{Entry, Facts, History, Holding, Leftover, Places, Unknown, Unsaved};
pub use refusal::Refusal;
pub use reply::{Answer, Reply};
pub use rule::Rule;
pub use stored_path::StoredPath;
pub use verdict::{Finding, Verdict};

/// The version of this build of Bearing.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
