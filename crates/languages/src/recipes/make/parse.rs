//! A makefile's rules, assignments and conditionals.

use super::Rules;
use super::variables::{Variables, split_outside_brackets};
use crate::recipes::{UNKNOWN, joined_lines};

pub fn rules(makefile: &str, variables: &mut Variables) -> Rules {
    let mut rules = Rules::default();
    let mut conditions = Conditions::default();
    let mut lines = joined_lines(makefile).into_iter();
    while let Some(line) = lines.next() {
        if let (Some(command), Some(recipe)) = (line.strip_prefix('\t'), rules.recipes.last_mut()) {
            recipe.extend(conditions.hold().then(|| command.to_owned()));
            continue;
        }
        let line = line.split('#').next().unwrap_or_default().trim();
        let line = line.trim_start_matches("export ").trim_start_matches("override ");
        if conditions.read(line, variables) || !conditions.hold() {
            continue;
        }
        if let Some(name) = line.strip_prefix("define ") {
            let body: Vec<_> = lines.by_ref().take_while(|line| line.trim() != "endef").collect();
            variables.assign(name.trim_end_matches(['=', ':', ' ']), "=", &body.join("\n"));
        } else if let Some((name, operator, value)) = assignment(line) {
            variables.assign(name, operator, value);
        } else if let Some((targets, rest)) = split_outside_brackets(line, ':') {
            add_rule(&mut rules, &variables.expand(targets), rest, variables);
        }
    }
    rules
}

fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (left, value) = split_outside_brackets(line, '=')?;
    let name = left.trim_end_matches([':', '?', '+', '!']);
    let operator = line.get(name.len()..=left.len())?;
    (!name.contains(':')).then_some((name.trim(), operator, value.trim()))
}

fn add_rule(rules: &mut Rules, targets: &str, rest: &str, variables: &mut Variables) {
    let rest = rest.trim_start_matches(':');
    let (prerequisites, inline) = split_outside_brackets(rest, ';').unwrap_or((rest, ""));
    let own_variable = assignment(prerequisites);
    let prerequisites = if own_variable.is_some() { String::new() } else { variables.expand(prerequisites) };
    for target in targets.split_whitespace() {
        if !variables.fuel.spend(prerequisites.len() + rest.len()) {
            break;
        }
        let rule = rules.by_target.entry(target.to_owned()).or_default();
        if let Some((name, _, value)) = own_variable {
            rule.variables.push((name.trim_start_matches("export ").to_owned(), value.to_owned()));
            continue;
        }
        rule.prerequisites.extend(prerequisites.split_whitespace().filter(|name| *name != "|").map(str::to_owned));
        rule.recipes.push(rules.recipes.len());
        if rules.first.is_none() && !target.starts_with('.') && !target.contains('%') {
            rules.first = Some(target.to_owned());
        }
    }
    rules.recipes.push(if inline.is_empty() { Vec::new() } else { vec![inline.to_owned()] });
}

/// The open `ifeq` and `ifdef` blocks. Where a test cannot be worked out, both of its branches count.
#[derive(Default)]
struct Conditions(Vec<Branch>);

struct Branch {
    /// This branch counts, and so do all those around it.
    holds: bool,
    /// No later branch of this block counts.
    settled: bool,
}

impl Conditions {
    fn hold(&self) -> bool {
        self.0.last().is_none_or(|branch| branch.holds)
    }

    /// Whether the line was a conditional's.
    fn read(&mut self, line: &str, variables: &mut Variables) -> bool {
        let (word, rest) = first_word(line);
        let (settled, outcome) = match word {
            "endif" => return self.0.pop().is_some(),
            "else" => (self.0.pop().is_some_and(|branch| branch.settled), test(rest, variables)),
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => (!self.hold(), test(line, variables)),
            _ => return false,
        };
        self.0.push(Branch { holds: !settled && outcome != Some(false), settled: settled || outcome == Some(true) });
        true
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    (word, rest.trim())
}

fn test(line: &str, variables: &mut Variables) -> Option<bool> {
    match first_word(line) {
        ("", _) => Some(true),
        // A name that the file does not define may come from the environment.
        (word @ ("ifdef" | "ifndef"), name) => variables.defined(name).then_some(word == "ifdef"),
        (word, pair) => {
            let (left, right) = split_outside_brackets(pair.strip_prefix('(')?.strip_suffix(')')?, ',')?;
            let (left, right) = (variables.expand(left), variables.expand(right));
            let known = |side: &str| !side.contains(UNKNOWN);
            (known(&left) && known(&right)).then(|| (left.trim() == right.trim()) == (word == "ifeq"))
        }
    }
}
