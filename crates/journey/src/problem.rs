use bearing_model::Refusal;
use serde::Serialize;

/// A fault in a document, at a line, with its fix.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Problem {
    pub document: Document,
    pub line: usize,
    pub what: String,
    pub fix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Document {
    Plan,
    Design,
    Lineup,
}

impl Document {
    pub fn problem(self, line: usize, what: impl Into<String>, fix: impl Into<String>) -> Problem {
        Problem { document: self, line, what: what.into(), fix: fix.into() }
    }
}

pub(crate) fn refuse<T>(cause: impl Into<String>, next: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::new(cause, next))
}
