//! Cursor, written from its documentation and others' reports. It has never been run with Bearing.

use std::path::PathBuf;

use super::prelude::*;

pub static CURSOR: Host = Host {
    name: "cursor",
    title: "Cursor",
    programs: &["cursor-agent", "cursor"],
    package: None,
    verified: None,
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[SessionStart, PostTool],
        notice_at: &[],
        compaction: Compaction::Signalled,
        continuation: Continuation::Interactive,
        continuation_is_prompt: true,
        continues_subagents: true,
        identifies_subagents: false,
        // `failClosed` also blocks on silence, and the `allow` that it needs might skip Cursor's own prompt.
        fails_closed: false,
        shows_skill_descriptions: true,
    },
    shell_markers: &["CURSOR_AGENT"],
    off: OffSwitches {
        settings: &[],
        keys: &[],
        paths: &["~/.cursor/hooks.json", "~/.cursor/plugins", ".cursor/hooks.json", "/etc/cursor"],
        commands: &[],
        flags: &[],
        variables: &[],
    },
    headless: None,
    wire: Wire { tools: &TOOLS, read, write, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("Shell", Shape::Shell { dir: &["cwd", "working_directory"] }),
        ("Write", Shape::Write { path: "file_path", content: "content" }),
        ("Delete", Shape::Delete { path: "file_path" }),
        ("Read", Shape::Read { path: "file_path" }),
        ("Grep", Shape::Search { path: "file_path", glob: "glob", lines: true }),
    ],
    mcp: McpNames::Prefixed("MCP:"),
};

pub(super) fn sent(payload: &Payload<'_>) -> bool {
    payload.has("cursor_version")
}

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart if payload.is_event("preCompact") => Detail::Compacted,
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: true },
        PreTool => Detail::PreTool(call(payload)?),
        PostTool if payload.is("failure_type", "permission_denied") => Detail::Irrelevant,
        PostTool => Detail::PostTool(call(payload)?),
        SubagentStart => Detail::SubagentStart { session: None },
        SubagentStop => Detail::SubagentStop,
        Stop => Detail::Stop {
            ending: if payload.is("status", "completed") { Ending::Finished } else { Ending::Interrupted },
            continued: payload.get::<u64>("loop_count").is_some_and(|count| count > 0),
        },
    };
    let root = payload.get::<Vec<PathBuf>>("workspace_roots").and_then(|roots| roots.into_iter().next());
    // A window with no folder open has neither, and the hook's own folder is all that is left.
    let cwd = payload.text("cwd").map(PathBuf::from).or_else(|| root.clone()).unwrap_or_else(|| ".".into());
    let event = payload.event_in(cwd, detail);
    let session = payload.text("conversation_id").unwrap_or(event.session);
    Ok(Event { session, agent: payload.text("subagent_id"), root, ..event })
}

fn call(payload: &mut Payload<'_>) -> Result<Call, Fault> {
    if payload.is_event("beforeShellExecution") {
        return Ok(Call { id: None, action: Action::Shell { command: payload.required("command")?, dir: None } });
    }
    if let Some(input) = payload.input.as_str().and_then(|text| serde_json::from_str(text).ok()) {
        payload.input = input;
    }
    if payload.is_event("beforeMCPExecution") {
        let (server, name) = (payload.text("mcp_server_name"), payload.required("tool_name")?);
        return Ok(Call { id: None, action: tools::mcp(server.as_deref(), &name, payload.input.take()) });
    }
    // A listing of files is a `Grep` with no pattern.
    if payload.is("tool_name", "Grep") && payload.input.get("pattern").is_none_or(|pattern| pattern == "") {
        return Ok(Call { id: payload.text("tool_use_id"), action: Action::Other { name: "Grep".into() } });
    }
    payload.call(&TOOLS, "tool_use_id")
}

fn write(out: &Outgoing<'_>) -> Value {
    match &out.answer {
        Answer::Silent => Value::Null,
        Answer::Context(text) => json!({ "additional_context": text }),
        // Its command-line version gives the model only `user_message`.
        Answer::Ask(reason) | Answer::Deny(reason) => {
            json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
        }
        Answer::Continue(reason) => json!({ "followup_message": reason }),
    }
}
