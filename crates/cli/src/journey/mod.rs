//! `bearing journey`, `bearing task` and `bearing review`, and the Journey's questions in `bearing approve`.

mod ask;
pub mod review;
pub mod task;
pub mod text;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use bearing_app::journey::{self, Summary, owner};
use bearing_app::{Context, Refusal};
use clap::{Args, Subcommand};

pub use ask::{headline, offer_all};

use crate::{Outcome, Output, verify};

/// Run large or risky work with one approval, an enforced scope and an independent review
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  bearing journey new \"rate limiting\"\n  bearing journey map\n  bearing journey close"
)]
pub struct Journey {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Open a Journey in this checkout, and write a plan and a design to fill in
    #[command(after_help = "Example:\n  bearing journey new \"rate limiting\"")]
    New {
        #[arg(required = true)]
        topic: Vec<String>,
    },
    /// Validate the plan, generate its records and review.html, and recommend a route
    #[command(after_help = "Example:\n  bearing journey map")]
    Map,
    /// Show a Journey's tasks, the findings of its review and its next step
    #[command(after_help = "Example:\n  bearing journey show --json")]
    Show {
        /// Its id or topic; the open Journey if not given
        journey: Option<String>,
    },
    /// Run every proof and check, complete the tasks and release the checkout
    #[command(after_help = "Example:\n  bearing journey close")]
    Close,
    /// Record a decision in the ledger
    #[command(after_help = "Example:\n  bearing journey decide \"Count by API key, not by address\"")]
    Decide {
        #[arg(required = true)]
        decision: Vec<String>,
    },
    /// List the project's Journeys
    #[command(after_help = "Example:\n  bearing journey list")]
    List,
    /// Lift the scope until the Journey is resumed (the owner's)
    #[command(after_help = "Example:\n  bearing journey pause")]
    Pause,
    /// Go on after a pause. The owner can also move the lease to this checkout and HEAD
    #[command(after_help = "Example:\n  bearing journey resume rate-limiting")]
    Resume {
        /// Its id or topic; the open Journey if not given
        journey: Option<String>,
    },
    /// Let the reviewed candidate pass as it is, or what has changed since the close (the owner's)
    #[command(after_help = "Example:\n  bearing journey accept")]
    Accept {
        /// After the close, the branch that this one will be merged into; the default branch if not given
        #[arg(long, value_name = "REF")]
        base: Option<String>,
    },
    /// Order more work and a fresh review, or send a plan back (the owner's)
    #[command(after_help = "Example:\n  bearing journey rework T2 --why \"The limit must survive a restart\"")]
    Rework {
        /// The tasks to reopen; all that were reviewed if none is named
        #[arg(value_name = "TASK")]
        tasks: Vec<String>,
        /// What is to change
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// End the Journey and release the checkout; no work is undone (the owner's)
    #[command(after_help = "Example:\n  bearing journey cancel --why \"No longer needed\"")]
    Cancel {
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        why: String,
    },
    /// Print a Journey's plan, design and records as one JSON document
    #[command(after_help = "Example:\n  bearing journey export rate-limiting --out ~/rate-limiting.json")]
    Export {
        /// Its id or topic; the open Journey if not given
        journey: Option<String>,
        /// Write it to a new file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Remove a Journey's folder (the owner's)
    #[command(after_help = "Example:\n  bearing journey delete 2027-01-02-rate-limiting")]
    Delete {
        /// Its id or topic
        journey: String,
    },
}

impl Journey {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let cx = &Context::here()?;
        let summary = match self.command {
            Command::New { topic } => return begin(cx, &topic.join(" "), out),
            Command::Map => return map(cx, out),
            Command::Show { journey } => return show(cx, journey.as_deref(), out),
            Command::Close => return close(cx, out),
            Command::List => return list(cx, out),
            Command::Export { journey, out: file } => return export(cx, journey.as_deref(), file, out),
            Command::Delete { journey } => return delete(cx, &journey, out),
            Command::Decide { decision } => journey::decide(cx, &decision.join(" "))?,
            Command::Resume { journey } => resume(cx, journey.as_deref())?,
            Command::Accept { .. } if journey::current(cx)?.is_some() => accept_candidate(cx)?,
            Command::Accept { base } => return accept_later_changes(cx, base.as_deref(), out),
            Command::Pause => {
                owner::pause(cx, &ask::about_open(cx, "Pause it? Until it is resumed, agents may change any file")?)?
            }
            Command::Rework { tasks, why } => {
                owner::rework(cx, &ask::about_open(cx, "Order more work, and a fresh review?")?, &tasks, &why)?
            }
            Command::Cancel { why } => {
                owner::cancel(cx, &ask::about_open(cx, "Cancel it? The work so far stays in the files")?, &why)?
            }
        };
        out.report(&summary, || text::standing(&summary))?;
        Ok(Outcome::Yes)
    }
}

fn begin(cx: &Context, topic: &str, out: &Output) -> Result<Outcome> {
    let was_activated = cx.project.config_file().exists();
    let journey = journey::begin(cx, topic)?;
    if !was_activated {
        out.note("Wrote bearing.toml, which turns on this project's checks and protected areas.");
    }
    out.report(&journey, || {
        let Summary { id, plan_file, folder, .. } = &journey;
        format!(
            "Opened {id}. Until the owner approves the plan, only its folder may change.\n  {plan_file}\n  {folder}/design.md\n{}",
            text::next(&journey)
        )
    })?;
    Ok(Outcome::Yes)
}

fn map(cx: &Context, out: &Output) -> Result<Outcome> {
    let mapped = journey::map(cx)?;
    out.report(&mapped, || text::mapped(&mapped))?;
    Ok(mapped.ready.into())
}

fn show(cx: &Context, name: Option<&str>, out: &Output) -> Result<Outcome> {
    let view = journey::view(cx, name)?;
    out.report(&view, || text::in_full(&view.summary))?;
    Ok(Outcome::Yes)
}

fn close(cx: &Context, out: &Output) -> Result<Outcome> {
    let closed = journey::close(cx, &mut verify::progress(out))?;
    out.report(&closed, || {
        let Summary { folder, ending, next, .. } = &closed.journey;
        let end = match (closed.passed, ending) {
            (true, Some(_)) => {
                format!("COMPLETE. The evidence is in {folder}/review.html; commit that folder with the work.")
            }
            (true, None) => format!("The repair passed.\n{}", text::next(&closed.journey)),
            _ if *next == bearing_journey::Next::Close => text::STILL_FAILING.to_owned(),
            _ => format!("Not closed.\n{}", text::next(&closed.journey)),
        };
        text::runs(&closed.runs) + &text::minor_findings(&closed.journey) + &end
    })?;
    Ok(closed.passed.into())
}

fn list(cx: &Context, out: &Output) -> Result<Outcome> {
    let (journeys, unreadable) = journey::list(cx)?;
    unreadable.iter().for_each(|error| out.note(error));
    out.report(&journeys, || match journeys.as_slice() {
        [] => "No Journeys here. Start one with `bearing journey new TOPIC`.".to_owned(),
        all => all.iter().map(|journey| text::headline(journey) + "\n").collect(),
    })?;
    Ok(Outcome::Yes)
}

fn resume(cx: &Context, name: Option<&str>) -> Result<Summary> {
    // An agent is told by the refusal whom to ask.
    if let Some(recovery) = owner::recovery(cx, name)?.filter(|_| crate::owner::Owner::present().is_ok()) {
        ask::insist(cx, &recovery)?;
    }
    journey::resume(cx, name)
}

fn accept_candidate(cx: &Context) -> Result<Summary> {
    let none =
        || Refusal::new("No reviewed candidate waits for acceptance", "Run `bearing status` to see what is next");
    ask::insist(cx, &owner::acceptance(cx)?.ok_or_else(none)?)?;
    Ok(journey::view(cx, None)?.summary)
}

fn accept_later_changes(cx: &Context, base: Option<&str>, out: &Output) -> Result<Outcome> {
    let changes = owner::LaterChanges::find(cx, base)?;
    let confirmed = ask::about_later(&changes)?;
    let journey = changes.accept(cx, &confirmed)?;
    out.report(&journey, || format!("Recorded. Commit {}/journey.json with those changes.", journey.folder))?;
    Ok(Outcome::Yes)
}

fn export(cx: &Context, name: Option<&str>, file: Option<PathBuf>, out: &Output) -> Result<Outcome> {
    let export = journey::export(cx, name)?;
    let json = serde_json::to_string_pretty(&export)?;
    match file {
        None => out.report(&export, || json)?,
        Some(file) => {
            let write = |mut new: fs::File| std::io::Write::write_all(&mut new, (json + "\n").as_bytes());
            fs::File::create_new(&file).and_then(write).with_context(|| file.display().to_string())?;
            out.report(&serde_json::json!({ "file": file }), || format!("Wrote {}.", file.display()))?;
        }
    }
    Ok(Outcome::Yes)
}

fn delete(cx: &Context, name: &str, out: &Output) -> Result<Outcome> {
    let folder = owner::deletable(cx, name)?;
    let confirmed =
        ask::confirm(&format!("{folder} holds a plan, a design and their records."), "Delete it for good?")?;
    let id = owner::delete(cx, &confirmed, &folder)?;
    out.report(&serde_json::json!({ "deleted": id }), || format!("Deleted {id}."))?;
    Ok(Outcome::Yes)
}
