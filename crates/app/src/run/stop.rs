//! Why a run did not reach its end.

use bearing_workspace::log::excerpt;
use serde::{Deserialize, Serialize};

use crate::Refusal;

const LONGEST_DETAIL: usize = 4000;

/// The texts are sentences without their full stops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{what} stopped: {why}. {decision}.")]
pub struct Stop {
    pub kind: Kind,
    /// A task, a review, or the run itself.
    pub what: String,
    pub why: String,
    /// What the owner has to decide or do before running it again.
    pub decision: String,
    /// Output, findings or an agent's last words. Often empty.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The Journey's rules leave the next step to the owner.
    Owner,
    /// The guard stopped an action that the work needed.
    Approval,
    /// Nobody is named for a role.
    Lineup,
    /// Neither the primary nor the fallback can be had.
    Unavailable,
    /// It hung, crashed or gave no usable answer.
    Host,
    Unguarded,
    Conflict,
    /// The reviewer changed files.
    Void,
    /// A proof or a check failed at the close.
    Checks,
    Budget,
    Cancelled,
    /// A command that the run called said no.
    Refused,
    /// Bearing itself could not go on.
    Error,
}

impl Stop {
    pub(super) fn new(kind: Kind, what: &str, why: impl Into<String>, decision: impl Into<String>) -> Self {
        Self { kind, what: what.to_owned(), why: why.into(), decision: decision.into(), detail: String::new() }
    }

    pub(super) fn with(self, detail: impl AsRef<str>) -> Self {
        Self { detail: excerpt(detail.as_ref().trim(), LONGEST_DETAIL), ..self }
    }

    pub(super) fn cancelled(what: &str) -> Self {
        Self::new(Kind::Cancelled, what, "you stopped it", "Run it again to go on")
    }

    /// Gives a refusal its subject. Other errors stay as they are.
    pub(super) fn about(what: &str, error: anyhow::Error) -> anyhow::Error {
        match error.downcast() {
            Ok(Refusal { cause, next }) => Self::new(Kind::Refused, what, cause, next).into(),
            Err(other) => other,
        }
    }
}
