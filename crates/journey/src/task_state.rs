use crate::words::keywords;

keywords! {
    #[derive(Default)]
    pub enum TaskState {
        #[default]
        Proposed = "PROPOSED",
        Ready = "READY",
        InProgress = "IN_PROGRESS",
        EvidenceReady = "EVIDENCE_READY",
        Validating = "VALIDATING",
        Reviewing = "REVIEWING",
        Acceptance = "ACCEPTANCE",
        Complete = "COMPLETE",
        CorrectionRequired = "CORRECTION_REQUIRED",
        WaitingOn = "WAITING_ON",
        OwnerDecisionRequired = "OWNER_DECISION_REQUIRED",
        Cancelled = "CANCELLED",
    }
}

impl TaskState {
    /// The transition table. `left` is the state that a waiting or escalated task came from.
    pub fn successors(self, left: Option<Self>) -> Vec<Self> {
        use TaskState::*;
        let own = match self {
            Proposed => vec![Ready, WaitingOn],
            Ready => vec![InProgress, WaitingOn],
            InProgress => vec![EvidenceReady, CorrectionRequired, WaitingOn],
            EvidenceReady => vec![Validating, Reviewing, Acceptance, CorrectionRequired, WaitingOn],
            Validating | Reviewing => vec![EvidenceReady, CorrectionRequired],
            Acceptance => vec![Complete, CorrectionRequired],
            CorrectionRequired => vec![Ready],
            WaitingOn => left.into_iter().collect(),
            OwnerDecisionRequired => return [Ready].into_iter().chain(left).chain([Cancelled]).collect(),
            Complete | Cancelled => return Vec::new(),
        };
        [own, vec![OwnerDecisionRequired, Cancelled]].concat()
    }

    pub fn has_evidence(self) -> bool {
        matches!(self, Self::EvidenceReady | Self::Validating | Self::Reviewing | Self::Acceptance | Self::Complete)
    }

    pub fn is_parked(self) -> bool {
        matches!(self, Self::WaitingOn | Self::OwnerDecisionRequired)
    }
}
