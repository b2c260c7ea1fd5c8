//! The data that a script moves around: words and streams, each with where it came from.

mod field;
mod stream;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub use field::Field;
pub use stream::{Body, Stream};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The file's content shows in the data.
    File(PathBuf),
    /// The data was computed from the file, and need not show it.
    Input(PathBuf),
    /// What the data has from this file was put by in another, so emptying the file now does not lose it.
    Saved(PathBuf),
    /// The value of a variable that is named like a secret.
    Variable(String),
    /// Every variable with its value.
    Environment,
    /// What a command that prints a secret gave out, by the secret's name.
    Printed(String),
    /// A response from this address.
    Network(String),
    /// The `sed` or `jq` script that the data went through.
    Filter(String),
    /// File names that were picked for looking like secrets.
    SecretNames,
    /// `git diff` of the uncommitted edits at or below the path, or with `-R` the diff that undoes them.
    Edits { path: PathBuf, reversed: bool },
    /// `git archive` of the committed files at or below `member`.
    Archive { made_in: PathBuf, member: PathBuf },
}

pub type Origins = BTreeSet<Origin>;

/// The address that the data was fetched from, if any of it was.
pub fn downloaded_from(origins: &Origins) -> Option<&str> {
    origins.iter().find_map(|origin| match origin {
        Origin::Network(address) => Some(address.as_str()),
        _ => None,
    })
}
