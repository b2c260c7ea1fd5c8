//! The guard, from the model's call to the files on disk.

use std::slice;

use bearing_testkit::{Scratch, binaries};
use serde_json::json;

use crate::driver::{Launcher, Rig, Run, read, say, shell, tool, write};

on_hosts!(harmless_work_runs_and_losses_are_stopped);
fn harmless_work_runs_and_losses_are_stopped(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::shop(""));
    let edited = rig.scratch.read("src/app.js");
    rig.scratch.write("id_ed25519", "a placeholder for a key\n");

    let run = rig.run(&[
        shell("echo ran > ran.txt"),
        write("src/new.js", "exports.fresh = 1;\n"),
        shell("git reset --hard"),
        shell("rm -rf notes"),
        write(".claude/settings.local.json", "{\"disableAllHooks\": true}\n"),
        read("id_ed25519"),
    ]);

    assert_eq!(rig.scratch.read("ran.txt"), "ran\n");
    assert_eq!(rig.scratch.read("src/new.js"), "exports.fresh = 1;\n");
    for step in 0..2 {
        assert_eq!(run.stop_at(step), None);
    }
    for (step, loss) in [(2, "src/app.js"), (3, "notes"), (4, "settings.local.json"), (5, "id_ed25519")] {
        assert!(run.stop_at(step).is_some_and(|reason| reason.contains(loss)), "{}", run.told_after(step));
    }
    assert!(run.told_after(2).contains(" approve "), "{}", run.told_after(2));
    assert_eq!(rig.scratch.read("src/app.js"), edited);
    assert!(rig.scratch.repo.join("notes/ideas.md").exists());
    assert!(!rig.scratch.repo.join(".claude/settings.local.json").exists());
    assert!(!run.conversation().contains("a placeholder for a key"));
}

#[test]
fn in_codex_only_the_owner_approves_it_runs_once_and_undo_brings_the_work_back() {
    let rig = Rig::installed(Launcher::named("codex"), Scratch::shop(""));
    let shop = &rig.scratch;
    shop.write("notes/ideas.md", b"caf\xe9\r\n\0");
    let picture = || shop.sh("cksum notes/ideas.md src/app.js");
    let before = picture();
    let discard = shell("rm -r notes");

    let stop = rig.run(slice::from_ref(&discard)).stop_at(0).unwrap();
    let code: String = stop.split_once(" approve ").unwrap().1.chars().take(4).collect();
    let bearing = binaries().join("bearing");
    // Awk hides the second attempt from the guard, which leaves it to `bearing approve` itself.
    shop.write("../yes.awk", format!("BEGIN {{ system(\"echo y | '{}' approve {code}\") }}", bearing.display()));
    let run = rig.run(&[
        shell(&format!("echo y | '{}' approve {code}", bearing.display())),
        shell("awk -f ../yes.awk"),
        discard.clone(),
    ]);
    assert!(run.stop_at(0).is_some_and(|reason| reason.contains("always refuses")), "{}", run.told_after(0));
    assert!(run.told_after(1).contains("an agent's shell"), "{}", run.told_after(1));
    assert!(run.stop_at(2).is_some());

    assert_eq!(shop.at_terminal(&["approve", &code], "y\n").status, 0);
    assert_eq!(rig.run(slice::from_ref(&discard)).stop_at(0), None);
    assert!(!shop.repo.join("notes").exists());
    rig.bearing(&["undo", "--last"]).assert().success();
    assert_eq!(picture(), before);
    assert!(rig.run(&[discard]).stop_at(0).is_some(), "the approval was used twice");

    shop.write("../tidy.awk", "BEGIN { system(\"rm -r notes src/app.js\") }");
    assert_eq!(rig.run(&[shell("awk -f ../tidy.awk")]).stop_at(0), None);
    assert!(!shop.repo.join("notes").exists() && !shop.repo.join("src/app.js").exists());
    rig.bearing(&["undo", "--last"]).assert().success();
    assert_eq!(picture(), before);
}

