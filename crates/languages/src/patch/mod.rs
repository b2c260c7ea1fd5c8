//! The files that a patch changes: `apply_patch` envelopes, and unified and git diffs.

mod envelope;
mod unified;

use bearing_model::Replacement;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilePatch {
    /// As the patch gives it, less the stripped components.
    pub path: String,
    pub change: Change,
    pub moved_to: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Add(String),
    /// One replacement for each hunk, context included. There are none if only the name, the mode or binary
    /// content changes.
    Update(Vec<Replacement>),
    Delete,
}

/// Strips a diff's `a/` and `b/` where it has them.
pub fn files(text: &str) -> Vec<FilePatch> {
    files_stripped(text, None)
}

/// `strip` is the number given with `-p`. An envelope's paths are never stripped.
pub fn files_stripped(text: &str, strip: Option<usize>) -> Vec<FilePatch> {
    let text = text.trim_start_matches('\u{feff}');
    // Each format can quote the other, so the first header decides.
    let is_envelope = |line: &str| match line.trim_start() {
        line if envelope::is_header(line) => Some(true),
        line if line.starts_with("--- ") || line.starts_with("diff --git ") => Some(false),
        _ => None,
    };
    if text.lines().find_map(is_envelope) == Some(true) { envelope::files(text) } else { unified::files(text, strip) }
}

impl FilePatch {
    /// The patch that undoes this one. What a deleted file held is not kept, so it comes back empty.
    pub fn reversed(self) -> Self {
        let swapped = |Replacement { old, new }| Replacement { old: new, new: old };
        let change = match self.change {
            Change::Add(_) => Change::Delete,
            Change::Update(hunks) => Change::Update(hunks.into_iter().map(swapped).collect()),
            Change::Delete => Change::Add(String::new()),
        };
        match self.moved_to {
            Some(path) => Self { path, change, moved_to: Some(self.path) },
            None => Self { path: self.path, change, moved_to: None },
        }
    }
}

impl Change {
    fn start_hunk(&mut self) {
        if let Self::Update(hunks) = self
            && hunks.last().is_none_or(|hunk| !hunk.old.is_empty() || !hunk.new.is_empty())
        {
            hunks.push(Replacement { old: String::new(), new: String::new() });
        }
    }

    /// Takes in one line of a hunk, with its mark. Editors trim the mark from an empty line of context.
    fn push_line(&mut self, line: &str) {
        let text = [line.strip_prefix(['+', '-', ' ']).unwrap_or(line), "\n"];
        if matches!(self, Self::Update(hunks) if hunks.is_empty()) {
            self.start_hunk();
        }
        match self {
            Self::Add(content) if line.starts_with('+') => content.extend(text),
            Self::Update(hunks) => {
                let Some(hunk) = hunks.last_mut() else { return };
                if !line.starts_with('+') {
                    hunk.old.extend(text);
                }
                if !line.starts_with('-') {
                    hunk.new.extend(text);
                }
            }
            _ => {}
        }
    }
}
