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

/// The rules' "no". Both parts are sentences without their full stops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{cause}. {next}.")]
pub struct Refused {
    pub cause: String,
    pub next: String,
}

impl Refused {
    pub fn new(cause: impl Into<String>, next: impl Into<String>) -> Self {
        Self { cause: cause.into(), next: next.into() }
    }
}

pub(crate) fn refuse<T>(cause: impl Into<String>, next: impl Into<String>) -> Result<T, Refused> {
    Err(Refused::new(cause, next))
}
