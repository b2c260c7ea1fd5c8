//! Shell wildcards, matched against text and against the modelled files.

use std::path::Path;

use glob::{MatchOptions, Pattern};

use crate::value::Field;

/// A glob that names more files than this is left as it is written.
const MOST_MATCHES: usize = 50_000;
/// Trimming tries every split of a value, so only values the size of a path are trimmed.
const LONGEST_TRIMMED: usize = 1024;

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?'])
        || ["!(", "@(", "+("].iter().any(|group| text.contains(group))
        || text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
}

pub fn matches(pattern: &str, text: &str) -> bool {
    Matcher::new(pattern).fits(text)
}

pub struct Matcher {
    alternatives: Vec<Pattern>,
    /// `!(a|b)`
    negated: bool,
    options: MatchOptions,
}

impl Matcher {
    /// As in `case` and `find -name`: wildcards match anything, slashes and leading dots too.
    pub fn new(pattern: &str) -> Self {
        let negated = pattern.strip_prefix("!(").and_then(|rest| rest.strip_suffix(')'));
        let alternatives = match negated {
            Some(alternatives) => alternatives.split('|').filter_map(compile).collect(),
            None => choices(pattern).iter().filter_map(|choice| compile(choice)).collect(),
        };
        Self { alternatives, negated: negated.is_some(), options: MatchOptions::new() }
    }

    pub fn ignoring_case(pattern: &str) -> Self {
        Self { options: MatchOptions { case_sensitive: false, ..MatchOptions::new() }, ..Self::new(pattern) }
    }

    /// As the shell matches file names.
    fn skipping_hidden(pattern: &str) -> Self {
        Self {
            options: MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() },
            ..Self::new(pattern)
        }
    }

    pub fn fits(&self, text: &str) -> bool {
        let hidden = self.negated && self.options.require_literal_leading_dot && text.starts_with('.');
        !hidden && self.alternatives.iter().any(|pattern| pattern.matches_with(text, self.options)) != self.negated
    }
}

/// Patterns of files, as `--exclude` and `--include` take them. One with no slash matches a name at any depth.
#[derive(Default)]
pub struct Patterns(Vec<Matcher>);

impl Patterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a Field>) -> Self {
        let bare = |pattern: &'a Field| pattern.trim_start_matches("./").trim_start_matches("**/").trim_matches('/');
        Self(patterns.into_iter().map(|pattern| Matcher::new(bare(pattern))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a relative path, or a folder above it, matches.
    pub fn cover(&self, path: &Path) -> bool {
        let spellings = path.ancestors().filter_map(|above| Some([above.as_os_str(), above.file_name()?])).flatten();
        spellings.map(|name| name.to_string_lossy()).any(|name| self.0.iter().any(|pattern| pattern.fits(&name)))
    }
}

/// The plain patterns behind `*.@(md|txt)`. A repeated group is taken to occur once.
fn choices(pattern: &str) -> Vec<String> {
    let group = ["@(", "+("].iter().find_map(|mark| pattern.split_once(mark));
    match group.and_then(|(start, rest)| Some((start, rest.split_once(')')?))) {
        Some((start, (choices, end))) => choices.split('|').map(|choice| [start, choice, end].concat()).collect(),
        None => vec![pattern.to_owned()],
    }
}

fn compile(pattern: &str) -> Option<Pattern> {
    let mut single_stars: Vec<char> = pattern.replace("[^", "[!").chars().collect();
    single_stars.dedup_by(|next, previous| (*previous, *next) == ('*', '*'));
    Pattern::new(&String::from_iter(single_stars)).or_else(|_| Pattern::new(&Pattern::escape(pattern))).ok()
}

/// The paths that a glob names. `list` gives a folder's names, or `None` for anything else.
pub fn expand(pattern: &str, hidden_too: bool, list: &dyn Fn(&str) -> Option<Vec<String>>) -> Vec<String> {
    let mut found = vec![String::new()];
    let mut searching = false;
    for component in pattern.split_inclusive('/') {
        let name = component.trim_end_matches('/');
        let slash = component.strip_prefix(name).unwrap_or_default();
        searching |= is_pattern(name);
        found = if !searching || matches!(name, "" | "." | "..") {
            found.into_iter().map(|path| path + component).collect()
        } else if component == "**/" {
            folders_below(found, list)
        } else {
            let wanted = if hidden_too { Matcher::new(name) } else { Matcher::skipping_hidden(name) };
            let within = |dir: &String| {
                let names = list(dir).unwrap_or_default().into_iter().filter(|name| wanted.fits(name));
                names.map(|name| format!("{dir}{name}{slash}")).collect::<Vec<_>>()
            };
            found.iter().flat_map(within).filter(|path| slash.is_empty() || list(path).is_some()).collect()
        };
        if found.len() > MOST_MATCHES {
            return Vec::new();
        }
    }
    found
}

/// `**/` as zsh reads it, which covers what bash would match.
fn folders_below(mut pending: Vec<String>, list: &dyn Fn(&str) -> Option<Vec<String>>) -> Vec<String> {
    let mut folders = Vec::new();
    while let Some(dir) = pending.pop().filter(|_| folders.len() <= MOST_MATCHES) {
        if let Some(names) = list(&dir) {
            pending.extend(names.iter().filter(|name| !name.starts_with('.')).map(|name| format!("{dir}{name}/")));
            folders.push(dir);
        }
    }
    folders
}

/// `${text#pattern}` and its three relatives.
pub fn trim(text: &str, pattern: &str, suffix: bool, longest: bool) -> Option<String> {
    if text.len() > LONGEST_TRIMMED {
        return None;
    }
    let pattern = Matcher::new(pattern);
    let splits = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    let mut kept =
        splits.filter_map(
            |(head, tail)| if suffix { pattern.fits(tail).then_some(head) } else { pattern.fits(head).then_some(tail) },
        );
    let chosen = if suffix == longest { kept.next() } else { kept.next_back() };
    Some(chosen.unwrap_or(text).to_owned())
}
