//! What an action would do. Every tool and every spelling comes down to these.

use std::path::PathBuf;

use crate::{Replacement, Rule, Text};

/// Whether a branch is one that is protected whatever the remote's HEAD names.
pub fn is_usual_default_branch(name: &str) -> bool {
    matches!(name, "main" | "master" | "trunk")
}

/// An effect, with the part of the action that causes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub fragment: String,
    pub effect: Effect,
}

/// Paths are absolute, and resolved through `..` and symbolic links.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// A program starts, with its launchers peeled off. `program` has no directory.
    Run {
        program: String,
        args: Vec<String>,
    },
    Write {
        path: PathBuf,
        change: Change,
    },
    /// The path goes, with everything below it.
    Delete {
        path: PathBuf,
    },
    /// It loses nothing, but git counts it as a change.
    MakeExecutable {
        path: PathBuf,
    },
    /// The path leaves its place, and its content lives on elsewhere.
    MoveAway {
        path: PathBuf,
    },
    /// Git throws away one layer of uncommitted work at or below each path.
    Discard {
        paths: Vec<PathBuf>,
        layer: Layer,
    },
    /// A file's content leaves the file.
    Disclose {
        path: PathBuf,
        to: Destination,
    },
    /// An environment variable's value leaves the shell.
    DiscloseVariable {
        name: String,
        to: Destination,
    },
    /// The index is committed, and with it the present content of the tracked files at or below `paths`, and of the
    /// untracked ones at or below `added`.
    Commit {
        repo: PathBuf,
        paths: Vec<PathBuf>,
        added: Vec<PathBuf>,
    },
    Push(Push),
    /// A local branch is deleted or made to point elsewhere.
    DropBranch {
        repo: PathBuf,
        branch: String,
        keeping: Option<String>,
    },
    /// One stash entry is dropped, or all of them.
    DropStash {
        repo: PathBuf,
        index: Option<usize>,
    },
    /// The arguments alone say which rule applies.
    Listed {
        rule: &'static Rule,
        target: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// The old content goes, and this takes its place.
    Replace(Content),
    Append(Content),
    /// The file changes in place. No replacements means that the text is not known, and an empty `old` that only
    /// roughly what comes in is known.
    Edit(Vec<Replacement>),
    /// Permissions or ownership change, and the content stays.
    Mode,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Text that the agent wrote out.
    Literal(Text),
    /// The content of another file, or of a whole folder.
    CopyOf(PathBuf),
    /// A program's output.
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Edits to tracked files that are not in the index.
    Unstaged,
    /// All edits to tracked files, and files newly added to the index.
    Tracked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The tool's output, which the model reads.
    Transcript,
    Network,
    /// The index, and so the next commit.
    Repository,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Push {
    pub repo: PathBuf,
    pub remote: String,
    /// The local revision; `None` deletes the remote ref.
    pub source: Option<String>,
    /// The remote branch's short name, or a whole ref such as `refs/tags/v1`.
    pub destination: String,
    /// Forced with no lease.
    pub forced: bool,
}
