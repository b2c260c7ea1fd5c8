//! What `make` would run.

mod parse;
mod variables;

use std::collections::{BTreeMap, BTreeSet};

use super::{MAX_DEPTH, command};
use variables::Variables;

/// The lines that making `targets` would run, or the default target's if none is named. `overrides` are the
/// `NAME=value` arguments. `None` if a target is not defined.
pub fn make(makefile: &str, targets: &[&str], overrides: &[(&str, &str)]) -> Option<Vec<String>> {
    let mut variables = Variables::new(makefile, overrides);
    variables.set("MAKECMDGOALS", targets.join(" "));
    let rules = parse::rules(makefile, &mut variables);
    let chosen = variables.defined(".DEFAULT_GOAL").then(|| variables.expand("$(strip $(.DEFAULT_GOAL))"));
    let default = chosen.or_else(|| rules.first.clone());
    let goals = if targets.is_empty() { vec![default.as_deref()?] } else { targets.to_vec() };

    let mut plan = Plan { rules: &rules, variables, made: BTreeSet::new(), lines: Vec::new() };
    for goal in goals {
        rules.find(goal)?;
        plan.add(goal, 0);
    }
    Some(plan.lines)
}

#[derive(Default)]
struct Rules {
    by_target: BTreeMap<String, Rule>,
    recipes: Vec<Vec<String>>,
    first: Option<String>,
}

#[derive(Default)]
struct Rule {
    prerequisites: Vec<String>,
    /// Indices into the recipes, which several targets may share.
    recipes: Vec<usize>,
    variables: Vec<(String, String)>,
}

impl Rules {
    /// The rule for a target, and the stem if a pattern matched it.
    fn find<'t>(&self, target: &'t str) -> Option<(&Rule, &'t str)> {
        if let Some(rule) = self.by_target.get(target) {
            return Some((rule, ""));
        }
        let matches = self.by_target.iter().filter_map(|(pattern, rule)| Some((rule, stem(pattern, target)?)));
        matches.min_by_key(|(_, stem)| stem.len())
    }

    /// A target that looks like a path and is not declared phony is made only when it is out of date.
    fn is_file(&self, target: &str) -> bool {
        let named_like_one = target.contains(['.', '/']) || matches!(target, "node_modules" | "vendor" | "venv");
        let phony = || self.by_target.get(".PHONY").is_some_and(|rule| rule.prerequisites.iter().any(|p| p == target));
        named_like_one && !phony()
    }
}

fn stem<'t>(pattern: &str, name: &'t str) -> Option<&'t str> {
    let (start, end) = pattern.split_once('%')?;
    name.strip_prefix(start)?.strip_suffix(end)
}

struct Plan<'r> {
    rules: &'r Rules,
    variables: Variables,
    made: BTreeSet<String>,
    lines: Vec<String>,
}

impl Plan<'_> {
    fn add(&mut self, target: &str, depth: usize) {
        let affordable = depth <= MAX_DEPTH && self.variables.fuel.spend(self.rules.by_target.len());
        if !affordable || !self.made.insert(target.to_owned()) {
            return;
        }
        let Some((rule, stem)) = self.rules.find(target) else { return };
        for (name, value) in &rule.variables {
            self.variables.assign(name, "=", value);
        }
        let prerequisites: Vec<_> = rule.prerequisites.iter().map(|name| name.replacen('%', stem, 1)).collect();
        self.variables.fuel.spend(prerequisites.iter().map(|name| name.len() + 1).sum());
        for prerequisite in &prerequisites {
            self.add(prerequisite, depth + 1);
        }
        if depth > 0 && self.rules.is_file(target) {
            return;
        }
        self.variables.set("@", target.to_owned());
        self.variables.set("*", stem.to_owned());
        self.variables.set("<", prerequisites.first().cloned().unwrap_or_default());
        self.variables.set("^", prerequisites.join(" "));
        for recipe in rule.recipes.iter().filter_map(|index| self.rules.recipes.get(*index)) {
            self.add_recipe(recipe);
        }
    }

    fn add_recipe(&mut self, recipe: &[String]) {
        let expanded: Vec<_> = recipe.iter().map(|line| self.variables.expand(line)).collect();
        let lines = expanded.iter().flat_map(|text| text.lines()).map(command).filter(|line| !line.is_empty());
        if self.rules.by_target.contains_key(".ONESHELL") {
            self.lines.push(lines.collect::<Vec<_>>().join("\n"));
        } else {
            self.lines.extend(lines.map(str::to_owned));
        }
    }
}
