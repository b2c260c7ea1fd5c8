//! The ways in which a dispatch can end.

use std::fmt;

use bearing_hosts::Said;
use bearing_workspace::log::excerpt;
use bearing_workspace::process::{End, Finished};
use serde::{Deserialize, Serialize};

const LONGEST_CAUSE: usize = 400;

/// What hosts and providers say when no model can be had: no login, no quota, no such model or no connection.
const NO_SERVICE: [&str; 28] = [
    "unauthorized",
    "unauthenticated",
    "authenticat",
    "auth method",
    "api key",
    "api_key",
    "logged in",
    "signed in",
    "/login",
    "rate limit",
    "rate_limit",
    "too many requests",
    "usage limit",
    "hit your limit",
    "quota",
    "credit balance",
    "overloaded",
    "service unavailable",
    "model not found",
    "model_not_found",
    "unknown model",
    "selected model",
    "no model",
    "connection error",
    "connection refused",
    "unable to connect",
    "error sending request",
    "fetch failed",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "kebab-case")]
pub enum Ending {
    /// It ended its turn with the hooks on. That says nothing about the work.
    Answered,
    /// Its program is not on the PATH.
    Missing,
    /// It could get no model, or cannot run as the lineup asks.
    Unavailable {
        why: String,
    },
    Hung {
        seconds: u64,
    },
    Crashed {
        why: String,
    },
    /// It exited well, but printed no answer in its own format.
    Rubbish {
        printed: String,
    },
    /// No hook reported from the process, so nothing guarded it.
    Unguarded,
    Cancelled,
}

impl Ending {
    pub(super) fn of(finished: &Finished, said: &Said, output: &str, hook_reported: bool) -> Self {
        let failure = said.error.clone().or_else(|| (!finished.end.is_success()).then(|| last_lines(&finished.tail)));
        match (&finished.end, failure) {
            (End::Interrupted, _) => Self::Cancelled,
            (End::TimedOut { seconds }, _) => Self::Hung { seconds: *seconds },
            (End::Exited { .. }, Some(why)) if lacks_service(&why) => Self::Unavailable { why: one_line(&why) },
            (End::Exited { code: 0 }, Some(why)) => Self::Crashed { why: format!("gave up: {}", one_line(&why)) },
            (end, Some(why)) if why.is_empty() => Self::Crashed { why: end.to_string() },
            (end, Some(why)) => Self::Crashed { why: format!("{end}: {}", one_line(&why)) },
            (_, None) if said.answer.is_none() => Self::Rubbish { printed: one_line(output) },
            (_, None) if !hook_reported => Self::Unguarded,
            (_, None) => Self::Answered,
        }
    }
}

fn lacks_service(message: &str) -> bool {
    let message = message.to_lowercase();
    NO_SERVICE.iter().any(|words| message.contains(words))
}

/// Earlier lines may be the output of the agent's own commands.
fn last_lines(tail: &str) -> String {
    let lines: Vec<&str> = tail.lines().filter(|line| line.contains(char::is_alphabetic)).collect();
    lines.get(lines.len().saturating_sub(4)..).unwrap_or_default().join("\n")
}

fn one_line(text: &str) -> String {
    let start = excerpt(text, LONGEST_CAUSE).replace(char::is_control, " ");
    start.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_owned()
}

/// A verb phrase that follows the host's name.
impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Answered => write!(out, "answered"),
            Self::Missing => write!(out, "is not on the PATH"),
            Self::Unavailable { why } => write!(out, "is unavailable: {why}"),
            Self::Hung { seconds } => write!(out, "was still running after {seconds}s, and was ended"),
            Self::Crashed { why } => write!(out, "{why}"),
            Self::Rubbish { printed } if printed.is_empty() => write!(out, "printed no answer"),
            Self::Rubbish { printed } => write!(out, "printed no answer, only: {printed}"),
            Self::Unguarded => write!(out, "ran without Bearing's hooks"),
            Self::Cancelled => write!(out, "was stopped"),
        }
    }
}
