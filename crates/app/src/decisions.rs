//! The guard's past decisions.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
pub use bearing_workspace::log::{Entry, Outcome};
use bearing_workspace::{Project, log};
use serde::Deserialize;

use crate::Context;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Within {
    /// The project and its worktrees.
    #[default]
    Project,
    All,
}

/// An entry is decoded only when it is reached.
pub fn newest_first(cx: &Context, within: Within) -> Result<impl Iterator<Item = Result<Entry>>> {
    let mut known = HashMap::new();
    let mut is_wanted = move |entry: &Entry| {
        within == Within::All || *known.entry(entry.project.clone()).or_insert_with_key(|root| is_ours(cx, root))
    };
    let entries = log::newest_first(&cx.dirs)?;
    Ok(entries.filter(move |entry| entry.as_ref().map_or(true, &mut is_wanted)).map(|entry| Ok(entry?)))
}

/// The latest ones, oldest first.
pub fn latest(cx: &Context, within: Within, most: usize) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = newest_first(cx, within)?.take(most).collect::<Result<_>>()?;
    entries.reverse();
    Ok(entries)
}

fn is_ours(Context { project: here, .. }: &Context, root: &Path) -> bool {
    // Outside git a project is the folder where its session started, which may be above this one.
    let is_around = root == here.root || (here.git.is_none() && here.root.starts_with(root));
    is_around || Project::around(root).is_worktree_of(here)
}
