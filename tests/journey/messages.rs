//! What each role is told is true, is meant for it, and can be typed as it stands.

use bearing_journey::Seat;
use serde_json::json;

use crate::trip::{P1, PLAN, Trip, has};

fn context(trip: &Trip) -> String {
    trip.hook("claude", "session-start", &trip.event("SessionStart", json!({ "source": "startup" }))).to_string()
}

#[test]
fn a_journeys_folder_is_uncommitted_until_it_is_committed() {
    let trip = Trip::working();
    has(context(&trip), &[&format!("Uncommitted: {}.", trip.folder)]);
    trip.sh("git add -A; git commit -qm plan");
    has(context(&trip), &["nothing uncommitted"]);
}

#[test]
fn the_routers_next_step_is_not_given_to_workers_or_reviewers() {
    has(context(&Trip::working()), &["unless you are a worker or reviewer: finish T1"]);
    let trip = Trip::built(PLAN);
    has(context(&trip), &["unless you are a worker or reviewer", "--role park-ranger`."]);
    has(trip.ranger("accept", ""), &["(host): the host's session ids show", "Your part is done"]);
}

#[test]
fn a_worker_is_sent_back_only_for_what_its_brief_asks() {
    let trip = Trip::working();
    trip.ok("verify");
    trip.author().prompt();
    trip.author().runs("echo done > src/limit.js");
    let reply = trip.hook("claude", "stop", &trip.event("Stop", json!({ "session_id": "first" })));
    has(&reply["reason"], &["Run `bearing verify` and report"]);
    for seat in [Seat::Crewmate, Seat::Explorer, Seat::SystemsModeler, Seat::IntegrationEngineer] {
        has(seat.brief(), &["`bearing verify` after your last edit"]);
    }
}

#[test]
fn verify_is_asked_for_before_a_review_only_if_it_has_not_passed() {
    for (verify, is_asked) in [("true", true), ("bearing verify", false)] {
        let trip = Trip::approved(&PLAN.replace("park-ranger", "park-ranger, surveyor"));
        trip.finish("T1", "src/limit.js");
        trip.sh(&format!("bearing task start T2; echo done > src/app.js; {verify}"));
        let said = trip.ok("task done T2");
        has(&said, &["`bearing review packet --role park-ranger`, another with surveyor"]);
        assert_eq!(said.contains("bearing verify"), is_asked, "{said}");
    }
}

#[test]
fn the_packet_shows_how_to_submit_with_no_findings() {
    let trip = Trip::built(PLAN);
    let packet = trip.ok("review packet");
    has(&packet, &["Proof SEIT-1", "--findings - <<'EOF'", "with no findings"]);
    has(trip.sh(&packet.lines().last().unwrap().replace("VERDICT", "accept")), &["Recorded: park-ranger accept"]);
}

#[test]
fn a_shared_file_leads_to_the_task_that_is_still_to_be_done() {
    let trip = Trip::approved(&PLAN.replace("scope: src/app.js", "scope: src/app.js, src/limit.js"));
    trip.finish("T1", "src/limit.js");
    has(
        trip.tries_to_write("src/limit.js", "more\n").is("deny"),
        &["a closed file. It belongs to T2", "`bearing task start T2`"],
    );
    trip.ok("task start T2");
    trip.says("task done T2", 1);
    let retry = "`bearing task start T2 --why HYPOTHESIS`";
    has(trip.tries_to_write("src/limit.js", "more\n").is("deny"), &[retry]);
    has(trip.ok("status"), &[retry]);
}

#[test]
fn minor_findings_outlast_the_review_and_the_repair() {
    let trip = Trip::built(PLAN);
    trip.ranger("repair-required", &format!("{P1}- P3 src/app.js:1: A typo. Reproduce: read it\n"));
    trip.write("src/limit.js", "done, and reset\n");
    for said in [trip.ok("journey close"), trip.ok("journey show limits")] {
        has(&said, &["P3 src/app.js:1: A typo."]);
        assert!(!said.contains("P1"), "{said}");
    }
    trip.refuses("journey show", &["No Journey is open", "bearing journey list"]);
}

#[test]
fn the_owner_hears_before_approval_that_the_settings_are_in_a_scope() {
    let trip = Trip::drafted(&PLAN.replace("scope: src/app.js", "scope: src/app.js, *.toml"));
    has(trip.ok("journey map"), &["Risk: T2 may change bearing.toml"]);
}
