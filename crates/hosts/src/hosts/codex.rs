//! OpenAI Codex CLI. It treats `ask` as a failed hook, and reads and searches through the shell.

use super::prelude::*;

pub static CODEX: Host = Host {
    name: "codex",
    title: "Codex",
    programs: &["codex"],
    package: Some("@openai/codex"),
    verified: Some("0.177.4"),
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[SessionStart, Prompt, PreTool, PostTool, SubagentStart],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Restarts,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: true,
        identifies_subagents: true,
        fails_closed: true,
        shows_skill_descriptions: false,
    },
    shell_markers: &["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    off: OffSwitches {
        settings: &["~/.codex/config.toml", ".codex/config.toml"],
        keys: &["hooks", "plugins", "marketplaces", "enabled", "trusted_hash", "allow_managed_hooks_only"],
        paths: &["~/.codex/plugins", "~/.codex/hooks.json", ".codex/hooks.json", "/etc/codex"],
        commands: &["plugin remove", "plugin marketplace remove", "features disable hooks|plugins"],
        flags: &[
            "--disable hooks|plugins",
            "-c|--config features.hooks*false|features.plugins*false|hooks.*|hooks=*",
            "--ignore-user-config",
        ],
        variables: &["CODEX_HOME"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write: replies::nested, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("Bash", Shape::Shell { dir: &[] }),
        ("apply_patch", Shape::Patch { text: "command" }),
        ("view_image", Shape::Read { path: "path" }),
    ],
    mcp: McpNames::Prefixed("mcp__"),
};

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: payload.text("agent_id").is_none() },
        PreTool => Detail::PreTool(payload.call(&TOOLS, "tool_use_id")?),
        PostTool => Detail::PostTool(payload.call(&TOOLS, "tool_use_id")?),
        SubagentStart => Detail::SubagentStart { session: None },
        SubagentStop => Detail::SubagentStop,
        Stop => Detail::Stop { ending: Ending::Finished, continued: payload.flag("stop_hook_active") },
    };
    Ok(Event { root: payload.get("workspace_cwd"), ..payload.event(detail)? })
}

static HEADLESS: Headless = Headless {
    levels: &["none", "minimal", "low", "medium", "high", "xhigh"],
    start,
    at_work: &[
        r#""type":"reasoning""#,
        r#""type":"agent_message""#,
        r#""type":"command_execution""#,
        r#""type":"file_change""#,
    ],
    read: said,
    usage: None,
};

fn start(request: &Request<'_>) -> Start {
    let sandbox = if request.access == Access::Write { "workspace-write" } else { "read-only" };
    let effort = request.level.map(|level| format!("model_reasoning_effort=\"{level}\""));
    let start = Start::with(&["exec", "--json", "--skip-git-repo-check", "--sandbox", sandbox]);
    start.option("--model", request.model).option("--config", effort.as_deref()).and(&["-"])
}

fn said(output: &str) -> Said {
    let last = |at, kind| headless::events(output, at, kind).next_back();
    let (end, message) = (last("/type", "turn.completed"), last("/item/type", "agent_message"));
    Said {
        answer: end.as_ref().map(|_| message.and_then(|it| headless::text(&it, "/item/text")).unwrap_or_default()),
        error: last("/type", "turn.failed").and_then(|failed| headless::text(&failed, "/error/message")),
        tokens: end.and_then(|end| Tokens::at(&end, &["/usage/input_tokens"], &["/usage/output_tokens"])),
    }
}
