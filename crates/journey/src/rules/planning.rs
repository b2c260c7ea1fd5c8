//! Mapping a plan, and its optional review: one round, one combined repair.

use super::{Draft, Journey};
use crate::problem::refuse;
use crate::{Event, Lineup, Outcome, Refusal, Review, State, listed};

impl State {
    /// The plan reviewers' slots that have no verdict yet.
    pub fn open_slots(&self) -> Vec<usize> {
        let is_filled = |slot: &usize| self.planning.as_ref().is_some_and(|round| round.reviews.contains_key(slot));
        (1..=self.planning_slots()).filter(|slot| !is_filled(slot)).collect()
    }

    /// The plan reviewers' verdicts. They stay unseen until all are in.
    pub fn planning_verdicts(&self) -> Vec<Review> {
        let finished = self.planning.iter().filter(|_| self.open_slots().is_empty());
        finished.flat_map(|round| round.reviews.values().cloned()).collect()
    }
}

impl Journey<'_> {
    pub fn require_plan_reviewable(self) -> Result<(), Refusal> {
        self.require_valid()?;
        if self.state.approval.is_some() {
            refuse("The plan is already approved", "Planning review comes before approval; go on with the tasks")
        } else if self.state.mapped.as_ref() != Some(&self.plan.digest) {
            refuse("The plan has changed since it was mapped", "Run `bearing journey map` first")
        } else if self.state.open_slots().is_empty() {
            refuse(
                "The plan has had its one round of review",
                "Make one combined repair if it asked for one, then ask the owner to run `bearing approve`",
            )
        } else {
            Ok(())
        }
    }
}

impl Draft<'_> {
    pub(super) fn map(&mut self, lineup: Option<Lineup>) -> Result<(), Refusal> {
        self.journey().require_valid()?;
        if self.state.mapped.as_ref() != Some(&self.plan.digest) && self.state.approval.is_none() {
            self.require_revisable()?;
        }
        self.note_mapped(lineup);
        Ok(())
    }

    /// The lineup is copied once. Only naming another one in the plan replaces the copy.
    pub(super) fn note_mapped(&mut self, on_file: Option<Lineup>) {
        let name = self.plan.settings.lineup.as_deref().unwrap_or("default");
        let copied = self.state.lineup.clone().filter(|lineup| lineup.name == name);
        let lineup =
            copied.or(on_file.filter(|_| !self.journey().is_approved())).map(|lineup| lineup.marked_for(self.plan));
        if self.state.mapped.as_ref() != Some(&self.plan.digest) || self.state.lineup != lineup {
            self.record(Event::Mapped { digest: self.plan.digest.clone(), lineup });
        }
    }

    fn require_revisable(&self) -> Result<(), Refusal> {
        let Some(round) = &self.state.planning else { return Ok(()) };
        let next = "Undo the change, or ask the owner to run `bearing approve` or `bearing journey rework`";
        let waiting = self.state.open_slots();
        if !waiting.is_empty() {
            refuse(format!("The plan changed while plan reviewer {} has yet to judge it", listed(waiting)), next)
        } else if round.repaired && round.reviews.values().any(|review| review.outcome() != Outcome::Passed) {
            refuse("The plan has had its one repair after review", next)
        } else {
            Ok(())
        }
    }

    pub(super) fn review_plan(&mut self, slot: usize, review: Review) -> Result<(), Refusal> {
        self.journey().require_plan_reviewable()?;
        let open = self.state.open_slots();
        if !open.contains(&slot) {
            return refuse(format!("Slot {slot} is not open"), format!("Use --slot with one of {}", listed(open)));
        }
        if review.candidate != self.plan.digest {
            return refuse("The plan changed after the packet was made", "Run `bearing review packet` again");
        }
        let mut others = self.state.planning.iter().flat_map(|round| round.reviews.values());
        if review.reviewer.is_some() && others.any(|other| other.reviewer == review.reviewer) {
            return refuse("This reviewer has already filled a slot", "Give each slot to a fresh session or subagent");
        }
        self.record(Event::PlanReviewed { slot, review });
        Ok(())
    }
}
