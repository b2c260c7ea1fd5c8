//! What the pre-tool hook allows. Commands are only ever shown to it.

use serde_json::json;

use crate::agent::Agent;
use crate::trip::{P1, PLAN, Trip, has};

#[test]
fn before_approval_only_the_journeys_folder_may_change() {
    let trip = Trip::drafted(PLAN);
    trip.ok("journey map");
    has(trip.tries_to_write("src/limit.js", "x").is("deny"), &["not approved", "bearing approve"]);
    trip.author().tries("echo x >> README.md").is("deny");
    assert!(!trip.author().tries("rm docs/plans/*/*").is("deny").contains("Also"));
    trip.tries_to_write(&trip.file("design.md"), "- DES-1: Other.").passes();
    trip.tries_to_write(&trip.plan(), &PLAN.replace("lib", "web")).passes();
    trip.tries_to_write(&trip.plan(), &PLAN.replace("PROPOSED", "READY")).is("deny");
}

#[test]
fn every_way_of_writing_is_held_to_the_scope() {
    let trip = Trip::working();
    has(
        trip.tries_to_write("src/util.js", "x").is("deny"),
        &["outside the approved scope", "bearing journey map", "Scratch files", "another worktree"],
    );
    has(trip.tries_to_write("src/app.js", "x").is("deny"), &["belongs to T2", "bearing task start T2"]);
    trip.sh("mkdir lib; ln -s ../src/util.js lib/link; mkdir ../pack; touch ../pack/a.js");
    for command in [
        "sed -i s/util/x/ src/util.js",
        "cd src && echo x >> util.js",
        "echo x | tee lib/../src/util.js",
        "echo x >> lib/link",
        "cp README.md src/new.js",
        "cp -r ../pack src/pack",
        "mv src/util.js lib/",
        "git mv src/util.js lib/util.js",
        "rm src/util.js",
        "rm -r src",
        "touch src/new.js",
        "chmod +x src/util.js",
        "chmod 755 src/*.js",
        "python3 -c \"open('src/util.js', 'w').write('x')\"",
        "sh -c 'cat > db.sql' < /dev/null",
    ] {
        let said = trip.author().tries(command);
        assert_eq!(said.decision(), Some("deny"), "{command}");
        has(said.is("deny"), &["would change "]);
    }
    let codex = Agent::codex(&trip);
    let patch = |file| json!({ "command": format!("*** Begin Patch\n*** Add File: {file}\n+x\n*** End Patch") });
    codex.before(&codex.call("apply_patch", patch("src/other.js"))).is("deny");
    codex.before(&codex.call("apply_patch", patch("src/limit.js"))).passes();
}

#[test]
fn a_folder_goes_only_if_all_in_it_is_in_scope() {
    let trip = Trip::working();
    trip.author().runs("mkdir -p lib/deep; echo x > lib/deep/a.js");
    trip.author().tries("rm -r lib").passes();
    trip.author().runs("echo x > src/limit.js");
    has(trip.author().tries("rm -r src").is("deny"), &["would change src/"]);
}

#[test]
fn everyday_work_is_left_alone() {
    let trip = Trip::working();
    trip.sh("mkdir -p lib scratch node_modules/a; touch lib/a.js scratch/log node_modules/a/i.js");
    for command in [
        "echo x > src/limit.js",
        "sed -i s/a/b/ lib/a.js",
        "mkdir -p lib/deep src tests",
        "chmod +x lib/a.js src scratch/log",
        "npm test > /tmp/out.log 2>/dev/null",
        "npm test > scratch/new.log",
        "rm -rf node_modules dist",
        "rm -f src/never-there.js",
        "echo x >> docs/handoff/today.md",
        "cat src/util.js | wc -l",
        "git add -A && git commit -m wip",
        "git switch -c other",
    ] {
        assert_eq!(trip.author().tries(command).0, json!(null), "{command}");
    }
}

