//! The Journey's questions to the owner, at a terminal.

use anyhow::Result;
use bearing_app::journey;
use bearing_app::journey::owner::{self, LaterChanges, Proposal, Waiting};
use bearing_app::owner::Confirmed;
use bearing_app::{Context, Refusal};
use bearing_journey::{Plan, Review, listed, short};

use super::text;
use crate::approve::Answered;
use crate::owner::Owner;
use crate::text::{STRONG, WARN, indented, one_line, printable};

/// Asks each question that waits in this checkout.
pub fn offer_all(cx: &Context, owner: &Owner) -> Result<Vec<Answered>> {
    let offer = |waiting: &Waiting| Ok(Answered { what: headline(waiting), approved: offer(cx, owner, waiting)? });
    owner::waiting(cx)?.iter().map(offer).collect()
}

/// Asks one question, to which anything but a yes ends the command.
pub fn insist(cx: &Context, waiting: &Waiting) -> Result<()> {
    if offer(cx, &Owner::present()?, waiting)? { Ok(()) } else { Err(declined().into()) }
}

pub fn confirm(details: &str, question: &str) -> Result<Confirmed> {
    Ok(answer(&Owner::present()?, details, question)?.ok_or_else(declined)?)
}

pub fn about_open(cx: &Context, question: &str) -> Result<Confirmed> {
    confirm(&text::headline(&journey::require_current(cx)?), question)
}

pub fn about_later(LaterChanges { base, files, .. }: &LaterChanges) -> Result<Confirmed> {
    let (paths, base) = (paths(files.keys()), short(base));
    let details =
        format!("These are not as the Journey closed with them. `git diff {base} -- FILE` shows each.\n{paths}");
    confirm(&details, "Let them pass the gate? They get no review")
}

fn paths<'a>(paths: impl IntoIterator<Item = &'a String>) -> String {
    paths.into_iter().map(|path| indented(path, "    ")).collect()
}

fn answer(owner: &Owner, details: &str, question: &str) -> Result<Option<Confirmed>> {
    Ok(owner.confirm(details, question)?.then(Confirmed::at_terminal).flatten())
}

fn declined() -> Refusal {
    Refusal::new("You did not say yes", "Nothing was changed")
}

fn offer(cx: &Context, owner: &Owner, waiting: &Waiting) -> Result<bool> {
    let (details, question) = wording(waiting);
    let details = format!("\n{STRONG}{}{STRONG:#}\n{details}", capitalised(&headline(waiting)));
    let confirmed = answer(owner, &details, question)?;
    Ok(confirmed.map(|confirmed| owner::grant(cx, &confirmed, waiting)).transpose()?.is_some())
}

pub fn headline(waiting: &Waiting) -> String {
    let line = match waiting {
        Waiting::Plan(proposal) => format!("the plan \"{}\" ({})", proposal.plan.title, short(&proposal.plan.digest)),
        Waiting::Verdicts { reviews } => {
            format!("the declared verdict of the {}", listed(reviews.iter().map(|review| review.report.role)))
        }
        Waiting::BranchVerdict(each) => {
            format!("the declared verdict of the {} on {}", each.review.report.role, listed(each.files.keys()))
        }
        Waiting::Task { id, .. } => format!("going on with {id}"),
        Waiting::Strays { files } => format!("the changes to {} outside the Journey's tasks", listed(files.keys())),
        Waiting::Candidate { .. } => "the candidate as it is, without a review that passes it".to_owned(),
        Waiting::Recovery { id, .. } => format!("going on with {id} from this checkout and HEAD"),
    };
    one_line(&line, 300)
}

fn wording(waiting: &Waiting) -> (String, &'static str) {
    const INDEPENDENT: &str = "No hook could tell who gave it. Was it someone other than an author of the work?";
    let reviews = |reviews: &[Review]| reviews.iter().map(text::review).collect::<String>();
    match waiting {
        Waiting::Plan(plan) => (proposal(plan), "Approve this plan?"),
        Waiting::Verdicts { reviews: declared } => (reviews(declared), INDEPENDENT),
        Waiting::BranchVerdict(each) => (text::review(&each.review), INDEPENDENT),
        Waiting::Task { outcome, why, runs, .. } => (
            format!("{}\nIt needs you because {}\n{}", printable(outcome), printable(why), text::runs(runs)),
            "Let it go on?",
        ),
        Waiting::Strays { files } => (paths(files.keys()), "Let them stay? They get no review"),
        Waiting::Candidate { reviews: given, changed, repair_failed, .. } => {
            let repair = if *repair_failed { "Its one repair failed.\n" } else { "" };
            let since = if changed.is_empty() { String::new() } else { format!("Changed since:\n{}", paths(changed)) };
            let ways = "Otherwise, `bearing journey rework` orders more work and `bearing journey cancel` ends it.";
            (format!("{}{repair}{since}{ways}", reviews(given)), "Accept it? Its proofs and checks must still pass")
        }
        Waiting::Recovery { cause, proposal: plan, .. } => (
            format!("{}.\n\n{}", printable(cause), proposal(plan)),
            "Take the Journey over here, with the approvals that it records?",
        ),
    }
}

fn proposal(Proposal { folder, plan, survey, difference, reviews, is_mapped, already_changed }: &Proposal) -> String {
    let body = difference
        .as_ref()
        .map_or_else(|| terms(plan), |changes| format!("Changed since you approved it:\n{}", indented(changes, "  ")));
    let settings = &plan.settings;
    let roles = if settings.assurance.is_empty() {
        "none; checks alone close it".to_owned()
    } else {
        listed(&settings.assurance)
    };
    let page = match is_mapped {
        true => printable(&format!("{folder}/review.html")),
        false => {
            format!("{WARN}review.html does not show this version.{WARN:#} Read the plan in {}", printable(folder))
        }
    };
    let mut lines = format!("{page}\n\n{body}\n{}", text::waves(&plan.waves));
    lines += &format!("Route: {}. Review: {roles}, {}.\n", plan.route(&survey.recommendation), settings.cadence);
    lines += &text::survey(survey);
    for (label, items) in [
        ("Also allows, without asking:", settings.allowed_actions.join(", ")),
        ("Already changed, and so not reviewed:", listed(already_changed)),
    ] {
        lines.extend((!items.is_empty()).then(|| format!("{WARN}{label}{WARN:#} {}\n", printable(&items))));
    }
    lines + &reviews.iter().map(text::review).collect::<String>()
}

/// Every command and every scope in full, since the yes covers them.
fn terms(plan: &Plan) -> String {
    let mut lines = String::new();
    for requirement in &plan.requirements {
        lines += &format!("{}  {}\n", requirement.id, requirement.text);
        let proofs = plan.proofs.iter().filter(|proof| proof.requirement == requirement.id);
        lines.extend(proofs.map(|proof| format!("    runs: {}\n", proof.command)));
    }
    lines.extend(
        plan.tasks
            .iter()
            .map(|task| format!("{}  {}\n    may change: {}\n", task.id, task.outcome, task.writes.scope.join(", "))),
    );
    printable(&lines)
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
