//! Sorts a plan's blocks into settings, requirements, proofs, tasks and prose, and keeps where each was.

use std::ops::Range;

use super::Note;
use crate::markdown::{self, Block, Kind};
use crate::words::{keywords, squeezed};
use crate::{Document, Keyword, Problem};

keywords! {
    pub enum Key {
        Journey = "journey",
        ReviewCadence = "review_cadence",
        RequiredAssurance = "required_assurance",
        AllowedActions = "allowed_actions",
        ProhibitedPaths = "prohibited_paths",
        Capabilities = "capabilities",
        Lineup = "lineup",
        Requirement = "requirement",
        Design = "design",
        Command = "command",
        FailsWhen = "fails_when",
        Outcome = "outcome",
        Status = "status",
        AssignedRole = "assigned_role",
        DependsOn = "depends_on",
        Scope = "scope",
        Proves = "proves",
        TaskKind = "kind",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Settings,
    Proof,
    Task,
}

impl Sort {
    fn keys(self) -> &'static [Key] {
        use Key::*;
        match self {
            Self::Settings => {
                &[Journey, ReviewCadence, RequiredAssurance, AllowedActions, ProhibitedPaths, Capabilities, Lineup]
            }
            Self::Proof => &[Requirement, Design, Command, FailsWhen],
            Self::Task => &[Outcome, Status, AssignedRole, DependsOn, Scope, Proves, TaskKind],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: Key,
    pub value: String,
    pub line: usize,
    /// Where the key starts in the source.
    pub start: usize,
    /// Where the value is in the source, nested items aside.
    pub span: Range<usize>,
}

/// The settings, one proof or one task.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub sort: Sort,
    pub id: String,
    pub line: usize,
    pub fields: Vec<Field>,
}

impl Group {
    pub fn get(&self, key: Key) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn line_of(&self, key: Key) -> usize {
        self.get(key).map_or(self.line, |field| field.line)
    }
}

/// An `ID: text` line.
#[derive(Clone, Debug)]
pub struct Numbered {
    pub id: String,
    pub text: String,
    pub line: usize,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub title: String,
    pub settings: Group,
    pub requirements: Vec<Numbered>,
    pub groups: Vec<Group>,
    pub notes: Vec<Note>,
    pub problems: Vec<Problem>,
    /// Parts of the source, in order, with the one spelling that the digest uses for each.
    respelled: Vec<(Range<usize>, String)>,
    section: String,
    in_group: bool,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let mut outline = Self { settings: Group { line: 1, ..Group::default() }, ..Self::default() };
        let blocks = markdown::blocks(source);
        let mut rest = blocks.as_slice();
        while let [block, after @ ..] = rest {
            outline.report_stray_fields(block);
            rest = match block.kind {
                Kind::Heading(level) => {
                    outline.heading(block, level);
                    after
                }
                Kind::Item(depth) => outline.item(block, depth, after),
                Kind::Paragraph => outline.prose(block.text, "\n\n", after),
                Kind::Code(_) => outline.prose(&format!("\n````\n{}````", block.text), "\n\n", after),
                Kind::Cell(column) => outline.prose(block.text, if column == 0 { "\n- " } else { " · " }, after),
            };
        }
        outline
    }

    pub fn all(&self, sort: Sort) -> impl Iterator<Item = &Group> + Clone {
        self.groups.iter().filter(move |group| group.sort == sort)
    }

    /// The source without task state, blank lines and anything else that only formats it.
    pub fn canonical(&self, source: &str) -> String {
        let mut text = String::with_capacity(source.len());
        let mut done = 0;
        for (span, spelling) in &self.respelled {
            text.extend([source.get(done..span.start).unwrap_or_default(), spelling]);
            done = span.end;
        }
        text.push_str(source.get(done..).unwrap_or_default());
        plain_lines(&text)
    }

    fn heading(&mut self, block: &Block, level: usize) {
        let group = markdown::pair(block.text).and_then(|(key, id)| {
            let sort = match squeezed(key).as_str() {
                "taskid" | "task" => Sort::Task,
                "proof" | "proofid" => Sort::Proof,
                _ => return None,
            };
            Some(Group { sort, id: markdown::bare(id).to_uppercase(), line: block.line, fields: Vec::new() })
        });
        self.in_group = group.is_some();
        let spelling = match &group {
            Some(Group { sort: Sort::Task, id, .. }) => format!("task_id: {id}"),
            Some(Group { id, .. }) => format!("proof: {id}"),
            None => block.text.to_lowercase(),
        };
        self.respelled.push((block.start..block.start + block.text.len(), spelling));
        match group {
            Some(group) => self.groups.push(group),
            None if level == 1 && self.title.is_empty() => self.title = markdown::unwrapped(block.text),
            None if level > 2 && self.lists_requirements() => {}
            None => self.section = markdown::unwrapped(block.text),
        }
    }

    fn lists_requirements(&self) -> bool {
        let section = squeezed(&self.section);
        section.contains("requirement") || section.contains("acceptancecriteria")
    }

    /// Reads one list item, and returns the blocks that it did not use.
    fn item<'b, 'a>(&mut self, block: &Block, depth: usize, after: &'b [Block<'a>]) -> &'b [Block<'a>] {
        if let Some(requirement) =
            numbered(block.text, block.line).filter(|_| !self.in_group && self.lists_requirements())
        {
            let spelling = format!("{}: {}", requirement.id, requirement.text);
            self.respelled.push((block.start..block.start + block.text.len(), spelling));
            self.requirements.push(requirement);
            return after;
        }
        let known = markdown::pair(block.text).and_then(|(name, value)| Some((self.key(name, block.line)?, value)));
        let Some((key, value)) = known else { return self.prose(block.text, "\n- ", after) };

        let start = block.start + block.text.len() - value.len();
        let own = if matches!(key, Key::Outcome | Key::FailsWhen) { value } else { without_prose(value) };
        let is_nested = |nested: &&Block| match nested.kind {
            Kind::Item(deeper) => deeper > depth,
            Kind::Code(lists) => lists >= depth,
            _ => false,
        };
        let nested: Vec<&str> = after.iter().take_while(is_nested).map(|nested| nested.text).collect();
        let (value, used) = if own.is_empty() { (nested.join("\n"), nested.len()) } else { (own.to_owned(), 0) };
        let value = value.replace('\r', "").trim().to_owned();
        self.field(Field { key, value, line: block.line, start: block.start, span: start..start + own.len() });
        after.get(used..).unwrap_or_default()
    }

    fn sort(&self) -> Sort {
        self.groups.last().filter(|_| self.in_group).map_or(Sort::Settings, |group| group.sort)
    }

    /// With no bullet, or one that Markdown does not know, a field would silently be prose.
    fn report_stray_fields(&mut self, block: &Block) {
        let own_lines = match block.kind {
            Kind::Paragraph => 0,
            Kind::Item(_) => 1,
            _ => return,
        };
        for (line, text) in (block.line..).zip(block.text.lines().map(str::trim_start)).skip(own_lines) {
            let unmarked = text.trim_start_matches(['-', '+', '–', '•']);
            // A sentence may well start with `Scope:`.
            let stray = markdown::pair(unmarked).filter(|(name, _)| unmarked != text || name.contains('_'));
            if let Some(key) = stray.and_then(|(name, _)| Key::named(name)).filter(|it| self.sort().keys().contains(it))
            {
                let fix = "Start the line with a hyphen and an ordinary space";
                self.problems.push(Document::Plan.problem(line, format!("`{key}` is not a list item"), fix));
            }
        }
    }

    /// The field that a name stands for here. A near miss is reported, since it would silently be prose.
    fn key(&mut self, name: &str, line: usize) -> Option<Key> {
        let sort = self.sort();
        let typed = squeezed(name);
        if let Some(key) = Key::named(name) {
            let (what, fix) = match key {
                _ if sort.keys().contains(&key) => return Some(key),
                _ if Sort::Settings.keys().contains(&key) => {
                    ("is a setting of the whole plan", "Move it under the title")
                }
                Key::DependsOn | Key::Proves | Key::AssignedRole => {
                    ("is outside a task", "Put it under `### task_id: ID`")
                }
                _ => return None,
            };
            self.problems.push(Document::Plan.problem(line, format!("`{key}` {what}"), fix));
        } else if let Some(meant) = sort.keys().iter().find(|key| is_typo(&typed, &squeezed(key.name()))) {
            self.problems.push(Document::Plan.problem(
                line,
                format!("`{name}` is not a field"),
                format!("Write `{meant}`"),
            ));
        }
        None
    }

    fn field(&mut self, field: Field) {
        let own = if field.span.is_empty() { "" } else { field.value.as_str() };
        let spelling = match field.key {
            Key::Status => String::new(),
            Key::Outcome | Key::FailsWhen => format!("{}: {}", field.key, markdown::unwrapped(own)),
            Key::Command | Key::Scope | Key::ProhibitedPaths | Key::Capabilities => format!("{}: {own}", field.key),
            key => format!("{key}: {}", own.to_lowercase()),
        };
        self.respelled.push((field.start..field.span.end, spelling));
        let group = self.groups.last_mut().filter(|_| self.in_group).unwrap_or(&mut self.settings);
        match group.get(field.key) {
            Some(first) => {
                let what = format!("`{}` is already given on line {}", field.key, first.line);
                self.problems.push(Document::Plan.problem(field.line, what, "Keep one of them"));
            }
            None => group.fields.push(field),
        }
    }

    fn prose<'b, 'a>(&mut self, text: &str, lead: &str, after: &'b [Block<'a>]) -> &'b [Block<'a>] {
        let title = self.groups.last().filter(|_| self.in_group).map_or(&self.section, |group| &group.id);
        if self.notes.last().is_none_or(|note| note.title != *title) {
            self.notes.push(Note { title: title.clone(), markdown: String::new() });
        }
        if let Some(note) = self.notes.last_mut() {
            note.markdown.extend([lead, &text.replace('\r', "")]);
        }
        after
    }
}

