//! An Explorer Journey, in the checkout.

use crate::site::{LINEUP, Site, has, plan};

#[test]
fn it_runs_to_the_end_and_shows_what_it_cost() {
    let site = Site::explorer(LINEUP);
    has(
        site.says("run", 0),
        &["0:00:0", "T1: Crewmate on claude", "T3: passed", "park-ranger: accept", "4 agents, 400 tokens", "Complete."],
    );
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
    assert_eq!(site.states(), "COMPLETE COMPLETE COMPLETE");
    let brief = include_str!("../../skills/bearing-journey/references/roles/crewmate.md");
    has(
        site.seen("T1.1"),
        &[brief, "Part a works.", "`src/a.js`", "`grep done src/a.js`", "Requests are counted.", "Count in memory."],
    );
    assert!(!site.seen("T1.1.context").contains("bearing task done"));
    assert!(site.seen("T1.1.command").ends_with("/shop\n"));
    has(site.says("run", 1), &["No Journey is open"]);
}

#[test]
fn a_failed_task_is_retried_with_its_failure() {
    let site = Site::explorer(LINEUP);
    site.act("T1.1", "rm src/a.js; answer='All proofs pass.'");
    has(site.says("run", 0), &["T1: SEIT-1 failed"]);
    has(site.seen("T1.2"), &["SEIT-1 failed", "No such file", "All proofs pass."]);
    assert!(!site.seen("T1.1").contains("Earlier attempts"));
}

#[test]
fn the_third_failure_goes_to_the_owner_after_the_other_work_is_done() {
    let site = Site::explorer(LINEUP);
    site.act("T1", "answer='The scope is too narrow.'");
    has(
        site.says("run", 1),
        &["Stopped: T1", "Why: it failed 3 times", "| The scope is too narrow.", "Next: Run `bearing approve`"],
    );
    assert_eq!(site.states(), "OWNER_DECISION_REQUIRED EVIDENCE_READY PROPOSED");
    site.stops("run", "owner", &["T1"]);
    assert_eq!(site.calls(), "T1 claude, T1 claude, T1 claude, T2 claude");

    site.act("T1.5", "echo done > src/a.js");
    site.approved().says("run", 0);
}

#[test]
fn a_write_outside_the_scope_stops_the_run_and_is_kept() {
    let site = Site::explorer(LINEUP);
    site.act("T1", "echo done > src/a.js; echo stray >> README.md");
    site.stops("run", "refused", &["T1", "README.md changed outside the scope", "Undo"]);
    assert_eq!(site.read("README.md"), "# Shop\nstray\n");
    site.sh("git checkout -q README.md");
    site.says("run", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
}

#[test]
fn the_budget_stops_before_the_next_dispatch() {
    let site = Site::explorer(LINEUP);
    site.stops("run --budget 150", "budget", &["200 tokens", "150", "T3 is next"]);
    assert_eq!(site.states(), "EVIDENCE_READY EVIDENCE_READY PROPOSED");
    assert_eq!(site.json("run --budget 200", 0)["tokens"]["input"], 180);
}

#[test]
fn nothing_starts_before_the_approval() {
    let site = Site::bare(LINEUP).mapped("limits", &plan("Explorer Journey"));
    site.stops("run", "owner", &["not approved", "bearing approve"]);
    assert_eq!(site.calls(), "");
}

#[test]
fn an_agent_that_has_its_own_task_judged_costs_nothing() {
    let site = Site::explorer(LINEUP);
    site.act("T1", "echo done > src/a.js; bearing task done T1 >&2");
    site.says("run", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
}

#[test]
fn attempts_are_not_spent_while_an_action_waits_for_the_owner() {
    let site = Site::explorer(LINEUP);
    // The command is only shown to the hook.
    let event = r#"{"session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"npm publish"}}"#;
    site.act("T1", &format!("printf '{event}' \"$PWD\" | bearing-hook-claude pre-tool >&2"));
    site.stops("run", "approval", &["npm publish", "bearing approve "]);
    assert_eq!(site.calls(), "T1 claude");
}

#[test]
fn failing_checks_keep_the_journey_open() {
    let site = Site::explorer(LINEUP);
    site.act("T3", "echo done, with a bug > src/c.js");
    site.stops("run", "checks", &["check test failed", "src/c.js:done, with a bug"]);
    assert!(!site.states().contains("COMPLETE"));
}
