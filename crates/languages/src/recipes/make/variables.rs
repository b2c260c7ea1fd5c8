//! Make's variables and its text functions.

use std::collections::BTreeMap;

use super::stem;
use crate::recipes::{Fuel, MAX_DEPTH, UNKNOWN};

enum Definition {
    /// Expanded at each use.
    Deferred(String),
    Expanded(String),
    /// Given on the command line, so the file cannot change it.
    Fixed(String),
}

pub struct Variables {
    definitions: BTreeMap<String, Definition>,
    depth: usize,
    pub fuel: Fuel,
}

impl Variables {
    pub fn new(makefile: &str, overrides: &[(&str, &str)]) -> Self {
        let built_in =
            [("MAKE", "make"), ("RM", "rm -f"), ("CC", "cc"), ("CXX", "c++"), ("CURDIR", "${PWD}"), ("SHELL", "sh")];
        let built_in = built_in.map(|(name, value)| (name.to_owned(), Definition::Expanded(value.to_owned())));
        let fixed = overrides.iter().map(|(name, value)| ((*name).to_owned(), Definition::Fixed((*value).to_owned())));
        Self { definitions: built_in.into_iter().chain(fixed).collect(), depth: 0, fuel: Fuel::for_text(makefile) }
    }

    pub fn defined(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.definitions.insert(name.to_owned(), Definition::Expanded(value));
    }

    pub fn assign(&mut self, name: &str, operator: &str, value: &str) {
        let expanded = if operator == "=" || operator == "?=" { String::new() } else { self.expand(value) };
        let definition = match (operator, self.definitions.get_mut(name)) {
            (_, Some(Definition::Fixed(_))) | ("?=", Some(_)) => return,
            ("+=", Some(Definition::Deferred(text))) => return text.extend([" ", value]),
            ("+=", Some(Definition::Expanded(text))) => return text.extend([" ", &expanded]),
            ("!=", _) => Definition::Expanded(UNKNOWN.to_owned()),
            ("=" | "?=" | "+=", _) => Definition::Deferred(value.to_owned()),
            _ => Definition::Expanded(expanded),
        };
        self.definitions.insert(name.to_owned(), definition);
    }

    pub fn expand(&mut self, mut text: &str) -> String {
        if self.depth >= MAX_DEPTH || !self.fuel.spend(text.len()) {
            return UNKNOWN.to_owned();
        }
        self.depth += 1;
        let mut expanded = String::new();
        while let Some((before, after)) = text.split_once('$') {
            expanded.push_str(before);
            let (reference, rest) = match after.split_at_checked(1).unwrap_or(("", after)) {
                ("(", inside) => split_outside_brackets(inside, ')').unwrap_or((inside, "")),
                ("{", inside) => split_outside_brackets(inside, '}').unwrap_or((inside, "")),
                letter => letter,
            };
            expanded.push_str(&if reference == "$" { "$".to_owned() } else { self.reference(reference) });
            text = rest;
        }
        self.depth -= 1;
        expanded + text
    }

    fn reference(&mut self, reference: &str) -> String {
        if let Some((function, arguments)) = reference.split_once(' ') {
            return self.function(function, arguments.trim_start()).unwrap_or_else(|| UNKNOWN.to_owned());
        }
        let name = self.expand(reference);
        if let Some((name, change)) = name.split_once(':')
            && let Some((from, to)) = change.split_once('=')
        {
            let wild = if from.contains('%') { "" } else { "%" };
            let changed = self.function("patsubst", &format!("{wild}{from},{wild}{to},$({name})"));
            return changed.unwrap_or_else(|| UNKNOWN.to_owned());
        }
        match self.definitions.get(&name) {
            Some(Definition::Deferred(text) | Definition::Fixed(text)) if self.fuel.spend(text.len()) => {
                self.expand(&text.clone())
            }
            Some(Definition::Expanded(text)) if self.fuel.spend(text.len()) => text.clone(),
            None if matches!(name.as_str(), "HOME" | "PWD" | "TMPDIR" | "USER") => format!("${{{name}}}"),
            _ => UNKNOWN.to_owned(),
        }
    }

    fn function(&mut self, name: &str, mut text: &str) -> Option<String> {
        let mut arguments = Vec::new();
        while let Some((argument, rest)) = split_outside_brackets(text, ',') {
            arguments.push(self.expand(argument));
            text = rest;
        }
        arguments.push(self.expand(text));
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        // Each word of the last argument may take on all of the others.
        let (words, others) = arguments.split_last()?;
        let growth = others.iter().map(|other| other.len()).sum::<usize>().saturating_mul(words.len());
        if !self.fuel.spend(growth / 4) {
            return None;
        }
        let each = |change: &dyn Fn(&str) -> String| words.split_whitespace().map(change).collect::<Vec<_>>().join(" ");
        Some(match (name, arguments.as_slice()) {
            ("shell", ["pwd"]) => "${PWD}".to_owned(),
            ("info" | "warning" | "error" | "eval", _) => String::new(),
            ("strip" | "sort" | "wildcard" | "abspath" | "realpath", [_]) => each(&str::to_owned),
            ("addprefix", [prefix, _]) => each(&|word| format!("{prefix}{word}")),
            ("addsuffix", [suffix, _]) => each(&|word| format!("{word}{suffix}")),
            ("subst", [from, to, text]) if !from.is_empty() => text.replace(from, to),
            ("patsubst", [from, to, _]) => {
                each(&|word| stem(from, word).map_or_else(|| word.to_owned(), |stem| to.replacen('%', stem, 1)))
            }
            ("if", [test, then, otherwise @ ..]) if !test.contains(UNKNOWN) => {
                if test.trim().is_empty() {
                    otherwise.concat()
                } else {
                    (*then).to_owned()
                }
            }
            ("call", [function, values @ ..]) => {
                values.iter().zip(1..).for_each(|(value, number)| self.set(&number.to_string(), (*value).to_owned()));
                self.expand(&format!("$({})", function.trim()))
            }
            _ => return None,
        })
    }
}

/// Splits at the first `mark` that is in no brackets.
pub fn split_outside_brackets(text: &str, mark: char) -> Option<(&str, &str)> {
    let mut open = 0_usize;
    text.split_once(|c| {
        let found = c == mark && open == 0;
        match c {
            '(' | '{' => open += 1,
            ')' | '}' => open = open.saturating_sub(1),
            _ => {}
        }
        found
    })
}
