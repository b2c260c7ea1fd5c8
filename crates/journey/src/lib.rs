//! A Journey: one approval, enforced scope and independent review. This crate does no I/O.
//!
//! A [`Plan`] says what is to be done. A [`Ledger`] says what has happened, and folds into a [`State`].
//! [`rules::decide`] takes both with a [`rules::Command`] and answers with new events or a refusal.

mod assurance;
mod branch;
mod brief;
mod findings;
mod ledger;
mod lineup;
mod markdown;
mod next;
pub mod plan;
mod problem;
pub mod records;
mod route;
pub mod rules;
mod scope;
mod state;
mod task_state;
mod veiled;
mod words;

pub use assurance::{Cadence, Independence, Judgement, Outcome, Review, Role};
pub use bearing_model::Refusal;
pub use branch::{BranchReview, BranchReviews};
pub use findings::{Dimension, Finding, Priority, Report};
pub use ledger::{By, Entry, Event, Files, Lease, LeaseState, Ledger, Run};
pub use lineup::{Assignment, Lineup, Reasoning, Runner, Seat, Usage};
pub use next::Next;
pub use plan::Plan;
pub use problem::{Document, Problem};
pub use route::{Recommendation, Route};
pub use state::{Approval, Ending, Phase, PlanningReview, Progress, Round, State};
pub use task_state::TaskState;
pub use words::{Keyword, listed};

fn hash(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_hex().to_string()
}

/// The start of a digest or commit id, which is enough for a person to recognise it.
pub fn short(digest: &str) -> &str {
    digest.get(..12).unwrap_or(digest)
}
