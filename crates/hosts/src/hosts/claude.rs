//! Claude Code. Grok, Cursor and Copilot also run its hooks, each with its own payload.

use super::prelude::*;
use super::{COPILOT, CURSOR, GROK, copilot, cursor, grok};
use crate::Guest;

pub static CLAUDE: Host = Host {
    name: "claude",
    title: "Claude Code",
    programs: &["claude"],
    package: Some("@anthropic-ai/claude-code"),
    verified: Some("2.1.358"),
    can: Capabilities {
        dialog: Dialog::AnnouncedUnless("CLAUDE_CODE_SESSION_ATTENDED", "0"),
        context_at: &[SessionStart, Prompt, PreTool, PostTool, SubagentStart],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Restarts,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: true,
        identifies_subagents: true,
        fails_closed: true,
        shows_skill_descriptions: true,
    },
    shell_markers: &["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
    off: OffSwitches {
        settings: &[
            "~/.claude/settings.json",
            "~/.claude/settings.local.json",
            ".claude/settings.json",
            ".claude/settings.local.json",
        ],
        // `env` can hold the variables below, and reaches the hooks themselves.
        keys: &["hooks", "disableAllHooks", "allowManagedHooksOnly", "enabledPlugins", "extraKnownMarketplaces", "env"],
        paths: &[
            "~/.claude/skills/bearing",
            "~/.claude/plugins",
            "/etc/claude-code",
            "/Library/Application Support/ClaudeCode",
        ],
        commands: &["plugin|plugins disable|uninstall|remove", "plugin|plugins marketplace remove|rm"],
        flags: &["--bare|--safe-mode|--restricted|--setting-sources"],
        variables: &["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"],
    },
    headless: Some(&HEADLESS),
    wire: Wire {
        tools: &TOOLS,
        read,
        write: replies::nested,
        guests: &[
            Guest { host: &CURSOR, sent: cursor::sent },
            Guest { host: &GROK, sent: grok::sent },
            Guest { host: &COPILOT, sent: copilot::sent },
        ],
    },
};

const EDIT: Shape = Shape::Edit { path: "file_path", old: "old_string", new: "new_string" };

static TOOLS: Tools = Tools {
    known: &[
        ("Bash", Shape::Shell { dir: &[] }),
        ("Monitor", Shape::Monitor),
        ("PowerShell", Shape::PowerShell),
        ("Write", Shape::Write { path: "file_path", content: "content" }),
        ("Edit", EDIT),
        ("MultiEdit", EDIT),
        ("NotebookEdit", Shape::Touch { path: "notebook_path" }),
        ("Read", Shape::Read { path: "file_path" }),
        ("Grep", Shape::Search { path: "path", glob: "glob", lines: false }),
        ("SlashCommand", Shape::Harmless),
    ],
    mcp: McpNames::Prefixed("mcp__"),
};

/// In the other modes the dialog is either never shown or has not been seen to hold.
const ASKING_MODES: [&str; 3] = ["default", "acceptEdits", "plan"];

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart => Detail::SessionStart,
        Prompt => {
            let notice = payload.text("prompt").is_some_and(|prompt| prompt.starts_with("<task-notification>"));
            Detail::Prompt { from_user: !notice }
        }
        PreTool => Detail::PreTool(payload.call(&TOOLS, "tool_use_id")?),
        PostTool => Detail::PostTool(payload.call(&TOOLS, "tool_use_id")?),
        SubagentStart => Detail::SubagentStart { session: None },
        // Compaction ends with the stop of a subagent that has no type and never started.
        SubagentStop if payload.text("agent_type").is_none() => Detail::Irrelevant,
        SubagentStop => Detail::SubagentStop,
        Stop => Detail::Stop {
            ending: payload.finished_unless_busy("background_tasks"),
            continued: payload.flag("stop_hook_active"),
        },
    };
    let can_ask = payload.text("permission_mode").is_some_and(|mode| ASKING_MODES.contains(&mode.as_str()));
    Ok(Event { can_ask, ..payload.event(detail)? })
}

static HEADLESS: Headless = Headless {
    levels: &["low", "medium", "high", "xhigh", "max"],
    start,
    at_work: &[r#""type":"tool_use""#],
    read: said,
    usage: None,
};

fn start(request: &Request<'_>) -> Start {
    let start = Start::with(&["-p", "--output-format", "stream-json", "--verbose"]);
    start.option("--model", request.model).option("--effort", request.level).and(match request.access {
        Access::Write => &["--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
        Access::ReadOnly => &["--permission-mode", "dontAsk", "--strict-mcp-config", "--tools", "Read,Grep,Glob"],
    })
}

fn said(output: &str) -> Said {
    let Some(last) = headless::events(output, "/type", "result").next_back() else { return Said::default() };
    let input = ["/inputTokens", "/cacheReadInputTokens", "/cacheCreationInputTokens"];
    let used =
        headless::members(&last, "/modelUsage").filter_map(|model| Tokens::at(model, &input, &["/outputTokens"]));
    let (tokens, text) = (used.reduce(Add::add), headless::text(&last, "/result"));
    match last.get("is_error") {
        Some(Value::Bool(true)) => Said { answer: None, error: text.or(headless::text(&last, "/subtype")), tokens },
        _ => Said { answer: text, error: None, tokens },
    }
}
