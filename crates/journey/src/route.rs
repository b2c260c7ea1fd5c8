use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Plan;
use crate::words::keywords;

keywords! {
    pub enum Route {
        /// One task or one wave at a time.
        Explorer = "Explorer Journey",
        /// Independent lanes in parallel, at a higher cost in tokens.
        Expedition = "Expedition",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Recommendation {
    pub route: Route,
    pub why: String,
    pub tasks: usize,
    pub waves: usize,
    /// The most tasks that can run side by side.
    pub lanes: usize,
    /// Tasks that touch a protected area or a hot path.
    pub risky_tasks: usize,
}

impl Recommendation {
    pub fn for_plan(plan: &Plan, risky_tasks: usize) -> Self {
        let (tasks, waves) = (plan.tasks.len(), plan.waves.len());
        let lanes = plan.waves.iter().map(Vec::len).max().unwrap_or(0);
        let (route, why) = if lanes < 2 {
            (Route::Explorer, "no two tasks can run side by side".to_owned())
        } else if tasks < 5 {
            (Route::Explorer, format!("{tasks} tasks are too few to repay parallel agents"))
        } else if waves * 3 > tasks * 2 {
            (Route::Explorer, format!("{tasks} tasks need {waves} waves, so parallel agents would save little"))
        } else if risky_tasks * 2 > tasks {
            (
                Route::Explorer,
                format!("{risky_tasks} of {tasks} tasks touch risky code, which is easier to follow in turn"),
            )
        } else {
            (Route::Expedition, format!("{tasks} tasks fit in {waves} waves, with up to {lanes} independent lanes"))
        };
        Self { route, why, tasks, waves, lanes, risky_tasks }
    }
}
