use crate::trip::{PLAN, Trip, has};

#[test]
fn a_task_waits_for_its_dependency() {
    let trip = Trip::working();
    trip.refuses("task start T2", &["depends on T1", "bearing task done T1"]);
    trip.refuses("task done T2", &["T2 is PROPOSED", "bearing task start T2"]);
    trip.refuses("task start T9", &["no task T9", "T1, T2"]);
}

#[test]
fn no_move_stands_in_for_evidence() {
    let trip = Trip::working();
    trip.refuses("task move T1 EVIDENCE_READY --why trust", &["no evidence", "bearing task done T1"]);
    trip.refuses("task move T1 COMPLETE --why trust", &["cannot go from IN_PROGRESS", "bearing journey close"]);
    trip.refuses("task move T1 CANCELLED --why hard", &["Only the owner"]);
    trip.refuses("journey close", &["T1 is IN_PROGRESS"]);
    trip.refuses("review packet", &["Nothing is ready"]);
}

#[test]
fn there_is_no_fourth_attempt_without_the_owner() {
    let trip = Trip::working();
    has(trip.says("task done T1", 1), &["SEIT-1 failed", "No such file", "attempt 1 of 3"]);
    trip.refuses("task start T1", &["new hypothesis"]);
    trip.ok("task start T1 --why typo");
    // Waiting costs no attempt.
    trip.ok("task move T1 waiting-on --why key");
    trip.refuses("task move T1 READY --why back", &["can go to IN_PROGRESS"]);
    trip.ok("task move T1 IN_PROGRESS --why arrived");
    has(trip.says("task done T1", 1), &["attempt 2 of 3"]);
    trip.refuses("task start T1 --why Typo.", &["new hypothesis"]);
    trip.ok("task start T1 --why path");
    has(trip.says("task done T1", 1), &["OWNER_DECISION_REQUIRED"]);
    trip.refuses("task start T1 --why more", &["3 attempts", "bearing approve"]);
    trip.refuses("task move T1 READY --why more", &["Only the owner"]);

    has(trip.owner("approve"), &["failed 3 times", "SEIT-1 failed"]);
    trip.finish("T1", "src/limit.js");
}

#[test]
fn a_change_that_no_hook_saw_is_caught_by_content_and_not_hidden_by_a_commit() {
    let trip = Trip::working();
    trip.sh("echo done > src/limit.js; echo more >> src/util.js; git add -A; git commit -qm both");
    trip.refuses("task done T1", &["src/util.js changed outside the scope", "Undo"]);
    trip.sh("git checkout -q HEAD~ src/util.js; echo early >> src/app.js");
    trip.refuses("task done T1", &["src/app.js changed outside"]);
    trip.sh("git checkout -q src/app.js; mkdir scratch __pycache__; touch scratch/log __pycache__/a.pyc Cargo.lock");
    trip.ok("task done T1");

    trip.ok("task start T2");
    trip.sh("echo done > src/app.js; echo late >> src/limit.js");
    trip.refuses("task done T2", &["src/limit.js changed outside"]);
    has(trip.owner("approve"), &["src/limit.js"]);
    trip.ok("task done T2");
}

#[test]
fn the_owners_earlier_edits_are_part_of_the_baseline() {
    let trip = Trip::drafted(PLAN);
    trip.write("src/util.js", "the owner's\n");
    has(trip.owner("approve"), &["Already changed, and so not reviewed: src/util.js"]);
    trip.finish("T1", "src/limit.js");
}

#[test]
fn a_tests_task_must_see_its_proof_fail_and_touch_only_tests() {
    let plan = PLAN
        .replace("scope: src/limit.js, lib", "scope: tests, src\n- kind: tests")
        .replace("grep done src/limit.js", "./tests/limit.sh");
    let trip = Trip::approved(&plan.replace("proves: SEIT-2", "proves: SEIT-1, SEIT-2\n- kind: product"));
    trip.ok("task start T1");
    has(trip.says("task done T1", 1), &["not found", "CORRECTION_REQUIRED"]);
    trip.ok("task start T1 --why missing");
    trip.write("tests/limit.sh", "grep app src/app.js\n");
    has(trip.says("task done T1", 1), &["did not fail"]);
    trip.ok("task start T1 --why weak");
    trip.write("tests/limit.sh", "grep done src/app.js\n");
    trip.write("src/new.js", "code\n");
    trip.refuses("task done T1", &["src/new.js"]);
    trip.sh("rm src/new.js");
    has(trip.ok("task done T1"), &["EVIDENCE_READY"]);
    trip.finish("T2", "src/app.js");
}

#[test]
fn a_proof_that_changes_the_files_proves_nothing() {
    let trip = Trip::approved(&PLAN.replace("grep done src/limit.js", "date +%N > src/limit.js"));
    trip.ok("task start T1");
    trip.refuses("task done T1", &["src/limit.js changed while the proofs ran"]);
}

#[test]
fn the_owner_can_cancel_one_task() {
    let trip = Trip::approved(&PLAN.replace("park-ranger", "none"));
    trip.finish("T1", "src/limit.js");
    trip.owner("task move T2 CANCELLED --why dropped");
    trip.ok("journey close");
    assert_eq!(trip.statuses(), ["COMPLETE", "CANCELLED"]);
}

#[test]
fn work_that_an_amended_plan_no_longer_covers_does_not_slip_past_the_review() {
    let trip = Trip::working();
    trip.write("lib/extra.js", "extra\n");
    trip.finish("T1", "src/limit.js");
    trip.edit(&trip.plan(), "src/limit.js, lib", "src/limit.js");
    trip.owner("approve");
    trip.ok("task start T2");
    trip.refuses("task done T2", &["lib/extra.js changed outside the scope"]);
    has(trip.owner("approve"), &["lib/extra.js", "They get no review"]);
    trip.finish("T2", "src/app.js");
}

#[test]
fn a_refusal_names_the_command_that_a_waiting_task_needs() {
    let trip = Trip::working();
    trip.ok("task move T1 WAITING_ON --why key");
    trip.refuses("task start T2", &["bearing task move T1 IN_PROGRESS"]);
    trip.refuses("review packet", &["bearing task move T1 IN_PROGRESS"]);
}
