//! The start of a session and the end of a turn.

use serde_json::{Value, json};

use crate::trip::{PLAN, Trip, has};

fn stop(trip: &Trip) -> Value {
    trip.hook("claude", "stop", &trip.event("Stop", json!({ "session_id": "first", "stop_hook_active": false })))
}

#[test]
fn a_new_session_is_told_where_the_journey_stands() {
    let trip = Trip::drafted(PLAN);
    let start = || trip.hook("claude", "session-start", &trip.event("SessionStart", json!({ "source": "startup" })));
    trip.sh("rm -r .bearing");
    has(start(), &[&trip.folder, "planning", "bearing journey map"]);
    trip.tries_to_write("src/limit.js", "x").is("deny");
    trip.owner("approve");
    trip.finish("T1", "src/limit.js");
    has(start(), &["working, 1 of 2 tasks proved", "bearing task start T2"]);
    has(trip.ok("status"), &["working, 1 of 2 tasks proved", "bearing task start T2"]);
}

#[test]
fn a_change_outside_the_scope_sends_the_agent_back_once() {
    let trip = Trip::working();
    trip.author().prompt();
    trip.author().runs_unseen("echo done > src/limit.js; echo x >> src/util.js; bearing verify");
    let reply = stop(&trip);
    has(&reply["reason"], &["src/util.js changed outside the Journey's scope"]);
    assert!(!reply.to_string().contains("limit.js"));
    assert!(stop(&trip)["decision"].is_null());
    has(trip.says("closeout", 1), &["src/util.js changed outside"]);
}

#[test]
fn work_before_approval_is_noticed_at_stop() {
    let trip = Trip::drafted(PLAN);
    trip.author().prompt();
    trip.author().runs_unseen("echo x >> src/util.js");
    has(&stop(&trip)["reason"], &["src/util.js changed outside"]);
}

#[test]
fn a_task_that_waits_for_the_owner_may_stop() {
    let trip = Trip::working();
    trip.author().prompt();
    trip.author().runs_unseen("echo bug > src/limit.js; bearing task move T1 OWNER_DECISION_REQUIRED --why unsure");
    let reply = stop(&trip);
    assert!(reply["decision"].is_null());
    has(&reply["systemMessage"], &["not verified", "waits for the owner"]);
}

#[test]
fn a_turn_inside_the_scope_is_not_compared_with_the_baseline() {
    let trip = Trip::working();
    trip.sh("git add -A; git commit -qm plan");
    trip.author().prompt();
    trip.author().runs("echo done > src/limit.js");
    trip.sh("git config --global trace2.normalTarget \"$HOME/git-ran\"");
    has(stop(&trip), &["test was never run"]);
    let ran = trip.read("../git-ran");
    assert!(ran.contains(" status ") && !ran.contains("diff-tree"), "{ran}");
}

#[test]
fn next_without_a_handoff_points_to_the_open_journey() {
    has(Trip::working().says("next", 1), &["A Journey is open", "`bearing status`"]);
}