#[test]
fn restoring_a_file_is_free() {
    let trip = Trip::working();
    trip.author().prompt();
    trip.author().runs_unseen("echo stray >> src/util.js; echo new > src/new.js");
    trip.tries_to_write("src/util.js", "util\n").passes();
    trip.tries_to_write("src/util.js", "something else\n").is("deny");
    for command in ["git restore src/util.js", "git show HEAD:src/util.js > src/util.js", "rm src/new.js"] {
        // The guard may still ask about losing work, which is its own question.
        assert_ne!(trip.author().tries(command).decision(), Some("deny"), "{command}");
    }
}

#[test]
fn the_scope_follows_the_state() {
    let trip = Trip::approved(PLAN);
    trip.tries_to_write("src/limit.js", "x").is("deny");
    trip.author().tries("bearing task start T1 && echo x > src/limit.js").passes();
    trip.author().tries("bearing task start T2 && echo x >> src/app.js").is("deny");
    trip.finish("T1", "src/limit.js");
    has(trip.tries_to_write("src/limit.js", "x").is("deny"), &["task move T1 CORRECTION_REQUIRED"]);
    trip.finish("T2", "src/app.js");
    trip.ranger("repair-required", P1);
    for file in ["src/limit.js", "src/app.js"] {
        trip.tries_to_write(file, "x").passes();
    }
    trip.tries_to_write("src/util.js", "x").is("deny");
    trip.write("src/limit.js", "done, and reset\n");
    trip.ok("journey close");
    trip.tries_to_write("src/util.js", "x").passes();
}

#[test]
fn an_amended_plan_closes_every_scope_until_it_is_approved() {
    let trip = Trip::working();
    trip.tries_to_write("src/limit.js", "x").passes();
    trip.edit(&trip.plan(), "src/limit.js, lib", "src/limit.js, src");
    has(trip.tries_to_write("src/util.js", "x").is("deny"), &["changed after it was approved"]);
    trip.tries_to_write("src/limit.js", "x").is("deny");
    trip.owner("approve");
    trip.tries_to_write("src/util.js", "x").passes();
}

#[test]
fn the_approval_answers_for_its_areas_and_actions_and_no_others() {
    let settings = "- allowed_actions: release.publish\n- prohibited_paths: lib/keys\n- review_cadence";
    let trip = Trip::drafted(&PLAN.replace("lib\n", "lib, src/auth\n").replace("- review_cadence", settings));
    trip.author().tries("npm publish").is("ask");
    has(trip.owner("approve"), &["T1 touches auth", "Also allows, without asking: release.publish"]);
    trip.ok("task start T1");
    trip.tries_to_write("src/auth/session.js", "x").passes();
    trip.author().tries("npm publish").passes();
    trip.author().tries("terraform destroy").is("ask");
    has(trip.tries_to_write("lib/keys/a.js", "x").is("deny"), &["prohibited"]);
}

#[test]
fn the_everyday_path_starts_no_git() {
    let trip = Trip::working();
    trip.tries_to_write("src/limit.js", "x").passes();
    trip.write("../bin/git.sh", "#!/bin/sh\necho \"$@\" >> \"$HOME/git-ran\"\n");
    trip.sh("mv ../bin/git.sh ../bin/git");
    let write = trip.author().call("Write", json!({ "file_path": trip.repo.join("lib/a.js"), "content": "x" }));
    for call in [write, trip.author().shell_call("npm test"), trip.author().shell_call("echo x >> src/limit.js")] {
        crate::agent::Said::by(trip.author().hook().env("PATH", trip.home.join("bin")), call).passes();
    }
    assert!(!trip.home.join("git-ran").exists());
}

#[test]
fn the_owners_commands_are_denied_to_an_agent() {
    let trip = Trip::working();
    for command in ["pause", "cancel", "delete limits", "rework --why x"] {
        has(trip.author().tries(&format!("bearing journey {command}")).is("deny"), &["owner"]);
        trip.refuses(&format!("journey {command}"), &["owner must run it"]);
    }
    trip.author().tries("bearing journey cancel --help").passes();
}
