//! The four generated JSON records. Only the ledger in `journey.json` is ever read back as truth.

use bearing_model::WriteSet;
use jiff::Timestamp;
use schemars::{JsonSchema, Schema, schema_for};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::plan::{Proof, Statement};
use crate::{
    Cadence, Ending, Entry, Event, Lease, Ledger, Lineup, Phase, Plan, Recommendation, Review, Role, Route, Seat, State,
};

pub const VERSION: u32 = 1;
pub const JOURNEY: &str = "journey.json";
pub const SEIT: &str = "seit.json";
pub const IMPLEMENTATION: &str = "implementation.json";
pub const AUTHORITY: &str = "authority.json";
pub const PAGE: &str = "review.html";
/// The files in a Journey's folder that only Bearing writes.
pub const GENERATED: [&str; 5] = [JOURNEY, SEIT, IMPLEMENTATION, AUTHORITY, PAGE];

pub const RECORDS: [&str; 4] = [JOURNEY, SEIT, IMPLEMENTATION, AUTHORITY];

/// The JSON Schema of the record with this file name.
pub fn schema(name: &str) -> Option<Schema> {
    Some(match name {
        JOURNEY => schema_for!(Sealed<JourneyRecord>),
        SEIT => schema_for!(Sealed<Seit>),
        IMPLEMENTATION => schema_for!(Sealed<Implementation>),
        AUTHORITY => schema_for!(Sealed<Authority>),
        _ => return None,
    })
}

/// A record of a Bearing Journey. It is generated, and never edited by hand.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "{T}", deny_unknown_fields)]
pub struct Sealed<T> {
    pub version: u32,
    #[serde(flatten)]
    pub record: T,
    /// A hash of the rest, which tells a record that was edited from one that is only out of date.
    pub seal: String,
}

/// A record as it is written to its file.
pub fn sealed(record: &impl Serialize) -> serde_json::Result<String> {
    let mut sealed = Sealed { version: VERSION, record, seal: String::new() };
    sealed.seal = seal_of(serde_json::to_value(&sealed)?);
    Ok(serde_json::to_string_pretty(&sealed)? + "\n")
}

/// Whether a record is as Bearing wrote it. A formatter or other line ends change nothing.
pub fn is_sealed(json: &[u8]) -> bool {
    let holds = |record: Value| record.get("seal").and_then(Value::as_str).map(str::to_owned) == Some(seal_of(record));
    serde_json::from_slice(json).is_ok_and(holds)
}

fn seal_of(mut record: Value) -> String {
    if let Some(fields) = record.as_object_mut() {
        fields.remove("seal");
    }
    record.sort_all_objects();
    crate::hash(record.to_string())
}

/// Identity, lease, lineup and everything that has happened.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Journey")]
pub struct JourneyRecord {
    pub journey: String,
    pub phase: Phase,
    pub ending: Option<Ending>,
    pub lease: Lease,
    pub lineup: Option<Lineup>,
    /// The plan reviewers' verdicts, once all are in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub planning_review: Vec<Review>,
    /// Set while the plan's statuses may still be behind the ledger, so that a killed command is not taken for a hand edit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub writing: bool,
    pub ledger: Ledger,
}

impl JourneyRecord {
    pub fn of(state: &State, ledger: &Ledger) -> Self {
        Self {
            journey: state.lease.journey.clone(),
            phase: state.phase(),
            ending: state.ending,
            lease: state.lease.clone(),
            lineup: state.lineup.clone(),
            planning_review: state.planning_verdicts(),
            writing: false,
            ledger: ledger.clone(),
        }
    }
}

/// Proof rows: one requirement, design decision and command each, and what failure looks like.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Seit {
    pub journey: String,
    pub digest: String,
    pub requirements: Vec<Statement>,
    pub decisions: Vec<Statement>,
    pub proofs: Vec<Proof>,
}

impl Seit {
    pub fn of(state: &State, plan: &Plan) -> Self {
        Self {
            journey: state.lease.journey.clone(),
            digest: plan.digest.clone(),
            requirements: plan.requirements.clone(),
            decisions: plan.decisions.clone(),
            proofs: plan.proofs.clone(),
        }
    }
}

/// Waves, slices, write sets, dependencies, route and traceability.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Implementation {
    pub journey: String,
    pub digest: String,
    pub route: Route,
    pub recommendation: Recommendation,
    pub review_cadence: Cadence,
    pub waves: Vec<Vec<String>>,
    pub slices: Vec<Slice>,
    pub traceability: Vec<Trace>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Slice {
    pub id: String,
    pub outcome: String,
    pub role: Seat,
    pub wave: usize,
    pub depends_on: Vec<String>,
    pub write_set: WriteSet,
    pub proves: Vec<String>,
}

/// From a requirement, through a design decision and a proof, to the tasks that meet it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    pub requirement: String,
    pub design: String,
    pub proof: String,
    pub tasks: Vec<String>,
}

impl Implementation {
    pub fn of(state: &State, plan: &Plan, recommendation: Recommendation) -> Self {
        let slices = plan.tasks.iter().map(|task| Slice {
            id: task.id.clone(),
            outcome: task.outcome.clone(),
            role: task.role,
            wave: plan.wave_of(&task.id),
            depends_on: task.depends_on.clone(),
            write_set: task.writes.clone(),
            proves: task.proves.clone(),
        });
        let traces = plan.proofs.iter().map(|proof| Trace {
            requirement: proof.requirement.clone(),
            design: proof.design.clone(),
            proof: proof.id.clone(),
            tasks: plan
                .tasks
                .iter()
                .filter(|task| task.proves.contains(&proof.id))
                .map(|task| task.id.clone())
                .collect(),
        });
        Self {
            journey: state.lease.journey.clone(),
            digest: plan.digest.clone(),
            route: plan.route(&recommendation),
            recommendation,
            review_cadence: plan.settings.cadence,
            waves: plan.waves.clone(),
            slices: slices.collect(),
            traceability: traces.collect(),
        }
    }
}

/// The envelope: what may change and be done, and the owner's approval of it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Authority {
    pub journey: String,
    pub digest: String,
    pub allowed_paths: Vec<String>,
    pub prohibited_paths: Vec<String>,
    /// Guard rules that the approval covers. Every other guarded action stays prohibited without the owner's yes.
    pub allowed_actions: Vec<String>,
    pub capabilities: Vec<String>,
    pub required_assurance: Vec<Role>,
    /// `null` until the owner approves this digest.
    pub approval: Option<Granted>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Granted {
    pub digest: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The hash of the approval's entry in the ledger.
    pub entry: String,
}

impl Authority {
    pub fn of(state: &State, plan: &Plan, ledger: &[Entry]) -> Self {
        let latest = ledger.iter().rev().find_map(|entry| match &entry.event {
            Event::Approved { digest, .. } => {
                Some(Granted { digest: digest.clone(), at: entry.at, entry: entry.hash.clone() })
            }
            _ => None,
        });
        let mut allowed_paths: Vec<String> = plan.tasks.iter().flat_map(|task| task.writes.scope.clone()).collect();
        allowed_paths.sort();
        allowed_paths.dedup();
        Self {
            journey: state.lease.journey.clone(),
            digest: plan.digest.clone(),
            allowed_paths,
            prohibited_paths: plan.settings.prohibited_paths.clone(),
            allowed_actions: plan.settings.allowed_actions.clone(),
            capabilities: plan.settings.capabilities.clone(),
            required_assurance: plan.settings.assurance.clone(),
            approval: latest.filter(|granted| granted.digest == plan.digest),
        }
    }
}
