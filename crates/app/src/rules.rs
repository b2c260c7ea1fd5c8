//! The rules, with the verdicts that are in force here.

use std::path::Path;

use anyhow::Result;
use bearing_catalogue::rules;
use bearing_catalogue::secrets::mask;
use bearing_model::config::OwnRule;
use bearing_model::{Rule, Verdict};
use bearing_workspace::{Dirs, Project, config};
use serde::Serialize;

use crate::Refusal;

#[derive(Debug, Serialize)]
pub struct InForce {
    pub id: String,
    pub verdict: Verdict,
    /// The verdict before any config changed it.
    pub default: Verdict,
    /// A verb phrase that follows "would".
    pub harm: String,
    pub safer: String,
    pub stops: Vec<String>,
    pub passes: Vec<String>,
}

/// All rules, one family's, or one.
pub fn rules(cwd: &Path, dirs: Option<&Dirs>, wanted: Option<&str>) -> Result<Vec<InForce>> {
    let settings = config::load(&Project::around(cwd), dirs).sound()?.settings;
    let all = rules::ALL.iter().copied().map(built_in).chain(settings.rules.iter().map(owners));
    let all = all.map(|rule| InForce { verdict: settings.verdict_for(&rule.id).unwrap_or(rule.default), ..rule });
    let is_wanted = |rule: &InForce| {
        wanted.is_none_or(|wanted| names(rule).into_iter().any(|name| name.eq_ignore_ascii_case(wanted)))
    };
    let (found, others): (Vec<_>, Vec<_>) = all.partition(is_wanted);
    let Some(wanted) = wanted.filter(|_| found.is_empty()) else { return Ok(found) };
    let close = config::did_you_mean(wanted, others.iter().flat_map(names)).map(|question| question + " ");
    let next = close.unwrap_or_default() + "`bearing rules` lists them";
    Err(Refusal::new(format!("No rule or family is called {wanted:?}"), next).into())
}

fn names(rule: &InForce) -> [&str; 2] {
    [&rule.id, rule.id.split_once('.').map_or(&rule.id, |(family, _)| family)]
}

fn built_in(rule: &Rule) -> InForce {
    let lines = |text: &str| text.lines().map(str::to_owned).collect();
    InForce {
        id: rule.id.to_owned(),
        verdict: rule.verdict,
        default: rule.verdict,
        harm: rule.harm.to_owned(),
        safer: rule.safer.to_owned(),
        stops: lines(rule.stops),
        passes: lines(rule.passes),
    }
}

fn owners(rule: &OwnRule) -> InForce {
    let verdict = rule.verdict.unwrap_or(Verdict::Ask);
    let runs = rule.command.iter().map(|command| format!("run {command}"));
    let harms: Vec<_> = runs.chain(rule.paths.iter().map(|glob| format!("change {glob}"))).collect();
    InForce {
        id: format!("own.{}", rule.name),
        verdict,
        default: verdict,
        harm: mask(&harms.join(", or ")).into_owned(),
        safer: mask(rule.reason.trim_end_matches('.')).into_owned(),
        stops: Vec::new(),
        passes: Vec::new(),
    }
}
