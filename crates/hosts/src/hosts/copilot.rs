//! GitHub Copilot CLI. It borrows Claude Code's event and tool names, with its own keys and top-level replies.

use super::prelude::*;

pub static COPILOT: Host = Host {
    name: "copilot",
    title: "Copilot CLI",
    programs: &["copilot"],
    package: Some("@github/copilot"),
    verified: Some("1.0.102"),
    can: Capabilities {
        dialog: Dialog::Unannounced,
        context_at: &[SessionStart, Prompt, PreTool, PostTool],
        notice_at: &[],
        compaction: Compaction::Signalled,
        continuation: Continuation::Always,
        continuation_is_prompt: true,
        continues_subagents: false,
        identifies_subagents: true,
        fails_closed: true,
        shows_skill_descriptions: true,
    },
    shell_markers: &["COPILOT_AGENT_SESSION_ID"],
    off: OffSwitches {
        settings: &[
            "~/.copilot/settings.json",
            "~/.copilot/config.json",
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
        ],
        keys: &["hooks", "disableAllHooks", "enabledPlugins", "extraKnownMarketplaces", "installedPlugins"],
        paths: &["~/.copilot/installed-plugins", "~/.copilot/hooks", ".github/hooks"],
        commands: &["plugin disable|uninstall", "plugin marketplace remove"],
        flags: &[],
        variables: &["COPILOT_HOME"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write, guests: &[] },
};

const WRITE: Shape = Shape::Write { path: "path", content: "file_text" };
const EDIT: Shape = Shape::Edit { path: "path", old: "old_str", new: "new_str" };
const SEARCH: Shape = Shape::Search { path: "paths", glob: "glob", lines: false };

/// Each tool has a borrowed name and a native one. The spelling of the registered event picks between them.
static TOOLS: Tools = Tools {
    known: &[
        ("Bash", Shape::Shell { dir: &[] }),
        ("bash", Shape::Shell { dir: &[] }),
        ("powershell", Shape::PowerShell),
        ("Write", WRITE),
        ("create", WRITE),
        ("Edit", EDIT),
        ("edit", EDIT),
        ("Read", Shape::Read { path: "path" }),
        ("view", Shape::Read { path: "path" }),
        ("Grep", SEARCH),
        ("grep", SEARCH),
        ("rg", SEARCH),
        // Its own scratch database, which is nobody's data.
        ("sql", Shape::Harmless),
    ],
    mcp: McpNames::Unmarked,
};

/// Claude Code sends no time, and always a transcript that is not under `session-state`.
pub(super) fn sent(payload: &Payload<'_>) -> bool {
    let transcript = payload.text("transcript_path");
    payload.has("timestamp")
        && !payload.has("permission_mode")
        && transcript.is_none_or(|path| path.contains("session-state"))
}

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let agent = payload.text("agent_id");
    let detail = match kind {
        SessionStart if payload.is_event("PreCompact") => Detail::Compacted,
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: agent.is_none() },
        PreTool => Detail::PreTool(call(payload)?),
        // A command that exits with an error counts as a success, so a failure is a call that did nothing.
        PostTool if payload.reports_failure() => Detail::Irrelevant,
        PostTool => Detail::PostTool(call(payload)?),
        SubagentStart => Detail::SubagentStart { session: agent },
        SubagentStop => Detail::SubagentStop,
        Stop if agent.is_some() => Detail::Irrelevant,
        Stop => {
            let by_itself = payload.text("stop_reason").is_none_or(|reason| reason == "end_turn");
            let ending = if by_itself { Ending::Finished } else { Ending::Interrupted };
            Detail::Stop { ending, continued: payload.flag("stop_hook_active") }
        }
    };
    let event = payload.event(detail)?;
    // A subagent's `session_id` is its own id.
    Ok(Event { session: payload.text("parent_agent_id").unwrap_or(event.session), can_ask: true, ..event })
}

fn call(payload: &mut Payload<'_>) -> Result<Call, Fault> {
    let name = payload.text("toolName").map_or_else(|| payload.required("tool_name"), Ok)?;
    let action = match payload.input.take() {
        Value::String(text) if name == "Edit" || name == "apply_patch" => Action::Patch { text },
        // MCP tools are named `server-tool`, and none of its own has a hyphen.
        input => match TOOLS.action(name, input)? {
            Action::Mcp { name, .. } if !name.contains('-') => Action::Other { name },
            action => action,
        },
    };
    Ok(Call { id: None, action })
}

fn write(out: &Outgoing<'_>) -> Value {
    match &out.answer {
        Answer::Silent => Value::Null,
        Answer::Context(text) => json!({ "additionalContext": text }),
        Answer::Ask(reason) => json!({ "permissionDecision": "ask", "permissionDecisionReason": reason }),
        Answer::Deny(reason) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        Answer::Continue(reason) => json!({ "decision": "block", "reason": reason }),
    }
}

static HEADLESS: Headless = Headless {
    levels: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    start,
    at_work: &[r#""type":"assistant.message""#],
    read: said,
    usage: Some(UsageFiles { find: |request, _| Some((request.scratch.to_owned(), USAGE.to_owned())), read: used }),
};

const USAGE: &str = "usage.json";

fn start(request: &Request<'_>) -> Start {
    let usage = format!("{}/{USAGE}", request.scratch);
    let start = Start::with(&["--output-format", "json", "--no-ask-user", "--usage-output-file", &usage]);
    start.option("--model", request.model).option("--reasoning-effort", request.level).and(match request.access {
        Access::Write => &["--allow-all-tools"],
        Access::ReadOnly => &["--allow-all-tools", "--available-tools", "view", "grep", "rg", "glob"],
    })
}

fn said(output: &str) -> Said {
    let last = |kind, at| headless::text(&headless::events(output, "/type", kind).next_back()?, at);
    Said {
        answer: last("assistant.message", "/data/content"),
        error: last("session.error", "/data/message"),
        tokens: None,
    }
}

fn used(file: &str) -> Option<Tokens> {
    let used = |model| Tokens::at(model, &["/usage/inputTokens"], &["/usage/outputTokens"]);
    headless::members(&headless::document(file), "/modelMetrics").filter_map(used).reduce(Add::add)
}
