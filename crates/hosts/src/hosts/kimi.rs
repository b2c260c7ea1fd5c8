//! Kimi Code. Only a nested deny blocks, and at stop the same deny continues.

use super::prelude::*;

pub static KIMI: Host = Host {
    name: "kimi",
    title: "Kimi Code",
    programs: &["kimi"],
    package: Some("@moonshot-ai/kimi-code"),
    verified: Some("2.11.1"),
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[SessionStart, Prompt],
        notice_at: &[Prompt],
        compaction: Compaction::Signalled,
        continuation: Continuation::Interactive,
        continuation_is_prompt: false,
        continues_subagents: false,
        identifies_subagents: true,
        fails_closed: false,
        shows_skill_descriptions: true,
    },
    shell_markers: &["KIMI_CODE_SESSION_ID"],
    off: OffSwitches {
        settings: &["~/.kimi-code/config.toml"],
        keys: &["hooks"],
        paths: &["~/.kimi-code/plugins", "/etc/kimi/code"],
        commands: &[],
        flags: &[],
        variables: &["KIMI_CODE_HOME"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("Bash", Shape::Shell { dir: &["cwd"] }),
        ("Write", Shape::Write { path: "path", content: "content" }),
        ("Edit", Shape::Edit { path: "path", old: "old_string", new: "new_string" }),
        ("Read", Shape::Read { path: "path" }),
        ("ReadMediaFile", Shape::Read { path: "path" }),
        ("Grep", Shape::Search { path: "path", glob: "glob", lines: false }),
    ],
    mcp: McpNames::Prefixed("mcp__"),
};

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let agent = payload.text("agent_id").filter(|id| id != "main");
    let detail = match kind {
        SessionStart if payload.is_event("PostCompact") => Detail::Compacted,
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: agent.is_none() },
        PreTool => Detail::PreTool(payload.call(&TOOLS, "tool_call_id")?),
        PostTool if payload.reports_failure() && !command_ran(payload) => Detail::Irrelevant,
        PostTool => Detail::PostTool(payload.call(&TOOLS, "tool_call_id")?),
        // Its own subagent events carry no id, so the start and the stop of a subagent's turn stand in for them.
        SubagentStart if agent.is_some() => Detail::SubagentStart { session: None },
        SubagentStop | Stop if agent.is_some() => Detail::SubagentStop,
        SubagentStart | SubagentStop => Detail::Irrelevant,
        Stop => Detail::Stop { ending: Ending::Finished, continued: payload.flag("stop_hook_active") },
    };
    Ok(Event { agent, ..payload.event(detail)? })
}

/// The failure event also follows a deny, and only the last line of its message tells the two apart.
fn command_ran(payload: &Payload<'_>) -> bool {
    let error: Value = payload.get("error").unwrap_or_default();
    let last_line = error.get("message").and_then(Value::as_str).and_then(|message| message.lines().next_back());
    last_line.is_some_and(|line| line.starts_with("Command failed with exit code"))
}

fn write(out: &Outgoing<'_>) -> Value {
    let specific = match &out.answer {
        Answer::Silent => Value::Null,
        Answer::Context(text) => json!({ "additionalContext": text }),
        Answer::Ask(reason) | Answer::Deny(reason) | Answer::Continue(reason) => {
            json!({ "permissionDecision": "deny", "permissionDecisionReason": reason })
        }
    };
    json!({ "hookSpecificOutput": specific, "message": out.notice })
}

static HEADLESS: Headless = Headless {
    levels: &["low", "medium", "high", "xhigh", "max"],
    start,
    at_work: &[r#""role":"assistant""#],
    read: said,
    usage: Some(UsageFiles { find: session_logs, read: used }),
};

/// Only an agent's definition can take tools away.
const READER: &str = "---\nname: bearing-reader\ndescription: Reads and judges, and changes nothing.\n\
    tools: [Read, Grep, Glob]\n---\n\nFollow the brief that you are given. You can read and search files.\n";

fn start(request: &Request<'_>) -> Start {
    let start = Start::with(&["-p", "--stdin", "--output-format", "stream-json"]);
    let start = start.option("--model", request.model).variable("KIMI_MODEL_THINKING_EFFORT", request.level);
    let reader = format!("{}/bearing-reader.md", request.scratch);
    match request.access {
        Access::Write => start,
        Access::ReadOnly => Start { files: vec![(reader.clone(), READER)], ..start.and(&["--agent-file", &reader]) },
    }
}

fn said(output: &str) -> Said {
    let last = headless::events(output, "/role", "assistant").next_back();
    Said { answer: last.as_ref().map(headless::content), ..Said::default() }
}

fn session_logs(request: &Request<'_>, output: &str) -> Option<(String, String)> {
    let session =
        headless::text(&headless::events(output, "/type", "session.resume_hint").next_back()?, "/session_id")?;
    Some((request.home.to_owned(), format!("sessions/*/{session}/agents/*/wire.jsonl")))
}

fn used(log: &str) -> Option<Tokens> {
    let input = ["/usage/inputOther", "/usage/inputCacheRead", "/usage/inputCacheCreation"];
    let records = headless::events(log, "/type", "usage.record");
    records.filter_map(|record| Tokens::at(&record, &input, &["/usage/output"])).reduce(Add::add)
}
