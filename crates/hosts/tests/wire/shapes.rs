//! Tool shapes and faults that no capture shows.

use bearing_hosts::*;
use bearing_model::EventKind::{PostTool, PreTool, SessionStart, Stop};
use bearing_model::{Detail, Ending};
use serde_json::{Value, json};

fn payload(tool: &str, input: &Value) -> Value {
    json!({ "session_id": "s", "cwd": "/p", "tool_name": tool, "toolName": tool, "tool_input": input })
}

fn action(host: &'static Host, payload: &Value) -> Result<Value, Unreadable> {
    let Detail::PreTool(call) = host.parse(PreTool, payload.to_string().as_bytes())?.event.detail else { panic!() };
    Ok(json!(call.action))
}

#[test]
fn each_shape_gives_its_action() {
    let shell = |command: &str, dir: Option<&str>| json!({ "tool": "shell", "command": command, "dir": dir });
    let other = |name: &str| json!({ "tool": "other", "name": name });
    let search = |path: &str| json!({ "tool": "search", "pattern": "k", "path": path, "glob": null });
    let lines_in = |paths: &[&str]| json!({ "pattern": "k", "paths": paths, "output_mode": "content" });
    let rows = [
        (&CLAUDE, "Monitor", json!({ "ws": {} }), other("Monitor")),
        (&CLAUDE, "PowerShell", json!({ "command": "ri x" }), json!({ "tool": "opaque", "text": "ri x" })),
        (&CLAUDE, "Grep", json!({ "pattern": "k", "path": ".env", "output_mode": "content" }), search(".env")),
        (
            &CLAUDE,
            "MultiEdit",
            json!({ "file_path": "a", "edits": [{ "old_string": "1", "new_string": "2" }] }),
            json!({ "tool": "edit", "path": "a", "replacements": [{ "old": "1", "new": "2" }] }),
        ),
        (&CLAUDE, "NewTool", json!(7), other("NewTool")),
        (&CLAUDE, "Publish", json!({ "command": "x" }), other("Publish")),
        (&CLAUDE, "RunInTerminal", json!({ "command": "x", "cwd": "d" }), shell("x", Some("d"))),
        (&CODEX, "exec_command", json!({ "cmd": "x" }), shell("x", None)),
        (&CLAUDE, "mcp__shell__run", json!({ "command": "x" }), shell("x", None)),
        (
            &CLAUDE,
            "mcp__redis__execute",
            json!({ "command": "x" }),
            json!({ "tool": "mcp", "server": "redis", "name": "execute", "arguments": { "command": "x" } }),
        ),
        (
            &KIMI,
            "Write",
            json!({ "path": "a", "content": "x", "mode": "append" }),
            json!({ "tool": "write", "path": "a", "content": "x", "append": true }),
        ),
        (&KIMI, "Grep", json!({ "pattern": "k", "output_mode": "count_matches" }), other("Grep")),
        (&COPILOT, "Grep", lines_in(&[".env"]), search(".env")),
        (&COPILOT, "Grep", lines_in(&["a b", ".env"]), shell("rg -e k -- 'a b' .env", None)),
        (&OPENCODE, "bash", json!({ "command": "x", "workdir": "d" }), shell("x", Some("d"))),
        (&PI, "read", json!({ "path": "file:///a%20b" }), json!({ "tool": "read", "path": "/a b" })),
        (&PI, "read", json!({ "path": "~/.ssh/id" }), json!({ "tool": "read", "path": "/h/.ssh/id" })),
        (&CURSOR, "Shell", json!({ "command": "x", "cwd": "", "working_directory": "d" }), shell("x", Some("d"))),
        (&CURSOR, "Delete", json!({ "file_path": "a" }), json!({ "tool": "delete", "path": "a" })),
        (&CURSOR, "Grep", json!({ "glob": "*" }), other("Grep")),
        (&CURSOR, "MCP:q", json!("{}"), json!({ "tool": "mcp", "server": null, "name": "q", "arguments": {} })),
    ];
    for (host, tool, input, expected) in rows {
        let mut payload = payload(tool, &input);
        payload["home"] = "/h".into();
        assert_eq!(action(host, &payload).unwrap(), expected, "{host:?} {tool}");
    }
}

