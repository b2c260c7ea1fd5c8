//! `bearing improve`.

use serde_json::json;

use crate::site::{LINEUP, REPAIR, Site, has, plan};

/// Shows a command to the hook, which stops it, and returns its code. Nothing runs it.
fn stopped(site: &Site, command: &str) -> String {
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": command });
    site.hook("codex", "pre-tool", &site.event("PreToolUse", call));
    let log = site.json("log", 0);
    let entry = log.as_array().unwrap().iter().find(|entry| entry["action"] == command).unwrap();
    entry["code"].as_str().unwrap().to_owned()
}

fn approve(site: &Site, command: &str) {
    let screen = site.at_terminal(&["approve", &stopped(site, command)], "y\n");
    assert_eq!(screen.status, 0, "{}", screen.text);
}

#[test]
fn with_too_little_data_it_says_so_and_it_changes_nothing() {
    let site = Site::bare(LINEUP);
    let files = || site.sh("find .. | sort; find .. -type f -exec cksum {} + | sort");
    let before = files();
    has(site.says("improve", 0), &["Too little data", "the log has 0", "(0 finished)"]);
    assert_eq!(files(), before);
}

#[test]
fn a_rule_that_is_always_approved_comes_with_a_line_that_quiets_it() {
    let site = Site::bare(LINEUP);
    let habits = || site.json("improve", 0)["always_approved"].as_array().unwrap().clone();
    for tag in 1..=5 {
        assert!(habits().is_empty());
        approve(&site, &format!("npm publish --tag t{tag}"));
    }
    let line = habits()[0]["config"].as_str().unwrap().to_owned();
    has(site.says("improve", 0), &["approved 5 times", &line]);

    let code = stopped(&site, "npm publish --tag never");
    assert!(habits().is_empty());
    site.at_terminal(&["approve", &code], "y\n");
    assert_eq!(habits().len(), 1);

    site.write("../.config/bearing/config.toml", format!("[guard]\n{line}\n"));
    site.bearing(&["check", "npm publish"]).assert().success();
    assert!(habits().is_empty());
}

#[test]
fn finished_journeys_are_measured() {
    let mut site = Site::bare(LINEUP);
    site.act("T1.1", "true");
    site.act("review.2", REPAIR);
    site.act("repair", "echo resets >> src/a.js");
    for topic in ["one", "two", "three"] {
        assert!(site.json("improve", 0)["journeys"].is_null());
        site.sh("git checkout -q src; rm -f src/c.js");
        site = site.mapped(topic, &plan("Explorer Journey")).approved();
        site.says("run", 0);
    }
    let report = site.says("improve", 0);
    has(report, &["first attempt: 8 of 9", "repair: 1 of 3", "466 (1400 for 3)", "1 of 7 runs: grep done src/a.js\n"]);
}
