//! What the git hooks say. They apply the owner's settings and approvals, as the hosts' hooks do.

use std::path::Path;

use anyhow::Result;
use bearing_hook::shipping;
use bearing_model::{Finding, Push, Verdict};
use bearing_workspace::approvals::{Approvals, ONCE_LASTS};
use bearing_workspace::log::{self, Outcome};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{config, leaks};
use jiff::Timestamp;
use serde::Serialize;

use crate::Context;

#[derive(Clone, Debug, Serialize)]
pub struct Ruling {
    pub stopped: bool,
    pub findings: Vec<Finding>,
}

/// `index` is the index file that git names to its hooks.
pub fn pre_commit(cx: &Context, index: Option<&Path>) -> Result<Ruling> {
    let index = index.map(|index| cx.cwd.join(index));
    Ok(rule(cx, "git commit", shipping::leak_findings(&leaks::staged(&cx.project, index.as_deref())?)))
}

/// `refs` is what git writes to the hook: a local ref, its commit, a remote ref and its commit on each line.
pub fn pre_push(cx: &Context, remote: &str, refs: &str) -> Result<Ruling> {
    let (mut pushes, mut findings) = (Vec::new(), Vec::new());
    for line in refs.lines() {
        let [_, destination, commit, ..] = *line.rsplit(' ').collect::<Vec<_>>() else { continue };
        let push = Push {
            repo: cx.project.root.clone(),
            remote: remote.to_owned(),
            source: commit.contains(|digit| digit != '0').then(|| commit.to_owned()),
            destination: destination.strip_prefix("refs/heads/").unwrap_or(destination).to_owned(),
            forced: false,
        };
        findings.extend(shipping::push(&push, Some(&cx.dirs), Snapshot::take_in_hook, &[])?);
        pushes.push(push);
    }
    let ruling = rule(cx, "git push", findings);
    if !ruling.stopped {
        pushes.iter().try_for_each(|push| shipping::note_push(push, &cx.dirs, &[]))?;
    }
    Ok(ruling)
}

fn rule(cx: &Context, action: &str, findings: Vec<Finding>) -> Ruling {
    let settings = config::load(&cx.project, Some(&cx.dirs)).settings;
    let as_set = |finding: Finding| Finding {
        verdict: settings.verdict_for(&finding.rule).unwrap_or(finding.verdict),
        fragment: action.to_owned(),
        ..finding
    };
    let mut findings: Vec<_> = findings.into_iter().map(as_set).filter(|it| it.verdict != Verdict::Pass).collect();
    if findings.iter().any(|finding| finding.verdict == Verdict::Ask) {
        let approvals = Approvals::load(&cx.project, &cx.dirs).unwrap_or_default();
        let settled = settled_in_a_host(cx);
        let is_settled = |it: &Finding| settled.iter().any(|other| other.rule == it.rule && other.target == it.target);
        findings.retain(|it| it.verdict != Verdict::Ask || !(approvals.is_granted(it, None) || is_settled(it)));
    }
    Ruling { stopped: findings.iter().any(|finding| finding.verdict.stops()), findings }
}

/// What a host's hook has just put to the owner. Git would not be running had they said no, so they are not asked twice.
fn settled_in_a_host(cx: &Context) -> Vec<Finding> {
    let since = Timestamp::now() - ONCE_LASTS;
    let entries = log::read(&cx.dirs).unwrap_or_default().into_iter();
    let recent = entries.filter(|entry| entry.at > since && entry.project.0 == cx.project.root);
    recent
        .filter(|entry| matches!(entry.outcome, Outcome::Asked | Outcome::Allowed))
        .flat_map(|it| it.findings)
        .collect()
}
