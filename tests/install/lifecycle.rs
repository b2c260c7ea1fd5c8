use std::fs;
use std::io::Write;
use std::process::Stdio;

use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::{BIN, assert_same, command, run, tree};

const EVERYTHING: &str = "claude codex grok gemini copilot pi opencode cursor antigravity deepcode droid skills";

#[test]
fn twice_changes_nothing_and_uninstall_leaves_nothing() {
    for (kimi, flag) in [(" kimi", ""), ("", " --project")] {
        let scratch = Scratch::repo(&[]);
        let (before, install) = (tree(&scratch), format!("install {EVERYTHING}{kimi}{flag}"));

        run(&scratch, &install).success();
        let installed = tree(&scratch);
        run(&scratch, &install).success().stdout(contains("up to date").and(contains("installed").not()));
        assert_same(&scratch, &installed);

        run(&scratch, &format!("uninstall{flag}")).success();
        assert_same(&scratch, &before);
        run(&scratch, &format!("uninstall{flag}")).success().stdout(contains("No host has Bearing"));
        assert!(!scratch.home.join(".local").exists());
    }
}

#[test]
fn a_dry_run_shows_the_changes_and_makes_none() {
    let scratch = Scratch::folder();
    let before = tree(&scratch);
    let shown = contains("create").and(contains(".codex/hooks.json")).and(contains("bearing-hook-codex' pre-tool"));
    run(&scratch, "install codex --dry-run").success().stdout(shown);
    assert_same(&scratch, &before);
    assert!(!scratch.home.join(".local").exists());
}

#[test]
fn no_argument_finds_hosts_by_program_and_by_folder() {
    let scratch = Scratch::folder();
    run(&scratch, "install").code(1).stderr(contains("No agent host was found"));
    scratch.sh("mkdir ~/.cursor; ln -s sh ~/../bin/pi");

    let plan = run(&scratch, "install --dry-run --json").success();

    let plan: Value = serde_json::from_slice(&plan.get_output().stdout).unwrap();
    let names: Vec<_> = plan["hosts"].as_array().unwrap().iter().map(|host| &host["name"]).collect();
    assert_eq!(names, ["pi", "cursor"]);
}

#[test]
fn a_request_that_cannot_be_met_changes_nothing() {
    let scratch = Scratch::folder();
    let before = tree(&scratch);
    run(&scratch, "install claude claud").code(2).stderr(contains("no host named `claud`").and(contains("codex")));
    run(&scratch, "install claude kimi --project").code(1).stderr(contains("bearing install kimi"));
    run(&scratch, "install portable").code(1).stderr(contains("bearing plugin portable"));
    run(&scratch, "install claude --dir x").code(2).stderr(contains("skills alone"));
    command(&scratch, "install claude --project").current_dir(&scratch.home).assert().code(1);
    assert_same(&scratch, &before);
}

#[test]
fn the_binaries_stay_until_the_last_host_goes() {
    let scratch = Scratch::folder();
    run(&scratch, "install claude grok").success();
    run(&scratch, "install pi --project").success();
    for line in ["uninstall claude", "uninstall"] {
        run(&scratch, line).success();
        assert!(scratch.repo.join(BIN).join("bearing-hook-pi").exists(), "{line}");
    }
    run(&scratch, "uninstall --project").success();
    assert!(!scratch.repo.join(BIN).exists());
}

#[test]
fn a_binary_that_is_running_can_be_upgraded() {
    let scratch = Scratch::folder();
    run(&scratch, "install claude").success();
    let hook = scratch.repo.join(BIN).join("bearing-hook-claude");
    let current = fs::read(&hook).unwrap();
    scratch.sh(&format!("echo older >> '{}'", hook.display()));
    let mut running = scratch.command(&hook).arg("stop").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();

    run(&scratch, "install claude").success();

    assert!(fs::read(&hook).unwrap() == current);
    let _ = write!(running.stdin.take().unwrap(), "{}", scratch.event("Stop", serde_json::json!({})));
    assert!(running.wait().unwrap().success());
}

#[test]
fn the_installed_copy_can_set_up_another_host() {
    let scratch = Scratch::folder();
    run(&scratch, "install claude").success();
    scratch.sh("~/.local/share/bearing/bin/bearing install grok");
    run(&scratch, "doctor grok").success();
}

#[test]
fn a_skill_that_the_user_changed_is_kept() {
    let scratch = Scratch::folder();
    run(&scratch, "install skills --dir lib").success();
    scratch.write("lib/bearing-protocol/SKILL.md", "My words.\n");
    scratch.write("lib/mine/SKILL.md", "Mine.\n");

    run(&scratch, "uninstall skills --dir lib").success().stdout(contains("is kept at"));

    assert_eq!(scratch.sh("ls lib; find ~/.local/state -name SKILL.md -exec cat {} +"), "mine\nMy words.");
}

#[test]
fn a_hosts_own_variable_moves_the_install() {
    let scratch = Scratch::folder();
    command(&scratch, "install codex").env("CODEX_HOME", scratch.home.join("elsewhere")).assert().success();
    assert!(scratch.read("../elsewhere/hooks.json").contains("bearing-hook-codex"));
    assert!(!scratch.home.join(".codex").exists());
    run(&scratch, "uninstall").success().stdout(contains("Still installed in").and(contains("elsewhere")));
    for (value, folder) in [("~/tilde", "../tilde"), ("relative", "relative")] {
        command(&scratch, "install pi").env("PI_CODING_AGENT_DIR", value).assert().success();
        assert!(scratch.repo.join(folder).join("extensions/bearing.js").exists());
    }
}

#[test]
fn the_binaries_stay_for_hooks_that_came_with_the_repository() {
    let scratch = Scratch::repo(&[]);
    run(&scratch, "install claude --project").success();
    scratch.sh("rm ~/.local/state/bearing/installs.json");
    run(&scratch, "install grok").success();
    run(&scratch, "uninstall").success();
    run(&scratch, "doctor claude").success();
}

#[test]
fn a_path_stays_text_in_every_hosts_file() {
    let scratch = Scratch::folder();
    let data = scratch.home.join(r#"it's "$(touch ran)" `touch ran` \ {{root}} é"#);
    for line in ["install grok kimi cursor pi", "doctor"] {
        command(&scratch, line).env("XDG_DATA_HOME", &data).assert().success();
    }
    let path = Value::from(data.join("bearing/bin/bearing-hook-pi").to_str());
    assert!(scratch.read("../.pi/agent/extensions/bearing/hook.mjs").contains(&format!("= {path};")));
}

#[test]
fn a_teammate_can_remove_an_install_that_came_with_the_repository() {
    let scratch = Scratch::repo(&[]);
    run(&scratch, "install claude grok pi --project").success();
    assert_eq!(scratch.sh("grep -rl 'my home' . || true"), "", "a committed file names this machine");
    scratch.sh("rm ~/.local/state/bearing/installs.json");

    run(&scratch, "uninstall --project").success();

    assert_eq!(scratch.sh("grep -rli bearing . --exclude-dir=.git || true"), "");
}

#[test]
fn the_guard_protects_every_hook_file() {
    let scratch = Scratch::repo(&[]);
    for line in [format!("install {EVERYTHING} kimi --json"), format!("install {EVERYTHING} --project --json")] {
        let plan: Value = serde_json::from_slice(&run(&scratch, &line).success().get_output().stdout).unwrap();
        for file in plan["hosts"].as_array().unwrap().iter().filter_map(|host| host["hook_file"].as_str()) {
            scratch.bearing(&["check", "--", &format!("rm '{file}'")]).assert().code(1).stdout(contains("self."));
        }
    }
}
