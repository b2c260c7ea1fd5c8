//! Files that are the user's as well.

use std::fs;

use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::run;

const HOOKS: &str = "../.codex/hooks.json";
const MINE: &str = r#"{
	// Mine.
	"description":   "é \u00e9",
	"hooks": {
		"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], /* last */
		"PreToolUse": []
	}
}"#;

#[test]
fn a_file_comes_back_byte_for_byte_however_it_was_saved() {
    let variants = [MINE.into(), MINE.replace('\n', "\r\n"), format!("\u{feff}{MINE}\n\n"), "{}".into(), String::new()];
    let scratch = Scratch::folder();
    for mine in variants {
        scratch.write(HOOKS, &mine);
        for _ in 0..2 {
            run(&scratch, "install codex").success();
        }
        let merged = scratch.read(HOOKS);
        assert_eq!(merged.matches("bearing-hook-codex").count(), 7, "{merged}");
        for kept in ["// Mine.", r#""description":   "é \u00e9""#, "say done", "/* last */", "\r\n", "\u{feff}"] {
            assert_eq!(merged.contains(kept), mine.contains(kept), "{merged}");
        }
        run(&scratch, "uninstall codex").success();
        assert_eq!(scratch.read(HOOKS), mine);
    }
}

#[test]
fn edits_made_since_the_install_are_kept() {
    let scratch = Scratch::folder();
    scratch.write(HOOKS, MINE);
    run(&scratch, "install codex").success();
    scratch.write(HOOKS, scratch.read(HOOKS).replace("say done", "say later"));

    run(&scratch, "install codex").success();
    run(&scratch, "uninstall codex").success();

    let left = scratch.read(HOOKS);
    assert!(["// Mine.", "say later", "/* last */"].iter().all(|kept| left.contains(kept)), "{left}");
    assert!(!left.contains("bearing") && !left.contains("SessionStart"), "{left}");
}

#[test]
fn an_old_entry_is_replaced_and_its_neighbour_stays_first() {
    let scratch = Scratch::folder();
    let old = r#"{"hooks": {"Stop": [{"hooks": [{"command": "/old/bearing-hook-codex stop"}, {"command": "mine"}]}]}}"#;
    scratch.write(HOOKS, old);

    run(&scratch, "install codex").success();

    let stop = &scratch.read(HOOKS).parse::<Value>().unwrap()["hooks"]["Stop"];
    assert_eq!(stop[0], serde_json::json!({ "hooks": [{ "command": "mine" }] }));
    assert_eq!(stop.to_string().matches("bearing-hook-").count(), 1);
}

#[test]
fn a_file_that_cannot_be_parsed_is_reported_and_left_alone() {
    let rows: [(&[u8], &str); 5] = [
        (b"{\n\"hooks\": {", "line 2"),
        (b"{'hooks': {}}", "not JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"hooks\": []}", "`hooks` is not an object"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
    ];
    let scratch = Scratch::folder();
    for (broken, cause) in rows {
        scratch.write(HOOKS, broken);
        let reported = contains("hooks.json was left as it is").and(contains(cause));
        run(&scratch, "install codex skills").code(2).stderr(reported).stdout(contains("Skills"));
        assert_eq!(fs::read(scratch.repo.join(HOOKS)).unwrap(), broken);
        assert_eq!(scratch.sh("ls -A ~/.codex"), "hooks.json");
    }
}

#[test]
fn a_linked_file_stays_a_link_with_its_mode() {
    let scratch = Scratch::folder();
    scratch.sh("cd; mkdir .codex; echo '{}' > real.json; chmod 600 real.json; ln -s ../real.json .codex/hooks.json");
    run(&scratch, "install codex").success();
    scratch.sh("cd; test -L .codex/hooks.json; grep -q bearing real.json; ls -l real.json | grep -q '^-rw-------'");
}

#[test]
fn kimis_other_plugins_stay_listed() {
    let (scratch, list) = (Scratch::folder(), "../.kimi-code/plugins/installed.json");
    scratch.write(list, r#"{"version": 1, "plugins": [{"id": "mine"}]}"#);
    run(&scratch, "install kimi").success();
    let rewritten: Value = scratch.read(list).parse().unwrap();
    scratch.write(list, rewritten.to_string());

    run(&scratch, "uninstall kimi").success();

    assert_eq!(scratch.read(list), r#"{"plugins":[{"id":"mine"}],"version":1}"#);
}

#[test]
fn a_place_that_cannot_be_written_fails_that_host_alone_and_whole() {
    let rows = [
        ("echo '{}' > hooks.json; chmod a-w hooks.json", "read-only"),
        ("mkdir ../store; echo '{}' > ../store/h; ln -s ../store/h hooks.json; chmod a-w ../store", "read-only"),
        ("ln -s ../gone/hooks.json hooks.json", "leads nowhere"),
        ("touch skills", "not a folder"),
    ];
    for (setup, cause) in rows {
        let scratch = Scratch::folder();
        scratch.sh(&format!("mkdir ~/.codex; cd ~/.codex; {setup}"));
        let before = scratch.sh("ls -lR ~/.codex");
        run(&scratch, "install codex grok").code(2).stderr(contains(cause)).stdout(contains("Grok Build: installed"));
        assert_eq!(scratch.sh("ls -lR ~/.codex"), before);
        scratch.sh("chmod -R u+w ~");
    }
}

#[test]
fn codexs_trust_in_bearing_goes_and_its_trust_in_other_hooks_follows_them() {
    let (scratch, config) = (Scratch::folder(), "../.codex/config.toml");
    run(&scratch, "install codex").success();
    let mut hooks: Value = scratch.read(HOOKS).parse().unwrap();
    hooks["hooks"]["PreToolUse"].as_array_mut().unwrap().push(serde_json::json!({ "hooks": [{ "command": "mine" }] }));
    scratch.write(HOOKS, hooks.to_string());
    let file = scratch.home.join(".codex/hooks.json");
    let table =
        |at: &str, hash: &str| format!("\r\n[hooks.state.\"{}:{at}\"]\r\ntrusted_hash = '{hash}'\r\n", file.display());
    let (head, tail) =
        ("model = 'm' # Mine.\r\n", "# Also mine.\r\n[hooks.state.'/other.json:stop:0:0']\r\nenabled = true");
    let ours = [table("pre_tool_use:0:0", "a"), table("stop:0:0", "b")];
    scratch.write(config, [head, &ours[0], &table("pre_tool_use:1:0", "mine"), &ours[1], tail].concat());

    run(&scratch, "uninstall").success();

    assert_eq!(scratch.read(config), [head, &table("pre_tool_use:0:0", "mine"), tail].concat());
}

#[test]
fn claudes_notes_about_the_plugin_go_with_it() {
    let scratch = Scratch::folder();
    run(&scratch, "install claude").success();
    scratch.write("../.claude.json", r#"{"pluginUsage": {"mine@x": {}, "bearing@skills-dir": {}}, "theme":  "dark"}"#);
    run(&scratch, "uninstall").success();
    assert_eq!(scratch.read("../.claude.json"), r#"{"pluginUsage": {"mine@x": {}}, "theme":  "dark"}"#);
}
