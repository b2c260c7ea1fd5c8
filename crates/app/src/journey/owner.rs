//! What waits for the owner, and what only the owner can do.

use std::io::{self, IsTerminal};

use anyhow::Result;
use bearing_journey::plan::with_choice;
use bearing_journey::rules::Ruling;
use bearing_journey::{BranchReview, Cadence, Files, Phase, Plan, Review, Route, Run, TaskState, records};
use bearing_workspace::journey::{self, Stored, reviews};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::store;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::shareable::shareable;
use super::turn::{Turn, folder_named, put};
use super::view::{masked_plan, read};
use super::{Mapped, Summary, Survey, begin, survey};
use crate::owner::agent_shell;
use crate::{Context, Refusal, run};

/// Proof that the owner said yes to what they were shown.
#[derive(Debug)]
pub struct Confirmed(());

impl Confirmed {
    /// For a yes that was typed. `None` in an agent's shell, and without a terminal.
    pub fn at_terminal() -> Option<Self> {
        (agent_shell().is_none() && io::stdin().is_terminal()).then_some(Self(()))
    }

    /// For a request that carried the control room's capability, which only the owner's browser has.
    pub fn in_control_room() -> Self {
        Self(())
    }
}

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

impl Waiting {
    /// Differs whenever anything shown does, so that a front end can name what the owner answered.
    pub fn key(&self) -> String {
        store::key(&serde_json::to_vec(self).unwrap_or_default())
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ApprovedText {
    canonical: String,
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

fn questions(cx: &Context, stored: &mut Stored) -> Result<Vec<Waiting>> {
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
    let escalated = journey.tasks_in(TaskState::OwnerDecisionRequired).filter_map(|task| {
        let progress = stored.state.tasks.get(&task.id)?.clone();
        let to = progress.left.last().copied().filter(|left| left.has_evidence()).unwrap_or(TaskState::Ready);
        let outcome = bearing_catalogue::secrets::mask(&task.outcome).into_owned();
        Some(Waiting::Task { id: task.id.clone(), outcome, why: progress.why, runs: progress.runs, to })
    });
    let mut waiting: Vec<Waiting> = escalated.collect();
    waiting.extend(
        Some(journey.declared()).filter(|reviews| !reviews.is_empty()).map(|reviews| Waiting::Verdicts { reviews }),
    );
    let strays = journey.strays(&stored.candidate(&Snapshot::take(&cx.project)?)?);
    // While the repair is still open, accepting is something that the owner has to ask for.
    let candidate = acceptance_of(cx, stored)?.filter(|_| stored.state.phase() != Phase::Repairing);
    waiting.extend(candidate.or((!strays.is_empty()).then_some(Waiting::Strays { files: strays })));
    Ok(waiting)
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
    acceptance_of(cx, &Turn::open(cx)?.stored)
}

fn acceptance_of(cx: &Context, stored: &Stored) -> Result<Option<Waiting>> {
    let candidate = stored.candidate(&Snapshot::take(&cx.project)?)?;
    let round = stored.state.rounds.last().filter(|_| stored.journey().needs_acceptance(&candidate));
    Ok(round.map(|round| Waiting::Candidate {
        changed: stored.journey().unsettled(&candidate).into_keys().collect(),
        fingerprint: candidate.fingerprint.clone(),
        reviews: round.reviews.clone(),
        repair_failed: round.repaired == Some(false),
    }))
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

/// Says yes to a question, provided that it still stands exactly as the owner was shown it.
pub fn grant(cx: &Context, owner: &Confirmed, shown: &Waiting) -> Result<()> {
    let mut turn = match shown {
        Waiting::BranchVerdict(review) => {
            return Ok(reviews::update(&cx.project, &cx.dirs, |all| all.confirm(review))?);
        }
        Waiting::Recovery { id, .. } => Turn::named(cx, Some(id))?,
        _ => Turn::open(cx)?,
    };
    if !questions(cx, &mut turn.stored)?.contains(shown) && acceptance_of(cx, &turn.stored)?.as_ref() != Some(shown) {
        return Err(Refusal::new("That has changed since it was shown", "Run `bearing approve` again").into());
    }
    let ruling = match shown {
        Waiting::Plan(proposal) => return approve(turn, owner, proposal),
        Waiting::Recovery { .. } => recover(&mut turn)?,
        Waiting::Task { id, to, .. } => {
            Ruling::Move { task: id.clone(), to: *to, why: "the owner said to go on".to_owned() }
        }
        Waiting::Strays { .. } => Ruling::Excuse { candidate: turn.candidate()? },
        Waiting::Candidate { .. } => Ruling::Accept { candidate: turn.candidate()? },
        Waiting::Verdicts { .. } | Waiting::BranchVerdict(_) => Ruling::Confirm { candidate: turn.candidate()? },
    };
    turn.rule(owner, ruling)?;
    turn.publish().map(drop)
}

fn approve(mut turn: Turn, owner: &Confirmed, shown: &Proposal) -> Result<()> {
    let cx = turn.cx;
    survey::require_capabilities(cx, &turn.stored.plan)?;
    let now = Snapshot::take(&cx.project)?;
    let lineup = survey::lineup(cx, &turn.stored.plan, turn.stored.state.lineup.as_ref())?;
    let uncommitted = match now.head().filter(|_| turn.stored.state.approval.is_none()) {
        Some(head) => journey::changes(&cx.project, &Snapshot::of_commit(head), &now, &[])?.files,
        None => Default::default(),
    };
    turn.rule(owner, Ruling::Approve { revision: now.head().map(str::to_owned), uncommitted, lineup })?;
    turn.stored.baseline.get_or_insert(now);
    turn.publish()?;
    let text = ApprovedText { canonical: shown.plan.canonical.clone() };
    Ok(store::save(&turn.stored.folder.approved_file(&cx.dirs), &text)?)
}

fn recover(Turn { cx, stored, .. }: &mut Turn) -> Result<Ruling> {
    let other =
        Stored::current(&cx.project, &cx.dirs)?.filter(|open| open.is_open_here() && open.folder != stored.folder);
    if let Some(other) = other {
        return Err(Refusal::new(
            format!("The Journey {} holds this checkout", other.folder.id),
            "Close or cancel it first",
        )
        .into());
    }
    let exists = |commit: &str| cx.project.git().bytes(&["cat-file", "-e", "--end-of-options", commit]).is_ok();
    stored.baseline.take_if(|baseline| baseline.head().is_some_and(|commit| !exists(commit)));
    if stored.state.approval.is_some() && stored.baseline.is_none() {
        // The baseline stayed on the machine that approved the plan. Its commit is the nearest thing to it.
        let base = stored.state.lease.revision.as_ref().filter(|base| exists(base)).map(Snapshot::of_commit);
        stored.baseline = Some(base.map_or_else(|| Snapshot::take(&cx.project), Ok)?);
    }
    stored.standing = journey::Standing::Behind;
    Ok(Ruling::Recover { lease: begin::lease(&stored.folder, "owner")? })
}

/// Sets the route and the cadence in the plan, and maps it again.
pub fn choose(cx: &Context, _: &Confirmed, route: Route, cadence: Cadence) -> Result<Mapped> {
    let turn = Turn::open(cx)?;
    let Stored { folder, source, plan, .. } = &turn.stored;
    // The text of a plan that is too long or not UTF-8 is not all there, and writing it back would lose the rest.
    if let Some(problem) = plan.problems.first() {
        return Err(Refusal::new(format!("The plan has a problem: {}", problem.what), problem.fix.clone()).into());
    }
    put(folder, &folder.plan_name(), &with_choice(source, route, cadence))?;
    drop(turn);
    super::map(cx)
}

/// Orders more work and a fresh review. With no tasks named, on all under review; before approval, on the plan.
pub fn rework(cx: &Context, owner: &Confirmed, tasks: &[String], why: &str) -> Result<Summary> {
    rule(Turn::gate(cx)?, owner, Ruling::Rework { tasks: tasks.to_vec(), why: shareable(&cx.project, why) })
}

/// Lifts the scope until the Journey is resumed. It keeps its lease.
pub fn pause(cx: &Context, owner: &Confirmed) -> Result<Summary> {
    halt(cx, owner, Ruling::Pause)
}

/// Works whatever has happened to the plan, the records or HEAD. No file of the project's is touched.
pub fn cancel(cx: &Context, owner: &Confirmed, why: &str) -> Result<Summary> {
    halt(cx, owner, Ruling::Cancel { why: shareable(&cx.project, why) })
}

/// The folder that [`delete`] would remove.
pub fn deletable(cx: &Context, name: &str) -> Result<String> {
    let folder = folder_named(cx, name)?;
    if !folder.file(records::JOURNEY).exists() && !folder.witness_file(&cx.dirs).exists() {
        return Err(
            Refusal::new(format!("{} is not a Journey", folder.relative()), "Run `bearing journey list`").into()
        );
    }
    run::require_idle(cx, &folder.id)?;
    Ok(folder.relative())
}

/// Removes a Journey's folder, which also frees the checkout. It works on records that cannot be read.
pub fn delete(cx: &Context, _: &Confirmed, name: &str) -> Result<String> {
    let _lock = journey::lock(&cx.project)?;
    let folder = folder_named(cx, &deletable(cx, name)?)?;
    folder.delete(&cx.dirs)?;
    super::planning::forget(cx, &folder.id);
    run::forget(cx, &folder.id);
    Ok(folder.id)
}

fn halt(cx: &Context, owner: &Confirmed, ruling: Ruling) -> Result<Summary> {
    let journey = rule(Turn::open(cx)?, owner, ruling)?;
    run::stop_for(cx, &journey.id).map(|()| journey)
}

fn rule(mut turn: Turn, owner: &Confirmed, ruling: Ruling) -> Result<Summary> {
    // Only a recovery or the end of the Journey may vouch for records that this machine has never witnessed.
    if turn.stored.standing == journey::Standing::Unwitnessed && !matches!(ruling, Ruling::Cancel { .. }) {
        turn.stored.require_lease()?;
    }
    turn.rule(owner, ruling)?;
    turn.publish()
}
