//! The owner's choice of host, model and reasoning level for each role. Bearing ships none and guesses none.
//!
//! ```markdown
//! | Role | Host | Model | Reasoning | Fallback host | Fallback model | Fallback reasoning |
//! |---|---|---|---|---|---|---|
//! | Crewmate | codex | some-model | high | claude | | |
//! ```

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::markdown::{self, Block, Kind};
use crate::words::{keywords, squeezed};
use crate::{Document, Keyword, Plan, Problem, Role};

keywords! {
    /// A role that a lineup can fill.
    pub enum Seat {
        Router = "Router",
        Explorer = "Explorer",
        Crewmate = "Crewmate",
        SystemsModeler = "Systems Modeler",
        IntegrationEngineer = "Integration Engineer",
        Scribe = "Scribe",
        PlanIntegrator = "Plan Integrator",
        PlanReviewer = "Plan Reviewer",
        TestEngineer = "Test Engineer",
        ParkRanger = "Park Ranger",
        Surveyor = "Surveyor",
        Grader = "Grader",
    }
}

impl Seat {
    /// The roles that a task can be assigned to.
    pub const WORKERS: [Self; 4] = [Self::Crewmate, Self::Explorer, Self::SystemsModeler, Self::IntegrationEngineer];
}

impl From<Role> for Seat {
    fn from(role: Role) -> Self {
        match role {
            Role::TestEngineer => Self::TestEngineer,
            Role::ParkRanger => Self::ParkRanger,
            Role::Surveyor => Self::Surveyor,
            Role::Grader => Self::Grader,
            Role::PlanReviewer => Self::PlanReviewer,
        }
    }
}

keywords! {
    /// Ordered from least to most.
    pub enum Reasoning {
        Off = "none",
        Minimal = "minimal",
        Low = "low",
        Medium = "medium",
        High = "high",
        ExtraHigh = "xhigh",
        Max = "max",
    }
}

keywords! {
    pub enum Usage {
        /// The plan calls on this role.
        Active = "active",
        /// It may be called on.
        Standby = "standby",
        Unused = "unused",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lineup {
    pub name: String,
    pub roles: Vec<Assignment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Assignment {
    pub role: Seat,
    pub primary: Runner,
    pub fallback: Option<Runner>,
    pub usage: Usage,
}

/// What is not given is left to the host's own default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Runner {
    /// In lower case, as the owner wrote it.
    pub host: String,
    pub model: Option<String>,
    pub reasoning: Option<Reasoning>,
}

impl Runner {
    /// The host, and whatever else is given.
    pub fn words(&self) -> Vec<&str> {
        [Some(&*self.host), self.model.as_deref(), self.reasoning.map(Keyword::name)].into_iter().flatten().collect()
    }
}

impl Lineup {
    pub fn read(name: &str, source: &str) -> Result<Self, Problem> {
        // A blank line would end the table, and silently drop the rows below it.
        let (numbers, lines): (Vec<usize>, Vec<&str>) =
            (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty()).unzip();
        let table = lines.join("\n") + "\n";
        let mut cells = markdown::blocks(&table);
        cells.retain(|block| matches!(block.kind, Kind::Cell(_)));
        for cell in &mut cells {
            cell.line = numbers.get(cell.line - 1).copied().unwrap_or(cell.line);
        }
        let is_header = |row: &[Block]| row.iter().any(|cell| squeezed(cell.text) == "role");
        let is_prose = |row: &[Block]| matches!(row, [only] if Seat::named(only.text).is_none());
        let rows = cells.chunk_by(|a, b| a.line == b.line).skip_while(|row| !is_header(row));
        let mut rows = rows.take_while(|row| !is_prose(row));
        let header = checked_header(rows.next())?;
        let mut roles: Vec<Assignment> = Vec::new();
        for cells in rows {
            let row = Row { header, cells };
            match row.assignment()? {
                Some(new) if new.role != Seat::PlanReviewer && roles.iter().any(|old| old.role == new.role) => {
                    return Err(row.problem(format!("{} has two rows", new.role), "Keep one of them"));
                }
                new => roles.extend(new),
            }
        }
        Ok(Self { name: name.to_owned(), roles })
    }

    /// A role's row. Only plan reviewers can have several: one for each slot.
    pub fn rows(&self, seat: Seat) -> impl Iterator<Item = &Assignment> {
        self.roles.iter().filter(move |row| row.role == seat)
    }

    /// Marks what the plan makes of each role.
    pub fn marked_for(mut self, plan: &Plan) -> Self {
        for row in &mut self.roles {
            let judges = plan.settings.assurance.iter().any(|role| Seat::from(*role) == row.role);
            row.usage = match row.role {
                seat if judges || seat == Seat::Router || plan.tasks.iter().any(|task| task.role == seat) => {
                    Usage::Active
                }
                seat if seat == Seat::PlanReviewer || Seat::WORKERS.contains(&seat) => Usage::Standby,
                _ => Usage::Unused,
            };
        }
        self
    }
}

fn checked_header<'a>(row: Option<&'a [Block<'a>]>) -> Result<&'a [Block<'a>], Problem> {
    const FIX: &str =
        "Start it with: | Role | Host | Model | Reasoning | Fallback host | Fallback model | Fallback reasoning |";
    let header = row.ok_or_else(|| Document::Lineup.problem(1, "there is no table of roles", FIX))?;
    let is_known = |name: &str| {
        ["host", "model", "reasoning"].contains(&name.trim_start_matches("fallback"))
            || ["role", "notes"].contains(&name)
    };
    match header.iter().find(|title| !is_known(&column(title))) {
        Some(title) => Err(Document::Lineup.problem(title.line, format!("`{}` is not a column", title.text), FIX)),
        None => Ok(header),
    }
}

fn column(title: &Block) -> String {
    squeezed(title.text).trim_start_matches("primary").trim_end_matches("level").to_owned()
}

struct Row<'a> {
    header: &'a [Block<'a>],
    cells: &'a [Block<'a>],
}

