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
    has(gate(&trip), &["still reviewing", "bearing review packet", "FAILED 1"]);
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

const LINES: &str = "seq 1 30 > src/app.js; git commit -qam lines; git switch -qc work";

pub fn gate_on_main(trip: &Trip) -> String {
    trip.sh("git add -A; git commit -qm work --allow-empty; rm -rf ../ci; git clone -q --no-local . ../ci/shop
        cd ../ci/shop; HOME=$PWD/.. bearing gate --base origin/main 2>&1 && echo PASSED || echo FAILED $?")
}

/// A closed Journey on a branch, whose plan was approved after `before` had run.
fn closed_after(before: &str) -> Trip {
    let trip = Trip::drafted(&PLAN.replace("park-ranger", "none"));
    trip.sh(&format!("{LINES}; {before}"));
    trip.ok("journey map");
    trip.owner("approve");
    trip.finish("T1", "src/limit.js");
    trip.sh("bearing task start T2; echo done >> src/app.js; bearing task done T2; bearing journey close");
    trip.sh("git add -A; git commit -qm journey");
    trip
}

fn change_on_main(trip: &Trip, line: u32) {
    trip.sh(&format!(
        "git switch -q main; sed 's/^{line}$/main/' src/app.js > ../new; cat ../new > src/app.js
        git commit -qam theirs; git switch -q work"
    ));
}

#[test]
fn what_the_base_changed_in_the_same_file_is_not_the_journeys() {
    for join in ["git merge -q --no-edit main", "git rebase -q main"] {
        let trip = closed_after("true");
        for line in [2, 10] {
            change_on_main(&trip, line);
            trip.sh(join);
            has(gate_on_main(&trip), &["PASSED"]);
        }
        trip.edit("src/app.js", "20", "late");
        has(gate_on_main(&trip), &["src/app.js changed after the Journey closed", "FAILED 1"]);
    }
}

#[test]
fn edits_from_before_approval_are_named_and_may_not_change() {
    let trip = closed_after("echo early >> src/util.js; git commit -qam early; echo early > src/draft.js");
    has(gate_on_main(&trip), &["src/draft.js, src/util.js changed before approval", "PASSED"]);
    for file in ["src/util.js", "src/draft.js"] {
        trip.edit(file, "early", "late");
        has(gate_on_main(&trip), &[&format!("{file} changed outside every approved scope"), "FAILED 1"]);
        trip.edit(file, "late", "early");
    }
}

#[test]
fn undoing_the_bases_work_is_no_edit_from_before_approval() {
    let trip = closed_after("true");
    trip.sh("git switch -q main; echo fix >> src/util.js; git commit -qam fix; git switch -q work
        git merge -q --no-edit main; git checkout -q main~ src/util.js");
    has(gate_on_main(&trip), &["src/util.js changed outside every approved scope", "FAILED 1"]);
}

#[test]
fn a_conflict_resolved_after_the_close_passes_once_the_owner_accepts_it() {
    let trip = closed_after("true");
    trip.says("journey accept", 1);
    change_on_main(&trip, 30);
    trip.sh("! git merge -q main; sed '/^[<=>]/d' src/app.js > ../new; cat ../new > src/app.js; git commit -qam merge");
    has(gate_on_main(&trip), &["src/app.js changed after the Journey closed", "bearing journey accept", "FAILED 1"]);
    trip.author().tries("bearing journey accept --base main").is("deny");
    trip.refuses("journey accept", &["needs a terminal"]);

    has(trip.owner("journey accept"), &["    src/app.js", "They get no review", "Commit docs/plans/"]);
    has(gate_on_main(&trip), &["src/app.js changed after the close, and the owner's acceptance", "PASSED"]);
    trip.tries_to_write("src/util.js", "x").passes();
    change_on_main(&trip, 2);
    trip.sh("git merge -q --no-edit main");
    has(gate_on_main(&trip), &["PASSED"]);

    let mut trip = trip;
    trip.sh("git clone -q . ../second");
    trip.scratch.repo = trip.home.join("second");
    trip.edit("src/app.js", "20", "late");
    has(trip.sh("! bearing gate --base origin/main"), &["src/app.js changed after the Journey closed"]);
    trip.owner("journey accept --base origin/main");
    trip.ok("gate --base origin/main");
}
