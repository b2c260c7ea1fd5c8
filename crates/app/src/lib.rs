//! Bearing's use cases. They return data and never print, so the command line and the control room share them.

pub mod approvals;
pub mod check;
mod context;
pub mod decisions;
pub mod dispatch;
pub mod doctor;
pub mod formats;
pub mod gate;
pub mod git_hooks;
pub mod handoff;
pub mod improve;
pub mod inbox;
pub mod init;
pub mod install;
pub mod journey;
mod markdown;
pub mod owner;
pub mod replay;
pub mod rules;
pub mod run;
pub mod status;
pub mod undo;
pub mod verify;

pub use bearing_model::Refusal;
pub use context::Context;
