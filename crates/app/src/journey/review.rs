//! Review packets and verdicts: of the open Journey's candidate or plan, and otherwise of the branch.

use std::path::Path;

use anyhow::{Context as _, Result};
use bearing_catalogue::secrets::mask;
use bearing_journey::plan::{Proof, Statement};
use bearing_journey::rules::{Candidate, Command};
use bearing_journey::{BranchReview, Independence, Judgement, Phase, Report, Review, Role};
use bearing_workspace::journey::identity::Submission;
use bearing_workspace::journey::{self, Folder, reviews};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{config, receipts};
use jiff::Timestamp;
use serde::Serialize;

pub use super::packet::Packet;
use super::shareable::shareable;
use super::turn::Turn;
use super::view::masked_plan;
use super::{Summary, diff};
use crate::{Context, Refusal};

/// Whatever is left out is worked out.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub role: Option<Role>,
    pub slot: Option<usize>,
    /// Outside a Journey, the revision to compare with.
    pub base: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub role: Role,
    pub verdict: Judgement,
    /// Markdown, in the packet's format.
    pub findings: String,
    pub slot: Option<usize>,
    pub base: Option<String>,
    /// The start of the packet's `candidate`. Without it, the verdict is on the files as they are now.
    pub candidate: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Submitted {
    #[serde(flatten)]
    pub review: Review,
    /// False until the owner confirms a declared verdict.
    pub counts: bool,
    pub journey: Option<Summary>,
}

pub fn packet(cx: &Context, subject: &Subject) -> Result<Packet> {
    let Some(turn) = Turn::find(cx)?.map(Turn::checked).transpose()? else { return branch_packet(cx, subject) };
    let is_planning = turn.stored.state.phase() == Phase::Planning;
    if subject.role.map_or(is_planning, |role| role == Role::PlanReviewer) {
        plan_packet(&turn, subject)
    } else {
        candidate_packet(&turn, subject)
    }
}

fn plan_packet(Turn { stored, .. }: &Turn, subject: &Subject) -> Result<Packet> {
    stored.journey().require_plan_reviewable()?;
    Ok(Packet {
        slot: subject.slot.or(stored.state.open_slots().first().copied()),
        text: mask(&format!("{}\n{}", stored.source, stored.folder.text(Folder::DESIGN)?)).into_owned(),
        ..Packet::new(Role::PlanReviewer, stored.plan.digest.clone(), Summary::of(stored).title)
    })
}

fn candidate_packet(turn: &Turn, subject: &Subject) -> Result<Packet> {
    let (stored, project) = (&turn.stored, &turn.cx.project);
    let now = Snapshot::take(project)?;
    let (journey, state, candidate) = (stored.journey(), &stored.state, stored.candidate(&now)?);
    let gate = journey.require_reviewable(&candidate)?;
    let missing = state.round().map_or_else(|| state.assurance().to_vec(), |round| round.missing(state.assurance()));
    let role = subject.role.or(missing.first().copied()).unwrap_or(Role::ParkRanger);
    journey.require_role(role)?;

    let plan = masked_plan(stored)?;
    let tasks = || plan.tasks.iter().filter(|task| gate.contains(&task.id));
    let evidence = |proof: &Proof| {
        // A test that was written red and then made to pass has two receipts. The pass is the one on this candidate.
        let runs = tasks().filter_map(|task| state.tasks.get(&task.id)).flat_map(|progress| &progress.runs);
        (proof.clone(), runs.filter(|run| run.name == proof.id).max_by_key(|run| run.passed()).cloned())
    };
    let proofs = plan.proofs.iter().filter(|proof| tasks().any(|task| task.proves.contains(&proof.id)));
    let (files, base) = (journey.files_of(&gate, &candidate), stored.baseline.as_ref().and_then(Snapshot::head));
    Ok(Packet {
        tasks: tasks().map(|task| Statement { id: task.id.clone(), text: task.outcome.clone() }).collect(),
        requirements: plan.requirements.clone(),
        decisions: plan.decisions.clone(),
        evidence: proofs.map(evidence).collect(),
        checks: checks(turn.cx, &now)?,
        changes: diff::changes(project, base, &files)?,
        merged: files.keys().filter(|path| candidate.merged.contains_key(*path)).cloned().collect(),
        text: diff::unified(project, base, &files)?,
        ..Packet::new(role, candidate.fingerprint, plan.title.clone())
    })
}

fn branch_packet(cx: &Context, subject: &Subject) -> Result<Packet> {
    let (role, now) = (subject.role.unwrap_or(Role::ParkRanger), Snapshot::take(&cx.project)?);
    let (base, Candidate { fingerprint, files, .. }) = branch(cx, role, subject.base.as_deref(), &now)?;
    Ok(Packet {
        checks: checks(cx, &now)?,
        changes: diff::changes(&cx.project, base.as_deref(), &files)?,
        text: diff::unified(&cx.project, base.as_deref(), &files)?,
        base,
        ..Packet::new(role, fingerprint, "the changes on this branch".to_owned())
    })
}

