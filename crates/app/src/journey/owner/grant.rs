//! The owner's yes to each kind of question.

use anyhow::Result;
use bearing_journey::Files;
use bearing_journey::rules::Ruling;
use bearing_workspace::journey::{self, Stored, reviews, upstream};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Project, store};

use super::waiting::{ApprovedText, Proposal, Waiting, acceptance_of, questions};
use crate::journey::turn::Turn;
use crate::journey::{begin, lineup, survey};
use crate::owner::Confirmed;
use crate::{Context, Refusal};

/// Says yes to a question, provided that it still stands exactly as the owner was shown it.
pub fn grant(cx: &Context, owner: &Confirmed, shown: &Waiting) -> Result<()> {
    let mut turn = match shown {
        Waiting::BranchVerdict(review) => {
            return Ok(reviews::update(&cx.project, &cx.dirs, |all| all.confirm(review))?);
        }
        Waiting::Recovery { id, .. } => Turn::named(cx, Some(id))?,
        _ => Turn::open(cx)?,
    };
    let is_asked = questions(cx, &mut turn.stored)?.contains(shown)
        || acceptance_of(&turn.stored, &turn.candidate()?).as_ref() == Some(shown);
    if !is_asked {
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
    let lineup = lineup::on_file(cx, &turn.stored.plan, turn.stored.state.lineup.as_ref())?;
    let inherited = if turn.stored.state.approval.is_none() { inherited(&cx.project, &now)? } else { Files::new() };
    turn.rule(owner, Ruling::Approve { revision: now.head().map(str::to_owned), inherited, lineup })?;
    turn.stored.baseline.get_or_insert(now);
    turn.publish()?;
    let text = ApprovedText { canonical: shown.plan.canonical.clone() };
    Ok(store::save(&turn.stored.folder.approved_file(&cx.dirs), &text)?)
}

/// What the branch has changed so far. CI needs it in the ledger, because a rebase takes this commit away.
fn inherited(project: &Project, now: &Snapshot) -> Result<Files> {
    let mut files = Files::new();
    for commit in now.head().map(str::to_owned).into_iter().chain(upstream::fork_of(project, "HEAD")) {
        files.extend(journey::changes(project, &Snapshot::of_commit(commit), now, &[])?.files);
    }
    Ok(files)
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
