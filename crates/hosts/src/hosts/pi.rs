//! Pi. It has no command hooks, so `plugin-manifests/pi/bearing.js` carries its events here.

use std::path::{Path, PathBuf};

use super::prelude::*;

pub static PI: Host = Host {
    name: "pi",
    title: "Pi",
    programs: &["pi"],
    package: Some("@earendil-works/pi-coding-agent"),
    verified: Some("1.11.0"),
    can: Capabilities {
        dialog: Dialog::Announced,
        context_at: &[SessionStart, PostTool],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Kept,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: false,
        identifies_subagents: false,
        fails_closed: true,
        shows_skill_descriptions: true,
    },
    shell_markers: &["PI_SESSION_ID", "PI_CODING_AGENT"],
    off: OffSwitches {
        settings: &["~/.pi/agent/settings.json", ".pi/settings.json"],
        keys: &["packages", "extensions", "shellCommandPrefix", "shellPath"],
        paths: &["~/.pi/agent/extensions", ".pi/extensions"],
        commands: &["remove|uninstall"],
        flags: &["-ne|--no-extensions|--agent-dir"],
        variables: &["PI_CODING_AGENT_DIR"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write: replies::carried, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("bash", Shape::Shell { dir: &[] }),
        ("powershell", Shape::PowerShell),
        ("write", Shape::Write { path: "path", content: "content" }),
        ("edit", Shape::Edit { path: "path", old: "oldText", new: "newText" }),
        ("read", Shape::Read { path: "path" }),
        ("grep", Shape::Search { path: "path", glob: "glob", lines: true }),
    ],
    mcp: McpNames::Prefixed("mcp__"),
};

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: !payload.is("source", "extension") },
        PreTool => Detail::PreTool(call(payload)?),
        PostTool => Detail::PostTool(call(payload)?),
        SubagentStart | SubagentStop => Detail::Irrelevant,
        Stop => Detail::Stop {
            ending: if payload.is("outcome", "completed") { Ending::Finished } else { Ending::Interrupted },
            continued: payload.flag("continued"),
        },
    };
    Ok(Event { can_ask: payload.flag("has_ui"), root: payload.get("cwd"), ..payload.event(detail)? })
}

fn call(payload: &mut Payload<'_>) -> Result<Call, Fault> {
    let mut call = payload.call(&TOOLS, "call_id")?;
    if let Action::Write { path, .. }
    | Action::Edit { path, .. }
    | Action::Read { path }
    | Action::Search { path: Some(path), .. } = &mut call.action
        && let Some(meant) = expanded(path, payload)
    {
        *path = meant;
    }
    Ok(call)
}

/// Pi's tools expand `~` and `file:` addresses only after the hook has seen the path.
fn expanded(path: &Path, payload: &Payload<'_>) -> Option<PathBuf> {
    if let Ok(rest) = path.strip_prefix("~") {
        return Some(payload.get::<PathBuf>("home")?.join(rest));
    }
    let address = path.to_str()?.strip_prefix("file://")?;
    let decoded = percent_encoding::percent_decode_str(address.strip_prefix("localhost").unwrap_or(address));
    Some(decoded.decode_utf8_lossy().into_owned().into())
}

static HEADLESS: Headless = Headless {
    levels: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    start,
    at_work: &[r#""type":"tool_execution_start""#],
    read: said,
    usage: None,
};

fn start(request: &Request<'_>) -> Start {
    let thinking = request.level.map(|level| if level == "none" { "off" } else { level });
    let start = Start::with(&["--mode", "json"]).option("--model", request.model).option("--thinking", thinking);
    start.and(match request.access {
        Access::Write => &["--print"],
        Access::ReadOnly => &["--no-mcp", "--tools", "read,grep,find,ls", "--print"],
    })
}

fn said(output: &str) -> Said {
    let ended = headless::events(output, "/type", "message_end").filter_map(|event| event.get("message").cloned());
    let messages: Vec<Value> = ended.filter(|it| it.get("role").is_some_and(|role| role == "assistant")).collect();
    let used = |it| Tokens::at(it, &["/usage/input", "/usage/cacheRead", "/usage/cacheWrite"], &["/usage/output"]);
    Said {
        answer: messages.last().map(headless::content),
        error: messages.last().and_then(|last| headless::text(last, "/errorMessage")),
        tokens: messages.iter().filter_map(used).reduce(Add::add),
    }
}
