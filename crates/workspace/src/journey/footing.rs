//! Whether git has left the checkout in a state in which its Journey can go on.

use bearing_journey::Refusal;
use bearing_journey::records::{self, JourneyRecord, Sealed};

use super::trust::read_record;
use super::{Standing, Stored, upstream};
use crate::Project;

impl Stored {
    /// Whether the Journey may go on in this checkout at its present HEAD. Starts git.
    pub fn require_lease(&self) -> Result<(), Refusal> {
        let recover = format!("ask the owner to run `bearing journey resume {}`", self.folder.id);
        let lease = &self.state.lease;
        let (cause, first) = match (self.standing, &lease.revision) {
            (Standing::Elsewhere, _) => {
                (format!("The Journey's lease is on another checkout, {}", lease.checkout), "Work there")
            }
            (Standing::Unwitnessed, _) => {
                ("This machine has no record of the owner's approval".into(), "Use the owner's account")
            }
            _ if !self.folder.file(&self.folder.plan_name()).exists() => {
                let cause = format!("WAITING_ON: the open Journey's plan is missing from {}", self.folder.relative());
                return Err(Refusal::new(
                    cause,
                    "Switch back or restore it. Other work needs another worktree, or the owner's `bearing journey cancel`",
                ));
            }
            (_, Some(base)) if !continues(&self.folder.project, base) => {
                if let Err(fault) = self.folder.project.git().bytes(&["rev-parse", "--git-dir"]) {
                    return Err(Refusal::new(fault.to_string(), "Make git work here, and try again"));
                }
                (format!("WAITING_ON: HEAD does not descend from the Journey's base {base:.8}"), "Switch back")
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(cause, format!("{first}, or {recover}")))
    }

    /// Git refuses to pop a stash over files that have changed since, so the records must rest while they are in one.
    pub fn require_unstashed(&self) -> Result<(), Refusal> {
        let folder = &self.folder;
        let stashed = format!("refs/stash:{}/{}", folder.relative(), records::JOURNEY);
        let Ok(stashed) = folder.project.git().bytes(&["cat-file", "blob", &stashed]) else { return Ok(()) };
        let is_ahead = match (serde_json::from_slice::<Sealed<JourneyRecord>>(&stashed), read_record(folder)) {
            (Ok(stashed), Ok(Some((here, _)))) => {
                stashed.record.ledger.since(&here.ledger).is_some_and(|later| !later.is_empty())
            }
            _ => false,
        };
        if !is_ahead {
            return Ok(());
        }
        let restore = format!("git restore --source=stash {}", folder.relative());
        Err(Refusal::new(
            "The Journey's latest records are in the stash, and new ones would conflict with them",
            format!("Run `git stash pop` first. To go on without the stashed work, run `{restore}`"),
        ))
    }
}

/// Whether HEAD descends from the commit, or, as after a rebase, from where that left the default branch.
fn continues(project: &Project, base: &str) -> bool {
    let is_ancestor = |commit: &str| {
        project.git().bytes(&["merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"]).is_ok()
    };
    is_ancestor(base) || upstream::fork_of(project, base).is_some_and(|fork| is_ancestor(&fork))
}
