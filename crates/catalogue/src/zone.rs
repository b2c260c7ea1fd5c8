//! Where a path lies, which decides whose it is.

use std::path::{Path, PathBuf};

use bearing_model::Facts;

use crate::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Zone {
    /// In the project's folder, or in this worktree of it.
    Project(PathBuf),
    /// Temporary folders, package caches and pseudo-devices.
    Scratch,
    Outside,
}

/// Where hosts tell their agents to keep notes.
const AGENT_NOTES: [&str; 4] = [".claude/plans", ".claude/projects", ".codex/memories", ".cursor/projects"];

impl Zone {
    pub fn of(facts: &dyn Facts, path: &Path) -> Self {
        let places = facts.places();
        // A session that starts in the home folder does not make all of it the agent's to spend.
        let is_home = places.home.as_deref().is_some_and(|home| home.starts_with(&places.project));
        let in_home = places.home.as_deref().and_then(|home| path.strip_prefix(home).ok());
        let is_cache = in_home.is_some_and(|relative| paths::is_cache(relative) || is_agents_note(relative));
        if path.starts_with(&places.project) && !is_home {
            return Self::Project(places.project.clone());
        }
        if path.starts_with("/dev") && !paths::is_raw_device(path) && path != Path::new("/dev") {
            return Self::Scratch;
        }
        if let Some(checkout) = facts
            .checkout(path)
            .filter(|root| !is_home && repository(facts, root) == repository(facts, &places.project))
        {
            return Self::Project(checkout);
        }
        let holds = |inner: &Path| inner.starts_with(path);
        // The home folder is never temporary, even under a temp folder; a temp folder inside it is.
        let is_temp = |temp: &PathBuf| {
            path.starts_with(temp)
                && path != temp
                && places.home.as_deref().is_none_or(|home| in_home.is_none() || temp.starts_with(home) && temp != home)
        };
        let is_scratch = is_cache || places.temp.iter().any(is_temp);
        if is_scratch && !holds(&places.project) && !places.home.as_deref().is_some_and(holds) {
            Self::Scratch
        } else {
            Self::Outside
        }
    }
}

fn is_agents_note(from_home: &Path) -> bool {
    let is_transcript = from_home.extension().is_none_or(|extension| extension == "jsonl");
    !is_transcript && AGENT_NOTES.iter().any(|folder| from_home.starts_with(folder))
}

/// The git folder that a checkout shares with its other worktrees.
fn repository(facts: &dyn Facts, checkout: &Path) -> PathBuf {
    let dot_git = checkout.join(".git");
    let pointer = facts.read(&dot_git);
    let shared = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:")?.trim().rsplit_once("/worktrees/"));
    shared.map_or(dot_git, |(common, _)| checkout.join(common))
}
