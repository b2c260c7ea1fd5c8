//! What an action means to a Journey: the files that it changes, and the `bearing` commands that it runs.

use std::path::Path;

use bearing_catalogue::paths::area_of;
use bearing_model::config::Areas;
use bearing_model::{Change, Content, Effect, Facts, Replacement};

use crate::areas;

/// Why a change to this path needs an independent review, in a few words.
pub fn risk_of(areas: &Areas, relative: &Path) -> Option<String> {
    let named = || area_of(relative).map_or_else(|| "a hot path".to_owned(), |area| area.name.to_owned());
    areas::is_hot(areas, relative).then(named)
}

/// The paths at or below which an effect changes files.
pub fn changed_paths(effect: &Effect) -> &[std::path::PathBuf] {
    match effect {
        Effect::Write { path, .. }
        | Effect::Delete { path }
        | Effect::MoveAway { path }
        | Effect::MakeExecutable { path } => std::slice::from_ref(path),
        Effect::Discard { paths, .. } => paths,
        _ => &[],
    }
}

/// What a file would hold after a change, where that can be known.
pub fn text_after(path: &Path, change: &Change, facts: &dyn Facts) -> Option<String> {
    let text = |content: &Content| match content {
        Content::Literal(text) => Some(text.to_string()),
        Content::CopyOf(source) => facts.read(source).map(|text| text.to_string()),
        Content::Output => None,
    };
    let replaced = |text: String, Replacement { old, new }: &Replacement| {
        // Hosts match an edit whatever the file's line ends are.
        let text = if text.contains(old.as_str()) { text } else { text.replace("\r\n", "\n") };
        (!old.is_empty() && text.contains(old.as_str())).then(|| text.replace(old.as_str(), new))
    };
    match change {
        Change::Replace(content) => text(content),
        Change::Append(content) => Some(facts.read(path)?.to_string() + &text(content)?),
        Change::Edit(edits) if !edits.is_empty() => edits.iter().try_fold(facts.read(path)?.to_string(), replaced),
        Change::Edit(_) | Change::Mode => None,
    }
}

/// A run of `bearing` that does something: asking for help does not.
#[derive(Clone, Copy, Debug)]
pub struct BearingCall<'a>(&'a [String]);

impl<'a> BearingCall<'a> {
    pub fn of(effect: &'a Effect) -> Option<Self> {
        let Effect::Run { program, args } = effect else { return None };
        (program == "bearing" && !args.iter().any(|arg| arg == "--help" || arg == "-h")).then_some(Self(args))
    }

    /// The command, the subcommand and the first argument. What is not there is empty.
    pub fn words(self) -> [&'a str; 3] {
        let mut words = self.0.iter().map(String::as_str).filter(|arg| *arg != "--json");
        [(); 3].map(|()| words.next().unwrap_or_default())
    }

    pub fn option(self, name: &str) -> Option<&'a str> {
        self.0.iter().enumerate().find_map(|(at, arg)| match arg.strip_prefix(name)? {
            "" => self.0.get(at + 1).map(String::as_str),
            joined => joined.strip_prefix('='),
        })
    }

    pub fn is_owners(self) -> bool {
        matches!(self.words(), ["journey", "pause" | "cancel" | "delete" | "rework" | "accept", _])
    }

    /// Whoever plans the work or answers for a task is one of its authors, even if no hook saw them write.
    pub fn is_an_authors(self) -> bool {
        matches!(self.words(), ["journey", "new", _] | ["task", "start" | "done", _])
    }
}
