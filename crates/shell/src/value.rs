//! The data that a script moves around: words and streams, each with where it came from.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bearing_model::{Facts, Text};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The file's content shows in the data.
    File(PathBuf),
    /// The data was computed from the file, and need not show it.
    Input(PathBuf),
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
    /// `git diff` of the uncommitted edits at or below the path.
    Edits(PathBuf),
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

/// What flows through a pipe, or lies in a file that the script wrote.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stream {
    pub body: Body,
    pub origins: Origins,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Body {
    /// Nothing was written, or nothing is attached.
    #[default]
    Empty,
    Literal(Text),
    /// Text that the agent wrote out, with parts that could not be worked out left as they were written.
    Template(Text),
    /// Worked out only if something depends on it, since that may mean running git or walking a tree.
    Deferred(Deferred),
    Unknown,
}

type Compute = dyn Fn(&dyn Facts) -> Option<String>;

#[derive(Clone)]
pub struct Deferred(Rc<Compute>);

impl PartialEq for Deferred {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Deferred")
    }
}

impl Stream {
    pub fn literal(text: impl Into<Text>) -> Self {
        Body::Literal(text.into()).into()
    }

    pub fn unknown() -> Self {
        Body::Unknown.into()
    }

    pub fn deferred(compute: impl Fn(&dyn Facts) -> Option<String> + 'static) -> Self {
        Body::Deferred(Deferred(Rc::new(compute))).into()
    }

    /// One item a line.
    pub fn listing(compute: impl Fn(&dyn Facts) -> Option<Vec<String>> + 'static) -> Self {
        Self::deferred(move |facts| Some(compute(facts)?.into_iter().map(|item| item + "\n").collect()))
    }

    pub fn with_origin(mut self, origin: Origin) -> Self {
        self.origins.insert(origin);
        self
    }

    /// As standard input, where `Empty` would mean that nothing is attached.
    pub fn attached(self) -> Self {
        if self.body == Body::Empty { Self { body: Body::Literal(Text::default()), ..self } } else { self }
    }

    /// The exact text, if it can be had.
    pub fn text(&self, facts: &dyn Facts) -> Option<Text> {
        match &self.body {
            Body::Empty => Some(Text::default()),
            Body::Literal(text) => Some(text.clone()),
            Body::Deferred(deferred) => (deferred.0)(facts).map(Text::new),
            Body::Template(_) | Body::Unknown => None,
        }
    }

    /// The text as code for another program, where a gap is no reason to stop reading.
    pub fn code(&self, facts: &dyn Facts) -> Option<Text> {
        match &self.body {
            Body::Template(text) => Some(text.clone()),
            _ => self.text(facts),
        }
    }

    /// The stream after a filter that works on whole lines.
    pub fn map_lines(self, filter: impl Fn(Vec<&str>) -> Option<Vec<String>> + 'static) -> Self {
        let origins = self.origins.clone();
        Self {
            origins,
            ..Self::listing(move |facts| filter(self.text(facts)?.split_terminator(['\n', '\0']).collect()))
        }
    }

    pub fn map_each(self, edit: impl Fn(&str) -> String + 'static) -> Self {
        self.map_lines(move |lines| Some(lines.into_iter().map(&edit).collect()))
    }

    /// The same data in a form that is not worked out.
    pub fn scrambled(self) -> Self {
        Self { body: Body::Unknown, origins: self.origins }
    }

    /// Something computed from the data that does not show it.
    pub fn digested(self) -> Self {
        let inputs = self.origins.into_iter().filter_map(|origin| match origin {
            Origin::File(path) | Origin::Input(path) => Some(Origin::Input(path)),
            _ => None,
        });
        Self { body: Body::Unknown, origins: inputs.collect() }
    }

    pub fn append(&mut self, other: Self) {
        self.origins.extend(other.origins);
        let exact = matches!((&self.body, &other.body), (Body::Literal(_), Body::Literal(_)));
        self.body = match (std::mem::take(&mut self.body), other.body) {
            (Body::Empty, body) | (body, Body::Empty) => body,
            (Body::Literal(mut text) | Body::Template(mut text), Body::Literal(more) | Body::Template(more)) => {
                Text::make_mut(&mut text).push_str(&more);
                if exact { Body::Literal(text) } else { Body::Template(text) }
            }
            // Text that is not known must not hide the known text around it.
            (Body::Literal(text) | Body::Template(text), _) | (_, Body::Literal(text) | Body::Template(text)) => {
                Body::Template(text)
            }
            _ => Body::Unknown,
        };
    }

    /// What is known of a stream that is one of these two.
    pub fn merge(&mut self, other: &Self) {
        self.origins.extend(other.origins.iter().cloned());
        if self.body != other.body {
            self.append(other.clone());
            self.body = match std::mem::take(&mut self.body) {
                Body::Literal(text) | Body::Template(text) => Body::Template(text),
                _ => Body::Unknown,
            };
        }
    }
}

impl From<Body> for Stream {
    fn from(body: Body) -> Self {
        Self { body, origins: Origins::new() }
    }
}

impl From<Field> for Stream {
    fn from(field: Field) -> Self {
        let body = if field.guess.is_none() { Body::Literal } else { Body::Template };
        Self { body: body(field.text.into()), origins: field.origins }
    }
}
