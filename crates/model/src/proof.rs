//! What changed in a project, and what its checks say about the files as they are.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::config::Check;
use crate::globs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Relative to the root. It may lie inside a submodule.
    pub path: PathBuf,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Added,
    Changed,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CheckState {
    #[serde(flatten)]
    pub check: Check,
    #[serde(flatten)]
    pub standing: Standing,
}

/// `Passed` and `Failed` speak of exactly the files that were asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "state", content = "why", rename_all = "kebab-case")]
pub enum Standing {
    Passed,
    Failed(String),
    Stale(String),
    NeverRun,
}

impl Standing {
    pub fn is_passed(&self) -> bool {
        *self == Self::Passed
    }

    pub fn is_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

impl fmt::Display for CheckState {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.check.name;
        match &self.standing {
            Standing::Passed => write!(out, "{name} passed"),
            Standing::Failed(why) => write!(out, "{name} failed ({why})"),
            Standing::Stale(why) => write!(out, "{name} is stale ({why})"),
            Standing::NeverRun => write!(out, "{name} was never run"),
        }
    }
}

impl Check {
    /// Whether a change at this path makes the check stale.
    pub fn covers(&self, path: &Path) -> bool {
        // A submodule that differs as a whole stands for everything inside it.
        let lies_below = |glob: &String| Path::new(glob).starts_with(path);
        self.paths.is_empty() || globs::any_matches(&self.paths, path) || self.paths.iter().any(lies_below)
    }
}

/// The first few items and a count of the rest, for a message that must stay short: `a, b, c and 4 more`.
pub fn some_of<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    first_of(3, items.into_iter().map(|item| item.to_string().replace(char::is_control, "?")))
}

/// The first items with commas between, and a count of the rest.
pub fn first_of(most: usize, items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
