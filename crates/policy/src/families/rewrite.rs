//! Tells an edit that arrives as a whole new file from an overwrite.

use std::collections::HashSet;
use std::path::Path;

use bearing_catalogue::paths;
use bearing_model::{Change, Content, Facts, Text};

/// Whether new content for an existing file carries its work on.
pub fn is_edit(facts: &dyn Facts, path: &Path, relative: &Path, content: &Content) -> bool {
    let Some(new) = text_of(facts, content).filter(|new| !new.trim().is_empty()) else { return false };
    let precious = paths::is_irreplaceable(relative) && relative.extension().is_none_or(|extension| extension != "sql");
    let is_source = matches!(content, Content::Literal(_)) && !precious && !paths::is_prose(relative);
    is_source
        || facts.read(path).is_some_and(|old| {
            let (kept, all) = surviving_lines(&old, &new);
            match content {
                _ if paths::is_secret_file(path) => kept == all,
                Content::Literal(_) => kept > 0 || all == 0,
                // A copy could be an older version, which keeps most lines and loses just the new work.
                _ => kept == all || kept * 2 >= all && new.len() >= old.len(),
            }
        })
}

pub fn text_of(facts: &dyn Facts, content: &Content) -> Option<Text> {
    match content {
        Content::Literal(text) => Some(text.clone()),
        Content::CopyOf(source) => facts.read(source),
        Content::Output => None,
    }
}

fn surviving_lines(old: &str, new: &str) -> (usize, usize) {
    let new: HashSet<&str> = new.lines().map(str::trim).collect();
    let old: Vec<&str> = old.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    (old.iter().filter(|line| new.contains(*line)).count(), old.len())
}

/// A file's text before and after a change. Where the whole cannot be had, these are the parts that are known.
pub fn before_and_after(facts: &dyn Facts, path: &Path, change: &Change) -> Option<(String, String)> {
    let old = facts.read(path).map(|text| text.to_string()).unwrap_or_default();
    let new = match change {
        Change::Replace(content) => text_of(facts, content)?.to_string(),
        Change::Append(content) => format!("{old}\n{}", text_of(facts, content)?),
        Change::Mode => old.clone(),
        Change::Edit(edits) if edits.is_empty() => return None,
        Change::Edit(edits) if edits.iter().all(|edit| !edit.old.is_empty() && old.contains(&edit.old)) => {
            edits.iter().fold(old.clone(), |text, edit| text.replacen(&edit.old, &edit.new, 1))
        }
        Change::Edit(edits) => {
            let (old, new): (Vec<&str>, Vec<&str>) =
                edits.iter().map(|edit| (edit.old.as_str(), edit.new.as_str())).unzip();
            return Some((old.join("\n"), new.join("\n")));
        }
    };
    Some((old, new))
}
