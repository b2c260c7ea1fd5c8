//! The model of one shell, on one path through a script.

use std::path::PathBuf;
use std::rc::Rc;

use crate::scope::Scope;
use crate::value::Stream;
use crate::world::{Files, Repos};

/// Paths through a script that are followed apart. Any more are merged, which keeps the cost linear.
const MOST_PATHS: usize = 4;
/// Paths that hold more variables, functions and files than this are merged early, before they grow far apart.
const LARGE: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub scope: Scope,
    pub files: Files,
    pub repos: Rc<Repos>,
    pub stdin: Stream,
    /// What has been printed into a pipe, file or substitution; `None` while output goes to the transcript.
    pub captured: Option<Stream>,
    pub status: Status,
    /// The folder and git state to go on with if the last command failed.
    pub on_failure: Option<(Option<PathBuf>, Rc<Repos>)>,
    pub jump: Option<Jump>,
    /// A program that the guard cannot read has run, so a missing file may exist by now.
    pub surprises: bool,
    /// Counted for each path, so that paths which make the same temporary file agree on its name.
    pub names_made: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    True,
    False,
    Unknown,
    /// The command is expected to work. What handles its failure is judged, and then forgotten.
    Presumed,
    /// The negation of `Presumed`.
    Doubted,
}

impl From<Option<bool>> for Status {
    fn from(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, |yes| if yes { Self::True } else { Self::False })
    }
}

impl Status {
    pub fn negated(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::Presumed => Self::Doubted,
            Self::Doubted => Self::Presumed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Continue,
    Break,
    Return,
    Exit,
}

impl State {
    /// A file name that nothing has yet.
    pub fn fresh_name(&mut self) -> String {
        self.names_made += 1;
        format!("tmp.XXXXXX{}", self.names_made)
    }

    /// The state in which the last command turned out to have failed.
    pub fn failed(mut self) -> Self {
        if let Some(before) = self.on_failure.take() {
            (self.scope.cwd, self.repos) = before;
        }
        Self { status: Status::False, ..self }
    }

    pub fn succeeded(self) -> Self {
        Self { status: Status::True, on_failure: None, ..self }
    }

    fn is_large(&self) -> bool {
        self.scope.len() + self.files.len() > LARGE
    }

    /// What is safe to assume when either path may have been taken.
    pub fn merge(mut self, other: Self) -> Self {
        self.scope.merge(&other.scope);
        self.files.merge(&other.files);
        if self.repos != other.repos {
            Rc::make_mut(&mut self.repos).merge(&other.repos);
        }
        if let (Some(ours), Some(theirs)) = (&mut self.captured, &other.captured) {
            ours.merge(theirs);
        }
        if self.status != other.status {
            self.status = Status::Unknown;
        }
        self.jump = self.jump.filter(|_| self.jump == other.jump);
        self.surprises |= other.surprises;
        self.names_made = self.names_made.max(other.names_made);
        self
    }
}

/// Merges paths that differ in nothing that matters, and then as many more as the limit requires.
pub fn tidy(states: Vec<State>) -> Vec<State> {
    let mut kept: Vec<State> = Vec::new();
    for state in states {
        let alike = |other: &State| other.jump == state.jump;
        let beside = |other: &State| alike(other) && other.scope.cwd == state.scope.cwd;
        let equal =
            |other: &State| (&other.scope, &other.repos, &other.files) == (&state.scope, &state.repos, &state.files);
        let same = |other: &State| beside(other) && (state.is_large() || equal(other));
        let nearest = || kept.iter().rposition(beside).or_else(|| kept.iter().rposition(alike));
        let crowded = kept.iter().filter(|other| alike(other)).count() >= MOST_PATHS;
        match kept.iter().position(same).or_else(|| crowded.then(nearest).flatten()) {
            Some(twin) => {
                let merged = kept.remove(twin).merge(state);
                kept.insert(twin, merged);
            }
            None => kept.push(state),
        }
    }
    kept
}
