//! The technical plan and the design, read from Markdown.
//!
//! ```markdown
//! ### task_id: T1
//! - outcome: A limiter counts each client's requests.
//! - status: PROPOSED
//! - depends_on: []
//! - scope: src/limit.js, tests/limit.test.js
//! - proves: SEIT-1
//! ```

mod check;
mod exit;
mod outline;
mod read;
mod rewrite;
mod waves;

use std::path::Path;

use bearing_catalogue::paths::is_test;
use bearing_model::{TaskKind, WriteSet, globs};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use exit::hidden_by_pipe;
pub use rewrite::{with_choice, with_statuses};

use crate::{Cadence, Problem, Recommendation, Refusal, Role, Route, Seat, TaskState, listed};

pub const MAX_TASKS: usize = 128;
/// The most that a plan or a design may hold.
pub const MAX_BYTES: usize = 1 << 20;

/// As much of a plan as could be read. Nothing is approved or worked on while it has problems.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Plan {
    pub title: String,
    pub settings: Settings,
    pub requirements: Vec<Statement>,
    pub decisions: Vec<Statement>,
    pub proofs: Vec<Proof>,
    pub tasks: Vec<Task>,
    /// Task ids, wave by wave.
    pub waves: Vec<Vec<String>>,
    /// The plan's free prose, by section. The introduction has no title.
    pub notes: Vec<Note>,
    /// Both documents without task state and formatting: what the owner approves.
    #[serde(skip)]
    pub canonical: String,
    pub digest: String,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Settings {
    /// `None` follows the recommendation.
    pub route: Option<Route>,
    pub cadence: Cadence,
    pub assurance: Vec<Role>,
    pub allowed_actions: Vec<String>,
    pub prohibited_paths: Vec<String>,
    pub capabilities: Vec<String>,
    /// The name of a lineup other than the default.
    pub lineup: Option<String>,
}

/// A requirement or a design decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    pub id: String,
    pub requirement: String,
    pub design: String,
    pub command: String,
    pub fails_when: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Task {
    pub id: String,
    pub outcome: String,
    /// What the plan shows, which counts only as far as the ledger bears it out.
    pub status: TaskState,
    pub status_line: usize,
    pub role: Seat,
    pub depends_on: Vec<String>,
    #[serde(flatten)]
    pub writes: WriteSet,
    pub proves: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    pub title: String,
    pub markdown: String,
}

impl Plan {
    pub fn read(plan: &str, design: &str) -> Self {
        read::read(plan, design)
    }

    pub fn task(&self, id: &str) -> Result<&Task, Refusal> {
        self.tasks.iter().find(|task| task.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            Refusal::new(format!("The plan has no task {id}"), format!("Use one of {}", listed(self.task_ids())))
        })
    }

    pub fn task_ids(&self) -> impl Iterator<Item = &String> {
        self.tasks.iter().map(|task| &task.id)
    }

    pub fn proofs_of(&self, task: &Task) -> Vec<&Proof> {
        self.proofs.iter().filter(|proof| task.proves.contains(&proof.id)).collect()
    }

    /// The owner's choice, or else the recommendation.
    pub fn route(&self, recommendation: &Recommendation) -> Route {
        self.settings.route.unwrap_or(recommendation.route)
    }

    /// Counted from 1.
    pub fn wave_of(&self, id: &str) -> usize {
        self.waves.iter().position(|wave| wave.iter().any(|task| task == id)).map_or(0, |index| index + 1)
    }

    /// Whether the task may change a path, relative to the project's root.
    pub fn covers(&self, task: &Task, path: &Path) -> bool {
        task.writes.covers(path, |path| is_test(path)) && !globs::any_matches(&self.settings.prohibited_paths, path)
    }

    /// Changes when anything changes that the task's evidence rests on. A wider scope alone keeps the evidence.
    pub(crate) fn terms_of(&self, task: &Task) -> String {
        let text = |proof: &Proof| self.requirements.iter().find(|known| known.id == proof.requirement);
        let proofs: Vec<_> = self.proofs_of(task).into_iter().map(|proof| (&proof.command, text(proof))).collect();
        let terms = serde_json::json!([task.outcome, task.writes.kind, proofs]);
        crate::short(&crate::hash(terms.to_string())).to_owned()
    }
}

impl Task {
    pub fn writes_tests(&self) -> bool {
        self.writes.kind == Some(TaskKind::Tests)
    }
}
