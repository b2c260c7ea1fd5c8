use crate::trip::{PLAN, Trip, has};

#[test]
fn one_journey_holds_a_checkout_and_other_worktrees_are_free() {
    let trip = Trip::working();
    trip.refuses("journey new other", &["limits holds this checkout", "git worktree add"]);
    trip.sh("git add -A; git commit -qm plan; git worktree add -q ../other");
    trip.tries_to_write("../other/src/util.js", "x").passes();
    has(
        trip.sh("cd ../other; bearing journey new other; bearing journey list"),
        &["limits: working in another checkout"],
    );

    let mut from_afar = trip.author().shell_call("echo x >> ../shop/src/util.js");
    from_afar["cwd"] = trip.home.join("other").to_str().into();
    has(trip.author().before(&from_afar).is("deny"), &["outside the approved scope"]);
}

#[test]
fn commits_and_new_branches_rewrite_no_record() {
    let trip = Trip::working();
    trip.sh("git switch -qc feature; git add -A; git commit -qm plan");
    trip.ok("task start T1");
    trip.ok("journey map");
    trip.ok("journey resume");
    assert_eq!(trip.sh("git status --porcelain -- '*.json' '*.md'"), "");
    trip.finish("T1", "src/limit.js");
}

#[test]
fn an_unrelated_head_waits_until_it_is_back_or_the_owner_recovers() {
    let trip = Trip::working();
    trip.sh("git checkout -q --orphan unrelated; git commit -qm other");
    trip.refuses("task done T1", &["WAITING_ON", "Switch back", "bearing journey resume"]);
    trip.refuses("journey resume", &["WAITING_ON"]);
    has(trip.tries_to_write("src/limit.js", "x").is("deny"), &["WAITING_ON"]);
    has(trip.ok("status"), &["WAITING_ON"]);
    trip.sh("git reset -q --soft main");
    trip.tries_to_write("src/limit.js", "x").passes();

    trip.sh("git commit -q --amend -m rewritten");
    trip.owner("journey resume");
    assert_eq!(trip.record("journey.json")["lease"]["generation"], 2);
    trip.finish("T1", "src/limit.js");
}

#[test]
fn a_pause_lifts_the_scope_and_keeps_the_lease() {
    let trip = Trip::working();
    trip.owner("journey pause");
    trip.tries_to_write("src/util.js", "x").passes();
    trip.refuses("task done T1", &["paused", "bearing journey resume"]);
    trip.refuses("journey new other", &["holds this checkout"]);
    trip.ok("journey resume");
    trip.tries_to_write("src/util.js", "x").is("deny");
    assert_eq!(trip.record("journey.json")["lease"]["generation"], 1);
}

#[test]
fn the_owner_can_leave_a_journey_whose_folder_is_gone() {
    let trip = Trip::working();
    trip.sh("rm -r docs .bearing");
    has(trip.tries_to_write("src/util.js", "x").is("deny"), &["plan is missing", "bearing journey cancel"]);
    trip.owner("journey cancel");
    trip.tries_to_write("src/util.js", "x").passes();
    assert!(!trip.repo.join("docs").exists());
    trip.ok("journey new limits");
}

#[test]
fn a_clone_takes_over_only_on_the_owners_word() {
    let trip = Trip::approved(PLAN);
    trip.finish("T1", "src/limit.js");
    trip.sh(
        "git add -A; git commit -qm half; mv ../shop ../first; git clone -q ../first ../shop; mv ../shop ../second",
    );
    let mut trip = trip;
    trip.scratch.repo = trip.home.join("second");
    trip.refuses("task start T2", &["No Journey is open", "is on another, shop@", "bearing journey resume 2"]);
    trip.refuses("journey map", &["is on another"]);
    trip.refuses("journey resume limits", &["lease is on", "ask the owner"]);
    trip.owner("journey resume limits");
    trip.finish("T2", "src/app.js");
    assert_eq!(trip.json("review packet")["changes"].as_array().unwrap().len(), 2);
}

#[test]
fn a_closed_journey_is_released_once_and_can_be_exported_and_deleted() {
    let trip = Trip::built(&PLAN.replace("park-ranger", "none"));
    trip.ok("journey decide Count by key");
    trip.ok("journey close");
    trip.refuses("journey close", &["No Journey is open"]);
    has(trip.ok("journey list"), &["limits: complete, 2 of 2"]);
    has(&trip.json("journey export limits")["files"]["journey.json"], &["Count by key"]);
    trip.refuses("journey delete ../../src", &["No Journey is named"]);
    trip.owner("journey delete limits");
    assert!(!trip.repo.join(&trip.folder).exists());
}

#[test]
fn a_journey_stays_closed_on_a_branch_that_lacks_its_folder() {
    let trip = Trip::built(&PLAN.replace("park-ranger", "none"));
    trip.author()
        .runs_unseen("git switch -qc work; bearing journey close; git add -A; git commit -qm done; git switch -q main");
    trip.tries_to_write("src/util.js", "x").passes();
    trip.ok("journey new other");
    has(trip.ok("status"), &["other: planning"]);
}

#[test]
fn the_owner_can_cancel_whatever_is_broken() {
    let trip = Trip::working();
    trip.write(trip.plan(), b"\xff\xfe#\0");
    has(trip.says("journey map", 1), &["technical-plan.md:1:", "UTF-8"]);
    trip.write("bearing.toml", "[[check");
    trip.write(trip.file("journey.json"), "<<<<<<<");
    trip.sh("git checkout -q --orphan other");
    trip.owner("journey cancel");
    trip.tries_to_write("src/util.js", "x").passes();
    assert_eq!(std::fs::read(trip.repo.join(trip.plan())).unwrap(), b"\xff\xfe#\0");
}

#[test]
fn the_hook_notices_a_branch_that_is_rewritten_under_it() {
    let trip = Trip::working();
    trip.tries_to_write("src/limit.js", "x").passes();
    trip.sh("git commit -q --amend -m rewritten");
    has(trip.tries_to_write("src/limit.js", "x").is("deny"), &["WAITING_ON"]);
}
