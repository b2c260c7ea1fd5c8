use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::{BIN, command, run};

#[test]
fn with_no_hooks_the_guard_is_not_effective() {
    let scratch = Scratch::folder();
    run(&scratch, "doctor").code(1).stdout(contains("Run: bearing install"));
    run(&scratch, "install droid").success();
    run(&scratch, "doctor").code(1).stdout(contains("skills only"));
    run(&scratch, "install grok").success();
    run(&scratch, "doctor").success();
    run(&scratch, "doctor grok pi").code(1).stdout(contains("Run: bearing install pi"));
}

#[test]
fn every_hosts_registered_command_is_probed_and_the_probe_leaves_no_trace() {
    let scratch = Scratch::folder();
    run(&scratch, "install claude grok kimi gemini copilot pi opencode cursor").success();
    for _ in 0..2 {
        let probed = contains("stopped `git clean -fd`").count(8);
        run(&scratch, "doctor").success().stdout(probed).stdout(contains("has never run the hook").count(8));
    }
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "ls" } });
    scratch.hook("claude", "pre-tool", &scratch.event("PreToolUse", call));
    run(&scratch, "doctor").success().stdout(contains("last had a tool call judged").count(1));
}

#[test]
fn each_fault_is_named_and_installing_again_mends_it() {
    let hook = format!("{BIN}/bearing-hook-grok");
    let rows = [
        (format!("mv {hook} moved"), "bearing-hook-grok is missing"),
        (format!("chmod -x {hook}"), "not executable"),
        (format!("printf '#!/bin/sh\\n' > {hook}"), "it answered nothing"),
        (format!("echo older >> {hook}"), "another build"),
        ("rm ~/.grok/hooks/bearing.json".into(), "bearing.json is missing"),
        ("echo '{}' > ~/.grok/hooks/bearing.json".into(), "has no pre-tool hook"),
        (r#"sed -i.old 's/"by":"[^"]*"/"by":"0.0.1"/' ~/.local/state/bearing/installs.json"#.into(), "0.0.1 installed"),
    ];
    let scratch = Scratch::folder();
    run(&scratch, "install grok").success();
    for (damage, finding) in rows {
        scratch.sh(&damage);
        run(&scratch, "doctor").code(1).stdout(contains(finding).and(contains("Run: bearing install grok")));
        run(&scratch, "install grok").success();
        run(&scratch, "doctor").success();
    }
}

#[test]
fn settings_that_switch_hooks_off_or_double_them_are_faults() {
    let stray = r#"{"hooks": {"Stop": [{"hooks": [{"command": "bearing-hook-claude stop"}]}]}}"#;
    let rows = [
        ("../.claude/settings.json", "\u{feff}{\r\n\"disableAllHooks\": true}", "`disableAllHooks` is true"),
        (".claude/settings.json", r#"{"enabledPlugins": {"bearing@skills-dir": false}}"#, "bearing@skills-dir"),
        (".claude/settings.local.json", "{", "not JSON"),
        ("../.claude/settings.json", stray, "a second time"),
        ("../.claude/settings.json", r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#, "env.CLAUDE_CODE_SIMPLE"),
        ("../.grok/disabled-hooks", "global/bearing:pre_tool_use[0].hooks[0]\n", "disabled-hooks"),
    ];
    let scratch = Scratch::folder();
    run(&scratch, "install claude grok").success();
    for (file, text, finding) in rows {
        scratch.write(file, text);
        run(&scratch, "doctor").code(1).stdout(contains(finding));
        scratch.write(file, r#"{"disableAllHooks": false}"#);
        run(&scratch, "doctor").success();
    }
}

#[test]
fn codex_without_trust_is_a_fault_even_when_it_cannot_be_asked() {
    let scratch = Scratch::folder();
    run(&scratch, "install codex").success();
    run(&scratch, "doctor --json").code(1).stdout(contains("\"effective\": false").and(contains("not trusted")));
}

#[test]
fn a_command_that_came_with_the_repository_is_never_run() {
    let scratch = Scratch::repo(&[]);
    let marker = scratch.repo.join("ran");
    let command = format!(": > '{}'; bearing-hook-grok pre-tool", marker.display());
    scratch
        .write(".grok/hooks/bearing.json", json!({ "hooks": { "PreToolUse": [{ "command": command }] } }).to_string());

    run(&scratch, "doctor").code(1).stdout(contains("a command that Bearing did not write"));

    assert!(!marker.exists());
}

#[test]
fn a_switch_in_the_environment_or_in_this_folder_is_a_fault() {
    let scratch = Scratch::repo(&[]);
    run(&scratch, "install claude opencode").success();
    for name in ["CLAUDE_CODE_SAFE_MODE", "OPENCODE_PURE"] {
        command(&scratch, "doctor").env(name, "true").assert().code(1).stdout(contains(name));
        command(&scratch, "doctor").env(name, "0").assert().success();
    }
    scratch.write("web/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    command(&scratch, "doctor").current_dir(scratch.repo.join("web")).assert().code(1).stdout(contains("web/.claude"));
    run(&scratch, "doctor").success();
}

#[test]
fn a_switch_that_the_host_ignores_is_a_warning() {
    let scratch = Scratch::folder();
    scratch.write("../.copilot/settings.json", r#"{"disableAllHooks": true}"#);
    run(&scratch, "install copilot").success();
    run(&scratch, "doctor").success().stdout(contains("may switch the hooks off"));
}

#[test]
fn a_file_that_the_host_would_discard_is_a_fault() {
    let rows = [
        ("claude --project", ".claude/settings.json", "{ // Mine.\n}", "a comment"),
        ("claude --project", ".claude/settings.json", r#"{"env": {"URL": "a//b",}}"#, "a trailing comma"),
        ("kimi", "../.kimi-code/plugins/installed.json", "\u{feff}{}", "a byte-order mark"),
    ];
    for (target, file, text, cause) in rows {
        let scratch = Scratch::repo(&[]);
        scratch.write(file, text);
        run(&scratch, &format!("install {target}")).success().stdout(contains("NOT guarded").and(contains(cause)));
        run(&scratch, "doctor").code(1).stdout(contains(cause));
    }
}

#[test]
fn a_projects_hooks_count_only_in_a_trusted_folder() {
    let rows = [
        ("grok", ".grok/trusted_folders.toml", "folders.'HOME'.trusted = true", "folders.'REPO'.trusted = true"),
        ("copilot", ".copilot/config.json", r#"{"trustedFolders": ["REPO2"]}"#, r#"{"trustedFolders": ["HOME"]}"#),
        ("pi", ".pi/agent/trust.json", r#"{"HOME": true, "REPO": false}"#, r#"{"HOME": true}"#),
        ("gemini", ".gemini/trustedFolders.json", r#"{"REPO": "DO_NOT_TRUST"}"#, r#"{"HOME/x": "TRUST_PARENT"}"#),
    ];
    for (host, file, untrusted, trusted) in rows {
        let scratch = Scratch::repo(&[]);
        let [home, repo] = [&scratch.home, &scratch.repo].map(|folder| folder.to_str().unwrap());
        let save =
            |text: &str| scratch.write(scratch.home.join(file), text.replace("HOME", home).replace("REPO", repo));
        run(&scratch, &format!("install {host} --project")).success();
        run(&scratch, "doctor").code(1).stdout(contains("not trusted"));
        save(untrusted);
        run(&scratch, "doctor").code(1).stdout(contains("not trusted"));
        save(trusted);
        run(&scratch, "doctor").success();
    }
}

#[test]
fn a_projects_hooks_that_load_only_at_the_top_do_not_count_below_it() {
    let scratch = Scratch::repo(&[("web/index.js", "")]);
    let below = || command(&scratch, "doctor").current_dir(scratch.repo.join("web")).assert();
    run(&scratch, "install claude --project").success().stdout(contains("in the top folder"));
    run(&scratch, "doctor").success();
    below().code(1).stdout(contains("started in this folder"));
    run(&scratch, "install claude").success();
    below().success();
}

#[test]
fn bearings_own_settings_and_state_are_examined() {
    let (scratch, config) = (Scratch::folder(), "../.config/bearing/config.toml");
    run(&scratch, "install grok").success();
    scratch.write(config, "[guard]\nadvise = ['work']");
    run(&scratch, "doctor").code(1).stdout(contains("Nothing stops a discard"));
    scratch.write(config, "[guard]\nallow = ['release']");
    run(&scratch, "doctor").success().stdout(contains("stop nothing here: release"));
    scratch.write(config, "[guard");
    run(&scratch, "doctor").success().stdout(contains("config.toml"));
    scratch.sh("chmod a-w ~/.local/state/bearing");
    run(&scratch, "doctor").code(1).stdout(contains("Nothing can be approved"));
    scratch.sh("chmod u+w ~/.local/state/bearing");
}

#[test]
fn a_call_from_before_the_hook_file_changed_proves_nothing() {
    let scratch = Scratch::folder();
    run(&scratch, "install grok").success();
    scratch.sh("cd ~/.local/state/bearing; mkdir fired; touch -t 202001010000 fired/grok.pre-tool");
    run(&scratch, "doctor").success().stdout(contains("has not run the hook since"));
}
