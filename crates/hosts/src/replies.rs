//! The reply forms that several hosts share.

use bearing_model::{Answer, EventKind};
use serde_json::{Value, json};

use crate::Outgoing;

/// Null fields are left out, because Claude Code discards a reply that has one. An empty object is silence.
pub fn render(mut reply: Value) -> String {
    let Some(fields) = reply.as_object_mut() else { return String::new() };
    fields.retain(|_, value| !value.is_null());
    if fields.is_empty() { String::new() } else { format!("{reply}\n") }
}

/// Claude Code's form, which Codex and Grok also read. Codex discards a reply with any other field.
pub fn nested(out: &Outgoing<'_>) -> Value {
    let event = event_name(out);
    let decision = |decision: &str, reason: &str| {
        json!({
            "hookEventName": event,
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        })
    };
    let specific = match &out.answer {
        Answer::Silent => Value::Null,
        Answer::Context(text) => json!({ "hookEventName": event, "additionalContext": text }),
        Answer::Ask(reason) => decision("ask", reason),
        Answer::Deny(reason) => decision("deny", reason),
        Answer::Continue(reason) => {
            return json!({ "decision": "block", "reason": reason, "systemMessage": out.notice });
        }
    };
    json!({ "hookSpecificOutput": specific, "systemMessage": out.notice })
}

fn event_name(out: &Outgoing<'_>) -> &'static str {
    match out.kind {
        EventKind::SessionStart => "SessionStart",
        EventKind::Prompt => "UserPromptSubmit",
        EventKind::PreTool => "PreToolUse",
        EventKind::PostTool if out.after_failure => "PostToolUseFailure",
        EventKind::PostTool => "PostToolUse",
        EventKind::SubagentStart => "SubagentStart",
        EventKind::SubagentStop => "SubagentStop",
        EventKind::Stop => "Stop",
    }
}

/// Bearing's own form, for the JavaScript in `plugin-manifests/` that carries events to the hook.
pub fn carried(out: &Outgoing<'_>) -> Value {
    let (key, text) = match &out.answer {
        Answer::Silent => return json!({ "notice": out.notice }),
        Answer::Context(text) => ("context", text),
        Answer::Ask(reason) => ("ask", reason),
        Answer::Deny(reason) => ("deny", reason),
        Answer::Continue(reason) => ("resume", reason),
    };
    json!({ key: text, "notice": out.notice })
}
