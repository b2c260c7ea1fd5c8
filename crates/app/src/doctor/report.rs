//! What the doctor found.

use jiff::Timestamp;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    /// At least one host is guarded, and no install has a fault.
    pub effective: bool,
    pub hosts: Vec<HostHealth>,
    /// What is amiss in Bearing's own settings and state.
    pub checks: Vec<Check>,
    /// Hosts that are on this machine and have no Bearing.
    pub without: Vec<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct HostHealth {
    pub name: &'static str,
    pub title: String,
    pub in_project: bool,
    /// False where only the skills are installed.
    pub has_hooks: bool,
    /// When the host itself last had a tool call judged.
    pub last_fired: Option<Timestamp>,
    pub checks: Vec<Check>,
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub state: State,
    pub finding: String,
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Good,
    Warning,
    /// The guard cannot be relied on.
    Fault,
}

impl Check {
    pub(super) fn good(finding: impl Into<String>) -> Self {
        Self { state: State::Good, finding: finding.into(), fix: None }
    }

    pub(super) fn warning(finding: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: State::Warning, finding: finding.into(), fix: Some(fix.into()) }
    }

    pub(super) fn fault(finding: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { state: State::Fault, ..Self::warning(finding, fix) }
    }
}

impl HostHealth {
    pub fn is_sound(&self) -> bool {
        has_no_fault(&self.checks)
    }
}

pub(super) fn has_no_fault(checks: &[Check]) -> bool {
    checks.iter().all(|check| check.state != State::Fault)
}
