use std::path::{Path, PathBuf};

use bearing_model::config::Settings;
use bearing_model::{Action, Facts, Finding, Step, Verdict};

/// What an action would do, and what the rules say to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assessment {
    pub steps: Vec<Step>,
    /// Strictest first.
    pub findings: Vec<Finding>,
    /// Unsaved files that the action would destroy, whoever's they are.
    pub at_risk: Vec<PathBuf>,
}

/// How far an assessment has come, for a caller that may have to answer before it ends.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// This step destroys something, and the facts that say whether it matters are being fetched.
    Weighing(&'a Step),
    /// The step that was being weighed is done with.
    Weighed,
    Found(&'a Finding),
}

impl Assessment {
    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(|finding| finding.verdict).max().unwrap_or_default()
    }
}

pub fn assess(
    _action: &Action,
    _cwd: &Path,
    _facts: &dyn Facts,
    _settings: &Settings,
    _watch: &mut dyn FnMut(Progress<'_>),
) -> Assessment {
    Assessment::default()
}
