//! What happens in a run. A subject is a task's id, a reviewer's role, the repair or the close.

use std::fmt;

use bearing_journey::{Judgement, Seat};
use bearing_workspace::store;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Stop;
use crate::dispatch::{Dispatched, Runner};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub at: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

impl store::Format for Entry {
    const VERSION: u32 = 1;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Began,
    /// `log` is relative to the project's root.
    Sent {
        subject: String,
        role: Seat,
        runner: Runner,
        is_fallback: bool,
        log: String,
    },
    Returned {
        subject: String,
        host: String,
        result: Dispatched,
    },
    /// A proof or a check has started.
    Proving {
        subject: String,
        name: String,
    },
    /// A lane's work is in the checkout.
    Merged {
        subject: String,
        files: usize,
    },
    /// Bearing's own judgement. `why` is empty for a pass.
    Judged {
        subject: String,
        passed: bool,
        why: String,
    },
    Reviewed {
        subject: String,
        verdict: Judgement,
        findings: usize,
    },
    Ended {
        stop: Option<Stop>,
    },
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Began => write!(out, "Began"),
            Self::Sent { subject, role, runner, is_fallback, .. } => {
                let named = runner.words().join(" ");
                write!(out, "{subject}: {role} on {named}{}", if *is_fallback { ", the fallback" } else { "" })
            }
            Self::Returned { subject, host, result } => {
                write!(out, "{subject}: {host} {}", result.ending)?;
                result
                    .tokens
                    .map_or(Ok(()), |used| write!(out, " ({}s, {} tokens)", result.millis / 1000, used.total()))
            }
            Self::Proving { subject, name } => write!(out, "{subject}: running {name}"),
            Self::Merged { subject, files: 1 } => write!(out, "{subject}: merged 1 file"),
            Self::Merged { subject, files } => write!(out, "{subject}: merged {files} files"),
            Self::Judged { subject, passed: true, .. } => write!(out, "{subject}: passed"),
            Self::Judged { subject, why, .. } => write!(out, "{subject}: {why}"),
            Self::Reviewed { subject, verdict, findings: 0 } => write!(out, "{subject}: {verdict}"),
            Self::Reviewed { subject, verdict, findings: 1 } => write!(out, "{subject}: {verdict}, with 1 finding"),
            Self::Reviewed { subject, verdict, findings } => {
                write!(out, "{subject}: {verdict}, with {findings} findings")
            }
            Self::Ended { stop: Some(stop) } => write!(out, "{stop}"),
            Self::Ended { stop: None } => write!(out, "Finished"),
        }
    }
}
