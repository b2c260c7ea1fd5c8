//! Runs every proof and check, and closes the repaired gate or the whole Journey.

use std::path::Path;

use anyhow::Result;
use bearing_journey::Run;
use bearing_journey::plan::Proof;
use bearing_journey::rules::Command;
use bearing_policy::journey::risk_of;
use bearing_workspace::config;
use serde::Serialize;

use super::turn::Turn;
use super::{Summary, proofs};
use crate::Context;
use crate::verify::{self, Rerun, Watcher};

#[derive(Clone, Debug, Serialize)]
pub struct Closed {
    /// Every proof and check passed. With tasks still to come, that closes only the gate that was repaired.
    pub passed: bool,
    pub runs: Vec<Run>,
    pub journey: Summary,
}

pub fn close(cx: &Context, watch: &mut dyn Watcher) -> Result<Closed> {
    let settings = config::settings(&cx.project, &cx.dirs)?;
    let turn = Turn::sound(cx)?;
    let (plan, before) = (turn.stored.plan.clone(), turn.candidate()?);
    let hot: Vec<String> =
        before.files.keys().filter(|path| risk_of(&settings.areas, Path::new(path)).is_some()).cloned().collect();
    let due = turn.stored.journey().require_closable(&before, &hot)?;
    let checks = if due.checks { settings.checks } else { Vec::new() };
    let due: Vec<Proof> = due.proofs.into_iter().cloned().collect();
    drop(turn);

    let mut runs = proofs::run(&cx.project, &due, watch)?;
    for checked in verify::run_checks(&cx.project, &checks, Rerun::Always, watch)?.checks {
        let check = &checked.state.check;
        let ran = checked.ran.ok_or_else(|| anyhow::anyhow!("the checks were interrupted, so nothing was recorded"))?;
        runs.push(proofs::receipt(&cx.project, format!("check {}", check.name), &check.run, &ran)?);
    }

    let mut turn = Turn::sound(cx)?;
    turn.require_same_plan(&plan)?;
    let candidate = turn.candidate()?;
    proofs::require_undisturbed(&before.files, &candidate.files, |_| true)?;
    turn.run(Command::Close { candidate, hot, runs: runs.clone() })?;
    Ok(Closed { passed: runs.iter().all(Run::passed), runs, journey: turn.publish()? })
}
