//! Hand edits, and where the truth lives.

use serde_json::json;

use crate::trip::{P0, PLAN, Trip, has};

#[test]
fn complete_typed_by_hand_is_refused_by_the_hook_and_by_every_gate() {
    let trip = Trip::working();
    let edit = |new: &str| {
        let input =
            json!({ "file_path": trip.repo.join(trip.plan()), "old_string": "status: IN_PROGRESS", "new_string": new });
        trip.author().before(&trip.author().call("Edit", input))
    };
    has(edit("status: COMPLETE").is("deny"), &["cannot go from IN_PROGRESS to COMPLETE", "bearing journey close"]);
    has(edit("status: EVIDENCE_READY").is("deny"), &["no evidence", "bearing task done T1"]);
    edit("status: WAITING_ON").passes();

    let honest = trip.read(trip.plan());
    trip.edit(&trip.plan(), "IN_PROGRESS", "COMPLETE");
    for command in ["task start T2", "task done T1", "journey close", "review packet", "journey map"] {
        trip.refuses(command, &["set to COMPLETE by hand", "Set it back to IN_PROGRESS"]);
    }
    has(trip.ok("status"), &["set to COMPLETE by hand"]);
    trip.tries_to_write(&trip.plan(), &honest).passes();
}

#[test]
fn a_legal_hand_edit_counts() {
    let trip = Trip::approved(PLAN);
    let leap = trip.read(trip.plan()).replacen("PROPOSED", "IN_PROGRESS", 1);
    has(trip.tries_to_write(&trip.plan(), &leap).is("deny"), &["READY"]);
    trip.edit(&trip.plan(), "PROPOSED", "READY");
    trip.tries_to_write(&trip.plan(), &leap).passes();
    trip.write(trip.plan(), leap);
    trip.tries_to_write("src/limit.js", "done").passes();
    trip.write("src/limit.js", "done\n");
    trip.ok("task done T1");
}

#[test]
fn a_hand_edited_record_grants_nothing() {
    let trip = Trip::working();
    for name in ["authority.json", "journey.json", "seit.json", "implementation.json", "review.html"] {
        has(trip.tries_to_write(&trip.file(name), "{}").is("deny"), &["only Bearing writes", "bearing journey map"]);
    }
    trip.author().tries(&format!("sed -i s/a/b/ {}", trip.file("authority.json"))).is("deny");
    trip.author().tries("rm -rf docs").is("deny");

    trip.edit(&trip.file("authority.json"), "\"lib\"", "\"lib\", \"src\"");
    trip.tries_to_write("src/util.js", "x").is("deny");
    trip.refuses("task done T1", &["authority.json was edited by hand", "bearing journey map"]);
    has(trip.ok("journey map"), &["authority.json had been edited"]);
    assert_eq!(trip.record("authority.json")["allowed_paths"], json!(["lib", "src/app.js", "src/limit.js"]));

    trip.edit(&trip.file("journey.json"), "\"IN_PROGRESS\"", "\"COMPLETE\"");
    trip.refuses("task start T2", &["journey.json was edited by hand"]);
    trip.ok("journey map");
    assert_eq!(trip.statuses(), ["IN_PROGRESS", "PROPOSED"]);
}

#[test]
fn a_formatter_is_no_hand_edit() {
    let trip = Trip::working();
    for name in ["authority.json", "journey.json"] {
        trip.write(trip.file(name), format!("{}\r\n", trip.record(name)));
    }
    trip.finish("T1", "src/limit.js");
}

#[test]
fn a_check_that_would_reject_the_records_is_marked_before_approval() {
    let trip = Trip::drafted(PLAN);
    trip.write("bearing.toml", "[[check]]\nname = 'lint'\nrun = 'npm run lint'\n");
    let mapped = |script: &str| {
        trip.write("package.json", serde_json::json!({ "scripts": { "lint": script } }).to_string());
        trip.ok("journey map")
    };
    has(
        mapped("eslint . && npx prettier --check ."),
        &["Risk: check lint may reject", "docs/plans in .prettierignore"],
    );
    has(mapped("biome ci"), &["docs/plans in biome.json"]);
    trip.write(".prettierignore", "dist\r\n/docs/plans/\r\n");
    for script in ["prettier --check .", "biome check src", "biome lint"] {
        assert!(!mapped(script).contains("Risk"), "{script}");
    }
    trip.edit(&trip.plan(), "scope: src/app.js", "scope: src/app.js, biome.json");
    assert!(!mapped("biome ci").contains("Risk"));
}

