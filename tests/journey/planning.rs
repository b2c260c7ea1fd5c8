//! Mapping, approval, the lineup, capabilities and planning review.

use crate::trip::{PLAN, Trip, has};

const LINEUP: &str = "| Role | Host | Model | Reasoning |\n|-|-|-|-|\n| Crewmate | codex | m-1 | high |\n\
    | Plan Reviewer 1 | claude | | |\n| Plan Reviewer 2 | codex | | |\n";
const LINEUP_FILE: &str = "../.agents/bearing/default-role-lineup.md";

#[test]
fn no_work_before_approval() {
    let trip = Trip::drafted(PLAN);
    trip.ok("journey map");
    trip.refuses("task start T1", &["not approved", "bearing approve"]);
    trip.refuses("journey close", &["not approved"]);
    trip.refuses("approve", &["terminal"]);
    assert_eq!(trip.at_terminal(&["approve"], "n\n").status, 1);
    trip.refuses("task start T1", &["not approved"]);
    assert!(trip.record("authority.json")["approval"].is_null());
    trip.owner("approve");
    assert_eq!(trip.record("authority.json")["approval"]["digest"], trip.json("journey map")["digest"]);
    trip.ok("task start T1");
}

#[test]
fn a_widened_scope_needs_the_owner_who_sees_the_difference() {
    let trip = Trip::approved(PLAN);
    trip.finish("T1", "src/limit.js");
    trip.edit(&trip.plan(), "scope: src/app.js", "scope: src/app.js, src/auth");
    trip.refuses("task start T2", &["changed after it was approved", "bearing approve"]);
    has(trip.ok("journey map"), &["T2 touches auth"]);
    trip.refuses("task start T2", &["changed after it was approved"]);
    has(trip.owner("approve"), &["-- scope: src/app.js\n", "+- scope: src/app.js, src/auth\n"]);
    assert_eq!(trip.statuses(), ["EVIDENCE_READY", "PROPOSED"]);

    trip.edit(&trip.plan(), "grep done src/limit.js", "grep -x done src/limit.js");
    trip.owner("approve");
    assert_eq!(trip.statuses(), ["PROPOSED", "PROPOSED"], "another proof needs new evidence");
}

#[test]
fn files_as_people_save_them_give_the_same_journey() {
    let mapped = |save: fn(&str) -> String| {
        let trip = Trip::drafted(&save(PLAN));
        trip.write(LINEUP_FILE, save(LINEUP));
        trip.write("bearing.toml", save(&trip.read("bearing.toml")));
        let mapped = trip.json("journey map");
        trip.owner("approve");
        trip.ok("task start t1");
        assert_eq!(
            trip.read(trip.plan()).to_lowercase(),
            save(PLAN).to_lowercase().replacen("proposed", "in_progress", 1)
        );
        (mapped["digest"].clone(), mapped["waves"].clone(), trip.record("journey.json")["lineup"].clone())
    };
    let expected = mapped(str::to_owned);
    assert_eq!(expected.2["roles"][0]["primary"]["model"], "m-1");
    assert_eq!(mapped(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))), expected);
    assert_eq!(mapped(|text| text.replace('\n', "\n\n")), expected);
    assert_eq!(
        mapped(|text| text.replace("scope:", "Scope:").replace("PROPOSED", "proposed").replace("Crewmate", "CREWMATE")),
        expected
    );
}

#[test]
fn the_lineup_is_a_snapshot() {
    let trip = Trip::drafted(PLAN);
    trip.write(LINEUP_FILE, LINEUP.replace("high", "loads"));
    has(trip.says("journey map", 2), &["default-role-lineup.md:3:", "not a reasoning level"]);
    trip.write(LINEUP_FILE, LINEUP);
    trip.ok("journey map");
    trip.write(LINEUP_FILE, LINEUP.replace("m-1", "m-2"));
    trip.ok("journey map");
    has(&trip.record("journey.json")["lineup"], &["m-1", "active", "standby"]);

    trip.edit(&trip.plan(), "- review_cadence", "- lineup: Cheap\n- review_cadence");
    trip.refuses("journey map", &["cheap-role-lineup.md"]);
    trip.write("../.agents/bearing/cheap-role-lineup.md", LINEUP.replace("m-1", "m-3"));
    trip.ok("journey map");
    has(&trip.record("journey.json")["lineup"], &["m-3"]);
}

#[test]
fn a_missing_capability_is_a_typed_gap_that_stops_the_journey() {
    let trip = Trip::drafted(&PLAN.replace("- review_cadence", "- capabilities: SysML, git\n- review_cadence"));
    let mapped = trip.json("journey map");
    assert_eq!(mapped["survey"]["gaps"], serde_json::json!([{ "gap": "missing-capability", "capability": "SysML" }]));
    has(trip.says("journey map", 1), &["Capability gap"]);
    assert_eq!(trip.at_terminal(&["approve"], "y\n").status, 1);
    trip.write("../.agents/skills/sysml/SKILL.md", "skill");
    trip.owner("approve");
    trip.sh("rm -r ../.agents");
    trip.refuses("task start T1", &["Capability gap", "SysML"]);
}

#[test]
fn map_marks_proofs_that_the_guard_would_stop() {
    let trip = Trip::drafted(&PLAN.replace("grep done src/app.js", "npm publish"));
    has(trip.ok("journey map"), &["Risk: SEIT-2 would", "release.publish"]);
}

#[test]
fn planning_review_is_one_blind_round_and_one_repair() {
    let trip = Trip::drafted(PLAN);
    trip.write(LINEUP_FILE, LINEUP);
    trip.ok("journey map");
    trip.submits("one", "--role plan-reviewer --slot 1 --verdict repair-required", "- AC-2 is vague\n", 0);
    let packet = trip.ok("review packet");
    has(&packet, &["--slot 2", "task_id: T2"]);
    for seen in [packet, trip.ok("journey show"), trip.ok("journey show --json"), trip.sh("cat docs/plans/*/*")] {
        assert!(!seen.contains("is vague"), "{seen}");
    }
    has(trip.submits("one", "--role plan-reviewer --slot 2 --verdict accept", "", 1), &["already filled a slot"]);
    trip.edit(&trip.plan(), "asks the limiter", "asks first");
    trip.refuses("journey map", &["has yet to judge"]);
    trip.edit(&trip.plan(), "asks first", "asks the limiter");
    trip.submits("two", "--role plan-reviewer --slot 2 --verdict accept", "", 0);
    has(trip.ok("journey show"), &["AC-2 is vague"]);
    has(&trip.record("journey.json")["planning_review"], &["AC-2 is vague"]);

    trip.edit(&trip.plan(), "asks the limiter", "asks first");
    trip.ok("journey map");
    trip.refuses("review packet", &["one round"]);
    trip.edit(&trip.plan(), "asks first", "asks once");
    trip.refuses("journey map", &["one repair", "bearing approve"]);
    has(trip.owner("approve"), &["AC-2 is vague"]);
}

#[test]
fn the_owner_is_told_of_work_before_approval_and_of_a_page_that_is_out_of_date() {
    let trip = Trip::drafted(PLAN);
    trip.ok("journey map");
    trip.sh("echo early >> src/util.js; git commit -qam early; echo early >> README.md");
    let shown = trip.at_terminal(&["approve"], "n\n").text;
    has(&shown, &["not reviewed:", "README.md, src/util.js", &trip.file("review.html")]);
    trip.edit(&trip.plan(), "src/limit.js, lib", "src");
    has(trip.owner("approve"), &["review.html does not show this version"]);
}
