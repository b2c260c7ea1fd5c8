//! Turns an outline into a typed plan, reporting each field that is missing or cannot be read.

use bearing_model::{TaskKind, WriteSet};

use super::outline::{self, Group, Key, Numbered, Outline, Sort};
use super::{MAX_BYTES, MAX_TASKS, Plan, Proof, Settings, Statement, Task, check, waves};
use crate::markdown::{self, Kind};
use crate::words::squeezed;
use crate::{Document, Keyword, Problem, Role, Route, Seat};

pub fn read(source: &str, design: &str) -> Plan {
    let refused = |problem| Plan { problems: vec![problem], ..Plan::default() };
    for (document, text) in [(Document::Plan, source), (Document::Design, design)] {
        if text.len() > MAX_BYTES {
            return refused(document.problem(1, "the file is larger than 1 MB", "Move the detail into other files"));
        }
    }
    let outline = Outline::of(source);
    if let Some(extra) = outline.all(Sort::Task).nth(MAX_TASKS) {
        let what = format!("the plan has more than {MAX_TASKS} tasks");
        return refused(Document::Plan.problem(extra.line, what, "Split it into several Journeys"));
    }
    let decisions = decisions(design);
    let canonical = format!("{}\n{}", outline.canonical(source), outline::plain_lines(design));
    let statement = |line: &Numbered| Statement { id: line.id.clone(), text: line.text.clone() };
    let mut reader = Reader { problems: outline.problems.clone() };
    let mut plan = Plan {
        title: outline.title.clone(),
        settings: reader.settings(&outline.settings),
        requirements: outline.requirements.iter().map(statement).collect(),
        decisions: decisions.iter().map(statement).collect(),
        proofs: outline.all(Sort::Proof).map(|group| reader.proof(group)).collect(),
        tasks: outline.all(Sort::Task).map(|group| reader.task(group)).collect(),
        waves: Vec::new(),
        notes: outline.notes.clone(),
        digest: crate::hash(&canonical),
        canonical,
        problems: reader.problems,
    };
    plan.waves = waves::arrange(&plan.tasks);
    plan.problems.extend(check::problems(&plan, &outline, &decisions));
    plan.problems.sort();
    plan
}

fn decisions(design: &str) -> Vec<Numbered> {
    let blocks = markdown::blocks(design);
    let prose = blocks.iter().filter(|block| matches!(block.kind, Kind::Item(_) | Kind::Paragraph));
    prose
        .filter_map(|block| outline::numbered(block.text, block.line))
        .filter(|line| line.id.starts_with("DES"))
        .collect()
}

struct Reader {
    problems: Vec<Problem>,
}

impl Reader {
    fn settings(&mut self, group: &Group) -> Settings {
        let is_short = group.get(Key::Journey).is_some_and(|field| squeezed(&field.value) == "explorer");
        Settings {
            route: if is_short { Some(Route::Explorer) } else { self.keyword(group, Key::Journey) },
            cadence: self.keyword(group, Key::ReviewCadence).unwrap_or_default(),
            assurance: self.assurance(group),
            allowed_actions: list(group, Key::AllowedActions).iter().map(|rule| rule.to_lowercase()).collect(),
            prohibited_paths: list(group, Key::ProhibitedPaths),
            capabilities: list(group, Key::Capabilities),
            lineup: list(group, Key::Lineup).first().map(|name| name.to_lowercase()),
        }
    }

    /// A plan that does not say gets a reviewer: going without one has to be written down.
    fn assurance(&mut self, group: &Group) -> Vec<Role> {
        if group.get(Key::RequiredAssurance).is_none_or(|field| field.value.is_empty()) {
            return vec![Role::ParkRanger];
        }
        let mut roles = Vec::new();
        for name in list(group, Key::RequiredAssurance) {
            match Role::named(&name).filter(|role| *role != Role::PlanReviewer) {
                Some(role) => roles.push(role),
                None => {
                    let fix = "Use test-engineer, park-ranger, surveyor, grader, or none";
                    self.report(group, Key::RequiredAssurance, format!("`{name}` is not an assurance role"), fix);
                }
            }
        }
        roles.sort();
        roles.dedup();
        roles
    }

