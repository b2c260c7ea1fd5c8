use anyhow::Result;
use bearing_app::Context;
use bearing_app::rules::{InForce, rules};
use bearing_workspace::Dirs;
use clap::Args;

use crate::text::{FAINT, STRONG, indented, one_line, verdict_style};
use crate::{Outcome, Output};

/// List the guard's rules with the verdicts in force here, or explain one
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing rules\n  bearing rules remote\n  bearing rules work.discard")]
pub struct Rules {
    /// A rule, or a family of them
    id: Option<String>,
}

impl Rules {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let rules = rules(&Context::cwd()?, Dirs::from_env().ok().as_ref(), self.id.as_deref())?;
        out.report(&rules, || if self.id.is_some() { rules.iter().map(explained).collect() } else { table(&rules) })?;
        Ok(Outcome::Yes)
    }
}

fn table(rules: &[InForce]) -> String {
    let width = rules.iter().map(|rule| rule.id.len()).max().unwrap_or_default();
    let rows = rules.iter().map(|rule| {
        let (id, style, harm) = (one_line(&rule.id, 100), verdict_style(rule.verdict), one_line(&rule.harm, 100));
        format!("{id:width$}  {style}{:6}{style:#}  {harm}{}\n", rule.verdict, changed(rule))
    });
    let heading = format!("{STRONG}{:width$}  {:6}  An action that would{STRONG:#}\n", "Rule", "Answer");
    heading + &rows.collect::<String>() + "\n`bearing rules ID` gives the safer way and examples."
}

fn explained(rule: &InForce) -> String {
    let examples = |title: &str, lines: &[String]| match lines {
        [] => String::new(),
        _ => format!("  {title}:\n{}", indented(&lines.join("\n"), "    ")),
    };
    let (id, style, verdict) = (one_line(&rule.id, 100), verdict_style(rule.verdict), rule.verdict);
    let words = indented(&format!("For an action that would {}.\n{}.", rule.harm, rule.safer), "  ");
    let (stops, passes) = (examples("Stops", &rule.stops), examples("Leaves alone", &rule.passes));
    format!("{STRONG}{id}{STRONG:#}  {style}{verdict}{style:#}{}\n{words}{stops}{passes}\n", changed(rule))
}

fn changed(rule: &InForce) -> String {
    if rule.verdict == rule.default {
        String::new()
    } else {
        format!(" {FAINT}(by default: {}){FAINT:#}", rule.default)
    }
}
