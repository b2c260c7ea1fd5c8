//! The guard's verdict on an action, with the effects behind it. Nothing is run or written.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_hook::{Scene, judge};
use bearing_model::{Action, Change, Content, Destination, Effect, Finding, Layer, Push, Verdict};
use bearing_workspace::approvals::Approvals;
use bearing_workspace::config::{self, Loaded, Loosening, Problem};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Disk, Project, log, resolved};
use serde::Serialize;

const LONGEST_TEXT: usize = 300;

/// Its texts are masked.
#[derive(Debug, Serialize)]
pub struct Checked {
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
    /// Findings that the owner has approved for good.
    pub approved: Vec<Finding>,
    pub effects: Vec<Described>,
    /// Protected areas count only once the project has a `bearing.toml`.
    pub activated: bool,
    pub config_problems: Vec<Problem>,
    /// Entries of `bearing.toml` that are not in force until the owner approves them.
    pub unapproved_config: Vec<Loosening>,
}

#[derive(Debug, Serialize)]
pub struct Described {
    pub fragment: String,
    pub effect: &'static str,
    pub object: String,
}

/// Judges as for a new session, to which all unsaved work is the owner's.
pub fn check(cwd: &Path, dirs: Option<&Dirs>, action: &Action) -> Result<Checked> {
    let project = &Project::around(cwd);
    let Loaded { settings, problems, waiting } = config::load(project, dirs);
    let (cwd, disk) = (resolved(cwd), Disk::new(project, dirs));
    let scene = Scene { cwd: &cwd, project, dirs, settings: &settings, disk: &disk, look: Snapshot::peek };
    let assessment = judge(scene, action, &mut |_| {});
    let approvals = dirs.map(|dirs| Approvals::load(project, dirs)).transpose()?.unwrap_or_default();
    let is_approved = |finding: &Finding| finding.verdict == Verdict::Ask && approvals.is_granted(finding, None);
    let (approved, findings): (_, Vec<_>) = assessment.findings.iter().map(log::masked).partition(is_approved);
    let effects = assessment.steps.iter().map(|step| {
        let (effect, object) = describe(&step.effect, &project.root);
        let fragment = log::excerpt(&step.fragment, LONGEST_TEXT);
        Described { fragment, effect, object: log::excerpt(&object, LONGEST_TEXT) }
    });
    Ok(Checked {
        verdict: findings.first().map_or(Verdict::Pass, |finding| finding.verdict),
        findings,
        approved,
        effects: effects.collect(),
        activated: settings.activated,
        config_problems: problems,
        unapproved_config: waiting,
    })
}

/// A path from the project's root if it is inside, and whole if not.
pub(crate) fn shown(path: &Path, root: &Path) -> String {
    let inside = path.strip_prefix(root).unwrap_or(path);
    if inside.as_os_str().is_empty() { ".".to_owned() } else { mask(&inside.to_string_lossy()).into_owned() }
}

fn describe(effect: &Effect, root: &Path) -> (&'static str, String) {
    let name = |path: &PathBuf| shown(path, root);
    let names = |paths: &[PathBuf]| paths.iter().map(name).collect::<Vec<_>>().join(", ");
    match effect {
        Effect::Run { program, args } => {
            ("run", [program].into_iter().chain(args).cloned().collect::<Vec<_>>().join(" "))
        }
        Effect::Write { path, change: Change::Replace(Content::CopyOf(from)) } => {
            ("write", format!("{}, a copy of {}", name(path), name(from)))
        }
        Effect::Write { path, change: Change::Replace(_) } => ("write", name(path)),
        Effect::Write { path, change: Change::Append(_) } => ("append", name(path)),
        Effect::Write { path, change: Change::Edit(_) } => ("edit", name(path)),
        Effect::Write { path, change: Change::Mode } | Effect::MakeExecutable { path } => ("chmod", name(path)),
        Effect::Delete { path } => ("delete", name(path)),
        Effect::MoveAway { path } => ("move", name(path)),
        Effect::Discard { paths, layer: Layer::Unstaged } => ("discard", format!("unstaged edits in {}", names(paths))),
        Effect::Discard { paths, layer: Layer::Tracked } => ("discard", format!("all edits in {}", names(paths))),
        Effect::Disclose { path, to } => (disclosure(*to), name(path)),
        Effect::DiscloseVariable { name, to } => (disclosure(*to), format!("${name}")),
        Effect::Commit { paths, .. } if paths.is_empty() => ("commit", "the index".to_owned()),
        Effect::Commit { paths, .. } => ("commit", format!("the index and {}", names(paths))),
        Effect::Push(Push { remote, source: None, destination, .. }) => {
            ("delete", format!("{destination} on {remote}"))
        }
        Effect::Push(Push { remote, source: Some(source), destination, forced, .. }) => {
            ("push", format!("{source} to {destination} on {remote}{}", if *forced { ", by force" } else { "" }))
        }
        Effect::DropBranch { branch, keeping: None, .. } => ("drop", format!("branch {branch}")),
        Effect::DropBranch { branch, keeping: Some(to), .. } => ("move", format!("branch {branch} to {to}")),
        Effect::DropStash { index: Some(index), .. } => ("drop", format!("stash@{{{index}}}")),
        Effect::DropStash { index: None, .. } => ("drop", "every stash".to_owned()),
        Effect::Listed { rule, target } => (rule.id, target.clone()),
    }
}

fn disclosure(to: Destination) -> &'static str {
    match to {
        Destination::Transcript => "show",
        Destination::Network => "send",
        Destination::Repository => "stage",
    }
}