fn is_typo(typed: &str, key: &str) -> bool {
    typed.len() < 24 && strsim::osa_distance(typed, key) <= if key.len() > 7 { 2 } else { 1 }
}

/// Markdown glues a line of prose to the list item right above it. Only indented lines continue a value.
fn without_prose(value: &str) -> &str {
    let is_prose = |&(at, _): &(usize, &str)| !value.get(at + 1..).unwrap_or_default().starts_with([' ', '\t']);
    let end = value.match_indices('\n').find(is_prose).map_or(value.len(), |(at, _)| at);
    value.get(..end).unwrap_or(value).trim_end()
}

/// Reads `AC-1: text`.
pub fn numbered(text: &str, line: usize) -> Option<Numbered> {
    let (id, text) = markdown::pair(text)?;
    let is_id = is_id(id) && id.contains(|letter: char| letter.is_ascii_digit());
    is_id.then(|| Numbered { id: id.to_uppercase(), text: markdown::unwrapped(text), line })
}

/// Ids go into commands and file names, so they are plain words.
pub fn is_id(id: &str) -> bool {
    id.len() <= 40
        && id.starts_with(|first: char| first.is_ascii_alphanumeric())
        && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

/// Text with one kind of bullet and line end, and no blank lines.
pub fn plain_lines(text: &str) -> String {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let filled = lines.filter(|line| !matches!(*line, "" | "-" | "*" | "+"));
    let plain = |line: &str| match ["* ", "+ ", "- "].iter().find_map(|bullet| line.strip_prefix(bullet)) {
        Some(item) => format!("- {}\n", item.trim_start()),
        None => format!("{line}\n"),
    };
    filled.map(plain).collect()
}
