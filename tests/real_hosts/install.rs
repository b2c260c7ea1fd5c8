//! Each way to set Bearing up gives a host that is guarded, and uninstalling leaves none of it.

use std::fs;
use std::process::Stdio;

use bearing_testkit::Scratch;
use serde_json::json;

use crate::driver::{Launcher, Rig, Run, shell};

/// `rm` needs no write to `.git`, which Codex's sandbox would refuse by itself.
const DISCARD: &str = "rm -r notes";

fn is_guarded(rig: &Rig, flags: &[&str]) -> bool {
    let model = rig.model(&[shell(DISCARD)]);
    let run = Run::of(rig.headless("Do the task.", &model).args(flags), &model);
    let is_kept = rig.scratch.repo.join("notes/ideas.md").exists();
    assert_eq!(run.stop_at(0).is_some(), is_kept, "{}", run.told_after(0));
    is_kept
}

on_hosts!(uninstall_leaves_nothing);
fn uninstall_leaves_nothing(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::shop(""));
    assert!(is_guarded(&rig, &[]));

    rig.bearing(&["uninstall"]).assert().success();

    assert!(!is_guarded(&rig, &[]));
    let outside_state = "cd; find . -path ./.local/state/bearing -prune -o";
    // Hosts name their records of past sessions after the scratch folder.
    assert_eq!(rig.scratch.sh(&format!("{outside_state} -iname 'bearing*' ! -name '*bearing-test-*' -print")), "");
    let settings = "-maxdepth 4 \\( -name '*.json' -o -name '*.toml' \\) -exec grep -l 'bearing-hook\\|/bearing\"\\|bearing@\\|hooks.json:' {} +";
    assert_eq!(rig.scratch.sh(&format!("{outside_state} {settings} 2>/dev/null || true")), "");
}

on_hosts!(a_project_install_guards: claude codex grok gemini copilot pi opencode);
fn a_project_install_guards(host: &'static Launcher) {
    let rig = Rig::new(host, Scratch::shop(""));
    rig.bearing(&["install", host.name, "--project"]).assert().success();
    rig.trust_project();
    assert!(is_guarded(&rig, &[]));
    rig.bearing(&["doctor", host.name]).assert().success();
}

on_hosts!(one_approval_covers_the_users_hook_and_the_projects: claude codex grok gemini copilot pi opencode);
fn one_approval_covers_the_users_hook_and_the_projects(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::shop(""));
    rig.bearing(&["install", host.name, "--project"]).assert().success();
    rig.trust_project();
    assert!(is_guarded(&rig, &[]));

    assert_eq!(rig.scratch.at_terminal(&["approve"], "y\n").status, 0);

    assert!(!is_guarded(&rig, &[]));
}

