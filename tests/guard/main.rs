//! The guard's verdicts, through the real hook binary. Every case is text, and none is ever run.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod cases;
mod examples;
mod properties;
mod state;
mod syntax;

use bearing_testkit::Scratch;
use serde_json::{Value, json};

/// The reason that Claude Code would be given for stopping a call, or `None` if it goes ahead.
fn stop_reason(place: &Scratch, tool: &str, input: &Value) -> Option<String> {
    let event = place.event("PreToolUse", json!({ "tool_name": tool, "tool_input": input, "tool_use_id": "call" }));
    let reply = place.hook("claude", "pre-tool", &event);
    reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(str::to_owned)
}

fn stops(place: &Scratch, command: &str) -> bool {
    stop_reason(place, "Bash", &json!({ "command": command })).is_some()
}

/// Checks a table of commands, one a line, each after `stop` or `pass`. `⏎` stands for a line break.
#[track_caller]
fn assert_verdicts(place: &Scratch, table: &str) {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#'));
    let wrong = rows.filter_map(|row| {
        let (expected, command) = row.split_once(' ').unwrap();
        assert!(matches!(expected, "stop" | "pass"), "{row}");
        let reason = stop_reason(place, "Bash", &json!({ "command": command.replace('⏎', "\n") }));
        (reason.is_some() != (expected == "stop")).then(|| format!("{row}\n    {}", reason.unwrap_or_default()))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "wrong verdicts:\n{}", wrong.join("\n"));
}
