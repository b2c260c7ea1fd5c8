//! What a plan must satisfy as a whole: ids, traceability, order, scopes and no placeholders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bearing_catalogue::paths::is_test;
use bearing_model::globs;

use super::outline::{self, Group, Key, Numbered, Outline, Sort};
use super::{Plan, Task, exit, waves};
use crate::{Document, Problem, listed, markdown, scope};

pub fn problems(plan: &Plan, outline: &Outline, decisions: &[Numbered]) -> Vec<Problem> {
    let mut check = Check { plan, outline, found: Vec::new() };
    check.presence();
    check.ids(decisions);
    check.proofs();
    check.tasks();
    check.settings();
    check.placeholders(decisions);
    check.found
}

struct Check<'a> {
    plan: &'a Plan,
    outline: &'a Outline,
    found: Vec<Problem>,
}

impl Check<'_> {
    fn report(&mut self, line: usize, what: impl Into<String>, fix: impl Into<String>) {
        self.found.push(Document::Plan.problem(line, what, fix));
    }

    fn presence(&mut self) {
        if self.plan.title.is_empty() {
            self.report(1, "the plan has no title", "Start it with `# Title`");
        }
        if self.plan.requirements.is_empty() {
            self.report(1, "the plan has no requirements", "Under `## Requirements`, add lines like `- AC-1: ...`");
        }
        if self.plan.tasks.is_empty() {
            self.report(1, "the plan has no tasks", "Add a block that starts with `### task_id: T1`");
        }
        if self.plan.decisions.is_empty() {
            self.found.push(Document::Design.problem(
                1,
                "the design has no decisions",
                "Add lines like `- DES-1: ...`",
            ));
        }
    }

    fn ids(&mut self, decisions: &[Numbered]) {
        let mut first = BTreeMap::new();
        let requirements = self.outline.requirements.iter().map(|line| (Document::Plan, &line.id, line.line));
        let groups = self.outline.groups.iter().map(|group| (Document::Plan, &group.id, group.line));
        let decisions = decisions.iter().map(|line| (Document::Design, &line.id, line.line));
        for (document, id, line) in requirements.chain(groups).chain(decisions) {
            if !outline::is_id(id) {
                let fix = "Use one word of letters, digits and dashes, such as T1";
                self.found.push(document.problem(line, format!("`{id}` is not an id"), fix));
            } else if let Some(earlier) = first.insert((document, id), line) {
                let what = format!("{id} is already used on line {earlier}");
                self.found.push(document.problem(line, what, "Give this one its own id"));
            }
        }
    }

    fn proofs(&mut self) {
        let Self { plan, outline, .. } = *self;
        let requirements: BTreeSet<_> = plan.requirements.iter().map(|known| &known.id).collect();
        let decisions: BTreeSet<_> = plan.decisions.iter().map(|known| &known.id).collect();
        let claimed: BTreeSet<_> = plan.tasks.iter().flat_map(|task| &task.proves).collect();
        for (proof, group) in plan.proofs.iter().zip(outline.all(Sort::Proof)) {
            self.reference(
                group,
                Key::Requirement,
                &proof.requirement,
                &requirements,
                "Add it under `## Requirements`",
            );
            self.reference(group, Key::Design, &proof.design, &decisions, "Add it to design.md");
            if !claimed.contains(&proof.id) {
                self.report(
                    group.line,
                    format!("no task proves {}", proof.id),
                    "Add it to a task's `proves`, or remove it",
                );
            }
            if let Some((what, fix)) = exit::fault(&proof.command) {
                self.report(group.line_of(Key::Command), what, fix);
            }
        }
        let proved: BTreeSet<_> = plan.proofs.iter().map(|proof| &proof.requirement).collect();
        for requirement in outline.requirements.iter().filter(|requirement| !proved.contains(&requirement.id)) {
            let fix = format!("Add a `### proof:` block with `- requirement: {}`", requirement.id);
            self.report(requirement.line, format!("{} has no proof", requirement.id), fix);
        }
    }

    fn tasks(&mut self) {
        let Self { plan, outline, .. } = *self;
        let proofs: BTreeSet<_> = plan.proofs.iter().map(|proof| &proof.id).collect();
        let tasks: BTreeSet<_> = plan.task_ids().collect();
        let cycle = waves::cycle(&plan.tasks, &plan.waves);
        for (task, group) in plan.tasks.iter().zip(outline.all(Sort::Task)) {
            for id in &task.proves {
                self.reference(group, Key::Proves, id, &proofs, "Add its `### proof:` block");
            }
            for id in &task.depends_on {
                self.reference(group, Key::DependsOn, id, &tasks, "Add its `### task_id:` block");
            }
            if cycle.first() == Some(&task.id.as_str()) {
                let what = format!("the dependencies form a cycle: {} -> {}", cycle.join(" -> "), task.id);
                self.report(group.line_of(Key::DependsOn), what, "Remove one of them");
            }
            for pattern in &task.writes.scope {
                if let Some((what, fix)) = scope::fault(pattern).or_else(|| self.unusable(task, pattern)) {
                    self.report(group.line_of(Key::Scope), format!("the scope `{pattern}` {what}"), fix);
                }
            }
        }
    }

    /// A scope that the task could never write to.
    fn unusable(&self, task: &Task, pattern: &str) -> Option<(&'static str, &'static str)> {
        let path = Path::new(pattern.trim_start_matches("./"));
        let is_file = path.extension().is_some() && !pattern.contains('*');
        if globs::any_matches(&self.plan.settings.prohibited_paths, path) {
            Some(("is prohibited", "Remove it from the scope or from `prohibited_paths`"))
        } else if is_file && task.writes.kind.is_some() && task.writes_tests() != is_test(path) {
            Some(("does not fit the task's kind", "`kind: tests` may touch only tests, and `kind: product` no tests"))
        } else {
            None
        }
    }

    fn reference(&mut self, group: &Group, key: Key, id: &String, known: &BTreeSet<&String>, add: &str) {
        if !id.is_empty() && !known.contains(id) {
            let fix = if known.is_empty() { add.to_owned() } else { format!("{add}, or use one of {}", listed(known)) };
            self.report(group.line_of(key), format!("{id} does not exist"), fix);
        }
    }

    fn settings(&mut self) {
        let (settings, group) = (&self.plan.settings, &self.outline.settings);
        for pattern in &settings.prohibited_paths {
            if let Some((what, fix)) = scope::fault(pattern) {
                self.report(group.line_of(Key::ProhibitedPaths), format!("`{pattern}` {what}"), fix);
            }
        }
        for id in &settings.allowed_actions {
            let line = group.line_of(Key::AllowedActions);
            match bearing_catalogue::rules::find(id) {
                None if id.starts_with("own.") => {}
                None => self.report(line, format!("`{id}` is not a guard rule"), "Use ids from `bearing rules`"),
                Some(rule)
                    if matches!(rule.family(), "self" | "journey") || rule.verdict == bearing_model::Verdict::Deny =>
                {
                    self.report(line, format!("no plan can allow `{id}`"), "Remove it");
                }
                Some(_) => {}
            }
        }
        for (key, names) in
            [(Key::Capabilities, settings.capabilities.as_slice()), (Key::Lineup, settings.lineup.as_slice())]
        {
            for name in names.iter().filter(|name| !outline::is_id(name)) {
                self.report(group.line_of(key), format!("`{name}` is not a name"), "Use letters, digits and dashes");
            }
        }
    }

    fn placeholders(&mut self, decisions: &[Numbered]) {
        let outline = self.outline;
        let fields = outline.groups.iter().chain([&outline.settings]).flat_map(|group| &group.fields);
        let values = fields.filter(|field| !field.value.is_empty()).flat_map(|field| {
            let parts = if field.key == Key::Scope { markdown::list(&field.value) } else { vec![field.value.clone()] };
            parts.into_iter().map(|part| (Document::Plan, field.line, part))
        });
        let stated = |document, line: &Numbered| (document, line.line, line.text.clone());
        let requirements = outline.requirements.iter().map(|line| stated(Document::Plan, line));
        let decisions = decisions.iter().map(|line| stated(Document::Design, line));
        for (document, line, text) in values.chain(requirements).chain(decisions) {
            if is_placeholder(&text) {
                let what = format!("`{}` is a placeholder", text.trim_matches('`'));
                self.found.push(document.problem(line, what, "Write the real thing"));
            }
        }
    }
}

fn is_placeholder(text: &str) -> bool {
    let text = text.trim_matches(['`', ' ']);
    let start = text.split([':', '(']).next().unwrap_or_default().trim().to_lowercase();
    let is_slot =
        text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).is_some_and(|name| !name.contains(['<', '=']));
    let is_blank = text.chars().all(|letter| ".…?".contains(letter)) && text != "." && text != "..";
    is_slot || is_blank || ["todo", "tbd", "tbc", "fixme", "xxx", "placeholder"].contains(&start.trim_end_matches('.'))
}
