//! What an agent is told when it starts work in an activated project.

use std::collections::BTreeSet;
use std::path::Path;

use bearing_catalogue::secrets::mask;
use bearing_model::proof::some_of;
use bearing_skills::{guide, protocol};
use bearing_workspace::git::Status;
use bearing_workspace::handoff::Handoff;
use bearing_workspace::snapshot::is_own_output;

use crate::hook::Hook;

/// In bytes, like the budget for all that an agent always has in context.
const LONGEST_LINE: usize = 240;

/// The rules, and at most five lines on where the project stands.
pub fn for_session(hook: &Hook, status: Option<&Status>) -> String {
    let lines = [status.map(git), Some(checks(hook)), crate::journey::brief(hook), handoff(hook)].into_iter().flatten();
    let lines = lines.map(|line| fitted(mask(&line).replace(char::is_control, " ")));
    format!("{}\n\n{}", rules(hook), lines.chain(spelling(hook)).collect::<Vec<_>>().join("\n"))
}

/// A subagent gets its bearings from whoever started it, so it needs only the rules.
pub fn for_subagent(hook: &Hook) -> String {
    [rules(hook)].into_iter().chain(spelling(hook)).collect::<Vec<_>>().join("\n\n")
}

fn rules(hook: &Hook) -> String {
    if hook.host().can.shows_skill_descriptions {
        protocol().to_owned()
    } else {
        format!("{}\n\n{}", protocol(), guide())
    }
}

fn fitted(mut line: String) -> String {
    if line.len() > LONGEST_LINE {
        line.truncate(line.floor_char_boundary(LONGEST_LINE - '…'.len_utf8()));
        line.push('…');
    }
    line
}

fn git(status: &Status) -> String {
    let branch = status.branch.as_deref().map_or_else(|| "Detached HEAD".to_owned(), |name| format!("Branch {name}"));
    let commit =
        status.head.as_deref().map_or_else(|| "before its first commit".to_owned(), |id| format!("at {id:.7}"));
    let (own, work): (Vec<&Path>, _) =
        status.changed.iter().map(|changed| &*changed.path).partition(|path| is_own_output(path));
    // A Journey's many files would crowd out the work.
    let folders: BTreeSet<&Path> = own.into_iter().filter_map(Path::parent).collect();
    match some_of(work.into_iter().chain(folders).map(Path::display)).as_str() {
        "" => format!("{branch} {commit}, with nothing uncommitted."),
        paths => format!("{branch} {commit}. Uncommitted: {paths}."),
    }
}

fn checks(hook: &Hook) -> String {
    match hook.settings().checks.as_slice() {
        [] => "bearing.toml gives no checks, so nothing can be verified.".to_owned(),
        checks => format!("Checks: {}.", some_of(checks.iter().map(|check| &check.name))),
    }
}

/// A note that cannot be read is reported by `bearing next`.
fn handoff(hook: &Hook) -> Option<String> {
    let handoff = Handoff::newest(&hook.project).ok()??;
    let step = handoff.next_step().map(|step| format!(" Its next step: {step}")).unwrap_or_default();
    Some(format!("Latest handoff: {} (`bearing next` compares it with git).{step}", handoff.path.display()))
}

fn spelling(hook: &Hook) -> Option<String> {
    Some(hook.bearing()).filter(|command| command != "bearing").map(|command| format!("Run `bearing` as `{command}`."))
}
