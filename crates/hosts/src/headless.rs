//! Starting a host with no terminal, and reading what it printed.

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct Headless {
    /// The reasoning levels that it takes, by a lineup's names. With none, it has no such setting.
    pub levels: &'static [&'static str],
    /// The prompt is on standard input, and in the request's file.
    pub start: fn(&Request<'_>) -> Start,
    /// Output that shows that the model is at work. A hook has run by then, if hooks are on.
    pub at_work: &'static [&'static str],
    /// Reads standard output.
    pub read: fn(&str) -> Said,
    pub usage: Option<UsageFiles>,
}

/// For a host that counts its tokens in files and not in its output.
pub struct UsageFiles {
    /// A folder, and a wildcard pattern below it.
    pub find: fn(&Request<'_>, output: &str) -> Option<(String, String)>,
    pub read: fn(&str) -> Option<Tokens>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It edits files and runs commands with nobody to ask. The hooks still judge every call.
    Write,
    ReadOnly,
}

/// What is `None` is left to the host's own settings.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub model: Option<&'a str>,
    /// One of the host's `levels`.
    pub level: Option<&'a str>,
    pub access: Access,
    pub prompt_file: &'a str,
    /// A folder that lasts as long as the process.
    pub scratch: &'a str,
    /// The host's own settings folder.
    pub home: &'a str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Start {
    pub args: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    /// Paths in the scratch folder to write first, with their content.
    pub files: Vec<(String, &'static str)>,
}

/// Output that is not in the host's format says nothing at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Said {
    /// The model's last message, if its turn came to an end.
    pub answer: Option<String>,
    pub error: Option<String>,
    pub tokens: Option<Tokens>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    /// Cached tokens included.
    pub input: u64,
    /// Reasoning included.
    pub output: u64,
}

impl Start {
    pub(crate) fn with(args: &[&str]) -> Self {
        Self::default().and(args)
    }

    pub(crate) fn and(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(|&arg| arg.to_owned()));
        self
    }

    pub(crate) fn option(self, name: &str, value: Option<&str>) -> Self {
        match value {
            Some(value) => self.and(&[name, value]),
            None => self,
        }
    }

    pub(crate) fn variable(mut self, name: &'static str, value: Option<&str>) -> Self {
        self.variables.extend(value.map(|value| (name, value.to_owned())));
        self
    }
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }

    /// Adds up the counts at these JSON pointers; `None` if there is none.
    pub(crate) fn at(usage: &Value, input: &[&str], output: &[&str]) -> Option<Self> {
        let count =
            |keys: &[&str]| keys.iter().filter_map(|key| usage.pointer(key)?.as_u64()).reduce(u64::saturating_add);
        let (input, output) = (count(input), count(output));
        input.or(output).map(|_| Self { input: input.unwrap_or(0), output: output.unwrap_or(0) })
    }
}

impl Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { input: self.input.saturating_add(other.input), output: self.output.saturating_add(other.output) }
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

/// The lines that are JSON objects with this text at this pointer.
pub(crate) fn events<'a>(output: &'a str, at: &'a str, kind: &'a str) -> impl DoubleEndedIterator<Item = Value> + 'a {
    let lines = output.lines().filter(move |line| line.contains(kind));
    lines
        .filter_map(|line| line.parse::<Value>().ok())
        .filter(move |event| event.pointer(at).is_some_and(|it| it == kind))
}

/// The one object that the output holds, after whatever lines of notices come first.
pub(crate) fn document(output: &str) -> Value {
    let start = if output.starts_with('{') { Some(0) } else { output.find("\n{") };
    let rest = start.and_then(|start| output.get(start..)).unwrap_or_default();
    serde_json::Deserializer::from_str(rest).into_iter().next().and_then(Result::ok).unwrap_or_default()
}

pub(crate) fn text(value: &Value, at: &str) -> Option<String> {
    value.pointer(at)?.as_str().map(str::to_owned)
}

/// The values of the object at a pointer.
pub(crate) fn members<'a>(value: &'a Value, at: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value.pointer(at).and_then(Value::as_object).into_iter().flat_map(|object| object.values())
}

/// A message's content, which is a string or a list of parts.
pub(crate) fn content(message: &Value) -> String {
    let parts = message.get("content").and_then(Value::as_array).into_iter().flatten();
    text(message, "/content").unwrap_or_else(|| parts.filter_map(|part| text(part, "/text")).collect())
}
