//! Shell wildcards, matched against text and against the modelled files.

use glob::{MatchOptions, Pattern};

/// A glob that names more files than this is left as it is written.
const MOST_MATCHES: usize = 50_000;
/// Trimming tries every split of a value, so only values the size of a path are trimmed.
const LONGEST_TRIMMED: usize = 1024;

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?']) || text.contains("!(") || text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
}

/// As in `case` and `find -name`: wildcards match anything, slashes and leading dots too.
pub fn matches(pattern: &str, text: &str) -> bool {
    matcher(pattern, MatchOptions::new())(text)
}

pub fn matcher(pattern: &str, options: MatchOptions) -> impl Fn(&str) -> bool + use<> {
    let negated = pattern.strip_prefix("!(").and_then(|rest| rest.strip_suffix(')'));
    let compile = |pattern: &str| {
        let mut single_stars: Vec<char> = pattern.replace("[^", "[!").chars().collect();
        single_stars.dedup_by(|next, previous| (*previous, *next) == ('*', '*'));
        Pattern::new(&String::from_iter(single_stars)).or_else(|_| Pattern::new(&Pattern::escape(pattern))).ok()
    };
    let patterns: Vec<Pattern> = match negated {
        Some(alternatives) => alternatives.split('|').filter_map(compile).collect(),
        None => compile(pattern).into_iter().collect(),
    };
    let negated = negated.is_some();
    move |text| {
        let hidden = negated && options.require_literal_leading_dot && text.starts_with('.');
        !hidden && patterns.iter().any(|pattern| pattern.matches_with(text, options)) != negated
    }
}

/// The paths that a glob names. `list` gives a folder's names, or `None` for anything else.
pub fn expand(pattern: &str, list: &dyn Fn(&str) -> Option<Vec<String>>) -> Vec<String> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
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
            let wanted = matcher(name, options);
            let within = |dir: &String| {
                let names = list(dir).unwrap_or_default().into_iter().filter(|name| wanted(name));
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
    let fits = matcher(pattern, MatchOptions::new());
    let splits = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    let mut kept =
        splits.filter_map(|(head, tail)| if suffix { fits(tail).then_some(head) } else { fits(head).then_some(tail) });
    let chosen = if suffix == longest { kept.next() } else { kept.next_back() };
    Some(chosen.unwrap_or(text).to_owned())
}