fn checks(cx: &Context, now: &Snapshot) -> Result<Vec<String>> {
    let defined = config::settings(&cx.project, &cx.dirs)?.checks;
    Ok(receipts::standings(&cx.project, &defined, now).iter().map(ToString::to_string).collect())
}

/// Where the branch left its base, and what has changed since, committed or not.
fn branch(cx: &Context, role: Role, named: Option<&str>, now: &Snapshot) -> Result<(Option<String>, Candidate)> {
    if cx.project.git.is_none() || role == Role::PlanReviewer {
        return Err(Refusal::new(
            "There is no branch or plan to review here",
            "Work in a git repository, or in a Journey",
        )
        .into());
    }
    let base = fork_point(cx, named)?;
    let candidate =
        journey::changes(&cx.project, &base.as_ref().map(Snapshot::of_commit).unwrap_or_default(), now, &[])?;
    if candidate.files.is_empty() {
        return Err(Refusal::new("Nothing has changed since the base", "Name an earlier one with --base REF").into());
    }
    Ok((base, candidate))
}

/// Where HEAD left the named revision, or else the default branch. `None` before the first commit.
pub(super) fn fork_point(cx: &Context, named: Option<&str>) -> Result<Option<String>> {
    let fork = |base: &str| cx.project.git().text(&["merge-base", "--end-of-options", base, "HEAD"]);
    let usual = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "@{upstream}", "HEAD"];
    Ok(match named {
        Some(base) => Some(fork(base).with_context(|| format!("HEAD and `{base}` have no commit in common"))?),
        None => usual.iter().find_map(|base| fork(base).ok()),
    })
}

/// A verdict from whoever ran the command. Only a hook can have seen who that is.
pub fn submit(cx: &Context, verdict: &Verdict) -> Result<Submitted> {
    let submission = Submission { role: verdict.role, verdict: verdict.verdict, slot: verdict.slot };
    match submission.ticket(&cx.project, &cx.dirs)? {
        Some(ticket) if ticket.is_author => {
            let next = "Have a fresh session or subagent run `bearing review packet`";
            Err(Refusal::new("A verdict never comes from an author of the work", next).into())
        }
        Some(ticket) => record(cx, verdict, Independence::Host, Some(ticket.caller)),
        None => record(cx, verdict, Independence::Declared, None),
    }
}

/// The answer of a fresh process that Bearing itself started with this packet. If the files have changed, it is void.
pub fn submit_dispatched(cx: &Context, packet: &Packet, verdict: Judgement, findings: &str) -> Result<Submitted> {
    let Packet { role, slot, base, candidate, .. } = packet.clone();
    let verdict = Verdict { role, verdict, findings: findings.to_owned(), slot, base, candidate: Some(candidate) };
    record(cx, &verdict, Independence::Dispatched, None)
}

fn record(cx: &Context, verdict: &Verdict, independence: Independence, reviewer: Option<String>) -> Result<Submitted> {
    let review_of = |present: &str| {
        if verdict.candidate.as_ref().is_some_and(|seen| !present.starts_with(seen)) {
            return Err(Refusal::new(
                "The work changed after the packet was made",
                "Run `bearing review packet` and judge it as it is",
            ));
        }
        let report = Report::read(verdict.role, verdict.verdict, &shareable(&cx.project, &verdict.findings))?;
        Ok(Review { report, candidate: present.to_owned(), independence, reviewer: reviewer.clone(), confirmed: false })
    };
    let Some(mut turn) = Turn::find(cx)?.map(Turn::checked).transpose()? else {
        let (_, candidate) = branch(cx, verdict.role, verdict.base.as_deref(), &Snapshot::take(&cx.project)?)?;
        let review = review_of(&candidate.fingerprint)?;
        let _lock = journey::lock(&cx.project)?;
        let mut all = reviews::load(&cx.project, &cx.dirs)?;
        all.add(BranchReview { at: Timestamp::now(), review: review.clone(), files: candidate.files, repair: None })?;
        reviews::save_in_project(&cx.project, &all)?;
        return Ok(Submitted { counts: review.counts(), review, journey: None });
    };
    let review = if verdict.role == Role::PlanReviewer {
        let review = review_of(&turn.stored.plan.digest)?;
        let slot = verdict.slot.or(turn.stored.state.open_slots().first().copied()).unwrap_or(1);
        turn.run(Command::ReviewPlan { slot, review: review.clone() })?;
        review
    } else {
        let candidate = turn.candidate()?;
        turn.stored.journey().require_reviewable(&candidate)?;
        let review = review_of(&candidate.fingerprint)?;
        turn.run(Command::Submit { review: review.clone(), candidate })?;
        review
    };
    Ok(Submitted { counts: review.counts(), review, journey: Some(turn.publish()?) })
}

/// Reads a findings file; `-` is standard input.
pub fn read_findings(path: &Path) -> Result<String> {
    let text =
        if path == Path::new("-") { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) };
    text.with_context(|| format!("the findings in {} cannot be read", path.display()))
}
