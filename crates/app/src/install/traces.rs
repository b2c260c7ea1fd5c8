//! What a host itself has noted about Bearing, in files that Bearing never wrote to.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::Change;
use super::settings::{Settings, is_own};
use super::site::Site;

/// A file that cannot be read or written keeps its notes, which do no harm.
pub fn removals(site: &Site<'_>, uninstalling: &[Change]) -> Vec<Change> {
    let notes = site.layout.notes.iter().filter_map(|(file, lists)| without_notes(&site.root.join(file), lists));
    let trust = site.target.recipe.trust_by_position.as_ref().zip(site.home()).and_then(|(file, home)| {
        let hooks = uninstalling.iter().find(|change| Some(change.path.as_path()) == site.hook_file())?;
        without_trust(&home.join(file), hooks)
    });
    notes.chain(trust).filter(|change| change.ensure_possible().is_ok()).collect()
}

fn without_notes(path: &Path, lists: &[String]) -> Option<Change> {
    let now = fs::read(path).ok()?;
    let settings = Settings::parse(&now).ok()?;
    for list in lists {
        settings.remove_keys(list, |key| key == "bearing@skills-dir" || key.starts_with("bearing:"));
    }
    Change::shared(path, Some(&now), Some(&settings.bytes()))
}

/// Codex keeps a table `[hooks.state."FILE:event:group:handler"]` for each hook. Bearing's go, and those of the hooks
/// that move up are renamed, or Codex would stop running them. Lines are edited so that all others stay as they are.
fn without_trust(path: &Path, hooks: &Change) -> Option<Change> {
    let moves = moves(&fs::read(&hooks.path).ok()?, hooks.bytes().unwrap_or_default())?;
    let file = hooks.path.canonicalize().ok()?;
    let now = fs::read_to_string(path).ok()?;
    let (mut lines, mut is_dropped) = (Vec::<String>::new(), false);
    for line in now.split_inclusive('\n') {
        if !line.starts_with('[') {
            let is_setting = line.contains('=') && !line.trim_start().starts_with('#');
            lines.extend((!(is_dropped && is_setting)).then(|| line.to_owned()));
            continue;
        }
        let moved = trusted_position(line, &file).and_then(|position| moves.get_key_value(&position));
        is_dropped = matches!(moved, Some((_, None)));
        match moved {
            Some((_, None)) => drop(lines.pop_if(|above| above.trim().is_empty())),
            Some((old, Some(new))) => lines.push(line.replace(old, new)),
            None => lines.push(line.to_owned()),
        }
    }
    let wanted = lines.concat();
    wanted.parse::<toml::Table>().ok()?;
    Change::shared(path, Some(now.as_bytes()), Some(wanted.as_bytes()))
}

/// `event:group:handler`, if this is the heading of the trust in a hook of `file`.
fn trusted_position(heading: &str, file: &Path) -> Option<String> {
    let heading: toml::Table = heading.parse().ok()?;
    let key = heading.get("hooks")?.get("state")?.as_table()?.keys().next()?;
    let (source, position) = key.split_at(key.rmatch_indices(':').nth(2)?.0);
    (Path::new(source).canonicalize().ok()? == file).then(|| position.trim_start_matches(':').to_owned())
}

/// Where each hook will be. Bearing's will be nowhere.
fn moves(before: &[u8], after: &[u8]) -> Option<BTreeMap<String, Option<String>>> {
    let mut kept = handlers(after)?.into_iter().map(|(position, _)| position);
    Some(handlers(before)?.into_iter().map(|(old, is_own)| (old, if is_own { None } else { kept.next() })).collect())
}

/// Each hook's position, and whether it is Bearing's.
fn handlers(file: &[u8]) -> Option<Vec<(String, bool)>> {
    let settings = Settings::parse(file).ok()?.value();
    let mut found = Vec::new();
    for (event, groups) in settings.get("hooks").and_then(Value::as_object).into_iter().flatten() {
        for (group, entry) in groups.as_array()?.iter().enumerate() {
            let hooks = entry.get("hooks").and_then(Value::as_array).into_iter().flatten().enumerate();
            found.extend(hooks.map(|(index, hook)| (format!("{}:{group}:{index}", snake_case(event)), is_own(hook))));
        }
    }
    Some(found)
}

fn snake_case(name: &str) -> String {
    let letter = |(index, letter): (usize, char)| {
        (index > 0 && letter.is_ascii_uppercase()).then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    };
    name.chars().enumerate().flat_map(letter).collect()
}