    fn proof(&mut self, group: &Group) -> Proof {
        let command = self.required(group, Key::Command, "`the test command`");
        Proof {
            id: group.id.clone(),
            requirement: self.one_id(group, Key::Requirement, "AC-1"),
            design: self.one_id(group, Key::Design, "DES-1"),
            command: self.command(group, command),
            fails_when: markdown::unwrapped(self.required(group, Key::FailsWhen, "what a failure looks like")),
        }
    }

    fn command(&mut self, group: &Group, text: &str) -> String {
        let Some((code, rest)) = markdown::code_span(text) else { return text.to_owned() };
        if rest.contains('`') {
            self.report(
                group,
                Key::Command,
                "a proof has one command",
                "Join them with && inside one pair of backticks",
            );
        }
        code.to_owned()
    }

    fn task(&mut self, group: &Group) -> Task {
        for (key, example) in [(Key::Scope, "src/file.js, tests/"), (Key::Proves, "SEIT-1")] {
            if !self.required(group, key, example).is_empty() && list(group, key).is_empty() {
                self.report(
                    group,
                    key,
                    format!("{} has an empty `{key}`", group.id),
                    format!("Write `- {key}: {example}`"),
                );
            }
        }
        Task {
            id: group.id.clone(),
            outcome: markdown::unwrapped(self.required(group, Key::Outcome, "what is true afterwards")),
            status: self.keyword(group, Key::Status).unwrap_or_default(),
            status_line: group.line_of(Key::Status),
            role: self.worker(group),
            depends_on: ids(group, Key::DependsOn),
            writes: WriteSet { scope: list(group, Key::Scope), kind: self.kind(group) },
            proves: ids(group, Key::Proves),
        }
    }

    fn worker(&mut self, group: &Group) -> Seat {
        let Some(field) = group.get(Key::AssignedRole) else { return Seat::Crewmate };
        Seat::named(&field.value).filter(|seat| Seat::WORKERS.contains(seat)).unwrap_or_else(|| {
            let fix = format!("Use one of {}", crate::listed(Seat::WORKERS));
            self.report(group, Key::AssignedRole, format!("`{}` does not implement tasks", field.value), fix);
            Seat::Crewmate
        })
    }

    fn kind(&mut self, group: &Group) -> Option<TaskKind> {
        match squeezed(&group.get(Key::TaskKind)?.value).as_str() {
            "tests" | "test" => Some(TaskKind::Tests),
            "product" => Some(TaskKind::Product),
            other => {
                self.report(
                    group,
                    Key::TaskKind,
                    format!("`{other}` is not a kind"),
                    "Use tests or product, or remove the line",
                );
                None
            }
        }
    }

    fn keyword<K: Keyword>(&mut self, group: &Group, key: Key) -> Option<K> {
        let value = &group.get(key)?.value;
        let word = K::named(value);
        if word.is_none() {
            self.report(
                group,
                key,
                format!("`{value}` is not a value of `{key}`"),
                format!("Use one of {}", K::choices()),
            );
        }
        word
    }

    fn one_id(&mut self, group: &Group, key: Key, example: &str) -> String {
        let given = !self.required(group, key, example).is_empty();
        let ids = ids(group, key);
        if given && ids.len() != 1 {
            let fix = "Keep the one that it bears on most, or write a proof for each";
            self.report(group, key, format!("a proof has exactly one {key}"), fix);
        }
        ids.into_iter().next().unwrap_or_default()
    }

    fn required<'a>(&mut self, group: &'a Group, key: Key, example: &str) -> &'a str {
        let value = group.get(key).map_or("", |field| &field.value);
        if value.is_empty() {
            self.report(
                group,
                key,
                format!("{} has no `{key}`", group.id),
                format!("Add the line: - {key}: {example}"),
            );
        }
        value
    }

    fn report(&mut self, group: &Group, key: Key, what: impl Into<String>, fix: impl Into<String>) {
        self.problems.push(Document::Plan.problem(group.line_of(key), what, fix));
    }
}

fn list(group: &Group, key: Key) -> Vec<String> {
    group.get(key).map(|field| markdown::list(&field.value)).unwrap_or_default()
}

fn ids(group: &Group, key: Key) -> Vec<String> {
    list(group, key).iter().map(|id| markdown::bare(id).to_uppercase()).collect()
}
