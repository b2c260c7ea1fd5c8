//! The guard's verdict on an action, for the pre-tool hook and for `bearing check` alike.
//!
//! It records no decision, and writes only what the scene's `look` does.

use std::cmp::Reverse;
use std::path::Path;

use bearing_model::config::Settings;
use bearing_model::{Action, Finding, Verdict};
use bearing_policy::{Assessment, Progress, assess};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Disk, Project, Result};

/// How a gate sees a checkout's files: `Snapshot::take_in_hook`, or `Snapshot::peek` where nothing may be written.
pub type Look = fn(&Project, &Dirs) -> Result<Snapshot>;

/// Where an action would run.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub cwd: &'a Path,
    pub project: &'a Project,
    /// `None` without a home folder.
    pub dirs: Option<&'a Dirs>,
    pub settings: &'a Settings,
    pub disk: &'a Disk,
    pub look: Look,
}

/// The findings are the strictest first. Approvals are not applied.
pub fn judge(scene: Scene<'_>, action: &Action, watch: &mut dyn FnMut(Progress<'_>)) -> Assessment {
    let mut assessment = assess(action, scene.cwd, scene.disk, scene.settings, watch);
    for gate in GATES {
        gate(scene, &mut assessment, watch);
    }
    apply_settings(scene.settings, &mut assessment.findings);
    assessment
}

/// Adds findings that need Bearing's own records, or removes those that the records settle.
type Gate = fn(Scene<'_>, &mut Assessment, &mut dyn FnMut(Progress<'_>));

const GATES: &[Gate] = &[crate::shipping::gate, crate::journey::gate];

/// Gives the findings the verdicts that the owner set, drops those that pass, and puts the strictest first.
pub fn apply_settings(settings: &Settings, findings: &mut Vec<Finding>) {
    findings.retain_mut(|finding| {
        finding.verdict = settings.verdict_for(&finding.rule).unwrap_or(finding.verdict);
        finding.verdict != Verdict::Pass
    });
    findings.sort_by_key(|finding| Reverse(finding.verdict));
}
