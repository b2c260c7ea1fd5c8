//! The entries of a config file that make the guard quieter, and which of a project's the owner has approved.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use bearing_model::Verdict;
use bearing_model::config::{Config, Settings};
use serde::{Deserialize, Serialize};

use crate::{Dirs, Project, Result, store};

/// Each is approved by itself, so that other edits to the file do not send the owner back to approve it again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Loosening {
    Allow(String),
    Advise(String),
    Except(String),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Approved {
    entries: BTreeSet<Loosening>,
}

impl store::Format for Approved {
    const VERSION: u32 = 1;
}

impl Loosening {
    pub(super) fn all_in(config: &Config) -> Vec<Self> {
        let allow = config.guard.allow.iter().cloned().map(Self::Allow);
        let advise = config.guard.advise.iter().cloned().map(Self::Advise);
        allow.chain(advise).chain(config.areas.except.iter().cloned().map(Self::Except)).collect()
    }

    pub(super) fn apply(self, settings: &mut Settings) {
        let (rule, verdict) = match self {
            Self::Allow(rule) => (rule, Verdict::Pass),
            Self::Advise(rule) => (rule, Verdict::Advise),
            Self::Except(glob) => return settings.areas.except.push(glob),
        };
        let set = settings.verdicts.entry(rule).or_insert(verdict);
        *set = verdict.max(*set);
    }
}

impl fmt::Display for Loosening {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Allow(rule) => write!(out, "guard.allow {rule:?}"),
            Self::Advise(rule) => write!(out, "guard.advise {rule:?}"),
            Self::Except(glob) => write!(out, "areas.except {glob:?}"),
        }
    }
}

pub fn approved(project: &Project, dirs: &Dirs) -> Result<BTreeSet<Loosening>> {
    Ok(store::load::<Approved>(&file(project, dirs))?.unwrap_or_default().entries)
}

pub fn approve(project: &Project, dirs: &Dirs, entries: &[Loosening]) -> Result<()> {
    store::update(&file(project, dirs), |approved: &mut Approved| approved.entries.extend(entries.iter().cloned()))
}

pub fn revoke(project: &Project, dirs: &Dirs, entry: &Loosening) -> Result<()> {
    store::update(&file(project, dirs), |approved: &mut Approved| approved.entries.retain(|other| other != entry))
}

fn file(project: &Project, dirs: &Dirs) -> PathBuf {
    project.state_dir(dirs).join("config.json")
}
