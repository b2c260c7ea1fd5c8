//! The questions that a Journey has for its owner.

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_journey::plan::Task;
use bearing_journey::rules::Candidate;
use bearing_journey::{BranchReview, Files, Phase, Plan, Review, Run, TaskState};
use bearing_workspace::journey::{Stored, reviews};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::store;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::Context;
use crate::journey::Survey;
use crate::journey::turn::Turn;
use crate::journey::view::{masked_plan, read};

/// One question for the owner, with all that is at stake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "waiting", rename_all = "kebab-case")]
pub enum Waiting {
    Plan(Box<Proposal>),
    /// Declared verdicts, which count once the owner confirms that no author gave them.
    Verdicts {
        reviews: Vec<Review>,
    },
    /// Yes gives the task three more attempts, or lets it go on where it was.
    Task {
        id: String,
        outcome: String,
        why: String,
        runs: Vec<Run>,
        to: TaskState,
    },
    /// Changes that no task accounts for.
    Strays {
        files: Files,
    },
    /// Yes lets it close as it is, if its proofs and checks pass.
    Candidate {
        fingerprint: String,
        reviews: Vec<Review>,
        changed: Vec<String>,
        repair_failed: bool,
    },
    /// Yes moves the lease to this checkout and revision, and trusts the Journey's records.
    Recovery {
        id: String,
        cause: String,
        ledger: String,
        proposal: Box<Proposal>,
    },
    BranchVerdict(BranchReview),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Proposal {
    pub folder: String,
    pub plan: Plan,
    pub survey: Survey,
    /// Against the plan that was last approved.
    pub difference: Option<String>,
    pub reviews: Vec<Review>,
    /// If not, `review.html` is missing or shows another version of the plan.
    pub is_mapped: bool,
    /// What is uncommitted, or was committed since the Journey opened. It would be part of the baseline, and of no review.
    pub already_changed: Vec<String>,
}

/// The plan as the owner last approved it, to show them what an amendment changes.
#[derive(Serialize, Deserialize)]
pub(crate) struct ApprovedText {
    pub(super) canonical: String,
}

impl store::Format for ApprovedText {
    const VERSION: u32 = 1;
}

pub fn waiting(cx: &Context) -> Result<Vec<Waiting>> {
    let mut waiting: Vec<_> =
        reviews::load(&cx.project, &cx.dirs)?.declared().cloned().map(Waiting::BranchVerdict).collect();
    if let Some(mut stored) = read(cx, None)? {
        waiting.extend(questions(cx, &mut stored)?);
    }
    Ok(waiting)
}

pub(super) fn questions(cx: &Context, stored: &mut Stored) -> Result<Vec<Waiting>> {
    if stored.require_lease().is_err() {
        return Ok(Vec::from_iter(recovery_of(cx, stored)?));
    }
    // A status that does not count is no reason to keep the owner out.
    let _ = stored.adopt();
    let journey = stored.journey();
    if journey.require_approved().is_err() {
        let is_ready = !journey.is_approved() && stored.plan.problems.is_empty();
        return Ok(if is_ready { vec![Waiting::Plan(proposal(cx, stored)?)] } else { Vec::new() });
    }
    let escalated = journey.tasks_in(TaskState::OwnerDecisionRequired);
    let mut waiting: Vec<Waiting> = escalated.filter_map(|task| escalation(stored, task)).collect();
    let reviews = journey.declared();
    if !reviews.is_empty() {
        waiting.push(Waiting::Verdicts { reviews });
    }
    let candidate = stored.candidate(&Snapshot::take(&cx.project)?)?;
    let files = journey.strays(&candidate);
    // While the repair is still open, accepting is something that the owner has to ask for.
    let acceptance = acceptance_of(stored, &candidate).filter(|_| stored.state.phase() != Phase::Repairing);
    waiting.extend(acceptance.or((!files.is_empty()).then_some(Waiting::Strays { files })));
    Ok(waiting)
}

fn escalation(stored: &Stored, task: &Task) -> Option<Waiting> {
    let progress = stored.state.tasks.get(&task.id)?.clone();
    let to = progress.left.last().copied().filter(|left| left.has_evidence()).unwrap_or(TaskState::Ready);
    let outcome = mask(&task.outcome).into_owned();
    Some(Waiting::Task { id: task.id.clone(), outcome, why: progress.why, runs: progress.runs, to })
}

fn proposal(cx: &Context, stored: &Stored) -> Result<Box<Proposal>> {
    let plan = masked_plan(stored)?;
    let approved: Option<ApprovedText> = store::load(&stored.folder.approved_file(&cx.dirs))?;
    let difference = approved
        .filter(|old| old.canonical != plan.canonical)
        .map(|old| TextDiff::from_lines(&old.canonical, &plan.canonical).unified_diff().context_radius(4).to_string());
    Ok(Box::new(Proposal {
        folder: stored.folder.relative(),
        survey: Survey::of(cx, &plan)?,
        plan,
        difference,
        reviews: stored.state.planning_verdicts(),
        is_mapped: stored.state.mapped.as_ref() == Some(&stored.plan.digest),
        already_changed: if stored.baseline.is_none() { already_changed(cx, stored)? } else { Vec::new() },
    }))
}

fn already_changed(cx: &Context, stored: &Stored) -> Result<Vec<String>> {
    let now = Snapshot::take(&cx.project)?;
    let opened = stored.state.lease.revision.as_ref().map(Snapshot::of_commit).unwrap_or_default();
    // A clone that takes a Journey over may lack that commit.
    let changed =
        now.changed_since(&opened, &cx.project).unwrap_or_else(|_| now.uncommitted().map(Into::into).collect());
    Ok(changed.iter().map(|path| path.display().to_string()).collect())
}

/// The question that lets a reviewed candidate pass as it is, if there is one to ask.
pub fn acceptance(cx: &Context) -> Result<Option<Waiting>> {
    let turn = Turn::open(cx)?;
    Ok(acceptance_of(&turn.stored, &turn.candidate()?))
}

pub(super) fn acceptance_of(stored: &Stored, candidate: &Candidate) -> Option<Waiting> {
    let round = stored.state.rounds.last().filter(|_| stored.journey().needs_acceptance(candidate))?;
    Some(Waiting::Candidate {
        changed: stored.journey().unsettled(candidate).into_keys().collect(),
        fingerprint: candidate.fingerprint.clone(),
        reviews: round.reviews.clone(),
        repair_failed: round.repaired == Some(false),
    })
}

/// The question that recovers a Journey's lease, if it has lost it.
pub fn recovery(cx: &Context, name: Option<&str>) -> Result<Option<Waiting>> {
    read(cx, name)?.map_or(Ok(None), |stored| recovery_of(cx, &stored))
}

fn recovery_of(cx: &Context, stored: &Stored) -> Result<Option<Waiting>> {
    let is_recoverable = stored.state.ending.is_none() && stored.plan.problems.is_empty();
    let Some(lost) = stored.require_lease().err().filter(|_| is_recoverable) else { return Ok(None) };
    let (id, ledger) = (stored.folder.id.clone(), stored.ledger.head().to_owned());
    Ok(Some(Waiting::Recovery { id, cause: lost.cause, ledger, proposal: proposal(cx, stored)? }))
}
