//! What Bearing knows about the world: static tables and small pure functions over them.
//!
//! All of it is on a hook's everyday path, so nothing here compiles a pattern or builds a table at start-up.

pub mod paths;
pub mod programs;
pub mod rules;
pub mod secrets;
mod words;

use bearing_model::Rule;

/// A rule that something would break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub rule: &'static Rule,
    /// The resource at stake, which a lasting approval is tied to.
    pub target: String,
}
