use anyhow::Result;
use bearing_app::Context;
use bearing_app::journey::Summary;
use bearing_app::journey::task::{self, Assignment, Attempt};
use bearing_journey::TaskState;
use bearing_journey::rules::ATTEMPTS;
use bearing_model::proof::some_of;
use clap::{Args, Subcommand};

use super::{ask, text};
use crate::owner::Owner;
use crate::text::printable;
use crate::{Outcome, Output, verify};

/// Start, finish or move a task of the open Journey
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing task start T1\n  bearing task done T1")]
pub struct Task {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Begin a task, which lets its scope be written
    #[command(
        after_help = "Examples:\n  bearing task start T1\n  bearing task start T1 --why \"The window never resets\""
    )]
    Start {
        id: String,
        /// After a failed attempt, what you now think the cause is
        #[arg(long, value_name = "HYPOTHESIS", default_value = "", hide_default_value = true)]
        why: String,
    },
    /// Compare the changes with the task's scope, run its proofs and record the result
    #[command(after_help = "Example:\n  bearing task done T1")]
    Done { id: String },
    /// Make any other legal transition
    #[command(after_help = "Example:\n  bearing task move T2 WAITING_ON --why \"The API key has not arrived\"")]
    Move {
        id: String,
        /// Such as READY, WAITING_ON, CORRECTION_REQUIRED or OWNER_DECISION_REQUIRED
        state: TaskState,
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
}

impl Task {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let cx = &Context::here()?;
        match self.command {
            Command::Start { id, why } => {
                let assignment = task::start(cx, &id, &why)?;
                out.report(&assignment, || started(&assignment))?;
            }
            Command::Done { id } => {
                let attempt = task::done(cx, &id, &mut verify::progress(out))?;
                out.report(&attempt, || judged(&attempt))?;
                return Ok(attempt.passed.into());
            }
            Command::Move { id, state, why } => {
                let journey = shift(cx, &id, state, &why)?;
                out.report(&journey, || journey.task(&id).map(text::task).unwrap_or_default() + &text::next(&journey))?;
            }
        }
        Ok(Outcome::Yes)
    }
}

fn shift(cx: &Context, id: &str, to: TaskState, why: &str) -> Result<Summary> {
    if Owner::present().is_ok() && task::is_owners_move(cx, id, to)? {
        let confirmed = ask::about_open(cx, &format!("Move {id} to {to}?"))?;
        task::shift_as_owner(cx, &confirmed, id, to, why)
    } else {
        task::shift(cx, id, to, why)
    }
}

fn started(Assignment { task, proofs, .. }: &Assignment) -> String {
    let wanted = if task.writes_tests() { "Must fail" } else { "Must pass" };
    let proofs: String = proofs.iter().map(|proof| format!("{wanted}: {}\n", proof.command)).collect();
    let (id, scope) = (&task.id, task.writes.scope.join(", "));
    printable(&format!(
        "{id} is IN_PROGRESS: {}\nScope: {scope}\n{proofs}Then run `bearing task done {id}`.",
        task.outcome
    ))
}

fn judged(Attempt { task: id, runs, unverified, journey, .. }: &Attempt) -> String {
    let task = journey.task(id);
    let next = match task {
        Some(task) if task.state == TaskState::CorrectionRequired => format!(
            "That was attempt {} of {ATTEMPTS}. Find the cause, then run `bearing task start {id} --why HYPOTHESIS`.",
            task.failures
        ),
        _ if !unverified.is_empty() => {
            let checks = some_of(unverified.iter().map(|state| &state.check.name));
            format!("Not passed on these files: {checks}. Run `bearing verify` first.\n{}", text::next(journey))
        }
        _ => text::next(journey),
    };
    text::runs(runs) + &task.map(text::task).unwrap_or_default() + &next
}
