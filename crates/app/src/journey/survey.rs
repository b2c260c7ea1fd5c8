//! What the project and this machine say about a plan: risky scopes, stopped proofs, missing capabilities, a route.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_journey::plan::Task;
use bearing_journey::{Plan, Recommendation, listed};
use bearing_model::config::Settings;
use bearing_model::{Action, Verdict, globs};
use bearing_policy::journey::risk_of;
use bearing_workspace::snapshot::PLANS_DIR;
use bearing_workspace::{Disk, Project, config, store};
use serde::Serialize;

use super::formatters;
use crate::{Context, Refusal};

/// Where hosts look for skills, below the project and the home folder.
const SKILL_HOMES: [&str; 8] = [".agents", ".claude", ".codex", ".gemini", ".grok", ".copilot", ".cursor", ".pi/agent"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Survey {
    pub recommendation: Recommendation,
    pub marks: Vec<Mark>,
    pub gaps: Vec<Gap>,
}

/// Something that the owner should see before approving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mark {
    /// A task's or a proof's id, or a check.
    pub on: String,
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "gap", rename_all = "kebab-case")]
pub enum Gap {
    /// No skill and no program has this name.
    MissingCapability { capability: String },
}

impl Survey {
    pub(super) fn of(cx: &Context, plan: &Plan) -> Result<Self> {
        let settings = config::load(&cx.project, Some(&cx.dirs)).settings;
        let mut marks = risky_tasks(cx, &settings, plan)?;
        let recommendation = Recommendation::for_plan(plan, marks.len());

        let unreviewed = marks.first().filter(|_| plan.settings.assurance.is_empty()).map(|mark| mark.on.clone());
        marks.extend(unreviewed.map(|on| Mark {
            on,
            what: "has no reviewer, so changing risky code will keep the Journey from closing".to_owned(),
        }));

        let configuring = plan.tasks.iter().filter(|task| plan.covers(task, Path::new(Project::CONFIG_FILE)));
        marks.extend(configuring.map(|task| Mark {
            on: task.id.clone(),
            what: format!("may change {}, and each such edit needs a yes of its own", Project::CONFIG_FILE),
        }));

        marks.extend(troubled_commands(cx, &settings, plan));
        Ok(Self { recommendation, marks, gaps: gaps(cx, plan) })
    }
}

fn risky_tasks(cx: &Context, settings: &Settings, plan: &Plan) -> Result<Vec<Mark>> {
    // Judging a path is the slow part, so only those in a scope are judged, and each of them once.
    let files: BTreeMap<PathBuf, OnceCell<Option<String>>> =
        cx.project.files()?.into_iter().map(|path| (path, OnceCell::new())).collect();
    let below = |base: PathBuf| files.range(base.clone()..).take_while(move |(path, _)| path.starts_with(&base));
    let touches = |task: &Task| {
        let named = task.writes.scope.iter().filter_map(|pattern| risk_of(&settings.areas, Path::new(pattern)));
        let near = task.writes.scope.iter().flat_map(|pattern| below(globs::base(pattern)));
        let found = near
            .filter(|(path, risk)| risk.get() != Some(&None) && plan.covers(task, path))
            .filter_map(|(path, risk)| risk.get_or_init(|| risk_of(&settings.areas, path)).clone());
        let risks: BTreeSet<String> = named.chain(found).collect();
        (!risks.is_empty()).then(|| Mark { on: task.id.clone(), what: format!("touches {}", listed(risks)) })
    };
    Ok(plan.tasks.iter().filter_map(touches).collect())
}

/// The proofs that the guard would stop, and the checks that would reject the Journey's records.
fn troubled_commands(cx: &Context, settings: &Settings, plan: &Plan) -> Vec<Mark> {
    let mut marks = Vec::new();
    let disk = Disk::new(&cx.project, Some(&cx.dirs));
    let assess = |command: &String| {
        let action = Action::Shell { command: command.clone(), dir: None };
        bearing_policy::assess(&action, &cx.project.root, &disk, settings, &mut |_| {})
    };
    for proof in &plan.proofs {
        let findings = assess(&proof.command).findings.into_iter();
        let stopped = findings.filter(|it| settings.verdict_for(&it.rule).unwrap_or(it.verdict) >= Verdict::Ask);
        marks.extend(stopped.map(|it| Mark { on: proof.id.clone(), what: format!("would {} ({})", it.harm, it.rule) }));
    }
    for check in &settings.checks {
        let steps = assess(&check.run).steps;
        let file = steps.iter().find_map(|step| formatters::lacking_exemption(&cx.project, plan, &step.effect));
        marks.extend(file.map(|file| Mark {
            on: format!("check {}", check.name),
            what: format!("may reject the Journey's generated records, unless a task excludes {PLANS_DIR} in {file}"),
        }));
    }
    marks
}

fn gaps(cx: &Context, plan: &Plan) -> Vec<Gap> {
    let is_present = |name: &String| {
        let homes =
            [&cx.project.root, &cx.dirs.home].into_iter().flat_map(|base| SKILL_HOMES.map(|home| base.join(home)));
        let skills = homes.flat_map(|home| store::children(&home.join("skills")));
        let mut skills = skills.filter(|skill| skill.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name)));
        skills.any(|skill| skill.join("SKILL.md").is_file())
            || env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|dir| dir.join(name).is_file())
    };
    let missing = plan.settings.capabilities.iter().filter(|name| !is_present(name));
    missing.map(|name| Gap::MissingCapability { capability: name.clone() }).collect()
}

pub(super) fn require_capabilities(cx: &Context, plan: &Plan) -> Result<(), Refusal> {
    gaps(cx, plan).first().map_or(Ok(()), |gap| Err(gap.refusal()))
}

impl Gap {
    pub fn refusal(&self) -> Refusal {
        let Self::MissingCapability { capability } = self;
        Refusal::new(
            format!("Capability gap: the plan requires `{capability}`, and no skill or program here has that name"),
            "Ask the owner to install it, or take it out of the plan",
        )
    }
}
