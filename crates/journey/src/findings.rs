//! A reviewer's findings, written as a Markdown list, and whether they bear out the verdict.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::markdown::{self, Kind};
use crate::problem::refuse;
use crate::words::keywords;
use crate::{Judgement, Keyword, Outcome, Refusal, Role};

const MAX_BYTES: usize = 64 << 10;
const DEFECT: &str = "- P1 src/app.js:42: what is wrong. Reproduce: the input or command that shows it";

keywords! {
    /// Ordered from worst to mildest.
    pub enum Priority {
        P0 = "P0",
        P1 = "P1",
        P2 = "P2",
        P3 = "P3",
    }
}

keywords! {
    pub enum Dimension {
        Correctness = "correctness",
        TestStrength = "test strength",
        Scope = "scope",
        Maintainability = "maintainability",
        Evidence = "evidence",
        ResidualRisk = "residual risk",
    }
}

impl Dimension {
    /// In percent.
    pub fn weight(self) -> u32 {
        match self {
            Self::Correctness => 25,
            Self::TestStrength => 20,
            Self::Scope | Self::Maintainability | Self::Evidence => 15,
            Self::ResidualRisk => 10,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduction: Option<String>,
}

impl Finding {
    /// A defect that asks for no repair.
    pub fn is_minor(&self) -> bool {
        self.priority >= Some(Priority::P2)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.priority.iter().try_for_each(|priority| write!(out, "{priority} "))?;
        self.location.iter().try_for_each(|location| write!(out, "{location}: "))?;
        out.write_str(&self.text)?;
        self.reproduction.iter().try_for_each(|how| write!(out, " Reproduce: {how}"))
    }
}

/// A verdict with the findings behind it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub role: Role,
    pub verdict: Judgement,
    pub findings: Vec<Finding>,
    /// The grader's scores, 0 to 4.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scores: BTreeMap<Dimension, u32>,
}

impl Report {
    /// Refuses a verdict that is not the role's, or that its findings contradict.
    pub fn read(role: Role, verdict: Judgement, source: &str) -> Result<Self, Refusal> {
        if !role.verdicts().iter().any(|(known, _)| *known == verdict) {
            let known = crate::listed(role.verdicts().iter().map(|(known, _)| known));
            return refuse(format!("`{verdict}` is not a verdict of the {role}"), format!("Use one of {known}"));
        }
        if source.len() > MAX_BYTES {
            return refuse("The findings are larger than 64 KB", "Keep the ones that matter most");
        }
        let mut report = Self { role, verdict, findings: Vec::new(), scores: BTreeMap::new() };
        for item in items(source) {
            report.add(&item)?;
        }
        match report.implied()? {
            Some(implied) if implied != verdict => refuse(
                format!("The findings mean `{implied}`, not `{verdict}`"),
                format!("Change the verdict or the findings. {}", Self::format(role)),
            ),
            None if verdict.outcome() != Outcome::Passed && report.findings.is_empty() => {
                refuse(format!("`{verdict}` needs at least one finding"), Self::format(role))
            }
            _ => Ok(report),
        }
    }

    /// How a role writes its findings.
    pub fn format(role: Role) -> String {
        match role {
            Role::ParkRanger => format!(
                "Write one list item for each defect, from P0 (data loss or a security hole) and P1 (must be fixed) \
                 to P3 (minor). Each needs all of these parts: `{DEFECT}`"
            ),
            Role::Grader => {
                let weights = Dimension::ALL.iter().map(|each| format!("{each} ({}%)", each.weight()));
                let weights = weights.collect::<Vec<_>>().join(", ");
                format!("Score each of {weights} from 0 to 4, one list item each: `- correctness: 3 and why`")
            }
            _ => "Write one list item for each finding: `- AC-1: what is missing, and how you saw it`".to_owned(),
        }
    }

