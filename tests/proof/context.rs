//! The session's context, and what the three turn events cost.

use std::env;
use std::fs;

use assert_cmd::Command;
use bearing_testkit::{Scratch, binaries};
use serde_json::{Value, json};

use crate::support::*;

const RULE: &str = "Done means that `bearing verify` passed";

fn start(scratch: &Scratch, host: &str) -> Value {
    scratch.hook(host, "session-start", &scratch.event("SessionStart", json!({ "source": "startup" })))
}

/// How many git processes one event starts.
fn git_calls(shop: &Scratch, event: &str, name: &str) -> usize {
    shop.write(
        "../shim/git.sh",
        format!("#!/bin/sh\necho >> \"$HOME/calls\"\nexec {} \"$@\"\n", shop.sh("command -v git")),
    );
    fs::rename(shop.home.join("shim/git.sh"), shop.home.join("shim/git")).unwrap();
    shop.write("../calls", "");
    let mut hook = Command::from_std(shop.command(binaries().join("bearing-hook-claude")));
    hook.env("PATH", env::join_paths([shop.home.join("shim"), binaries()]).unwrap()).arg(event);
    hook.write_stdin(shop.event(name, json!({ "prompt": "Go on" })).to_string()).assert().success();
    shop.read("../calls").len()
}

#[test]
fn a_session_gets_the_protocol_and_a_short_brief() {
    let shop = project(CHECK);
    shop.sh("echo x >> app.js; bearing handoff --next 'Add the refund test'");
    for host in ["claude", "codex", "kimi", "gemini"] {
        let reply = start(&shop, host);
        let context = reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        let (protocol, brief) = context.rsplit_once("\n\n").unwrap();
        assert!(
            protocol.starts_with("# Bearing") && protocol.contains(RULE) && brief.lines().count() <= 5,
            "{context}"
        );
        assert_has(brief, &["Branch main", "Uncommitted: app.js", "Checks: test", "Add the refund test"]);
    }
}

#[test]
fn grok_gets_it_with_the_first_tool_call_of_each_agent() {
    let shop = project(CHECK);
    let send = |event, session: &str, mut fields: Value| {
        fields["sessionId"] = session.into();
        fields["session_id"] = session.into();
        shop.hook("grok", event, &shop.event("", fields)).to_string()
    };
    let tool = |session| {
        let input = json!({ "command": "ls" });
        send(
            "pre-tool",
            session,
            json!({ "hookEventName": "pre_tool_use", "toolName": "run_terminal_command", "toolInput": input }),
        )
    };
    send("session-start", "main", json!({ "hookEventName": "session_start", "source": "new" }));
    assert_has(tool("main"), &[RULE]);
    send("subagent-start", "main", json!({ "hookEventName": "subagent_start", "subagentId": "child" }));
    assert!(!tool("main").contains(RULE));
    assert_has(tool("child"), &[RULE]);
}

#[test]
fn it_comes_again_with_the_prompt_after_a_compaction() {
    for (host, compacted) in [("kimi", "PostCompact"), ("gemini", "PreCompress")] {
        let shop = project(CHECK);
        let asked = shop.event("UserPromptSubmit", json!({ "prompt": "Go" }));
        start(&shop, host);
        assert_eq!(shop.hook(host, "prompt", &asked), Value::Null);
        shop.hook(host, "session-start", &shop.event(compacted, json!({ "trigger": "manual" })));
        assert_has(shop.hook(host, "prompt", &asked), &[RULE]);
    }
}

#[test]
fn a_subagent_gets_the_protocol() {
    let shop = project(CHECK);
    assert_has(
        shop.hook("claude", "subagent-start", &shop.event("SubagentStart", json!({ "agent_id": "a" }))),
        &[RULE],
    );
}

#[test]
fn an_inactive_project_hears_nothing_and_starts_no_git() {
    let shop = Scratch::repo(&[("app.js", "")]);
    assert_eq!(start(&shop, "claude"), Value::Null);
    prompt(&shop);
    shop.write("app.js", "new");
    assert_eq!(stop(&shop), Value::Null);
    assert_eq!([git_calls(&shop, "session-start", "SessionStart"), git_calls(&shop, "stop", "Stop")], [0, 0]);
}

#[test]
fn everyday_turn_events_start_one_git_each() {
    let shop = project(CHECK);
    // What is learned from the index is kept only once its time stamp has settled.
    eventually("one call at session start", || {
        git_calls(&shop, "session-start", "SessionStart") == 1 && git_calls(&shop, "stop", "Stop") == 1
    });
    assert_eq!(git_calls(&shop, "prompt", "UserPromptSubmit"), 1);
    shop.write("app.js", "new");
    assert_eq!(git_calls(&shop, "stop", "Stop"), 1);
    says(&shop, &["verify"], 0);
    assert_eq!(git_calls(&shop, "stop", "Stop"), 1);
}
