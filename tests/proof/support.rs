use std::thread::sleep;
use std::time::Duration;

use bearing_testkit::Scratch;
use serde_json::{Value, json};

/// Passes while `app.js` does not say "bug", and counts its runs outside the project.
pub const CHECK: &str = "[[check]]\nname = 'test'\nrun = 'echo run >> ../runs; echo looked; ! grep -q bug app.js'\n";

pub fn project(config: &str) -> Scratch {
    Scratch::repo(&[("bearing.toml", config), ("app.js", "ok\n"), ("app.test.js", "test\n"), ("README.md", "# Shop\n")])
}

pub fn running(command: &str) -> Scratch {
    project(&format!("[[check]]\nname = 'test'\nrun = '''{command}'''\n"))
}

/// Made of pieces, so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["ghp_", "R8kQ2vLm9XwT4bNc", "7YdF1hJs6PzA3eUg5KoW"].concat()
}

/// Runs `bearing`, checks its exit status and returns all that it printed.
#[track_caller]
pub fn says(scratch: &Scratch, args: &[&str], status: i32) -> String {
    let done = scratch.bearing(args).assert().code(status);
    String::from_utf8_lossy(&[&done.get_output().stdout[..], &done.get_output().stderr].concat()).into_owned()
}

#[track_caller]
pub fn json_of(scratch: &Scratch, args: &[&str]) -> Value {
    serde_json::from_slice(&scratch.bearing(args).arg("--json").output().unwrap().stdout).unwrap()
}

#[track_caller]
pub fn standing(scratch: &Scratch) -> String {
    json_of(scratch, &["status"])["checks"][0]["state"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[track_caller]
pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    assert!((0..2000).any(|_| holds() || (sleep(Duration::from_millis(10)), false).1), "never saw {what}");
}

pub fn prompt(scratch: &Scratch) -> Value {
    scratch.hook("claude", "prompt", &scratch.event("UserPromptSubmit", json!({ "prompt": "Go on" })))
}

pub fn stop(scratch: &Scratch) -> Value {
    scratch.hook("claude", "stop", &scratch.event("Stop", json!({ "stop_hook_active": false })))
}
