//! What each agent is told: its role's brief, and then the work.

use bearing_journey::plan::{Proof, Statement};
use bearing_journey::{Event, Finding, Progress, Review, Run, Seat, TaskState};
use bearing_model::TaskKind;

use crate::Context;
use crate::journey::View;
use crate::journey::review::Packet;
use crate::journey::task::Assignment;
use crate::markdown::{block, code, item};

const UNATTENDED: &str = "Bearing started you, and nobody can answer a question. Work in the current folder. \
    Do not run `bearing task`, `bearing review` or `bearing journey`: Bearing judges the work when you stop. \
    If the guard stops an action that you need, say so and stop.";

pub(super) fn task(
    cx: &Context,
    view: &View,
    assignment: &Assignment,
    past: &Progress,
    report: Option<&str>,
) -> String {
    let Assignment { task, proofs, failed, .. } = assignment;
    let kind = match task.writes.kind {
        Some(TaskKind::Tests) => "\n\nThis is a `kind: tests` task, so its proofs must end up failing.",
        Some(TaskKind::Product) => "\n\nThis is a `kind: product` task.",
        None => "",
    };
    let cut_short = (past.state == TaskState::InProgress).then_some("An attempt was cut short. Its work may be here.");
    let left = (past.failures > 0).then_some("Their changes are still here. Undo any that are outside the scope.");
    let history = [
        cut_short.or(left).map(str::to_owned),
        (!past.why.is_empty()).then(|| format!("On record: {}.", past.why)),
        (!failed.is_empty()).then(|| failures(failed)),
        report.map(|report| format!("The last agent's report:\n\n{}", block(report))),
    ];
    document(
        task.role,
        &format!("Task {}: {}{kind}", task.id, task.outcome),
        [
            ("Scope", scope(view, &task.writes.scope)),
            ("Proofs", proved(view, proofs.iter())),
            ("Design", design(cx, view)),
            ("Earlier attempts", history.into_iter().flatten().collect::<Vec<_>>().join("\n\n")),
        ],
    )
}

pub(super) fn repair(cx: &Context, view: &View, seat: Seat) -> String {
    let tasks = || view.plan.tasks.iter().filter(|task| view.state.task(&task.id).has_evidence());
    let scopes: Vec<String> = tasks().flat_map(|task| task.writes.scope.clone()).collect();
    let proofs = view.plan.proofs.iter().filter(|proof| tasks().any(|task| task.proves.contains(&proof.id)));
    let title = "The one repair\n\nFix what the review found. There is no second review and no second repair, \
        so run the proofs and the project's checks (`bearing verify`) before you stop.";
    document(
        seat,
        title,
        [
            ("Findings", findings(&view.summary.reviews)),
            ("Scope", scope(view, &scopes)),
            ("Proofs", proved(view, proofs)),
            ("Design", design(cx, view)),
        ],
    )
}

pub(super) fn review(packet: &Packet, fault: Option<&str>) -> String {
    let again =
        fault.map(|fault| format!("\nAn earlier reviewer's answer could not be used. {fault}.\n")).unwrap_or_default();
    format!(
        "{}\n{}\n## Your answer\n\nBearing started you and reads only your last message, so do not run `bearing review`. \
         In that message, write the heading `## Findings`, below it the list and nothing else, and last one line \
         that is `Verdict:` and one of the verdicts above.\n{again}",
        packet.role.brief(),
        packet.markdown()
    )
}

pub(super) fn findings(reviews: &[Review]) -> String {
    let line = |finding: &Finding| item(&finding.to_string()) + "\n";
    let one = |Review { report, .. }: &Review| {
        format!(
            "The {} says `{}`:\n{}\n",
            report.role,
            report.verdict,
            report.findings.iter().map(line).collect::<String>()
        )
    };
    reviews.iter().map(one).collect()
}

fn document(seat: Seat, title: &str, sections: [(&str, String); 4]) -> String {
    let filled = sections.iter().filter(|(_, text)| !text.trim().is_empty());
    let sections: String = filled.map(|(title, text)| format!("\n## {title}\n\n{}\n", text.trim())).collect();
    format!("{}\n# {title}\n\n{UNATTENDED}\n{sections}", seat.brief())
}

fn scope(view: &View, patterns: &[String]) -> String {
    let list = |patterns: &[String]| patterns.iter().map(|pattern| code(pattern)).collect::<Vec<_>>().join(", ");
    match view.plan.settings.prohibited_paths.as_slice() {
        [] => format!("Change only {}.", list(patterns)),
        prohibited => format!("Change only {}, and never {}.", list(patterns), list(prohibited)),
    }
}

fn proved<'a>(view: &View, proofs: impl Iterator<Item = &'a Proof>) -> String {
    let line = |Proof { id, requirement, command, fails_when, .. }: &Proof| {
        let text = view.plan.requirements.iter().find(|known| known.id == *requirement).map_or("", |known| &known.text);
        format!("- {id} proves {requirement}: {text}\n  Run {}. It fails when {fails_when}\n", code(command))
    };
    proofs.map(line).collect()
}

/// The folder is given in full, because a lane has no copy of it.
fn design(cx: &Context, view: &View) -> String {
    let planned = view.plan.decisions.iter().map(|Statement { id, text }| format!("{id}: {text}"));
    let later = view.ledger.iter().filter_map(|entry| match &entry.event {
        Event::Decided { text } => Some(format!("Decided: {text}")),
        _ => None,
    });
    let list: String = planned.chain(later).map(|text| item(&text) + "\n").collect();
    let folder = cx.project.root.join(&view.summary.folder);
    format!(
        "This is part of: {}. The whole plan and design are in {}.\n\n{list}",
        view.summary.title,
        code(&folder.to_string_lossy())
    )
}

fn failures(runs: &[Run]) -> String {
    let one = |run: &Run| match run.passed() {
        true => format!("{} passed.\n\n", run.name),
        false => format!("{} failed:\n\n{}\n\n", run.name, block(&run.output)),
    };
    runs.iter().map(one).collect::<String>().trim_end().to_owned()
}
