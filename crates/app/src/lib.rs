//! Bearing's use cases. They return data and never print, so the command line and the control room share them.

mod context;
mod refusal;

pub use context::Context;
pub use refusal::Refusal;
