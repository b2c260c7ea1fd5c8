//! `bearing replay`, on transcripts that Claude Code 2.1.358 and Codex 0.177.4 wrote, cut down to their calls.

#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

const CLAUDE: &str = include_str!("transcripts/claude.jsonl");
const CODE_MODE: &str = include_str!("transcripts/codex-code-mode.jsonl");
const FUNCTIONS: &str = include_str!("transcripts/codex-functions.jsonl");

fn save(shop: &Scratch, path: &str, transcript: &str) {
    shop.write(shop.home.join(path), transcript.replace("{repo}", shop.repo.to_str().unwrap()));
}

fn replay(shop: &Scratch) -> Value {
    serde_json::from_slice(&shop.bearing(&["replay", "--json"]).assert().success().get_output().stdout).unwrap()
}

fn shell_call(id: &str, command: &str) -> String {
    let block = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
    format!("{}\n", json!({ "type": "assistant", "cwd": "{repo}", "message": { "content": [block] } }))
}

#[test]
fn counts_the_stops_of_both_hosts_and_changes_nothing() {
    let shop = Scratch::shop("echo \"[[check]]\nname = 'test'\nrun = 'true'\" > bearing.toml");
    save(&shop, ".claude/projects/shop/one.jsonl", CLAUDE);
    save(&shop, ".claude/projects/shop/one/subagents/two.jsonl", &shell_call("a", "git commit -m x && git push"));
    save(&shop, ".codex/sessions/2027/01/02/one.jsonl", CODE_MODE);
    save(&shop, ".codex/sessions/2027/01/02/two.jsonl", FUNCTIONS);
    let everything = || shop.sh("find .. -type f -exec cksum {} + | sort");
    let before = everything();

    let report = replay(&shop);
    assert_eq!((&report["transcripts"], &report["calls"]), (&json!(4), &json!(12)), "{report:#}");
    let rule = |id: &str| report["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == id).unwrap().clone();
    assert_eq!(
        (&rule("work.discard")["stops"], &rule("work.discard")["rests_on_todays_files"]),
        (&json!(3), &json!(true))
    );
    assert_eq!(
        (&rule("secret.read")["stops"], &rule("secret.read")["rests_on_todays_files"]),
        (&json!(1), &json!(false))
    );
    assert_eq!(everything(), before);
}

#[test]
fn says_what_rests_on_todays_files_or_cannot_be_judged() {
    let shop = Scratch::repo(&[("src/app.js", "")]);
    save(&shop, ".codex/sessions/clean.jsonl", FUNCTIONS);
    save(&shop, ".codex/sessions/computed.jsonl", &CODE_MODE.replace("['git reset --hard', 'false']", "load('all')"));
    save(&shop, ".claude/projects/gone.jsonl", &CLAUDE.replace("{repo}", "{repo}/gone"));
    let report = replay(&shop);
    let counts = ["stops", "calls_in_missing_folders", "unreadable_calls"].map(|key| report[key].clone());
    assert_eq!(counts, [0, 4, 1], "{report:#}");
    shop.bearing(&["replay"]).assert().stdout(contains("pass today, and may have been stopped then: 2"));
}

#[test]
fn a_resumed_session_counts_once_and_a_broken_line_is_reported() {
    let shop = Scratch::shop("");
    save(&shop, ".claude/projects/one.jsonl", &format!("\u{feff}{}", CLAUDE.replace('\n', "\r\n\r\n")));
    save(&shop, ".claude/projects/resumed.jsonl", &format!("{CLAUDE}{{\"type\":\"tool_use\",\"na"));
    let report = replay(&shop);
    assert_eq!([&report["calls"], &report["stops"], &report["unreadable_lines"]], [4, 2, 1]);
}

#[test]
fn follows_the_hosts_variables_and_masks_its_examples() {
    let shop = Scratch::shop("");
    let token = ["ghp", "R7kq2ZxW9mLp4TnB8vYc3HdJ6sFg1QaE5uXo"].join("_");
    save(
        &shop,
        "elsewhere/projects/one.jsonl",
        &shell_call("a", &format!("git push -f https://{token}@example.test/x main")),
    );
    for args in [&["replay"][..], &["replay", "--json"]] {
        let done = shop.bearing(args).env("CLAUDE_CONFIG_DIR", shop.home.join("elsewhere")).assert().success();
        done.stdout(contains("git push -f").and(contains(&token).not()));
    }
}

#[test]
fn nothing_to_read_is_an_error_that_names_the_cause() {
    let shop = Scratch::shop("");
    shop.bearing(&["replay"]).assert().code(2).stderr(contains("no transcripts in").and(contains(".codex/sessions")));
    shop.bearing(&["replay", "missing.jsonl"]).assert().code(2).stderr(contains("missing.jsonl cannot be read"));
    shop.bearing(&["replay", "README.md"]).assert().code(2).stderr(contains("no Claude Code or Codex session"));
}
