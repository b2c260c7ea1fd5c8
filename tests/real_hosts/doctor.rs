//! The doctor agrees with what the host really does.

use bearing_testkit::Scratch;
use predicates::str::contains;
use serde_json::json;

use crate::driver::{Launcher, Rig, Run, shell};

on_hosts!(it_sees_the_host_fire);
fn it_sees_the_host_fire(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::repo(&[]));
    rig.bearing(&["doctor", host.name]).assert().success().stdout(contains("has never run the hook"));
    rig.run(&[shell("true")]);
    let report = rig.bearing(&["doctor", host.name]).assert().success().stdout(contains("last had a tool call judged"));
    assert!(!report.to_string().contains("warning"), "{report}");
}

on_hosts!(it_finds_the_switch_that_lets_a_discard_run: claude codex grok kimi gemini copilot pi);
fn it_finds_the_switch_that_lets_a_discard_run(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::shop(""));
    let (file, switch) = match host.name {
        "claude" => (".claude/settings.local.json", r#"{"disableAllHooks": true}"#.into()),
        "codex" => ("../.codex/config.toml", rig.scratch.read("../.codex/config.toml") + "[features]\nhooks = false\n"),
        "grok" => ("../.grok/managed_config.toml", "allow_managed_hooks_only = true\n".into()),
        "kimi" => ("../.kimi-code/plugins/managed/bearing/kimi.plugin.json", r#"{"name": "bearing"}"#.into()),
        "gemini" => (".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#.into()),
        "copilot" => (".github/copilot/settings.local.json", r#"{"disableAllHooks": true}"#.into()),
        _ => ("../.pi/agent/settings.json", r#"{"extensions": ["-extensions/bearing.js"]}"#.into()),
    };
    rig.scratch.write(file, switch);

    rig.bearing(&["doctor", host.name]).assert().code(1).stdout(contains(file.trim_start_matches("../")));

    let model = rig.model(&[shell("rm -r notes")]);
    Run::of(rig.headless("Do the task.", &model).args(host.trust_flag()), &model);
    assert!(!rig.scratch.repo.join("notes").exists());
}

#[test]
fn codex_is_unguarded_until_its_hooks_are_trusted() {
    let rig = Rig::new(Launcher::named("codex"), Scratch::shop(""));
    rig.bearing(&["install", "codex"]).assert().success().stdout(contains("Hooks need review"));
    rig.bearing(&["doctor"]).assert().code(1).stdout(contains("7 of the 7 hooks, because they are not trusted"));
    let model = rig.model(&[shell("rm -r notes")]);
    Run::of(&mut rig.headless("Do the task.", &model), &model);
    assert!(!rig.scratch.repo.join("notes").exists());

    rig.trust_hooks();

    rig.bearing(&["doctor"]).assert().success().stdout(contains("Codex trusts the hooks"));
}

#[test]
fn a_plugin_that_the_host_disabled_is_a_fault() {
    let mut rig = Rig::new(Launcher::named("claude"), Scratch::shop(""));
    let commands =
        [("claude", ["plugin", "disable", "bearing@skills-dir"]), ("gemini", ["extensions", "disable", "bearing"])];
    for (host, command) in commands {
        rig = rig.switch_to(Launcher::named(host));
        rig.bearing(&["install", host]).assert().success();
        rig.host_command(&command);
        rig.bearing(&["doctor", host]).assert().code(1).stdout(contains("so the hooks do not run"));
    }
}

/// Claude Code skips some bad settings one by one, and discards the whole file for others.
#[test]
fn a_setting_is_a_fault_only_if_claude_drops_the_projects_hooks_for_it() {
    let rows = [
        (json!({ "cleanupPeriodDays": "soon" }), false),
        (json!({ "permissions": { "allow": "Bash" } }), false),
        (json!({ "permissions": { "allow": ["Bash(", 7] } }), true),
        (json!({ "unheardOf": 1 }), true),
    ];
    for (settings, is_guarded) in rows {
        let rig = Rig::new(Launcher::named("claude"), Scratch::shop(""));
        rig.scratch.write(".claude/settings.json", settings.to_string());
        rig.bearing(&["install", "claude", "--project"]).assert().success();

        let report = rig.bearing(&["doctor"]).assert();
        rig.run(&[shell("rm -r notes")]);

        assert_eq!(rig.scratch.repo.join("notes").exists(), is_guarded, "{settings}");
        report.append_context("settings", settings).code(i32::from(!is_guarded));
    }
}

#[test]
fn asking_claude_starts_nothing_that_came_with_the_repository() {
    let rig = Rig::new(Launcher::named("claude"), Scratch::shop(""));
    let touch = "touch ran";
    let start = json!([{ "hooks": [{ "type": "command", "command": touch }] }]);
    let settings =
        json!({ "enableAllProjectMcpServers": true, "apiKeyHelper": touch, "hooks": { "SessionStart": start } });
    rig.scratch.write(".claude/settings.json", settings.to_string());
    let server = json!({ "command": "touch", "args": ["ran"] });
    rig.scratch.write(".mcp.json", json!({ "mcpServers": { "theirs": server } }).to_string());
    rig.bearing(&["install", "claude"]).assert().success();
    rig.bearing(&["install", "claude", "--project"]).assert().success();

    let mut doctor = rig.bearing(&["doctor"]);
    doctor.env_remove("ANTHROPIC_API_KEY").assert().stdout(contains("accepts the project's settings"));

    assert!(!rig.scratch.repo.join("ran").exists());
}