    fn add(&mut self, item: &str) -> Result<(), Refusal> {
        if let Some((dimension, score)) = score(item).filter(|_| self.role == Role::Grader)
            && (score > 4 || self.scores.insert(dimension, score).is_some())
        {
            return refuse(format!("{dimension} needs one score from 0 to 4"), Self::format(self.role));
        }
        let finding = finding(item);
        let parts = [
            ("priority", finding.priority.is_some()),
            ("location", finding.location.is_some()),
            ("reproduction", finding.reproduction.is_some()),
        ];
        if let Some((missing, _)) = parts.iter().find(|(_, given)| !given && self.role == Role::ParkRanger) {
            return refuse(format!("The finding `{item}` has no {missing}"), format!("Write it as `{DEFECT}`"));
        }
        self.findings.push(finding);
        Ok(())
    }

    /// The verdict that follows from the findings, for the roles where one does.
    fn implied(&self) -> Result<Option<Judgement>, Refusal> {
        Ok(Some(match self.role {
            Role::ParkRanger => match self.findings.iter().filter_map(|finding| finding.priority).min() {
                None => Judgement::Accept,
                Some(Priority::P0) => Judgement::Block,
                Some(Priority::P1) => Judgement::RepairRequired,
                Some(_) => Judgement::AcceptWithFindings,
            },
            Role::Grader => {
                if let Some(missing) = Dimension::ALL.iter().find(|each| !self.scores.contains_key(each)) {
                    return refuse(format!("{missing} has no score"), Self::format(self.role));
                }
                match self.scores.iter().map(|(each, score)| each.weight() * score).sum() {
                    _ if self.scores.values().any(|score| *score < 3) => Judgement::Weak,
                    350_u32.. => Judgement::Strong,
                    _ => Judgement::Acceptable,
                }
            }
            _ => return Ok(None),
        }))
    }
}

/// Each list item with whatever is nested in it. Outside a list, a line counts if it starts like a finding.
fn items(source: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for block in markdown::blocks(source) {
        match (block.kind, items.last_mut()) {
            (Kind::Item(2..) | Kind::Code(1..), Some(item)) => item.extend([" ", &markdown::unwrapped(block.text)]),
            (Kind::Item(_), _) => items.push(markdown::unwrapped(block.text)),
            _ => {
                let starts = |line: &&str| priority(line).is_some() || score(line).is_some();
                items.extend(block.text.lines().filter(starts).map(markdown::unwrapped));
            }
        }
    }
    items.retain(|item| !matches!(crate::words::squeezed(item).as_str(), "" | "none" | "nofindings"));
    items
}

fn priority(item: &str) -> Option<(Priority, &str)> {
    let (first, rest) = item.split_once(' ')?;
    Some((Priority::named(first)?, rest))
}

fn score(item: &str) -> Option<(Dimension, u32)> {
    let (name, rest) = markdown::pair(item)?;
    Some((
        Dimension::named(name)?,
        markdown::bare(rest.split([' ', '/', ',']).next()?).trim_end_matches('.').parse().ok()?,
    ))
}

fn finding(item: &str) -> Finding {
    let Some((priority, rest)) = priority(item) else { return Finding { text: item.to_owned(), ..Finding::default() } };
    let (rest, reproduction) = split_reproduction(rest);
    let (location, text) = split_location(rest);
    Finding {
        priority: Some(priority),
        location: location.map(str::to_owned),
        text: text.trim_start_matches(is_filler).trim_end_matches([' ', '*']).to_owned(),
        reproduction: reproduction.map(str::to_owned),
    }
}

fn split_reproduction(text: &str) -> (&str, Option<&str>) {
    let lower = text.to_ascii_lowercase();
    let split = |label: &&str| {
        let at = lower.find(label)?;
        Some((text.get(..at)?, text.get(at + label.len()..)?.trim_start_matches([' ', '*'])))
    };
    let found = ["reproduction:", "reproduce:", "repro:"].iter().find_map(split);
    found.map_or((text, None), |(before, how)| (before, Some(how).filter(|how| !how.is_empty())))
}

fn split_location(text: &str) -> (Option<&str>, &str) {
    let (first, after) = text.trim_start_matches(is_filler).split_once(' ').unwrap_or((text, ""));
    let place = first.trim_matches(['`', ':', ',', '(', ')']);
    if place.contains(['/', '.', ':']) { (Some(place), after) } else { (None, text) }
}

fn is_filler(letter: char) -> bool {
    " *—–-:".contains(letter)
}
