//! What the evaluator knows about a value.

use std::borrow::Cow;
use std::ops::Range;

use crate::code::syntax::Function;
use crate::code::{Part, Source, Word};

/// More than any real expression draws on.
const MAX_SOURCES: usize = 16;

#[derive(Clone, Debug, Default)]
pub enum Value<'a> {
    #[default]
    Unknown,
    /// What a branch that was not taken gives.
    Nothing,
    Flag(bool),
    Number(usize),
    Text(Word),
    /// An object such as `pathlib.Path`, whose methods touch the file.
    Path(Word),
    /// The extension of a listed file.
    Extension,
    Regex(&'a str),
    /// A dotted name that the code does not define: a module, a member of one, or a built-in.
    Symbol(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Record(Vec<(&'a str, Value<'a>)>),
    Function(&'a Function<'a>),
    /// Holds some of what these sources hold.
    Data(Vec<Source>),
    /// Data parsed from JSON or the like. A loop over it sees only keys.
    Object(Vec<Source>),
    /// Something split at `=` or `:`, whose first piece is a name and no secret.
    Pair(Vec<Source>),
    /// A map from names to what these sources hold, such as the environment.
    Settings(Vec<Source>),
    /// A file open for writing: the indices of its operations, and whether it was read before.
    Writer {
        ops: Range<usize>,
        read: bool,
    },
    Downloaded,
    /// A database in memory, or anything got from one.
    Scratch,
    /// The database in this file, or anything got from it.
    Database(Word),
    /// A client of a service, as the command that does the same.
    Client(Word),
    /// The outcome of comparing a listed file's name with these patterns.
    NameTest {
        patterns: Vec<String>,
        negated: bool,
    },
}

impl<'a> Value<'a> {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn content_of(path: Word) -> Self {
        Self::Data(vec![Source::File(path)])
    }

    /// A value made out of these.
    pub fn mix<'v>(values: impl IntoIterator<Item = &'v Self>) -> Self
    where
        'a: 'v,
    {
        let mut sources = Vec::new();
        for value in values {
            if matches!(value, Self::Downloaded) {
                return Self::Downloaded;
            }
            value.collect_sources(&mut sources);
        }
        if sources.is_empty() { Self::Unknown } else { Self::Data(sources) }
    }

    pub fn word(&self) -> Word {
        match self {
            Self::Text(word) | Self::Path(word) => word.clone(),
            Self::Number(number) if *number != usize::MAX => number.to_string().as_str().into(),
            _ => Part::Unknown.into(),
        }
    }

    pub fn as_word(&self) -> Option<&Word> {
        match self {
            Self::Text(word) | Self::Path(word) => Some(word),
            _ => None,
        }
    }

    pub fn literal(&self) -> Option<&str> {
        self.as_word()?.literal()
    }

    /// Each item of a list, or the value alone.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            other => std::slice::from_ref(other),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().rev().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    /// What a loop over the value sees.
    pub fn elements(self) -> Vec<Self> {
        match self {
            Self::List(items) => items,
            Self::Record(fields) if !fields.is_empty() => fields.iter().map(|(key, _)| Self::text(key)).collect(),
            Self::Pair(sources) => vec![Self::Data(sources)],
            Self::Data(_) | Self::Downloaded => vec![self],
            _ => vec![Self::Unknown],
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Flag(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(fields) => fields.iter().map(|(key, value)| (*key, value.to_json())).collect(),
            other => other.literal().into(),
        }
    }

    /// What printing the value would show.
    pub fn sources(&self) -> Vec<Source> {
        let mut sources = Vec::new();
        self.collect_sources(&mut sources);
        sources
    }

    fn collect_sources(&self, found: &mut Vec<Source>) {
        let mut add = |source: Source| {
            if found.len() < MAX_SOURCES && !found.contains(&source) {
                found.push(source);
            }
        };
        match self {
            Self::Data(sources) | Self::Object(sources) | Self::Pair(sources) | Self::Settings(sources) => {
                sources.iter().cloned().for_each(add)
            }
            Self::Text(word) => word.0.iter().for_each(|part| match part {
                Part::Variable(name) if name != "HOME" && name != "PWD" => add(Source::Variable(name.clone())),
                _ => {}
            }),
            Self::List(items) => items.iter().for_each(|item| item.collect_sources(found)),
            Self::Record(fields) => fields.iter().for_each(|(_, value)| value.collect_sources(found)),
            _ => {}
        }
    }

    /// Roughly the bytes that a copy takes. It doubles with each level, so a bound on weight also bounds depth.
    pub fn weight(&self) -> usize {
        let nested = |inner: usize| inner.saturating_mul(2);
        let weight = match self {
            Self::Text(word) | Self::Path(word) | Self::Client(word) => word.weight(),
            Self::Symbol(name) => name.len(),
            Self::List(items) => nested(items.iter().map(Self::weight).fold(0, usize::saturating_add)),
            Self::Record(fields) => {
                nested(fields.iter().map(|(_, value)| value.weight()).fold(0, usize::saturating_add))
            }
            Self::NameTest { patterns, .. } => patterns.iter().map(|pattern| 8 + pattern.len()).sum(),
            Self::Data(sources) | Self::Object(sources) | Self::Pair(sources) | Self::Settings(sources) => sources
                .iter()
                .map(|source| match source {
                    Source::File(path) => path.weight(),
                    Source::Variable(name) => name.len(),
                    Source::Environment => 0,
                })
                .sum(),
            _ => 0,
        };
        weight.saturating_add(8)
    }
}

/// The arguments of one call.
#[derive(Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Value<'a>>,
    pub named: Vec<(&'a str, Value<'a>)>,
}

impl<'a> From<Vec<Value<'a>>> for Arguments<'a> {
    fn from(positional: Vec<Value<'a>>) -> Self {
        Self { positional, named: Vec::new() }
    }
}

impl<'a> Arguments<'a> {
    pub fn at(&self, index: usize) -> &Value<'a> {
        self.positional.get(index).unwrap_or(&Value::Nothing)
    }

    /// The argument at `index`, or the one passed under one of these names.
    pub fn get(&self, index: usize, names: &[&str]) -> &Value<'a> {
        names.iter().find_map(|name| self.option(name)).unwrap_or_else(|| self.at(index))
    }

    /// A keyword argument, or a field of an options object.
    pub fn option(&self, name: &str) -> Option<&Value<'a>> {
        let keyword = self.named.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
        keyword.or_else(|| self.positional.iter().find_map(|value| value.field(name)))
    }

    pub fn enabled(&self, name: &str) -> bool {
        self.option(name).is_some_and(|value| !matches!(value, Value::Flag(false)))
    }

    pub fn all(&self) -> impl Iterator<Item = &Value<'a>> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }
}