impl Row<'_> {
    /// `None` for a row that the owner left blank.
    fn assignment(&self) -> Result<Option<Assignment>, Problem> {
        let name = self.cell("role").unwrap_or_default();
        let role = Seat::named(name.trim_end_matches(|letter: char| letter.is_ascii_digit())).ok_or_else(|| {
            self.problem(format!("`{name}` is not a role"), format!("Use one of {}", Seat::choices()))
        })?;
        match (self.runner("")?, self.runner("fallback")?) {
            (None, Some(_)) => {
                Err(self.problem(format!("{role} has a fallback and no primary"), "Fill in the Host column"))
            }
            (primary, fallback) => {
                Ok(primary.map(|primary| Assignment { role, primary, fallback, usage: Usage::Standby }))
            }
        }
    }

    fn runner(&self, prefix: &str) -> Result<Option<Runner>, Problem> {
        let cell = |name| self.cell(&format!("{prefix}{name}"));
        let Some(host) = cell("host") else {
            return cell("model")
                .map_or(Ok(None), |model| Err(self.problem(format!("`{model}` has no host"), "Name its host")));
        };
        let level = |text| {
            let fix = format!("Use one of {}", Reasoning::choices());
            Reasoning::named(text).ok_or_else(|| self.problem(format!("`{text}` is not a reasoning level"), fix))
        };
        let reasoning = cell("reasoning").map(level).transpose()?;
        Ok(Some(Runner { host: host.to_lowercase(), model: cell("model").map(str::to_owned), reasoning }))
    }

    fn cell(&self, name: &str) -> Option<&str> {
        let title = self.header.iter().find(|title| column(title) == name)?;
        let text = markdown::bare(self.cells.iter().find(|cell| cell.kind == title.kind)?.text);
        match squeezed(text).as_str() {
            "" | "default" | "na" => None,
            "none" if !name.ends_with("reasoning") => None,
            _ => Some(text),
        }
    }

    fn problem(&self, what: String, fix: impl Into<String>) -> Problem {
        Document::Lineup.problem(self.cells.first().map_or(1, |cell| cell.line), what, fix)
    }
}
