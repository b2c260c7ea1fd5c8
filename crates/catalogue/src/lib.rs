//! What Bearing knows about the world: static tables and small pure functions over them.
//!
//! All of it is on a hook's everyday path, so nothing here compiles a pattern or builds a table at start-up.

pub mod mcp;
pub mod nosql;
pub mod paths;
pub mod programs;
pub mod rewriters;
pub mod rules;
pub mod secrets;
pub mod sql;
mod words;
mod zone;

use bearing_model::Rule;

pub use words::{fits, listed};
pub use zone::Zone;

/// A rule that something would break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub rule: &'static Rule,
    /// The resource at stake, which a lasting approval is tied to.
    pub target: String,
}

impl Match {
    fn new(rule: &'static Rule, target: impl Into<String>) -> Self {
        Self { rule, target: target.into() }
    }

    /// One match for a whole script. It names every target, so that approving one statement approves no other.
    fn merged(matches: Vec<Self>) -> Option<Self> {
        let position = |rule: &&Rule| rules::ALL.iter().position(|listed| listed.id == rule.id);
        // A family lists its gravest rule first.
        let rule = matches.iter().map(|found| found.rule).min_by_key(position)?;
        let mut targets: Vec<_> = matches.into_iter().map(|found| found.target).collect();
        targets.dedup();
        Some(Self::new(rule, secrets::mask(&targets.join("; "))))
    }
}