#[test]
fn going_back_to_a_committed_ledger_buys_no_second_review() {
    let trip = Trip::built(PLAN);
    trip.sh("git add -A; git commit -qm built");
    trip.ranger("block", P0);
    trip.sh("git checkout -q .; rm -r .bearing");
    has(trip.submits("another", "--role park-ranger --verdict accept", "", 1), &["one review"]);
}

#[test]
fn an_approval_counts_only_where_the_owner_gave_it() {
    let trip = Trip::working();
    trip.sh("rm -r ../.local/state/bearing");
    trip.refuses("task done T1", &["no record of the owner's approval", "bearing journey resume"]);
    trip.tries_to_write("src/limit.js", "done").is("deny");
    has(trip.owner("journey resume"), &["may change: src/limit.js"]);
    trip.finish("T1", "src/limit.js");
}

#[test]
fn deleting_the_local_folder_lifts_nothing_and_traps_nobody() {
    let trip = Trip::drafted(PLAN);
    trip.author().runs_unseen("rm -r .bearing");
    trip.tries_to_write("src/limit.js", "done").is("deny");
    trip.refuses("journey new other", &["holds this checkout"]);
    trip.owner("approve");
    trip.ok("task start T1");
    trip.sh("rm -r .bearing");
    trip.tries_to_write("src/limit.js", "done").passes();
    trip.tries_to_write("src/util.js", "x").is("deny");
    trip.finish("T1", "src/limit.js");
}

#[test]
fn an_agents_commands_write_nothing_outside_the_project() {
    let trip = Trip::approved(&PLAN.replace("park-ranger", "none"));
    let outside = || {
        trip.sh("find .. -path ../shop -prune -o -type f -exec cksum {} + | sort; find .git -type f -exec cksum {} + | sort")
    };
    let before = outside();
    trip.finish("T1", "src/limit.js");
    trip.ok("journey decide Use memory");
    trip.finish("T2", "src/app.js");
    trip.ok("journey close");
    trip.ok("journey new again");
    assert_eq!(outside(), before);
}

#[test]
fn a_newer_record_is_reported_and_left_alone() {
    let trip = Trip::working();
    trip.edit(&trip.file("journey.json"), "\"version\": 1", "\"version\": 2");
    has(trip.says("journey map", 2), &["format version 2", "Upgrade"]);
    assert_eq!(trip.record("journey.json")["version"], 2);
    trip.owner("journey delete limits");
    trip.tries_to_write("src/util.js", "x").passes();
}

#[test]
fn the_committed_records_hold_no_path_of_this_machine() {
    let trip = Trip::approved(&PLAN.replace("done src/limit.js", "-q done \"$PWD/src/limit.js\" ~/absent"));
    let root = trip.repo.display();
    trip.ok("task start T1");
    has(trip.says("task done T1", 1), &["grep: ./src/limit.js", "grep: ~/absent"]);
    trip.bearing(&["task", "start", "T1", "--why", &format!("{root}/src is empty")]).assert().success();
    trip.finish("T1", "src/limit.js");
    trip.finish("T2", "src/app.js");
    trip.ok(&format!("journey decide Keep {root}-old apart from {root}"));
    let finding = format!("- P1 {root}/src/app.js:1: Slow. Reproduce: run it");
    has(trip.ranger("repair-required", &finding), &["P1 ./src/app.js:1"]);
    has(trip.read(trip.file("journey.json")), &["Keep ~/shop-old apart from .\""]);
    assert_eq!(trip.sh("grep -rlF \"$HOME\" docs/plans || true"), "");
}
