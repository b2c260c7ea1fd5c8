//! `review.html`: one offline page. The template escapes everything; only `prose` and `inline` make markup.

use anyhow::Result;
use askama::Template;
use bearing_journey::plan::{Proof, Statement, Task};
use bearing_journey::{
    Ending, Entry, Event, Keyword, Outcome, Phase, Review, Route, Run, Runner, TaskState, listed, short,
};
use pulldown_cmark::{Event as Markup, Parser, Tag, TagEnd};

use super::{Change, View};

/// The drawing of the waves. Rows have one height, so that lines can be drawn behind text that the browser lays out.
const ROW: usize = 96;
const CARD: usize = 60;
const PER_ROW: usize = 6;

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'a> {
    view: &'a View,
    rows: Vec<Row<'a>>,
    /// In lines, and at least one.
    largest_change: usize,
}

struct Row<'a> {
    /// `None` where a wide wave goes on.
    wave: Option<usize>,
    tasks: Vec<&'a Task>,
}

pub fn page(view: &View) -> Result<String> {
    let mut rows = Vec::new();
    for (number, wave) in (1..).zip(&view.plan.waves) {
        for (index, ids) in wave.chunks(PER_ROW).enumerate() {
            let tasks = ids.iter().filter_map(|id| view.plan.task(id).ok()).collect();
            rows.push(Row { wave: (index == 0).then_some(number), tasks });
        }
    }
    let sizes = view.changes.iter().filter_map(|change| change.lines).map(|(added, deleted)| added + deleted);
    Ok(Page { view, rows, largest_change: sizes.fold(1, usize::max) }.render()? + "\n")
}

/// The ledger in words, oldest first.
pub fn story(view: &View) -> Vec<(Entry, String)> {
    Page::bare(view).history().into_iter().map(|(entry, told)| (entry.clone(), told)).collect()
}

/// The latest run of each proof that has been run.
pub fn evidence(view: &View) -> Vec<Run> {
    let page = Page::bare(view);
    view.plan.proofs.iter().filter_map(|proof| page.run_of(proof).cloned()).collect()
}

