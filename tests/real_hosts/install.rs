//! Each way to set Bearing up gives a host that is guarded, and uninstalling leaves none of it.

use bearing_testkit::Scratch;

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
    let settings =
        "-maxdepth 4 \\( -name '*.json' -o -name '*.toml' \\) -exec grep -l 'bearing-hook\\|/bearing\"' {} +";
    assert_eq!(rig.scratch.sh(&format!("{outside_state} {settings} 2>/dev/null || true")), "");
}

on_hosts!(a_project_install_guards: claude codex grok gemini copilot pi opencode);
fn a_project_install_guards(host: &'static Launcher) {
    let rig = Rig::new(host, Scratch::shop(""));
    rig.bearing(&["install", host.name, "--project"]).assert().success();
    if host.name == "codex" {
        let trust = format!("\n[projects.{:?}]\ntrust_level = \"trusted\"\n", rig.scratch.repo);
        rig.scratch.write("../.codex/config.toml", rig.scratch.read("../.codex/config.toml") + &trust);
    }
    rig.trust_hooks();
    assert!(is_guarded(&rig, host.trust_flag().as_slice()));
    rig.bearing(&["doctor", host.name]).assert().success();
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

/// Codex is the host that checks hashes.
#[test]
fn an_upgrade_keeps_codexs_trust() {
    let rig = Rig::installed(Launcher::named("codex"), Scratch::shop(""));
    rig.scratch.sh("echo older >> ~/.local/share/bearing/bin/bearing-hook-codex");
    rig.trust_hooks();

    rig.bearing(&["install", "codex"]).assert().success();

    assert!(is_guarded(&rig, &[]));
}