#[test]
fn every_host_reads_its_probe_as_a_shell_command() {
    for host in ALL {
        let probe = host.probe("ls", "/p".as_ref()).parse().unwrap();
        assert_eq!(action(host, &probe).unwrap()["command"], "ls", "{host:?}");
    }
}

#[test]
fn a_known_tool_with_the_wrong_shape_is_an_error_that_names_the_key() {
    let rows = [
        ("Bash", json!({}), "command"),
        ("Bash", json!({ "command": ["rm", "x"] }), "command"),
        ("Bash", json!("rm x"), "command"),
        ("Monitor", Value::Null, "command"),
        ("Write", json!({ "path": "a", "content": "" }), "file_path"),
        ("Edit", json!({ "file_path": "a", "edits": [7] }), "old_string"),
    ];
    for (tool, input, key) in rows {
        let error = action(&CLAUDE, &payload(tool, &input)).unwrap_err();
        assert_eq!(error.to_string(), format!("the input of {tool} has no usable `{key}`"));
    }
}

#[test]
fn input_that_is_no_event_is_an_error() {
    for host in ALL {
        for input in [&b""[..], b"[]", b"null", b"{}", b"{\"cwd\": \"/p\"", b"\xff"] {
            assert!(host.parse(PreTool, input).is_err(), "{host:?} {input:?}");
        }
    }
}

#[test]
fn fields_that_are_new_or_of_another_type_are_harmless() {
    let mut payload = payload("Bash", &json!({ "command": "x", "new": [1] }));
    for key in ["agent_id", "status", "prompt", "permission_mode", "brand_new"] {
        payload[key] = json!({ "nested": [null] });
    }
    assert_eq!(action(&CLAUDE, &payload).unwrap()["command"], "x");
}

#[test]
fn what_grok_cut_short_keeps_its_path_or_its_words() {
    let cut = |tool, start: &str| {
        let mut payload = payload(tool, &start.into());
        payload["toolInputTruncated"] = true.into();
        action(&GROK, &payload).unwrap()
    };
    assert_eq!(cut("write", r#"{"file_path":"a b","content":"x"#)["path"], "a b");
    assert_eq!(cut("write", r#"{"content":"\"file_path\":\"a\"#)["tool"], "opaque");
    assert_eq!(cut("run_terminal_command", r#"{"command":"a\nrm -r b"#)["text"], "{\"command\":\"a\nrm -r b");
}

#[test]
fn cursor_is_recognised_behind_byte_order_marks_and_with_no_cwd() {
    let read = |kind, fields: &str| {
        let common = r#""cursor_version": "3", "conversation_id": "c", "workspace_roots": ["/p"], "cwd": """#;
        let received = CLAUDE.parse(kind, format!("\u{feff}\u{feff}{{{common}, {fields}}}").as_bytes()).unwrap();
        assert_eq!((received.host, &*received.event.session, &*received.event.cwd), (&CURSOR, "c", "/p".as_ref()));
        received.event.detail
    };
    assert!(matches!(read(PreTool, r#""tool_name": "Shell", "tool_input": {"command": "x"}"#), Detail::PreTool(_)));
    assert_eq!(read(PostTool, r#""failure_type": "permission_denied""#), Detail::Irrelevant);
    assert_eq!(read(SessionStart, r#""hook_event_name": "preCompact""#), Detail::Compacted);
    let stop = read(Stop, r#""status": "aborted", "loop_count": 1"#);
    assert_eq!(stop, Detail::Stop { ending: Ending::Interrupted, continued: true });
}

#[test]
fn a_call_that_kimi_did_not_run_is_no_post_tool() {
    let mut payload = payload("Bash", &json!({ "command": "x" }));
    payload["hook_event_name"] = "PostToolUseFailure".into();
    payload["error"] = json!({ "message": "Stopped: x" });
    assert_eq!(KIMI.parse(PostTool, payload.to_string().as_bytes()).unwrap().event.detail, Detail::Irrelevant);
}

#[test]
fn gemini_has_compacted_only_when_the_user_asked() {
    let read = |trigger| {
        let payload = json!({ "hook_event_name": "PreCompress", "cwd": "/p", "trigger": trigger }).to_string();
        bearing_hosts::GEMINI.parse(SessionStart, payload.as_bytes()).unwrap().event.detail
    };
    assert_eq!((read("manual"), read("auto")), (Detail::Compacted, Detail::Irrelevant));
}
