use bearing_journey::{Lineup, Plan, Reasoning, Seat, Usage};

use crate::{DESIGN, PLAN};

const LINEUP: &str = "# Mine

| Role | Host | Model | Reasoning | Fallback host | Fallback model | Fallback reasoning |
|---|---|---|---|---|---|---|
| Crewmate | codex | `m-1` | high | claude | | low |
| Park Ranger | claude | | | - | | |
| Plan Reviewer 1 | claude | | | | | |
| Plan Reviewer 2 | codex |
| Grader | codex | | | | | |
| Surveyor | | | | | | |
";

#[test]
fn a_lineup_reads_however_it_is_saved() {
    let lineup = Lineup::read("default", LINEUP).unwrap();
    let crewmate = lineup.rows(Seat::Crewmate).next().unwrap();
    assert_eq!((crewmate.primary.model.as_deref(), crewmate.primary.reasoning), (Some("m-1"), Some(Reasoning::High)));
    assert_eq!(
        crewmate.fallback.as_ref().map(|runner| (runner.host.as_str(), runner.reasoning)),
        Some(("claude", Some(Reasoning::Low)))
    );
    for variant in [
        LINEUP.replace('\n', "\r\n"),
        format!("\u{feff}\n\n{LINEUP}\n\n"),
        LINEUP.replace('\n', "\n\n"),
        LINEUP.to_uppercase().replace("M-1", "m-1"),
        LINEUP.replace("| Host", "| **Primary host**"),
    ] {
        assert_eq!(Lineup::read("default", &variant).unwrap(), lineup, "{variant}");
    }
    let marks: Vec<Usage> = lineup.marked_for(&Plan::read(PLAN, DESIGN)).roles.iter().map(|row| row.usage).collect();
    assert_eq!(marks, [Usage::Active, Usage::Active, Usage::Standby, Usage::Standby, Usage::Unused]);
}

#[test]
fn a_fault_names_its_line() {
    for (old, new, line, what) in [
        ("Grader", "Grinder", 9, "not a role"),
        ("Grader", "Crewmate", 9, "two rows"),
        ("high", "loads", 5, "not a reasoning level"),
        ("| codex | `", "| | `", 5, "has no host"),
        ("| Role", "| Who", 1, "no table"),
        ("| Model", "| Engine", 3, "not a column"),
    ] {
        let problem = Lineup::read("default", &LINEUP.replacen(old, new, 1)).unwrap_err();
        assert!(problem.line == line && problem.what.contains(what), "{problem:?}");
    }
}
