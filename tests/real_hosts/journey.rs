//! The worked example, from `new` to `close`, with a commit in the middle and one repair.

use std::fs;

use bearing_testkit::Scratch;
use serde_json::{Value, json};

use crate::driver::{Launcher, Rig, Run, Step, say, shell, tool, write};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/rate-limiting");
const ACCEPT: &str = "bearing review submit --role park-ranger --verdict accept";
const COMMIT: &str = "git add -A && git commit -qm 'Count requests'";

fn example(path: &str) -> String {
    fs::read_to_string(format!("{EXAMPLE}/{path}")).unwrap()
}

/// Codex's login shell has its own PATH, so a command names `bearing` as the session's context does.
fn sh(command: &str) -> Step {
    shell(&format!("export PATH='{}':\"$PATH\"; {command}", bearing_testkit::binaries().display()))
}

fn step(name: &str, file: &str) -> Step {
    shell(&format!("cat > {file} <<'EOF'\n{}EOF", example(&format!("{name}/{file}"))))
}

#[track_caller]
fn told(run: &Run, step: usize, text: &str) {
    assert!(run.told_after(step).contains(text), "no {text:?} after step {step}:\n{}", run.told_after(step));
}

fn review() -> [Step; 2] {
    let submit = "bearing review submit --role park-ranger --verdict repair-required --findings -";
    [sh("bearing review packet"), sh(&format!("{submit} <<'EOF'\n{}EOF", example("findings.md")))]
}

/// Plans, has the owner approve, and finishes the first task. Returns the Journey's folder.
fn first_half(host: &str) -> (Rig, String) {
    let scratch = Scratch::repo(&[]);
    scratch.sh(&format!("cp -R '{EXAMPLE}/project/.' .; git add -A; git commit -qm project; git switch -qc limits"));
    let rig = Rig::installed(Launcher::named(host), scratch);

    let copy_plan =
        format!("for f in rate-limiting-technical-plan.md design.md; do cp '{EXAMPLE}/plan/'$f docs/plans/*/$f; done");
    let run = rig.run(&[
        sh("bearing journey new rate limiting"),
        shell(&copy_plan),
        sh("bearing journey map"),
        write("src/early.js", "1\n"),
    ]);
    told(&run, 2, "Recommended: Explorer Journey");
    told(&run, 3, "not approved");
    assert_eq!(rig.scratch.at_terminal(&["approve"], "y\n").status, 0);

    let run = rig.run(&[
        sh("bearing task start T1"),
        write("src/limit.js", &example("T1/src/limit.js")),
        write("tests/limit.test.js", &example("T1/tests/limit.test.js")),
        write("src/stray.js", "1\n"),
        shell("sed -i s/Hello/Hi/ src/app.js"),
        sh("bearing task done T1 && bearing verify"),
    ]);
    assert!(run.requests[0].to_string().contains("Open Journey: docs/plans/"), "no resume brief");
    told(&run, 3, "outside the approved scope");
    told(&run, 4, "belongs to T2");
    told(&run, 5, "T1 is EVIDENCE_READY");
    let folder = rig.scratch.sh("echo docs/plans/*");
    (rig, folder)
}

fn second_task() -> Vec<Step> {
    vec![
        sh("bearing task start T2"),
        step("T2", "src/app.js"),
        sh("bearing task done T2 && bearing verify"),
        sh(ACCEPT),
    ]
}

fn repair() -> [Step; 2] {
    [step("repair", "src/limit.js"), sh("bearing journey close")]
}

fn assert_complete(rig: &Rig, folder: &str) {
    let record: Value = rig.scratch.read(format!("{folder}/journey.json")).parse().unwrap();
    let events =
        |name: &'static str| record["ledger"].as_array().unwrap().iter().filter(move |entry| entry["event"] == name);
    assert_eq!(record["ending"], "complete");
    assert_eq!(events("reviewed").map(|entry| &entry["review"]["independence"]).collect::<Vec<_>>(), ["host"]);
    assert_eq!(events("repaired").count(), 1);
    assert_eq!(rig.scratch.sh("git log -1 --format=%s; ls src"), "Count requests\napp.js\nlimit.js");
}

#[test]
fn claude_with_a_subagent_as_the_reviewer() {
    let (rig, folder) = first_half("claude");
    let brief = "Act as the park-ranger of this Journey.";
    let input = json!({ "subagent_type": "general-purpose", "description": "Review", "prompt": brief, "run_in_background": false });
    let steps = [vec![shell(COMMIT)], second_task(), vec![tool("Agent", input)], repair().into()].concat();
    let reviewer = rig.turns(&[&review()[..], &[say("Reviewed.")]].concat());
    let model =
        rig.model(&steps).with_lane(move |request| request["messages"][0].to_string().contains(brief), reviewer);

    let run = Run::of(&mut rig.headless("Do the task.", &model), &model);

    told(&run, 4, "their own work");
    assert!(run.conversation().contains("COMPLETE"), "{}", run.conversation());
    assert_complete(&rig, &folder);
}

#[test]
fn codex_inside_its_sandbox() {
    let (rig, folder) = first_half("codex");
    // The sandbox keeps `.git/` read-only, so the commit is the owner's.
    told(&rig.run(&[shell(COMMIT)]), 0, "Read-only file system");
    rig.scratch.sh(COMMIT);

    told(&rig.run(&second_task()), 3, "their own work");
    told(&rig.run(&review()), 1, "repair-required (host)");
    told(&rig.run(&repair()), 1, "COMPLETE");
    assert_complete(&rig, &folder);
}
