use bearing_testkit::Scratch;
use predicates::str::contains;
use serde_json::Value;

use crate::{assert_same, run, tree};

const MANIFESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/plugin-manifests");

#[test]
fn a_plugin_has_the_skills_and_names_nothing_outside_itself() {
    let scratch = Scratch::folder();
    let hosts = bearing_hosts::ALL.map(|host| host.name);
    let recipes = scratch.sh(&format!("cd '{MANIFESTS}'; grep -lxF '[plugin]' */install/recipe.toml"));
    for name in recipes.lines().map(|path| path.split('/').next().unwrap()) {
        run(&scratch, &format!("plugin {name} --out {name}")).success().stdout(contains("To install it"));
        let folder = scratch.repo.join(name);
        assert!(folder.join("skills/bearing-protocol/SKILL.md").is_file());
        assert_eq!(folder.join(format!("bin/bearing-hook-{name}")).is_file(), hosts.contains(&name));
        assert!(!folder.join("install").exists());
    }
    assert_eq!(
        scratch.sh("grep -rlI -e 'my home' -e '{{[a-z_]*}}' . --exclude-dir=skills || true; find . -type l"),
        ""
    );
    for file in scratch.sh("find . -name '*.json'").lines() {
        scratch.read(file).parse::<Value>().unwrap();
    }
    let portable: Value = scratch.read("portable/plugin.json").parse().unwrap();
    assert_eq!(portable["$schema"], "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json");
}

#[test]
fn a_folder_with_files_in_it_is_refused() {
    let scratch = Scratch::folder();
    scratch.write("out/mine.txt", "");
    let before = tree(&scratch);
    run(&scratch, "plugin claude --out out").code(1).stderr(contains("is not empty"));
    assert_same(&scratch, &before);
}

/// On another event a failing hook would swallow the prompt, or continue the agent for ever.
#[test]
fn only_pre_tool_fails_closed() {
    let manifests = [
        include_str!("../../plugin-manifests/claude/hooks/hooks.json"),
        include_str!("../../plugin-manifests/codex/hooks/hooks.json"),
    ];
    for line in manifests.into_iter().flat_map(str::lines) {
        assert_eq!(line.contains("onFailure"), line.contains("pre-tool"), "{line}");
    }
}
