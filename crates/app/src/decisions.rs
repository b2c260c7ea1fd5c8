//! The guard's past decisions.

use std::collections::HashMap;

use anyhow::Result;
pub use bearing_workspace::log::{Entry, Outcome};
use bearing_workspace::{Dirs, Project, log};

use crate::Context;

/// Those of the project and its worktrees, oldest first.
pub fn here(context: &Context) -> Result<Vec<Entry>> {
    let mut entries = everywhere(&context.dirs)?;
    let mut is_ours = HashMap::new();
    entries.retain(|entry| {
        *is_ours.entry(entry.project.clone()).or_insert_with_key(|root| {
            let here = &context.project;
            // Outside git a project is the folder where its session started, which may be above this one.
            let is_around = **root == *here.root || (here.git.is_none() && here.root.starts_with(&**root));
            is_around || Project::around(root).is_worktree_of(here)
        })
    });
    Ok(entries)
}

pub fn everywhere(dirs: &Dirs) -> Result<Vec<Entry>> {
    Ok(log::read(dirs)?)
}
