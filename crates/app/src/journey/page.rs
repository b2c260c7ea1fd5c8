//! `review.html`: one offline page. The template escapes everything; only `prose` and `inline` make markup.

use anyhow::Result;
use askama::Template;
use bearing_journey::plan::{Proof, Statement, Task};
use bearing_journey::rules::Journey;
use bearing_journey::{Ending, Keyword, Outcome, Phase, Review, Route, Run, Runner, TaskState, short};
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

impl Page<'_> {
    fn has_evidence(&self) -> bool {
        self.view.state.tasks.values().any(|task| !task.runs.is_empty())
    }

    fn is_approved(&self) -> bool {
        Journey { state: &self.view.state, plan: &self.view.plan }.is_approved()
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
        self.view.plan.route(&self.view.survey.recommendation)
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

    fn checks(&self) -> Vec<&Run> {
        self.view.state.closing.iter().filter(|run| run.name.starts_with("check ")).collect()
    }

    fn proved(&self) -> usize {
        let passes = |proof: &&Proof| self.view.run_of(proof).is_some_and(Run::passed);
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
    runner.words().join(" · ")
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
