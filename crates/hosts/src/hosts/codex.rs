//! OpenAI Codex CLI. It treats `ask` as a failed hook, and reads and searches through the shell.

use super::prelude::*;

pub static CODEX: Host = Host {
    name: "codex",
    title: "Codex",
    programs: &["codex"],
    verified: Some("0.177.4"),
    can: Capabilities {
        ask: false,
        unattended: None,
        context_at: &[SessionStart, Prompt, PreTool, PostTool, SubagentStart],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Restarts,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: true,
        identifies_subagents: true,
        fails_closed: true,
        reason_limit: None,
        context_limit: Some(10_000),
        shows_skill_descriptions: false,
    },
    shell_markers: &["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    off: OffSwitches {
        settings: &["~/.codex/config.toml", ".codex/config.toml"],
        keys: &["hooks", "plugins", "marketplaces", "enabled", "trusted_hash", "allow_managed_hooks_only"],
        paths: &["~/.codex/plugins", "~/.codex/hooks.json", ".codex/hooks.json", "/etc/codex"],
        commands: &[
            &["plugin", "remove"],
            &["plugin", "marketplace", "remove"],
            &["features", "disable", "hooks"],
            &["features", "disable", "plugins"],
        ],
        flags: &[
            &["--disable", "hooks"],
            &["--disable", "plugins"],
            &["-c", "features.hooks=false"],
            &["--config", "features.hooks=false"],
            &["--ignore-user-config"],
        ],
        variables: &["CODEX_HOME"],
    },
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
