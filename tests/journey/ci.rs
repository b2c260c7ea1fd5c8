//! `bearing gate` in a fresh clone, which has no state and no receipts.

use crate::trip::{PLAN, Trip, has};

/// Commits everything, and runs the gate in a clone with another home folder.
fn gate(trip: &Trip) -> String {
    trip.sh("git add -A; git commit -qm work --allow-empty; rm -rf ../ci; git clone -q . ../ci/shop; cd ../ci/shop
        HOME=$PWD/.. bearing gate --base $(git rev-list --max-parents=0 HEAD) 2>&1 && echo PASSED || echo FAILED $?")
}

#[test]
fn the_gate_checks_records_scope_and_review_against_the_diff() {
    let trip = Trip::built(PLAN);
    has(gate(&trip), &["still reviewing", "FAILED 1"]);
    trip.ranger("accept", "");
    trip.ok("journey close");
    has(gate(&trip), &["approval recorded", "verdict recorded, park-ranger accept (host)", "PASSED"]);

    for (file, old, new, fault) in [
        ("src/app.js".to_owned(), "done", "done later", "src/app.js changed after the Journey closed"),
        ("src/util.js".to_owned(), "util", "other", "src/util.js changed outside every approved scope"),
        (trip.plan(), "lib", "src", "no approval of this plan"),
        (trip.file("authority.json"), "lib", "src", "authority.json was edited by hand"),
        (trip.file("journey.json"), "\"host\"", "\"dispatched\"", "is damaged"),
    ] {
        let before = trip.read(&file);
        trip.edit(&file, old, new);
        has(gate(&trip), &[fault, "FAILED 1"]);
        trip.write(&file, before);
    }
}

#[test]
fn complete_typed_by_hand_fails_the_gate() {
    let trip = Trip::working();
    trip.edit(&trip.plan(), "IN_PROGRESS", "COMPLETE");
    has(gate(&trip), &["shows T1 as COMPLETE, and the ledger has IN_PROGRESS", "FAILED 1"]);
}
