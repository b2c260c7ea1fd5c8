//! Who judges a candidate, what each may say, and what follows from it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words::keywords;
use crate::{Report, TaskState};

keywords! {
    pub enum Role {
        TestEngineer = "test-engineer",
        ParkRanger = "park-ranger",
        Surveyor = "surveyor",
        Grader = "grader",
        /// Judges the plan before approval, and never a candidate.
        PlanReviewer = "plan-reviewer",
    }
}

keywords! {
    pub enum Judgement {
        Pass = "pass",
        NeedsMoreEvidence = "needs-more-evidence",
        Fail = "fail",
        Accept = "accept",
        AcceptWithFindings = "accept-with-findings",
        RepairRequired = "repair-required",
        Block = "block",
        Gaps = "gaps",
        Weak = "weak",
        Acceptable = "acceptable",
        Strong = "strong",
    }
}

keywords! {
    /// Ordered from best to worst. The worst verdict of a review decides.
    pub enum Outcome {
        Passed = "passed",
        Repairable = "repairable",
        Blocked = "blocked",
    }
}

keywords! {
    /// How it is known that the reviewer is not an author.
    pub enum Independence {
        /// Bearing started a fresh process and recorded its answer.
        Dispatched = "dispatched",
        /// The host's session or subagent id differs from every author's.
        Host = "host",
        /// No hook could tell, so it counts only once the owner confirms it.
        Declared = "declared",
    }
}

keywords! {
    #[derive(Default)]
    pub enum Cadence {
        #[default]
        AtEnd = "at-end",
        PerWave = "per-wave",
        PerSlice = "per-slice",
    }
}

impl Role {
    pub fn judges(self) -> &'static str {
        match self {
            Self::TestEngineer => "whether the evidence proves the requirements",
            Self::ParkRanger => "defects that the diff introduced",
            Self::Surveyor => "whether it works for the user",
            Self::Grader => "the quality of the work, in six dimensions",
            Self::PlanReviewer => "whether the plan is complete, testable and safe to approve",
        }
    }

    /// The role's verdicts, each with when to give it.
    pub fn verdicts(self) -> &'static [(Judgement, &'static str)] {
        use Judgement::*;
        match self {
            Self::TestEngineer => &[
                (Pass, "the proofs would fail if a requirement were not met"),
                (NeedsMoreEvidence, "a requirement is not yet proved"),
                (Fail, "the evidence shows that a requirement is not met"),
            ],
            Self::ParkRanger => &[
                (Accept, "no findings"),
                (AcceptWithFindings, "only P2 and P3"),
                (RepairRequired, "any P1"),
                (Block, "any P0"),
            ],
            Self::Surveyor => &[(Accept, "it works for the user"), (Gaps, "something that the user needs is missing")],
            Self::Grader => &[
                (Weak, "any score under 3"),
                (Acceptable, "every score 3 or more"),
                (Strong, "that, and a weighted mean of 3.5 or more"),
            ],
            Self::PlanReviewer => &[
                (Accept, "the plan is ready for the owner"),
                (RepairRequired, "one revision would make it ready"),
                (Block, "the approach is wrong"),
            ],
        }
    }

    /// The state of a task while this role's verdict is awaited.
    pub(crate) fn stage(self) -> TaskState {
        if self == Self::TestEngineer { TaskState::Validating } else { TaskState::Reviewing }
    }
}

impl Judgement {
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Pass | Self::Accept | Self::AcceptWithFindings | Self::Acceptable | Self::Strong => Outcome::Passed,
            Self::NeedsMoreEvidence | Self::RepairRequired | Self::Gaps | Self::Weak => Outcome::Repairable,
            Self::Fail | Self::Block => Outcome::Blocked,
        }
    }
}

/// One reviewer's verdict, bound to what it judged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    #[serde(flatten)]
    pub report: Report,
    /// The fingerprint of the files, or the digest of the plan.
    pub candidate: String,
    pub independence: Independence,
    /// A hash of the host's ids for the reviewer, where a hook saw them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reviewer: Option<String>,
    /// Whether the owner has confirmed a declared verdict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
}

impl Review {
    pub fn counts(&self) -> bool {
        self.independence != Independence::Declared || self.confirmed
    }

    pub fn outcome(&self) -> Outcome {
        self.report.verdict.outcome()
    }

    /// A verdict that does not count yet gives way to one that does. Nothing else is ever replaced.
    pub fn yields_to(&self, other: &Self) -> bool {
        !self.counts() && other.counts()
    }
}