impl Page<'_> {
    fn bare(view: &View) -> Page<'_> {
        Page { view, rows: Vec::new(), largest_change: 1 }
    }

    fn has_evidence(&self) -> bool {
        self.view.state.tasks.values().any(|task| !task.runs.is_empty())
    }

    fn is_approved(&self) -> bool {
        self.view.state.approval.as_ref().is_some_and(|approval| approval.digest == self.view.plan.digest)
    }

    /// The headline's words and tone.
    fn standing(&self) -> (&'static str, &'static str) {
        match (self.view.state.ending, self.view.summary.phase) {
            (Some(Ending::Complete), _) => ("Complete", "good"),
            (Some(Ending::Cancelled), _) => ("Cancelled", "plain"),
            _ if !self.is_approved() => ("Waiting for your approval", "warn"),
            _ if self.view.state.round_outcome() == Some(Outcome::Blocked) => ("Waiting for your decision", "bad"),
            (_, Phase::Repairing) => ("In its one repair", "warn"),
            (_, Phase::Reviewing) => ("In review", "live"),
            _ => ("Approved", "live"),
        }
    }

    fn route(&self) -> Route {
        self.view.plan.settings.route.unwrap_or(self.view.survey.recommendation.route)
    }

    fn state_of(&self, task: &Task) -> TaskState {
        self.view.state.task(&task.id)
    }

    fn tone_of(&self, task: &Task) -> &'static str {
        match self.state_of(task) {
            state if state.has_evidence() => "good",
            TaskState::InProgress => "live",
            TaskState::CorrectionRequired | TaskState::OwnerDecisionRequired => "bad",
            TaskState::WaitingOn => "warn",
            _ => "plain",
        }
    }

    fn is_marked(&self, id: &str) -> bool {
        self.view.survey.marks.iter().any(|mark| mark.on == id)
    }

    fn height(&self) -> usize {
        (self.rows.len() * ROW).saturating_sub(ROW - CARD)
    }

    /// An SVG path from each dependency to its dependant, 1000 units wide.
    fn edges(&self) -> String {
        let place = |id: &String| {
            self.rows.iter().enumerate().find_map(|(y, row)| {
                let x = row.tasks.iter().position(|task| task.id == *id)?;
                Some(((x * 1000 + 500) / row.tasks.len(), y * ROW))
            })
        };
        let edge = |(from, to)| {
            let ((x1, top), (x2, y2)) = (place(from)?, place(to)?);
            let (y1, bend) = (top + CARD, (ROW - CARD) / 2);
            Some(format!("M{x1} {y1}C{x1} {} {x2} {} {x2} {y2}", y1 + bend, y2.saturating_sub(bend)))
        };
        let pairs =
            self.view.plan.tasks.iter().flat_map(|task| task.depends_on.iter().map(move |from| (from, &task.id)));
        pairs.filter_map(edge).collect()
    }

    fn proofs_of(&self, requirement: &Statement) -> Vec<&Proof> {
        self.view.plan.proofs.iter().filter(|proof| proof.requirement == requirement.id).collect()
    }

    /// The latest run of a proof.
    fn run_of(&self, proof: &Proof) -> Option<&Run> {
        self.view.ledger.iter().rev().find_map(|entry| match &entry.event {
            Event::Proved { runs, .. } | Event::Repaired { runs, .. } | Event::Closed { runs, .. } => {
                runs.iter().find(|run| run.name == proof.id)
            }
            _ => None,
        })
    }

    fn checks(&self) -> Vec<&Run> {
        self.view.state.closing.iter().filter(|run| run.name.starts_with("check ")).collect()
    }

    fn proved(&self) -> usize {
        let passes = |proof: &&Proof| self.run_of(proof).is_some_and(Run::passed);
        self.view.plan.requirements.iter().filter(|requirement| self.proofs_of(requirement).iter().all(passes)).count()
    }

    /// Each verdict, with the tasks that it judged unless that is all of them, and a word on its repair.
    fn reviews(&self) -> Vec<(&Review, &[String], &'static str)> {
        let of_plan = self.view.summary.reviews.iter().filter(|_| self.view.summary.phase == Phase::Planning);
        let of_plan = of_plan.map(|review| {
            let is_current = review.candidate == self.view.plan.digest;
            (review, &[][..], if is_current { "" } else { "The plan has been revised since." })
        });
        let of_work = self.view.state.rounds.iter().flat_map(|round| {
            round.reviews.iter().map(|review| {
                let sequel = match (review.outcome(), round.repaired, round.passed.is_some()) {
                    (Outcome::Passed, ..) => "",
                    (_, Some(true), _) => {
                        "Repaired once; proofs and checks then passed. The repair had no second review."
                    }
                    (_, _, true) => "The owner accepted the candidate as it was.",
                    (_, Some(false), _) => "The one repair failed its proofs or checks.",
                    _ => "",
                };
                let is_whole = round.tasks.len() == self.view.plan.tasks.len();
                (review, if is_whole { &[][..] } else { &round.tasks }, sequel)
            })
        });
        of_plan.chain(of_work).collect()
    }

    fn history(&self) -> Vec<(&Entry, String)> {
        let told = |event: &Event| match event {
            Event::Opened { .. } => Some("Opened the Journey".to_owned()),
            Event::Approved { digest, .. } => Some(format!("Approved plan {}", short(digest))),
            Event::Decided { text } => Some(format!("Decided: {text}")),
            Event::ChangesRequested { why } => Some(format!("Asked for changes: {why}")),
            Event::Moved { tasks, to, why } if !why.is_empty() && *to != TaskState::InProgress => {
                Some(format!("{} became {to}: {why}", listed(tasks)))
            }
            Event::Proved { task, passed: true, .. } => Some(format!("Proved {task}")),
            Event::Reviewed { review, .. } => {
                Some(format!("The {} said {}", review.report.role, review.report.verdict))
            }
            Event::Confirmed => Some("Confirmed the declared verdicts".to_owned()),
            Event::Repaired { passed, .. } => Some(format!("The repair {}", if *passed { "passed" } else { "failed" })),
            Event::Excused { files } => Some(format!("Let changes to {} stay", listed(files.keys()))),
            Event::Accepted { .. } => Some("Accepted the candidate as it was".to_owned()),
            Event::Paused => Some("Paused".to_owned()),
            Event::Resumed => Some("Resumed".to_owned()),
            Event::Recovered { lease } => Some(format!("Recovered the lease, generation {}", lease.generation)),
            Event::Cancelled { why } => Some(format!("Cancelled. {why}")),
            Event::Closed { .. } => Some("Closed, with every proof and check passing".to_owned()),
            _ => None,
        };
        self.view.ledger.iter().filter_map(|entry| Some((entry, told(&entry.event)?))).collect()
    }

    /// A bar's two parts, in percent of the largest change.
    fn bar(&self, change: &Change) -> (usize, usize) {
        let share = |lines: usize| (lines * 100).div_ceil(self.largest_change);
        change.lines.map_or((0, 0), |(added, deleted)| (share(added), share(deleted)))
    }
}

fn tone(review: &Review) -> &'static str {
    match review.outcome() {
        Outcome::Passed => "good",
        Outcome::Repairable => "warn",
        Outcome::Blocked => "bad",
    }
}

fn words(state: TaskState) -> String {
    state.name().to_lowercase().replace('_', " ")
}

fn runner(runner: &Runner) -> String {
    let parts = [Some(runner.host.clone()), runner.model.clone(), runner.reasoning.map(|level| level.to_string())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn duration(run: &Run) -> String {
    match run.millis {
        ..1000 => format!("{} ms", run.millis),
        millis => format!("{}.{} s", millis / 1000, millis % 1000 / 100),
    }
}

/// Markdown as HTML, in which the author's own HTML stays text, and nothing links to or loads anything.
fn prose(markdown: &str) -> String {
    let harmless = Parser::new(markdown).filter_map(|event| match event {
        Markup::Html(text) | Markup::InlineHtml(text) => Some(Markup::Text(text)),
        Markup::Start(Tag::Link { .. } | Tag::Image { .. }) | Markup::End(TagEnd::Link | TagEnd::Image) => None,
        other => Some(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, harmless);
    html
}

/// One line, in which only code spans are markup.
fn inline(text: &str) -> String {
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    let parts = text.split(|letter| letter == '`' && is_balanced).enumerate();
    let events =
        parts.map(|(index, part)| if index % 2 == 0 { Markup::Text(part.into()) } else { Markup::Code(part.into()) });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
