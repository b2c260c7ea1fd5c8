//! A Journey's ledger, read for people.

use bearing_journey::plan::Proof;
use bearing_journey::{Entry, Event, Run, TaskState, listed, short};

use super::View;

impl View {
    /// The entries that are worth telling, in words and oldest first.
    pub fn story(&self) -> Vec<(&Entry, String)> {
        self.ledger.iter().filter_map(|entry| Some((entry, told(&entry.event)?))).collect()
    }

    /// The latest run of a proof.
    pub fn run_of(&self, proof: &Proof) -> Option<&Run> {
        self.ledger.iter().rev().find_map(|entry| match &entry.event {
            Event::Proved { runs, .. } | Event::Repaired { runs, .. } | Event::Closed { runs, .. } => {
                runs.iter().find(|run| run.name == proof.id)
            }
            _ => None,
        })
    }
}

fn told(event: &Event) -> Option<String> {
    match event {
        Event::Opened { .. } => Some("Opened the Journey".to_owned()),
        Event::Approved { digest, .. } => Some(format!("Approved plan {}", short(digest))),
        Event::Decided { text } => Some(format!("Decided: {text}")),
        Event::ChangesRequested { why } => Some(format!("Asked for changes: {why}")),
        Event::Moved { tasks, to, why } if !why.is_empty() && *to != TaskState::InProgress => {
            Some(format!("{} became {to}: {why}", listed(tasks)))
        }
        Event::Proved { task, passed: true, .. } => Some(format!("Proved {task}")),
        Event::Reviewed { review, .. } => Some(format!("The {} said {}", review.report.role, review.report.verdict)),
        Event::Confirmed => Some("Confirmed the declared verdicts".to_owned()),
        Event::Repaired { passed, .. } => Some(format!("The repair {}", if *passed { "passed" } else { "failed" })),
        Event::Excused { files } => Some(format!("Let changes to {} stay", listed(files.keys()))),
        Event::Accepted { .. } => Some("Accepted the candidate as it was".to_owned()),
        Event::Paused => Some("Paused".to_owned()),
        Event::Resumed => Some("Resumed".to_owned()),
        Event::Recovered { lease } => Some(format!("Recovered the lease, generation {}", lease.generation)),
        Event::Cancelled { why } => Some(format!("Cancelled. {why}")),
        Event::Closed { .. } => Some("Closed, with every proof and check passing".to_owned()),
        _ => None,
    }
}
