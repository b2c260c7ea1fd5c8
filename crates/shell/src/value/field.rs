//! Words, as a program receives them.

use std::ops::Deref;
use std::path::Path;

use super::Origins;

/// One word after expansion. A part that could not be worked out stays in the text as it was written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub text: String,
    /// For a word with unknown parts: a glob with `*` in their places.
    pub guess: Option<String>,
    pub origins: Origins,
}

impl Field {
    pub fn unknown(source: &str) -> Self {
        Self { text: source.to_owned(), guess: Some("*".to_owned()), origins: Origins::new() }
    }

    pub fn known(&self) -> Option<&str> {
        self.guess.is_none().then_some(&self.text)
    }

    pub fn with_origins(self, origins: Origins) -> Self {
        Self { origins, ..self }
    }

    pub fn push(&mut self, other: &Self) {
        if self.guess.is_some() || other.guess.is_some() {
            self.guess = Some(self.pattern() + &other.pattern());
        }
        self.text.push_str(&other.text);
        self.origins.extend(other.origins.iter().cloned());
    }

    pub fn join<'a>(fields: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, field) in fields.into_iter().enumerate() {
            if index > 0 {
                joined.push(&separator.into());
            }
            joined.push(field);
        }
        joined
    }

    /// What follows a prefix, such as the value of `--output=`.
    pub fn after(&self, prefix: &str) -> Option<Self> {
        let text = self.text.strip_prefix(prefix)?.to_owned();
        let guess = self.guess.as_ref().map(|guess| guess.strip_prefix(prefix).unwrap_or("*").to_owned());
        Some(Self { text, guess, origins: self.origins.clone() })
    }

    /// Puts a value wherever a marker such as `{}` stands.
    pub fn fill(&self, marker: &str, value: &Self) -> Self {
        if marker.is_empty() || !self.contains(marker) {
            return self.clone();
        }
        let guess =
            (self.guess.is_some() || value.guess.is_some()).then(|| self.pattern().replace(marker, &value.pattern()));
        Self { text: self.text.replace(marker, value), guess, origins: &self.origins | &value.origins }
    }

    /// A glob for everything that the word could be.
    pub fn pattern(&self) -> String {
        self.guess.clone().unwrap_or_else(|| glob::Pattern::escape(&self.text))
    }
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&Path> for Field {
    fn from(path: &Path) -> Self {
        path.to_string_lossy().into_owned().into()
    }
}

impl Deref for Field {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
