//! The default branch moves on while a Journey is open, and work is stashed.

use crate::ci::gate_on_main;
use crate::trip::{PLAN, Trip, has};

const JOINS: [(&str, &str); 2] = [
    ("git rebase -q origin/main", "git add -A; GIT_EDITOR=true git rebase --continue"),
    ("git merge -q origin/main", "git add -A"),
];

/// Both tasks are done on a branch that had a commit of its own before approval.
fn built_on_a_branch() -> Trip {
    let trip = Trip::drafted(PLAN);
    trip.sh("git update-ref refs/remotes/origin/main main; git switch -qc work
        echo early >> README.md; git add -A; git commit -qm plan");
    trip.owner("approve");
    trip.finish("T1", "src/limit.js");
    trip.finish("T2", "src/app.js");
    trip.sh("git add -A; git commit -qm work");
    trip
}

fn colleague_pushes(trip: &Trip, script: &str) {
    trip.sh(&format!(
        "git worktree add -q ../theirs main; cd ../theirs; {script}; git add -A; git commit -qm theirs
        git update-ref refs/remotes/origin/main main; cd ../shop; git worktree remove ../theirs"
    ));
}

#[test]
fn a_conflict_is_resolved_and_reviewed_without_the_owner() {
    for (join, go_on) in JOINS {
        let trip = built_on_a_branch();
        colleague_pushes(&trip, "echo theirs | tee src/app.js src/util.js > src/new.js; git rm -q src/auth/session.js");
        trip.sh(&format!("! {join}"));
        trip.tries_to_write("src/app.js", "theirs, done\n").passes();
        trip.tries_to_write("src/limit.js", "other\n").is("deny");
        trip.write("src/app.js", "theirs, done\n");
        trip.sh(go_on);
        trip.tries_to_write("src/util.js", "mine\n").is("deny");

        let packet = trip.json("review packet");
        assert_eq!((packet["changes"].as_array().unwrap().len(), &packet["merged"][0]), (2, &"src/app.js".into()));
        trip.ranger("accept", "");
        trip.ok("journey close");
        has(gate_on_main(&trip), &["README.md changed before approval", "PASSED"]);
    }
}

#[test]
fn a_merge_excuses_no_edit_of_the_agents() {
    let trip = built_on_a_branch();
    colleague_pushes(&trip, "echo theirs > src/util.js");
    trip.sh("git merge -q --no-edit origin/main; echo mine >> src/util.js; git checkout -q main README.md");
    trip.refuses("review packet", &["README.md, src/util.js changed outside the scope"]);
}

#[test]
fn after_the_review_only_a_merge_that_spares_the_reviewed_files_is_free() {
    let trip = built_on_a_branch();
    trip.ranger("accept", "");
    colleague_pushes(&trip, "echo theirs > src/util.js");
    trip.sh("git commit -qam review; git rebase -q origin/main");
    assert_eq!(trip.json("approve --list")["waiting_journey"].as_array().unwrap().len(), 0);
    colleague_pushes(&trip, "echo theirs > src/app.js");
    trip.sh("! git merge -q origin/main; echo theirs, done > src/app.js; git commit -qam merge");
    trip.refuses("journey close", &["changed after the review"]);
}

#[test]
fn pushing_the_work_hides_it_from_no_reviewer() {
    let trip = built_on_a_branch();
    trip.sh("git update-ref refs/remotes/origin/main work");
    has(trip.ok("review packet"), &["+++ b/src/limit.js", "+++ b/src/app.js"]);
}

#[test]
fn records_rest_while_they_are_in_the_stash() {
    let trip = Trip::approved(PLAN);
    trip.sh("git add -A; git commit -qm plan");
    trip.finish("T1", "src/limit.js");
    trip.author().runs_unseen("git stash -q");
    trip.ok("status");
    for command in ["journey decide Later", "task start T2", "journey map"] {
        trip.refuses(command, &["are in the stash", "git stash pop"]);
    }
    trip.sh("git stash pop -q");
    trip.ok("task start T2");

    let restore = format!("git restore --source=stash {}", trip.folder);
    trip.author().runs_unseen("git stash -q");
    trip.refuses("task done T2", &[&restore]);
    trip.author().tries(&restore).passes();
    trip.sh(&restore);
    trip.finish("T2", "src/app.js");
}

#[test]
fn what_an_agents_commands_recorded_is_not_the_owners_work() {
    let trip = Trip::approved(PLAN);
    trip.sh("git add -A; git commit -qm plan");
    trip.author().runs("bearing task start T1");
    trip.author().tries("git reset --hard").passes();
    trip.edit(&trip.plan(), "Requests are counted", "Requests are weighed");
    assert!(trip.author().tries("git reset --hard").0.to_string().contains("the owner's edits"));
}
