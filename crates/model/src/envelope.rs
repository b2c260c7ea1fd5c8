//! What an open Journey lets an agent change right now. It is small, because a hook reads it on every call.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::globs;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Envelope {
    /// The Journey's own folder, relative to the checkout.
    pub folder: String,
    /// The scopes that are open: those of the tasks in progress, or all of them during the repair.
    pub open: Vec<WriteSet>,
    pub prohibited: Vec<String>,
    /// Guard rules that the owner's approval covers.
    pub allowed_actions: Vec<String>,
}

impl Envelope {
    /// Whether a path, relative to the checkout, may change.
    pub fn allows(&self, path: &Path, is_test: impl Fn(&Path) -> bool) -> bool {
        self.open.iter().any(|set| set.covers(path, &is_test)) && !globs::any_matches(&self.prohibited, path)
    }
}

/// The files that one task may change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WriteSet {
    pub scope: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<TaskKind>,
}

impl WriteSet {
    pub fn covers(&self, path: &Path, is_test: impl Fn(&Path) -> bool) -> bool {
        globs::any_matches(&self.scope, path) && self.kind.is_none_or(|kind| (kind == TaskKind::Tests) == is_test(path))
    }
}

/// Keeps the writing of tests apart from the writing of the code that they judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    /// Touches only tests, and must see them fail.
    Tests,
    /// Touches no tests.
    Product,
}