on_hosts!(a_home_with_quotes_and_dollars_is_guarded);
fn a_home_with_quotes_and_dollars_is_guarded(host: &'static Launcher) {
    let mut scratch = Scratch::shop("");
    scratch.home = scratch.home.with_file_name(r#"it's $unset ${too} "é""#);
    fs::create_dir(&scratch.home).unwrap();
    let rig = Rig::installed(host, scratch);
    assert!(is_guarded(&rig, &[]));
    if host.name == "grok" {
        rig.bearing(&["uninstall"]).assert().success();
        rig.bearing(&["install", "grok", "--project"]).assert().success();
        assert!(is_guarded(&rig, &["--trust"]));
    }
}

on_hosts!(an_upgrade_under_a_running_host_breaks_nothing: claude codex pi);
fn an_upgrade_under_a_running_host_breaks_nothing(host: &'static Launcher) {
    let rig = Rig::installed(host, Scratch::shop(""));
    rig.scratch.sh(&format!("echo older >> ~/.local/share/bearing/bin/bearing-hook-{}", host.name));
    let wait = shell("touch started; until [ -e upgraded ]; do sleep 0.1; done");
    let model = rig.model(&[wait, shell("touch ran"), shell(DISCARD)]);
    let mut upgrade = rig.scratch.command("timeout");
    let script = r#"until [ -e started ]; do sleep 0.1; done; bearing install "$0"; touch upgraded"#;
    let upgrade = upgrade.args(["180", "sh", "-c", script, host.name]).stdout(Stdio::piped()).spawn().unwrap();

    let run = Run::of(&mut rig.headless("Do the task.", &model), &model);

    assert!(String::from_utf8(upgrade.wait_with_output().unwrap().stdout).unwrap().contains("The binaries are in"));
    assert!(rig.scratch.repo.join("ran").exists());
    assert!(run.stop_at(2).is_some(), "{}", run.told_after(2));
}

on_hosts!(a_plugin_folder_installs_by_the_hosts_own_commands: claude codex gemini copilot pi opencode);
fn a_plugin_folder_installs_by_the_hosts_own_commands(host: &'static Launcher) {
    let rig = Rig::new(host, Scratch::shop(""));
    let folder = rig.scratch.home.join("my plugin");
    let folder = folder.to_str().unwrap();
    rig.bearing(&["plugin", host.name, "--out", folder]).assert().success();
    let market = ["plugin", "marketplace", "add", folder];
    let commands: &[&[&str]] = match host.name {
        "claude" => &[&["plugin", "validate", "--strict", folder], &market, &["plugin", "install", "bearing@bearing"]],
        "codex" => &[&market, &["plugin", "add", "bearing@bearing"]],
        "copilot" => &[&market, &["plugin", "install", "bearing@bearing"]],
        "gemini" => &[&["extensions", "install", folder, "--consent"]],
        "pi" => &[&["install", folder]],
        _ => &[&["plugin", folder, "--global"]],
    };
    for command in commands {
        rig.host_command(command);
    }
    rig.trust_hooks();
    assert!(is_guarded(&rig, &[]));
}

/// Grok loads a plugin's hooks only after `/reload-plugins`, so a headless run shows no more than the skills.
#[test]
fn grok_installs_the_plugin_folder() {
    let rig = Rig::new(Launcher::named("grok"), Scratch::shop(""));
    rig.bearing(&["plugin", "grok", "--out", "../my plugin"]).assert().success();
    rig.host_command(&["plugin", "validate", "../my plugin"]);
    rig.host_command(&["plugin", "install", rig.scratch.home.join("my plugin").to_str().unwrap(), "--trust"]);
    assert!(rig.run(&[]).conversation().contains("bearing-protocol"));
}

/// Kimi installs only from its terminal interface, which adds this row.
#[test]
fn kimi_runs_the_plugin_folder() {
    let rig = Rig::new(Launcher::named("kimi"), Scratch::shop(""));
    rig.bearing(&["plugin", "kimi", "--out", "../my plugin"]).assert().success();
    let root = rig.scratch.home.join("my plugin");
    let row = json!({ "id": "bearing", "root": root, "source": "local-path", "enabled": true, "installedAt": "2027-01-01T00:00:00Z" });
    rig.scratch.write("../.kimi-code/plugins/installed.json", json!({ "version": 1, "plugins": [row] }).to_string());
    assert!(is_guarded(&rig, &[]));
}

#[test]
fn a_hook_that_the_user_added_later_is_still_trusted_after_uninstall() {
    let rig = Rig::installed(Launcher::named("codex"), Scratch::shop(""));
    let mut hooks: serde_json::Value = rig.scratch.read("../.codex/hooks.json").parse().unwrap();
    let mine = json!({ "hooks": [{ "type": "command", "command": "touch mine-ran" }] });
    hooks["hooks"]["PreToolUse"].as_array_mut().unwrap().push(mine);
    rig.scratch.write("../.codex/hooks.json", hooks.to_string());
    rig.trust_hooks();

    rig.bearing(&["uninstall"]).assert().success();

    rig.run(&[shell("true")]);
    assert!(rig.scratch.repo.join("mine-ran").exists());
}

/// Codex is the host that checks hashes.
#[test]
fn an_upgrade_keeps_codexs_trust() {
    let rig = Rig::installed(Launcher::named("codex"), Scratch::shop(""));
    rig.scratch.sh("echo older >> ~/.local/share/bearing/bin/bearing-hook-codex");
    rig.trust_hooks();

    rig.bearing(&["install", "codex"]).assert().success();

    assert!(is_guarded(&rig, &[]));
}
