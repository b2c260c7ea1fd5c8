//! Bearing's use cases. They return data and never print, so the command line and the control room share them.

pub mod approvals;
pub mod check;
mod context;
pub mod decisions;
pub mod owner;
mod refusal;
pub mod rules;
pub mod undo;

pub use context::Context;
pub use refusal::Refusal;
