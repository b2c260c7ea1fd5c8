//! Reviews outside a Journey. They vouch for content, so they hold across commits, branches and worktrees.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::problem::refuse;
use crate::{Files, Outcome, Refusal, Review};

const KEPT: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BranchReviews {
    /// Oldest first.
    pub reviews: Vec<BranchReview>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BranchReview {
    pub at: Timestamp,
    pub review: Review,
    pub files: Files,
    /// The content that was pushed as this review's one repair.
    pub repair: Option<Files>,
}

impl BranchReviews {
    /// The same files are judged once by each role.
    pub fn add(&mut self, new: BranchReview) -> Result<(), Refusal> {
        let is_same = |old: &&BranchReview| old.files == new.files && old.review.report.role == new.review.report.role;
        if let Some(old) = self.reviews.iter().filter(is_same).find(|old| !old.review.yields_to(&new.review)) {
            let cause =
                format!("The {} has judged exactly these files: {}", old.review.report.role, old.review.report.verdict);
            return refuse(cause, if old.review.counts() { "Act on that verdict" } else { crate::rules::ASK_OWNER });
        }
        self.reviews.retain(|old| !is_same(&old));
        self.reviews.push(new);
        self.reviews.drain(..self.reviews.len().saturating_sub(KEPT));
        Ok(())
    }

    /// Adds what is new in a copy that an agent can write, without its word on confirmations and repairs.
    pub fn take_up(&mut self, copy: Self) {
        for each in copy.reviews {
            let is_forgotten = self.reviews.len() == KEPT && self.reviews.iter().all(|known| known.at > each.at);
            if !is_forgotten {
                // One that is already known is refused, which is the point.
                let _ =
                    self.add(BranchReview { review: Review { confirmed: false, ..each.review }, repair: None, ..each });
            }
        }
    }

    /// The declared verdicts that wait for the owner: those on the files that were last reviewed.
    pub fn declared(&self) -> impl Iterator<Item = &BranchReview> {
        let latest = self.reviews.last().map(|latest| &latest.files);
        self.reviews.iter().filter(move |each| !each.review.counts() && Some(&each.files) == latest)
    }

    pub fn confirm(&mut self, shown: &BranchReview) {
        self.reviews.iter_mut().filter(|each| *each == shown).for_each(|each| each.review.confirmed = true);
    }

    /// Whether a review accepted this content, and no other role objected to the same files.
    pub fn accepts(&self, path: &str, content: &str) -> bool {
        let holds = |files: &Files| files.get(path).is_some_and(|known| known == content);
        self.reviews.iter().any(|each| match self.outcome(each) {
            Some(Outcome::Passed) => holds(&each.files),
            Some(Outcome::Repairable) => each.repair.as_ref().is_some_and(holds),
            _ => false,
        })
    }

    pub fn awaits_repair(&self) -> bool {
        self.reviews.iter().any(|each| each.review.outcome() == Outcome::Repairable && each.repair.is_none())
    }

    /// The review of which this content can be the one repair. `now` gives the present content of its files.
    pub fn repaired_by(&mut self, content: &Files, now: impl FnOnce(&Files) -> Files) -> Option<&mut BranchReview> {
        let covers =
            |each: &BranchReview| each.review.counts() && content.keys().all(|path| each.files.contains_key(path));
        let index = self.reviews.iter().rposition(covers)?;
        let latest = self.reviews.get(index)?;
        let is_spent = self.reviews.iter().any(|each| each.files == latest.files && each.repair.is_some());
        let is_open =
            self.outcome(latest) == Some(Outcome::Repairable) && !is_spent && now(&latest.files) != latest.files;
        self.reviews.get_mut(index).filter(|_| is_open)
    }

    /// The worst verdict that counts on the same files.
    fn outcome(&self, of: &BranchReview) -> Option<Outcome> {
        let same = self.reviews.iter().filter(|each| each.files == of.files && each.review.counts());
        same.map(|each| each.review.outcome()).max()
    }
}
