use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::{BIN, run};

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
