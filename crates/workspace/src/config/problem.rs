//! A mistake in a config file, with its line and what was probably meant.

use std::fmt;
use std::path::{Path, PathBuf};
use std::string::FromUtf8Error;

use serde::Serialize;

use crate::Error;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
pub struct Problem {
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
    pub suggestion: Option<String>,
}

impl Problem {
    pub(super) fn at(file: &Path, text: &[u8], offset: usize, message: String, suggestion: Option<String>) -> Self {
        let line = 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Self { file: file.to_owned(), line, message, suggestion }
    }

    pub(super) fn from_toml(file: &Path, text: &str, error: &toml::de::Error) -> Self {
        let message = error.message().trim().replace('\n', "; ");
        // Serde says "unknown field `x`, expected one of `a`, `b`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        let unknown = quoted.next().filter(|_| message.starts_with("unknown "));
        let suggestion = unknown.and_then(|word| did_you_mean(word, quoted));
        let offset = error.span().map_or(0, |span| span.start);
        Self::at(file, text.as_bytes(), offset, message.replacen("unknown field", "unknown key", 1), suggestion)
    }

    pub(super) fn not_utf8(file: &Path, error: &FromUtf8Error) -> Self {
        let (message, suggestion) = ("this is not UTF-8 text".into(), Some("Save the file as UTF-8.".into()));
        Self::at(file, error.as_bytes(), error.utf8_error().valid_up_to(), message, suggestion)
    }

    pub(super) fn unreadable(file: &Path, error: &Error) -> Self {
        let cause = if let Error::Io { cause, .. } = error { cause.to_string() } else { error.to_string() };
        Self::at(file, &[], 0, format!("the file cannot be read: {cause}"), None)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, line {}: {}.", self.file.display(), self.line, self.message)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(out, " {suggestion}"))
    }
}

/// A sentence that names the known word most like a mistyped one, if any is close.
pub fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let word = word.to_lowercase();
    let scored = known.into_iter().map(|known| (strsim::normalized_damerau_levenshtein(&word, known), known));
    let (_, closest) = scored.filter(|&(likeness, _)| likeness >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("Did you mean `{closest}`?"))
}
