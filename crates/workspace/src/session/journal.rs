//! A journal's lines, and the calls that they add up to.

use std::collections::HashMap;
use std::path::Path;

use bearing_model::{Finding, StoredPath};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Version;
use crate::store;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "record", rename_all = "kebab-case")]
pub(crate) enum Record {
    Start(Start),
    End {
        call: String,
        at: Timestamp,
        /// One for each of the start's touches.
        after: Vec<Option<Version>>,
    },
    Seen {
        files: Vec<(StoredPath, Version)>,
    },
}

impl store::Format for Record {
    const VERSION: u32 = 1;
}

impl Record {
    pub(super) fn is_of(&self, key: &str) -> bool {
        matches!(self, Self::Start(Start { call, .. }) | Self::End { call, .. } if call == key)
    }
}

/// A call that could change files and was not stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    /// Pairs it with its end.
    pub call: String,
    /// Stands for the command, or for the tool and its file.
    #[serde(default)]
    pub action: String,
    pub at: Timestamp,
    pub session: String,
    /// The subagent, on hosts that tell.
    pub agent: Option<String>,
    pub checkout: StoredPath,
    /// It runs programs, which may write files that it does not name.
    pub runs: bool,
    /// It may change any tracked file, as a formatter does. Those that are not among its touches were clean.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rewrites: bool,
    /// It changes only the layout of those clean files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub layout_only: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub touches: Vec<Touch>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stashing: Option<Stashing>,
    /// What the host's dialog asked the owner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<Finding>,
}

/// How things stood before a call that stashes or commits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stashing {
    /// The unsaved files that were not the agent's.
    pub owners_files: Vec<StoredPath>,
    /// The commits that the stash and the branches already had at their tips.
    pub earlier: Vec<String>,
}

/// A file that a call names and will write or remove.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Touch {
    pub path: StoredPath,
    /// The file that is moved here. `before` is then that file's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<StoredPath>,
    pub before: Option<Version>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub writer: Option<Writer>,
}

/// What writes a file, where that bears on which of its changes are the call's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Writer {
    /// A change to more than the layout is someone else's.
    Formatter,
    /// A program that outlives the call sends its output there.
    Background,
}

impl Touch {
    /// Reads the file as it is now.
    pub fn before_call(path: &Path, moved_from: Option<&Path>) -> Self {
        let before = Version::of(moved_from.unwrap_or(path));
        Self {
            path: path.to_owned().into(),
            moved_from: moved_from.map(|from| from.to_owned().into()),
            before,
            writer: None,
        }
    }

    /// Whether the call can have turned the file into this.
    pub(super) fn explains(&self, after: &Version) -> bool {
        let has_same_text = |before: &Version| {
            before.has_content_of(after) || after.letters.is_some() && after.letters == before.letters
        };
        self.writer != Some(Writer::Formatter) || self.before.as_ref().is_some_and(has_same_text)
    }

    /// Whether a later version is still the one that the call left, or that same file with more of its output.
    pub(super) fn left(&self, after: &Version, later: &Version) -> bool {
        let is_fed = self.writer == Some(Writer::Background) && after.born.is_some() && after.born == later.born;
        is_fed || after.has_content_of(later)
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub start: Start,
    /// `None` while it runs, and for good if the host refused it.
    pub ended: Option<Timestamp>,
    /// What it left in each touched file, once it has ended.
    pub after: Vec<Option<Version>>,
}

impl Call {
    /// Whether a program that this call ran could have acted at that moment.
    pub fn was_running(&self, at: Timestamp) -> bool {
        self.start.runs && self.ended.is_some_and(|ended| (self.start.at..=ended).contains(&at))
    }

    /// The files that it named and did change.
    pub fn written(&self) -> impl Iterator<Item = &Path> {
        let is_change = |(touch, after): &(&Touch, &Option<Version>)| match (&touch.before, after) {
            (Some(before), Some(after)) => touch.moved_from.is_some() || !before.has_content_of(after),
            (before, after) => before.is_some() || after.is_some(),
        };
        self.start.touches.iter().zip(&self.after).filter(is_change).map(|(touch, _)| &*touch.path)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    /// In the order of their starts.
    pub calls: Vec<Call>,
    /// Files found at a prompt or before a stash, each with the number of calls started by then.
    pub(super) seen: Vec<(usize, StoredPath, Version)>,
}

impl Journal {
    pub(super) fn of(records: Vec<Record>) -> Self {
        let mut journal = Self::default();
        let mut open = HashMap::new();
        for record in records {
            match record {
                Record::Start(start) => {
                    // Of two starts with one key, the first was refused or came through a second hook.
                    open.insert(start.call.clone(), journal.calls.len());
                    journal.calls.push(Call { start, ended: None, after: Vec::new() });
                }
                Record::End { call, at, after } => {
                    if let Some(call) = open.remove(&call).and_then(|index| journal.calls.get_mut(index)) {
                        (call.ended, call.after) = (Some(at), after);
                    }
                }
                Record::Seen { files } => {
                    let started = journal.calls.len();
                    journal.seen.extend(files.into_iter().map(|(path, version)| (started, path, version)));
                }
            }
        }
        journal
    }
}
