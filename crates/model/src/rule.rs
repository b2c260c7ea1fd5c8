use serde::Serialize;

use crate::Verdict;

/// One entry of the catalogue.
///
/// The examples are shell commands, one a line, and the tests run every one of them.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    /// `family.name`. Users write it in their config, so it never changes.
    pub id: &'static str,
    pub verdict: Verdict,
    /// A verb phrase that follows "would".
    pub harm: &'static str,
    /// An imperative sentence without its full stop. Commands in backticks must pass the guard.
    pub safer: &'static str,
    pub stops: &'static str,
    pub passes: &'static str,
}

impl Rule {
    pub fn family(&self) -> &'static str {
        self.id.split_once('.').map_or(self.id, |(family, _)| family)
    }
}
