//! What Bearing knows about the world: static tables and small pure functions over them.
//!
//! All of it is on a hook's everyday path, so nothing here compiles a pattern or builds a table at start-up.

pub mod paths;
pub mod rules;
pub mod secrets;
mod words;
