//! Dispatched reviews and the one repair.

use crate::site::{LINEUP, REPAIR, Site, has, plan};

#[test]
fn one_review_and_one_repair_close_the_journey() {
    let site = Site::explorer(LINEUP);
    site.act("review", REPAIR);
    site.act("repair", "echo resets >> src/a.js");
    site.says("run", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, repair claude, review codex");
    has(site.seen("review.1.command"), &["--sandbox read-only"]);
    has(site.seen("review.1"), &["# Park Ranger", "+done", "test passed"]);
    assert!(!site.seen("review.1").contains("Done with T1"));
    has(site.seen("repair.1"), &["P1 src/a.js:1: It never resets", "`src/c.js`"]);
    has(site.read(format!("docs/plans/{}/journey.json", site.id)), &[r#""independence": "dispatched""#]);
}

#[test]
fn a_failed_repair_and_a_block_go_to_the_owner() {
    let site = Site::explorer(LINEUP);
    site.act("review", REPAIR);
    site.act("repair.1", "answer='I see no fault.'");
    site.act("repair", "echo bug >> src/a.js");
    site.stops("run", "refused", &["nothing has changed", "I see no fault."]);
    site.stops("run", "checks", &["check test failed", "There is one repair"]);
    site.stops("run", "owner", &["the one repair failed"]);
    assert_eq!(site.calls().matches("repair").count(), 2);

    let site = Site::explorer(LINEUP);
    site.act("review", &REPAIR.replace("P1", "P0").replace("repair-required", "block"));
    site.stops("run", "owner", &["blocked", "It never resets"]);
}

#[test]
fn a_review_that_changed_the_files_is_void() {
    let site = Site::explorer(LINEUP);
    site.act("review.1", "echo tidied >> src/a.js; answer='Verdict: accept'");
    site.stops("run", "void", &["src/a.js changed while it ran"]);
    assert_eq!(site.states(), "EVIDENCE_READY EVIDENCE_READY EVIDENCE_READY");
    site.stops("run", "refused", &["src/a.js"]);
    site.write("src/a.js", "done\n");
    site.says("run", 0);
}

#[test]
fn an_answer_with_no_verdict_is_asked_for_once_more() {
    let site = Site::explorer(LINEUP);
    for call in ["review.1", "review.2", "review.3"] {
        site.act(call, "answer='Looks good, I accept.'");
    }
    site.stops("run", "host", &["no usable verdict", "Looks good"]);
    has(site.seen("review.2"), &["could not be used", "no line `Verdict"]);
    site.says("run", 0);
}

#[test]
fn each_wave_is_reviewed_in_turn_where_the_plan_says_so() {
    let plan = plan("Expedition").replace("- required", "- review_cadence: per-wave\n- required");
    let site = Site::bare(LINEUP).mapped("limits", &plan).approved();
    site.act("review.1", REPAIR);
    site.act("repair", "echo resets >> src/a.js");
    site.says("run", 0);
    assert!(site.read("../calls").ends_with("review codex\nrepair claude\nT3 claude\nreview codex\n"));
}

#[test]
fn a_branch_is_reviewed_with_no_journey() {
    let site = Site::bare(LINEUP);
    site.stops("review run", "refused", &["Nothing has changed"]);
    site.sh("git switch -qc work; echo new >> src/a.js; git commit -qam work");
    has(site.says("review run", 0), &["park-ranger accept (dispatched)", "1 agent, 100 tokens"]);
    has(site.seen("review.1"), &["+new"]);

    site.sh("echo newer >> src/a.js");
    site.act("review", REPAIR);
    has(site.says("review run --host claude --model big --reasoning high", 1), &["repair-required", "It never resets"]);
    has(site.seen("review.2.command"), &["--model big --effort high", "--tools Read,Grep,Glob"]);
    site.stops("review run --role grader", "lineup", &["Grader"]);
}

#[test]
fn every_plan_reviewer_gets_its_own_slot() {
    let lineup = "| Plan Reviewer | claude | | | | | |\n| Plan Reviewer | codex | | | | | |";
    let site = Site::bare(lineup).mapped("limits", &plan("Expedition"));
    assert_eq!(site.json("review run", 0)["reviews"].as_array().unwrap().len(), 2);
    assert_eq!(site.calls(), "review claude, review codex");
}
