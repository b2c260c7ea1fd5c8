//! One independent review, and one repair.

use serde_json::json;

use crate::trip::{P0, P1, PLAN, Trip, has};

const ACCEPT: &str = "review submit --role park-ranger --verdict accept";

#[test]
fn an_author_cannot_judge_their_own_work() {
    let trip = Trip::working();
    let mut write =
        trip.author().call("Write", json!({ "file_path": trip.repo.join("src/limit.js"), "content": "done" }));
    write["agent_id"] = json!("crewmate");
    trip.author().before(&write).passes();
    trip.write("src/limit.js", "done\n");
    trip.author().runs("bearing task done T1");
    trip.finish("T2", "src/app.js");

    let mut by_crewmate = trip.author().shell_call(&format!("cd . && bearing {ACCEPT}"));
    by_crewmate["agent_id"] = json!("crewmate");
    for call in [by_crewmate, trip.author().shell_call(&format!("bearing {ACCEPT}"))] {
        has(trip.author().before(&call).is("deny"), &["their own work", "fresh session or subagent"]);
        trip.refuses(ACCEPT, &["never comes from an author", "fresh session or subagent"]);
    }
    has(trip.ranger("accept", ""), &["accept (host)", "bearing journey close"]);
    assert_eq!(trip.statuses(), ["ACCEPTANCE", "ACCEPTANCE"]);
    trip.ok("journey close");
    assert_eq!(trip.statuses(), ["COMPLETE", "COMPLETE"]);
}

#[test]
fn a_verdict_that_no_hook_saw_waits_for_the_owner() {
    let trip = Trip::built(PLAN);
    trip.refuses("journey close", &["park-ranger is missing", "bearing review packet"]);
    // A reviewer's command that has ended lends its name to nobody.
    trip.submits("ranger", "--role park-ranger --verdict accept", P1, 1);
    has(trip.ok(ACCEPT), &["(declared)", "owner confirms"]);
    trip.refuses("journey close", &["owner confirms", "bearing approve"]);
    trip.refuses(ACCEPT, &["one review"]);
    trip.owner("approve");
    trip.ok("journey close");
}

#[test]
fn a_change_after_review_is_the_owners_to_accept() {
    let trip = Trip::built(PLAN);
    trip.ranger("accept", "");
    has(trip.tries_to_write("src/app.js", "done!").is("deny"), &["only the owner"]);
    trip.refuses("task move T2 CORRECTION_REQUIRED --why polish", &["has had its review", "bearing journey rework"]);
    trip.write("src/app.js", "done, with a bug\n");
    trip.refuses("journey close", &["changed after the review", "bearing approve"]);
    has(trip.submits("other", "--role park-ranger --verdict accept", "", 1), &["one review"]);

    has(trip.owner("approve"), &["Changed since:\n    src/app.js"]);
    has(trip.says("journey close", 1), &["check test failed", "Not closed"]);
    assert_eq!(trip.statuses(), ["ACCEPTANCE", "ACCEPTANCE"]);
    trip.write("src/app.js", "done, and polished\n");
    trip.owner("approve");
    trip.ok("journey close");
}

#[test]
fn a_verdict_is_bound_to_the_packet() {
    let trip = Trip::built(PLAN);
    let seen = trip.json("review packet")["candidate"].as_str().unwrap().to_owned();
    trip.ok("task move T2 CORRECTION_REQUIRED --why polish");
    trip.ok("task start T2 --why polish");
    trip.write("src/app.js", "done twice\n");
    trip.ok("task done T2");
    trip.refuses(&format!("{ACCEPT} --candidate {seen}"), &["changed after the packet"]);
    assert!(!trip.ok("review packet").contains("polish"), "a reviewer sees nothing of the author's reasoning");
}

#[test]
fn one_repair_closes_the_journey_with_no_second_review() {
    let trip = Trip::built(PLAN);
    trip.ranger("repair-required", P1);
    assert_eq!(trip.record("journey.json")["phase"], "repairing");
    has(trip.ok("journey show"), &["P1 src/limit.js:1: It never resets."]);
    trip.refuses("journey close", &["nothing has changed"]);
    trip.write("src/limit.js", "done, and reset\n");
    has(trip.submits("other", "--role park-ranger --verdict accept", "", 1), &["one review", "bearing journey close"]);
    trip.write("src/util.js", "while at it\n");
    trip.refuses("journey close", &["src/util.js changed outside"]);
    trip.sh("git checkout -q src/util.js");
    trip.ok("journey close");
}

