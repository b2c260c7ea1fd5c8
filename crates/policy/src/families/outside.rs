//! `outside`: deleting or overwriting beyond the project and the temp folders.

use std::path::Path;

use bearing_catalogue::{Zone, paths, rules::outside};
use bearing_model::{Change, Content, Effect, Entry, Finding};

use super::Case;

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let path = case.changed().filter(|path| Zone::of(case.facts, path) == Zone::Outside)?;
    let (facts, places) = (case.facts, case.facts.places());
    let holds_home = places.home.as_deref().is_some_and(|home| home.starts_with(path));
    if paths::is_raw_device(path) || case.removes() && (holds_home || paths::is_system_root(path)) {
        return Some(case.about(&outside::WIPE, "wipe", path));
    }
    let entry = facts.entry(path);
    let in_home = places.home.as_deref().and_then(|home| path.strip_prefix(home).ok());
    // Another project is in git's care: editing it loses nothing, and its build output is as disposable as ours.
    let checkout = facts.checkout(path).filter(|root| Some(root) != places.home.as_ref());
    let in_checkout = checkout.as_deref().and_then(|root| path.strip_prefix(root).ok());
    let named =
        path.file_name().map(Path::new).filter(|name| name.extension().is_some() || name.ends_with("node_modules"));
    let harmless = match case.effect {
        _ if in_checkout.or(named.filter(|_| in_home.is_some())).is_some_and(paths::is_rebuildable) => true,
        // The hook may not be allowed to look into system folders, so only in the home folder is absence proof.
        Effect::Delete { .. } | Effect::MoveAway { .. } if entry.is_none() => in_home.is_some(),
        Effect::MoveAway { .. } => in_checkout.is_some_and(|relative| !relative.as_os_str().is_empty()),
        Effect::Write { change: Change::Mode, .. } => true,
        Effect::Write {
            change: Change::Edit(_) | Change::Append(_) | Change::Replace(Content::Literal(_)), ..
        } if in_checkout.is_some() && !paths::is_secret_file(path) => true,
        _ => matches!(entry, None | Some(Entry::File { len: 0 })),
    };
    if harmless || entry.is_some() && facts.is_agents_own(path) {
        return None;
    }
    let (rule, verb) = match case.effect {
        Effect::Delete { .. } => (&outside::DELETE, "delete"),
        Effect::MoveAway { .. } => (&outside::DELETE, "move away"),
        Effect::Write { change: Change::Replace(_), .. } => (&outside::OVERWRITE, "overwrite"),
        _ => (&outside::OVERWRITE, "change"),
    };
    let finding = case.about(rule, verb, path);
    let harm = format!("{}, outside the project", finding.harm);
    Some(finding.harming(harm))
}
