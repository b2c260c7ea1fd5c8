//! `area`: changing protected code in an activated project.

use std::path::{Path, PathBuf};

use bearing_catalogue::{paths, rules};
use bearing_model::{Change, Effect, Entry, Finding};

use super::Case;
use crate::areas;

/// How far below a removed folder a protected area is looked for.
const DEEPEST: usize = 3;

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let path = case.changed().filter(|_| case.settings.activated)?;
    if matches!(case.effect, Effect::Write { change: Change::Mode, .. })
        || case.removes() && case.facts.entry(path).is_none()
    {
        return None;
    }
    let area = area_within(case, path, case.in_project(path)?, if case.removes() { DEEPEST } else { 0 })?;
    if is_scratch_copy(case, path) {
        return None;
    }
    let harm = format!("change {}, in the protected area {}", case.facts.places().shown(path), area.root);
    Some(Finding::new(&rules::area::CHANGE, area.root).harming(harm))
}

/// Whether the agent deletes a folder that it made itself, and that git knows nothing of.
fn is_scratch_copy(Case { effect, facts, .. }: &Case<'_>, path: &Path) -> bool {
    let is_untracked = |root: PathBuf| facts.history().tracked(&root, path).is_ok_and(|files| files.is_empty());
    matches!(effect, Effect::Delete { .. })
        && facts.entry(path) == Some(Entry::Dir)
        && facts.is_agents_own(path)
        && facts.checkout(path).is_some_and(is_untracked)
}

fn area_within(case: &Case<'_>, path: &Path, relative: &Path, depth: usize) -> Option<areas::Protected> {
    if paths::is_rebuildable(relative) || relative.starts_with(".git") {
        return None;
    }
    areas::protecting(&case.settings.areas, relative).or_else(|| {
        let names = (depth > 0 && case.facts.entry(path) == Some(Entry::Dir)).then(|| case.facts.list(path))?;
        names.iter().find_map(|name| area_within(case, &path.join(name), &relative.join(name), depth - 1))
    })
}