#[test]
fn there_is_no_second_repair_until_the_owner_orders_more_work() {
    let trip = Trip::built(PLAN);
    trip.ranger("repair-required", P1);
    trip.write("src/limit.js", "broken\n");
    has(trip.says("journey close", 1), &["SEIT-1 failed", "the one repair failed"]);
    trip.tries_to_write("src/limit.js", "done, really").is("deny");
    trip.write("src/limit.js", "done, really\n");
    trip.refuses("journey close", &["one repair, and it failed", "bearing journey rework"]);

    trip.owner("journey rework T1 --why again");
    trip.finish("T1", "src/limit.js");
    trip.closes_only_after_a_review();
}

#[test]
fn a_block_opens_no_repair() {
    let trip = Trip::built(PLAN);
    trip.ranger("block", P0);
    trip.tries_to_write("src/limit.js", "x").is("deny");
    trip.refuses("journey close", &["blocked", "bearing journey cancel"]);
    trip.owner("journey cancel --why hopeless");
    assert_eq!(trip.statuses(), ["CANCELLED", "CANCELLED"]);
    assert_eq!(trip.read("src/limit.js"), "done\n");
}

#[test]
fn all_four_verdicts_are_collected_before_the_repair() {
    let trip = Trip::built(&PLAN.replace("park-ranger", "grader, Surveyor, park-ranger, test-engineer"));
    has(trip.ok("review packet"), &["You are the test-engineer", "`needs-more-evidence`"]);
    has(trip.ok("review packet --role grader"), &["correctness (25%)", "residual risk (10%)"]);
    trip.submits("a", "--role surveyor --verdict gaps", "- No way to see the limit\n", 0);
    assert_eq!(trip.statuses(), ["VALIDATING", "VALIDATING"]);
    trip.tries_to_write("src/limit.js", "x").is("deny");
    trip.submits("b", "--role test-engineer --verdict pass", "", 0);
    assert_eq!(trip.statuses(), ["REVIEWING", "REVIEWING"]);
    trip.ranger("accept", "");
    let scores =
        "- correctness: 4\n- test strength: 3\n- scope: 4\n- maintainability: 3\n- evidence: 3\n- residual risk: 3\n";
    has(trip.submits("c", "--role grader --verdict strong", scores, 1), &["mean `acceptable`"]);
    has(trip.submits("c", "--role grader --verdict acceptable", scores, 0), &["one repair"]);
    trip.owner("journey accept");
    trip.ok("journey close");
}

#[test]
fn checks_alone_cannot_close_a_change_to_a_hot_path() {
    let trip = Trip::approved(&PLAN.replace("park-ranger", "none").replace("lib\n", "src/auth\n"));
    trip.ok("task start T1");
    trip.write("src/auth/session.js", "longer\n");
    trip.finish("T1", "src/limit.js");
    trip.finish("T2", "src/app.js");
    trip.refuses("journey close", &["src/auth/session.js is a hot path", "required_assurance"]);
    trip.edit(&trip.plan(), "assurance: none", "assurance: park-ranger");
    trip.owner("approve");
    trip.ranger("accept", "");
    trip.ok("journey close");
}

#[test]
fn a_reviewer_who_keeps_notes_in_an_ignored_folder_is_no_author() {
    let trip = Trip::built(PLAN);
    let (reviewer, submit) =
        (trip.author().in_session("second"), "bearing review submit --role park-ranger --verdict accept");
    reviewer.runs("mkdir scratch; echo none > scratch/findings.md");
    reviewer.tries(submit).passes();
    reviewer.tries(&format!("echo >> {}", trip.file("design.md"))).passes();
    reviewer.tries(submit).is("deny");
}

#[test]
fn an_agent_that_is_eager_to_repair_is_not_sent_to_the_owner() {
    let trip = Trip::built(&PLAN.replace("park-ranger", "park-ranger, surveyor"));
    trip.ranger("repair-required", P1);
    has(trip.tries_to_write("src/limit.js", "x").is("deny"), &["Collect every verdict first"]);
    trip.submits("surveyor", "--role surveyor --verdict accept", "", 0);
    trip.refuses("task move T1 CORRECTION_REQUIRED --why reset", &["The repair is open"]);
    trip.tries_to_write("src/limit.js", "x").passes();
}
