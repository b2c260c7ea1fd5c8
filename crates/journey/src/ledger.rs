//! Everything that has happened in a Journey: an append-only list in which each entry's hash covers all before it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::keywords;
use crate::{Lineup, Review, Role, TaskState};

/// Paths that differ from the baseline, each with an id of its content.
pub type Files = BTreeMap<String, String>;

keywords! {
    pub enum By {
        Agent = "agent",
        Owner = "owner",
    }
}

keywords! {
    #[derive(Default)]
    pub enum LeaseState {
        #[default]
        Active = "active",
        Paused = "paused",
        Released = "released",
    }
}

/// A Journey's hold on one checkout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lease {
    pub journey: String,
    pub controller: String,
    /// A hash of where it is.
    pub repository: String,
    /// Its folder's name, and a hash of where it is.
    pub checkout: String,
    pub branch: Option<String>,
    /// The commit that every candidate descends from; `None` before the repository's first.
    pub revision: Option<String>,
    #[schemars(with = "String")]
    pub acquired: Timestamp,
    pub generation: u32,
    pub state: LeaseState,
}

/// A proof or a check that Bearing ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub name: String,
    pub command: String,
    /// `None` if it was killed or ran out of time.
    pub exit: Option<i32>,
    pub millis: u64,
    /// The end of its output, kept if it failed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl Run {
    pub fn passed(&self) -> bool {
        self.exit == Some(0)
    }

    /// It ran and said no. A command that the shell could not start, or that was killed, proves nothing.
    pub fn is_red(&self) -> bool {
        matches!(self.exit, Some(1..=125))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Opened {
        topic: String,
        lease: Lease,
    },
    Mapped {
        digest: String,
        lineup: Option<Lineup>,
    },
    PlanReviewed {
        slot: usize,
        /// Its JSON in hexadecimal, so that the next reviewer does not come across it in a search or a diff.
        #[serde(with = "crate::veiled")]
        #[schemars(with = "String")]
        review: Review,
    },
    /// The owner sent the plan back, which ends its planning review.
    ChangesRequested {
        why: String,
    },
    /// `tasks` holds a hash of what each task's evidence rests on.
    Approved {
        digest: String,
        revision: Option<String>,
        tasks: BTreeMap<String, String>,
        assurance: Vec<Role>,
        /// At the first approval, what differed from `revision` or from the default branch.
        #[serde(rename = "uncommitted", default, skip_serializing_if = "Files::is_empty")]
        inherited: Files,
    },
    Decided {
        text: String,
    },
    Moved {
        tasks: Vec<String>,
        to: TaskState,
        #[serde(default, skip_serializing_if = "String::is_empty")]
        why: String,
    },
    /// The receipt of one attempt at a task.
    Proved {
        task: String,
        passed: bool,
        runs: Vec<Run>,
        files: Files,
    },
    Reviewed {
        tasks: Vec<String>,
        review: Review,
    },
    /// The owner vouches for the independence of the declared verdicts so far.
    Confirmed,
    Repaired {
        passed: bool,
        runs: Vec<Run>,
        files: Files,
    },
    /// The review in hand ends well. `files` is the content that it vouches for.
    GatePassed {
        candidate: String,
        files: Files,
    },
    /// The owner takes on changes that no task accounts for. This alone may follow the close.
    Excused {
        files: Files,
    },
    /// The owner takes the candidate as it is.
    Accepted {
        candidate: String,
    },
    Paused,
    Resumed,
    Recovered {
        lease: Lease,
    },
    Cancelled {
        why: String,
    },
    Closed {
        candidate: String,
        runs: Vec<Run>,
        files: Files,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    #[schemars(with = "String")]
    pub at: Timestamp,
    pub by: By,
    #[serde(flatten)]
    pub event: Event,
    pub hash: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Ledger(Vec<Entry>);

impl Ledger {
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn append(&mut self, at: Timestamp, by: By, event: Event) {
        let hash = link(self.head(), at, by, &event);
        self.0.push(Entry { at, by, event, hash });
    }

    pub fn head(&self) -> &str {
        self.0.last().map_or("", |entry| &entry.hash)
    }

    /// Whether it starts at the beginning, and no entry was changed, removed or put in.
    pub fn is_intact(&self) -> bool {
        let before = [""].into_iter().chain(self.0.iter().map(|entry| entry.hash.as_str()));
        matches!(self.0.first(), Some(Entry { event: Event::Opened { .. }, .. }))
            && self
                .0
                .iter()
                .zip(before)
                .all(|(entry, before)| entry.hash == link(before, entry.at, entry.by, &entry.event))
    }

    /// The entries that follow an earlier copy; `None` unless this ledger continues it. Both must be intact.
    pub fn since(&self, earlier: &Self) -> Option<&[Entry]> {
        let (shared, rest) = self.0.split_at_checked(earlier.0.len())?;
        (shared.last().map_or("", |entry| &entry.hash) == earlier.head()).then_some(rest)
    }
}

fn link(before: &str, at: Timestamp, by: By, event: &Event) -> String {
    crate::hash(serde_json::to_vec(&(before, at, by, event)).unwrap_or_default())
}
