//! Records a verdict, with how its independence is known.

use std::path::Path;

use anyhow::{Context as _, Result};
use bearing_journey::rules::Command;
use bearing_journey::{BranchReview, Independence, Judgement, Report, Review, Role};
use bearing_workspace::journey::identity::Submission;
use bearing_workspace::journey::{self, reviews};
use bearing_workspace::snapshot::Snapshot;
use jiff::Timestamp;
use serde::Serialize;

use super::{Packet, branch};
use crate::journey::Summary;
use crate::journey::shareable::shareable;
use crate::journey::turn::Turn;
use crate::{Context, Refusal};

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
        let (_, candidate) =
            branch::candidate(cx, verdict.role, verdict.base.as_deref(), &Snapshot::take(&cx.project)?)?;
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
