//! The worked example, as its README tells it. It needs Node.

use bearing_testkit::Scratch;

use crate::trip::{Trip, has};

pub const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rate-limiting");

#[test]
fn the_worked_example_runs_from_new_to_close() {
    let mut trip = Trip { scratch: Scratch::repo(&[]), folder: String::new() };
    let copy = |trip: &Trip, from: &str, to: &str| trip.sh(&format!("cp -R '{EXAMPLE}/{from}/.' {to}"));
    copy(&trip, "project", ".; git add -A; git commit -qm project");
    trip.folder = trip.json("journey new rate limiting")["folder"].as_str().unwrap().to_owned();
    has(trip.read("bearing.toml"), &["npm test"]);
    has(trip.read(trip.file("design.md")), &["`src/`: 1 file", "npm test"]);
    has(trip.says("journey map", 1), &["rate-limiting-technical-plan.md:9:", "is a placeholder", "design.md:5:"]);

    copy(&trip, "plan", &trip.folder);
    has(trip.ok("journey map"), &["Wave 1: T1\nWave 2: T2", "Recommended: Explorer Journey", "bearing approve"]);
    has(trip.owner("approve"), &["runs: node --test tests/limit.test.js", "may change: src/app.js"]);
    for task in ["T1", "T2"] {
        trip.ok(&format!("task start {task}"));
        copy(&trip, task, ".");
        trip.ok(&format!("task done {task}"));
        trip.sh("git add -A; git commit -qm step");
    }
    has(
        trip.ok("review packet"),
        &["You are the park-ranger", "AC-1: A client's", "+const counts", "-exports.handle", "`block`: any P0"],
    );
    trip.sh(&format!(
        "bearing review submit --role park-ranger --verdict repair-required --findings '{EXAMPLE}/findings.md'"
    ));
    has(trip.owner("approve"), &["P1 src/limit.js:4: The count never resets"]);
    copy(&trip, "repair", ".");
    has(trip.ok("journey close"), &["SEIT-1 passed", "check test passed", "COMPLETE"]);

    assert_eq!(trip.read(trip.file("rate-limiting-technical-plan.md")).matches("status: COMPLETE").count(), 2);
    assert_eq!(trip.record("journey.json")["lease"]["state"], "released");
    has(trip.ok("gate --base HEAD~2"), &["approval recorded", "park-ranger repair-required (declared), then repaired"]);
}
