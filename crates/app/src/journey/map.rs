//! Validates the plan, generates the records and the page, and recommends a route.

use anyhow::Result;
use bearing_journey::Problem;
use bearing_journey::rules::Command;
use bearing_workspace::config;
use bearing_workspace::journey::Standing;
use serde::Serialize;

use super::turn::Turn;
use super::view::masked_plan;
use super::{Summary, Survey, View, lineup};
use crate::Context;

#[derive(Clone, Debug, Serialize)]
pub struct Mapped {
    /// There are no problems and no gaps.
    pub ready: bool,
    pub digest: String,
    /// While there are any, nothing is written.
    pub problems: Vec<Problem>,
    pub waves: Vec<Vec<String>>,
    pub survey: Option<Survey>,
    /// Records that had been edited by hand, and were written again.
    pub restored: Vec<&'static str>,
    pub journey: Summary,
}

pub fn map(cx: &Context) -> Result<Mapped> {
    config::settings(&cx.project, &cx.dirs)?;
    let mut turn = Turn::open(cx)?;
    turn.stored.require_lease()?;
    let plan = masked_plan(&turn.stored)?;
    let mut problems = plan.problems;
    if problems.is_empty() && turn.stored.standing == Standing::Sound {
        problems = turn.stored.journey().forged_statuses();
    }
    let (digest, waves, journey) = (plan.digest, plan.waves, Summary::of(&turn.stored));
    let unmapped = Mapped { ready: false, digest, problems, waves, survey: None, restored: Vec::new(), journey };
    if !unmapped.problems.is_empty() {
        return Ok(unmapped);
    }
    let restored = turn.edited_records()?;
    turn.stored.adopt()?;
    let lineup = lineup::on_file(cx, &turn.stored.plan, turn.stored.state.lineup.as_ref())?;
    turn.run(Command::Map { lineup })?;
    let view = View::of(cx, &turn.stored)?;
    let journey = turn.write(|turn| turn.generate(&view))?;
    Ok(Mapped { ready: view.survey.gaps.is_empty(), survey: Some(view.survey), restored, journey, ..unmapped })
}
