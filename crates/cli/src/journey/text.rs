//! A Journey as lines of text. An agent pays for each, so they are few.

use bearing_app::journey::{Mapped, Summary, Survey, TaskLine};
use bearing_journey::{Document, Finding, Independence, LeaseState, Problem, Review, Run};

use crate::output::BAD;
use crate::text::{GOOD, WARN, indented, one_line, printable};

pub const STILL_FAILING: &str = "Not closed. If the failure is not the code's, run it again. Otherwise reopen a task with \
    `bearing task move ID CORRECTION_REQUIRED --why TEXT`, or, after a review, ask the owner to run `bearing journey rework`.";

pub fn headline(journey: &Summary) -> String {
    let standing = match journey.ending {
        Some(ending) => ending.to_string(),
        None if !journey.here => format!("{} in another checkout", journey.phase),
        None if journey.lease == LeaseState::Paused => "paused".to_owned(),
        None => journey.phase.to_string(),
    };
    let proved = journey.tasks.iter().filter(|task| task.state.has_evidence()).count();
    format!("{}: {standing}, {proved} of {} tasks proved", one_line(&journey.id, 80), journey.tasks.len())
}

pub fn next(journey: &Summary) -> String {
    journey.held.as_ref().map_or_else(|| format!("Next: {}.", journey.next), |held| printable(&held.to_string()))
}

pub fn standing(journey: &Summary) -> String {
    format!("{}\n{}", headline(journey), next(journey))
}

pub fn in_full(journey: &Summary) -> String {
    let line = |line: &TaskLine| format!("  {}", task(line));
    let (tasks, reviews): (String, String) =
        (journey.tasks.iter().map(line).collect(), journey.reviews.iter().map(review).collect());
    let (file, minor) = (printable(&journey.plan_file), minor_findings(journey));
    format!("{}\n{file}\n{tasks}{reviews}{minor}{}", headline(journey), next(journey))
}

pub fn minor_findings(journey: &Summary) -> String {
    match journey.minor_findings.as_slice() {
        [] => String::new(),
        minor => format!("Minor findings, which no repair had to fix:\n{}", findings(minor)),
    }
}

fn findings(findings: &[Finding]) -> String {
    findings.iter().map(|finding| indented(&finding.to_string(), "  - ")).collect()
}

pub fn task(TaskLine { id, state, why, outcome, .. }: &TaskLine) -> String {
    format!("{} is {state}: {}\n", one_line(id, 40), one_line(if why.is_empty() { outcome } else { why }, 200))
}

pub fn review(Review { report, independence, .. }: &Review) -> String {
    let meaning = match independence {
        Independence::Dispatched => "Bearing started the reviewer",
        Independence::Host => "the host's session ids show that the reviewer is no author",
        Independence::Declared => "no hook could tell who the reviewer is",
    };
    format!("{} {} ({independence}): {meaning}.\n{}", report.role, report.verdict, findings(&report.findings))
}

pub fn runs(runs: &[Run]) -> String {
    let line = |run: &Run| match run.passed() {
        true => format!("{GOOD}{} passed{GOOD:#}\n", run.name),
        false => {
            format!("{BAD}{} failed{BAD:#}: {}\n{}", run.name, printable(&run.command), indented(&run.output, "  | "))
        }
    };
    runs.iter().map(line).collect()
}

pub fn waves(waves: &[Vec<String>]) -> String {
    (1..).zip(waves).map(|(number, wave)| format!("Wave {number}: {}\n", wave.join(", "))).collect()
}

pub fn survey(Survey { recommendation, marks, gaps }: &Survey) -> String {
    let marks = marks.iter().map(|mark| format!("{WARN}Risk:{WARN:#} {} {}\n", mark.on, one_line(&mark.what, 200)));
    let gaps = gaps.iter().map(|gap| format!("{BAD}{}{BAD:#}\n", gap.refusal()));
    let route = format!("Recommended: {}, because {}.\n", recommendation.route, recommendation.why);
    [route].into_iter().chain(marks).chain(gaps).collect()
}

pub fn mapped(Mapped { ready, problems, survey: surveyed, restored, journey, waves: arranged, .. }: &Mapped) -> String {
    let Some(surveyed) = surveyed else {
        let line = |Problem { document, line, what, fix }: &Problem| {
            let file = if *document == Document::Design {
                format!("{}/design.md", journey.folder)
            } else {
                journey.plan_file.clone()
            };
            format!("{}:{line}: {}. {}\n", printable(&file), one_line(what, 300), printable(fix))
        };
        return problems.iter().map(line).collect::<String>()
            + "Not mapped. Fix these and run `bearing journey map` again.";
    };
    let restored: String =
        restored.iter().map(|name| format!("{name} had been edited by hand, and was written again.\n")).collect();
    let next = if *ready { next(journey) } else { String::new() };
    format!("Mapped: {}/review.html\n{restored}{}{}{next}", journey.folder, waves(arranged), survey(surveyed))
}
