//! Measures how well a model picks skills. It calls no model: `docs/skills.md` gives the method.

use std::fmt::Write;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use bearing_skills::{ALL, PREFIX, Skill, guide, protocol};
use serde::Deserialize;

const USAGE: &str = "usage: scripts/routing text descriptions|names|bare-names
       scripts/routing score LABELS.jsonl PICKS.jsonl";
/// The label of a request that needs no skill.
const NONE: &str = "none";

#[derive(Debug, Deserialize)]
struct Line {
    request: Option<String>,
    skill: String,
}

#[derive(Debug)]
struct Case {
    request: String,
    label: String,
    pick: String,
}

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let name = |skill: &Skill| format!("- {PREFIX}{}", skill.name);
    let described = |skill: &Skill| format!("{}: {}", name(skill), skill.description());
    let list = |line: &dyn Fn(&Skill) -> String| ALL.iter().map(line).collect::<Vec<_>>().join("\n");
    let text = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["text", "descriptions"] => format!("{}\n\n{}", list(&described), protocol()),
        ["text", "names"] => format!("{}\n\n{}\n\n{}", list(&name), protocol(), guide()),
        ["text", "bare-names"] => list(&name),
        ["score", labels, picks] => report(&cases(read(labels)?, read(picks)?)?),
        _ => bail!(USAGE),
    };
    println!("{text}");
    Ok(())
}

fn read(path: &str) -> Result<Vec<Line>> {
    fs::read_to_string(path).map_err(Into::into).and_then(|text| parse(&text)).with_context(|| path.to_owned())
}

fn parse(text: &str) -> Result<Vec<Line>> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| serde_json::from_str(line).with_context(|| format!("line {number}"))).collect()
}

/// Picks are in the order of the labels. One that repeats its request is checked against it.
fn cases(labels: Vec<Line>, picks: Vec<Line>) -> Result<Vec<Case>> {
    ensure!(!labels.is_empty(), "there are no labelled requests");
    ensure!(labels.len() == picks.len(), "there are {} labelled requests and {} picks", labels.len(), picks.len());
    let short = |skill: &str| skill.trim().to_lowercase().trim_start_matches(PREFIX).to_owned();
    let case = |(number, (labelled, picked)): (usize, (Line, Line))| {
        let request = labelled.request.with_context(|| format!("label {number} has no request"))?;
        let label = short(&labelled.skill);
        ensure!(label == NONE || ALL.iter().any(|skill| skill.name == label), "label {number} is no skill: {label}");
        ensure!(picked.request.is_none_or(|seen| seen == request), "pick {number} is not for: {request}");
        Ok(Case { request, label, pick: short(&picked.skill) })
    };
    (1..).zip(labels.into_iter().zip(picks)).map(case).collect()
}

fn report(cases: &[Case]) -> String {
    let mut text = format!("{} requests\nall        {}", cases.len(), figures(cases, |skill| skill != NONE));
    let used = ALL.iter().map(|skill| skill.name).chain([NONE]);
    for name in used.filter(|name| cases.iter().any(|case| case.label == *name || case.pick == *name)) {
        let _ = write!(text, "\n{name:10} {}", figures(cases, |skill| skill == name));
    }
    for Case { request, label, pick } in cases.iter().filter(|case| case.label != case.pick) {
        let _ = write!(text, "\nlabelled {label}, picked {pick}: {request}");
    }
    text
}

fn figures(cases: &[Case], counts: impl Fn(&str) -> bool) -> String {
    let right = cases.iter().filter(|case| counts(&case.label) && case.label == case.pick).count();
    let share = |of: usize| match of {
        0 => "undefined (0/0)".to_owned(),
        _ => format!("{:.3} ({right}/{of})", right as f64 / of as f64),
    };
    let labelled = cases.iter().filter(|case| counts(&case.label)).count();
    let picked = cases.iter().filter(|case| counts(&case.pick)).count();
    format!("recall {}  precision {}", share(labelled), share(picked))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LABELS: &str = "\u{feff}{\"request\": \"a\", \"skill\": \"debug\"}\r\n\r\n\
        {\"request\": \"b\", \"skill\": \"bearing-db\"}\n{\"request\": \"c\", \"skill\": \"none\"}\n\
        {\"request\": \"d\", \"skill\": \"none\"}\n{\"request\": \"e\", \"skill\": \"none\"}";

    fn score(labels: &str, picks: &str) -> Result<String> {
        Ok(report(&cases(parse(labels)?, parse(picks)?)?))
    }

    #[test]
    fn a_right_none_earns_nothing_and_a_needless_pick_costs_precision() {
        let picks = ["Bearing-Debug", "perf", "map", "invented", "none"].map(|it| format!("{{\"skill\": \"{it}\"}}"));
        let report = score(LABELS, &picks.join("\n")).unwrap();
        assert!(report.contains("all        recall 0.500 (1/2)  precision 0.250 (1/4)"), "{report}");
        assert!(report.contains("labelled db, picked perf: b"), "{report}");
    }

    #[test]
    fn files_that_do_not_match_are_refused() {
        let cause = |labels: &str, picks: &str| score(labels, picks).unwrap_err().to_string();
        assert_eq!(cause(LABELS, "{\"skill\": \"db\"}"), "there are 5 labelled requests and 1 picks");
        assert_eq!(cause(LABELS, &LABELS.replace("\"b\"", "\"z\"")), "pick 2 is not for: b");
        assert_eq!(cause(&LABELS.replace("debug", "fix"), LABELS), "label 1 is no skill: fix");
        assert_eq!(cause(LABELS, "\ndebug"), "line 2");
    }
}
