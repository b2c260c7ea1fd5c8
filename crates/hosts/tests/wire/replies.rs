//! The exact text that each host honours.

use bearing_hosts::*;
use bearing_model::EventKind::{PostTool, PreTool, SessionStart, Stop};
use bearing_model::{Answer, EventKind, Reply};
use serde_json::{Value, json};

fn parsed(text: &str) -> Value {
    if text.is_empty() { Value::Null } else { text.parse().unwrap() }
}

fn reply(host: &Host, kind: EventKind, answer: fn(String) -> Answer) -> Value {
    parsed(&host.reply(kind, &answer("R".into()).into()))
}

fn nested(decision: &str) -> Value {
    let fields =
        json!({ "hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": "R" });
    json!({ "hookSpecificOutput": fields })
}

#[test]
fn each_answer_has_its_hosts_form() {
    let block = json!({ "decision": "block", "reason": "R" });
    let context = json!({ "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": "R" } });
    let bare_context = json!({ "hookSpecificOutput": { "additionalContext": "R" } });
    let kimi = json!({ "hookSpecificOutput": { "permissionDecision": "deny", "permissionDecisionReason": "R" } });
    let gemini = json!({ "decision": "deny", "reason": "R" });
    let copilot = |decision| json!({ "permissionDecision": decision, "permissionDecisionReason": "R" });
    let cursor = json!({ "permission": "deny", "user_message": "R", "agent_message": "R" });
    let only = |key: &str| json!({ key: "R" });
    let rows = [
        // The host; deny; ask, where it differs; session context; continue.
        (&CLAUDE, nested("deny"), Some(nested("ask")), context.clone(), block.clone()),
        (&CODEX, nested("deny"), None, context, block.clone()),
        (&GROK, nested("deny"), None, Value::Null, block.clone()),
        (&KIMI, kimi.clone(), None, bare_context.clone(), kimi),
        (&GEMINI, gemini.clone(), None, bare_context, gemini),
        (&COPILOT, copilot("deny"), Some(copilot("ask")), only("additionalContext"), block),
        (&PI, only("deny"), Some(only("ask")), only("context"), only("resume")),
        (&OPENCODE, only("deny"), None, only("context"), only("resume")),
        (&CURSOR, cursor, None, only("additional_context"), only("followup_message")),
    ];
    for (host, deny, ask, context, resume) in rows {
        assert_eq!(reply(host, PreTool, Answer::Deny), deny, "{host:?}");
        assert_eq!(reply(host, PreTool, Answer::Ask), ask.unwrap_or(deny), "{host:?}");
        assert_eq!(reply(host, SessionStart, Answer::Context), context, "{host:?}");
        assert_eq!(reply(host, Stop, Answer::Continue), resume, "{host:?}");
    }
}

#[test]
fn silence_is_empty_and_only_pre_tool_blocks() {
    for host in ALL {
        for kind in EventKind::ALL {
            assert_eq!(host.reply(kind, &Reply::default()), "");
            assert_eq!(reply(host, kind, Answer::Deny).is_null(), kind != PreTool, "{host:?} {kind:?}");
        }
        // Context at stop would continue the agent in Claude Code.
        assert_eq!(reply(host, Stop, Answer::Context), Value::Null);
    }
}

#[test]
fn a_notice_goes_beside_the_answer() {
    let notice = |answer| Reply { answer, notice: Some("N".into()) };
    assert_eq!(parsed(&CODEX.reply(Stop, &notice(Answer::Silent))), json!({ "systemMessage": "N" }));
    let both = parsed(&CODEX.reply(Stop, &notice(Answer::Continue("R".into()))));
    assert_eq!(both, json!({ "decision": "block", "reason": "R", "systemMessage": "N" }));
    assert_eq!(parsed(&PI.reply(Stop, &notice(Answer::Silent))), json!({ "notice": "N" }));
    assert_eq!(COPILOT.reply(Stop, &notice(Answer::Silent)), "");
}

#[test]
fn a_deny_always_has_a_reason() {
    assert!(CODEX.reply(PreTool, &Answer::Deny(" ".into()).into()).contains("Stopped by Bearing."));
}

#[test]
fn a_reply_follows_the_event_that_it_answers() {
    let answer = |kind, event: &str, mode: &str, answer: Answer| {
        let payload = json!({ "cwd": "/p", "hook_event_name": event, "permission_mode": mode, "tool_name": "T" });
        parsed(&CLAUDE.parse(kind, payload.to_string().as_bytes()).unwrap().reply(kind, &answer.into()))
    };
    assert_eq!(answer(PreTool, "PreToolUse", "default", Answer::Ask("R".into())), nested("ask"));
    assert_eq!(answer(PreTool, "PreToolUse", "bypassPermissions", Answer::Ask("R".into())), nested("deny"));
    let advice = answer(PostTool, "PostToolUseFailure", "default", Answer::Context("R".into()));
    assert_eq!(advice["hookSpecificOutput"]["hookEventName"], "PostToolUseFailure");
}
