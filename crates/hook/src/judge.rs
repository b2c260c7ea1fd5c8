//! The guard's verdict on an action, for the pre-tool hook and for `bearing check` alike. It writes nothing.

use std::cmp::Reverse;
use std::path::Path;

use bearing_model::config::Settings;
use bearing_model::{Action, Finding, Verdict};
use bearing_policy::{Assessment, Progress, assess};
use bearing_workspace::{Dirs, Disk, Project};

/// Where an action would run.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub cwd: &'a Path,
    pub project: &'a Project,
    /// `None` without a home folder.
    pub dirs: Option<&'a Dirs>,
    pub settings: &'a Settings,
    pub disk: &'a Disk,
}

/// The findings are the strictest first. Approvals are not applied.
pub fn judge(scene: Scene<'_>, action: &Action, watch: &mut dyn FnMut(Progress<'_>)) -> Assessment {
    let mut assessment = assess(action, scene.cwd, scene.disk, scene.settings, watch);
    for gate in GATES {
        gate(scene, &mut assessment, watch);
    }
    assessment.findings.iter_mut().for_each(|finding| apply_settings(scene.settings, finding));
    assessment.findings.retain(|finding| finding.verdict != Verdict::Pass);
    assessment.findings.sort_by_key(|finding| Reverse(finding.verdict));
    assessment
}

/// Adds findings that need Bearing's own records, or removes those that the records settle.
type Gate = fn(Scene<'_>, &mut Assessment, &mut dyn FnMut(Progress<'_>));

const GATES: &[Gate] = &[crate::shipping::gate];

fn apply_settings(settings: &Settings, finding: &mut Finding) {
    finding.verdict = settings.verdict_for(&finding.rule).unwrap_or(finding.verdict);
}