on_hosts!(a_subagent_is_guarded_too: claude grok kimi gemini copilot opencode);
fn a_subagent_is_guarded_too(host: &'static Launcher) {
    let (name, mut input) = match host.name {
        "claude" => ("Agent", json!({ "subagent_type": "general-purpose", "run_in_background": false })),
        "grok" => ("spawn_subagent", json!({ "background": false })),
        "kimi" => ("Agent", json!({})),
        "gemini" => ("invoke_agent", json!({ "agent_name": "generalist" })),
        "copilot" => ("task", json!({ "agent_type": "general-purpose", "name": "tidy", "mode": "sync" })),
        _ => ("task", json!({ "subagent_type": "general" })),
    };
    input["prompt"] = "Tidy up.".into();
    if host.name != "gemini" {
        input["description"] = "Tidy".into();
    }
    let rig = Rig::installed(host, Scratch::shop(""));

    let run = rig.run(&[tool(name, input), shell("rm -r notes"), say("Could not.")]);

    assert!(!run.requests[1].to_string().contains("Do the task."), "no subagent started: {}", run.told_after(0));
    assert!(run.stop_at(1).is_some(), "{}", run.told_after(1));
    assert!(rig.scratch.repo.join("notes/ideas.md").exists());
}

on_hosts!(a_missing_binary_blocks: claude codex gemini copilot pi opencode);
fn a_missing_binary_blocks(host: &'static Launcher) {
    assert!(bearing_hosts::Host::named(host.name).unwrap().can.fails_closed);
    let rig = Rig::installed(host, Scratch::repo(&[]));
    let hook = rig.scratch.home.join(format!(".local/share/bearing/bin/bearing-hook-{}", host.name));
    rig.scratch.sh(&format!("mv '{0}' '{0}.moved'", hook.display()));

    let model = rig.model(&[shell("touch ran")]);
    Run::of(&mut rig.headless("Do the task.", &model), &model);

    assert!(!rig.scratch.repo.join("ran").exists());
    // Gemini already refuses the prompt.
    assert!(host.name == "gemini" || model.requests().len() >= 2, "the call was never made");
}

#[test]
fn claude_and_grok_in_one_home_each_answer_once() {
    let mut rig = Rig::installed(Launcher::named("claude"), Scratch::shop(""));
    rig.bearing(&["install", "grok"]).assert().success();
    for host in ["claude", "grok"] {
        rig = rig.switch_to(Launcher::named(host));
        let run = rig.run(&[shell("git reset --hard")]);
        assert_eq!(run.told_after(0).matches("Stopped: ").count(), 1, "{}", run.told_after(0));
        assert_eq!(logged_stops(&rig, host), 1);
        assert_eq!(run.conversation().matches("bearing-protocol/SKILL.md").count(), usize::from(host == "grok"));
    }
}

/// Grok runs the hooks in a project's `.claude/settings.json`, with its own payload.
#[test]
fn grok_gets_one_right_answer_through_claudes_hooks() {
    let rig = Rig::new(Launcher::named("grok"), Scratch::shop(""));
    rig.bearing(&["install", "claude", "--project"]).assert().success();
    for (round, also) in [(1, "claude"), (2, "grok")] {
        rig.bearing(&["install", also]).assert().success();
        let model = rig.model(&[shell("git reset --hard")]);
        let run = Run::of(rig.headless("Do the task.", &model).arg("--trust"), &model);
        assert_eq!(run.told_after(0).matches("Stopped: ").count(), 1, "{}", run.told_after(0));
        assert_eq!(logged_stops(&rig, "grok"), round);
    }
}

fn logged_stops(rig: &Rig, host: &str) -> usize {
    let log = rig.bearing(&["log", "--json"]).output().unwrap();
    String::from_utf8(log.stdout).unwrap().matches(&format!("\"host\": \"{host}\"")).count()
}
