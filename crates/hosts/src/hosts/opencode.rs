//! OpenCode. It has no command hooks, so `plugin-manifests/opencode/bearing.js` carries its events here.

use super::prelude::*;

pub static OPENCODE: Host = Host {
    name: "opencode",
    title: "OpenCode",
    programs: &["opencode"],
    verified: Some("1.19.5"),
    can: Capabilities {
        ask: false,
        unattended: None,
        context_at: &[SessionStart, PostTool, SubagentStart],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Kept,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: false,
        identifies_subagents: true,
        fails_closed: true,
        reason_limit: None,
        context_limit: None,
        shows_skill_descriptions: true,
    },
    shell_markers: &["OPENCODE", "OPENCODE_PID"],
    off: OffSwitches {
        settings: &[
            "~/.config/opencode/opencode.json",
            "~/.config/opencode/opencode.jsonc",
            "opencode.json",
            "opencode.jsonc",
            ".opencode/opencode.json",
            ".opencode/opencode.jsonc",
        ],
        keys: &["plugin"],
        paths: &["~/.config/opencode/plugins", "~/.config/opencode/plugin", ".opencode/plugins", ".opencode/plugin"],
        commands: &[],
        flags: &[&["--pure"]],
        variables: &["OPENCODE_PURE", "OPENCODE_CONFIG_DIR"],
    },
    wire: Wire { tools: &TOOLS, read, write: replies::carried, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("bash", Shape::Shell { dir: &["workdir"] }),
        ("write", Shape::Write { path: "filePath", content: "content" }),
        ("edit", Shape::Edit { path: "filePath", old: "oldString", new: "newString" }),
        ("multiedit", Shape::Edit { path: "filePath", old: "oldString", new: "newString" }),
        ("apply_patch", Shape::Patch { text: "patchText" }),
        ("read", Shape::Read { path: "filePath" }),
        ("grep", Shape::Search { path: "path", glob: "include", lines: true }),
        ("glob", Shape::Harmless),
        ("list", Shape::Harmless),
        ("question", Shape::Harmless),
        ("skill", Shape::Harmless),
        ("task", Shape::Harmless),
        ("todowrite", Shape::Harmless),
        ("webfetch", Shape::Harmless),
        ("websearch", Shape::Harmless),
        ("codesearch", Shape::Harmless),
    ],
    mcp: McpNames::Unmarked,
};

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart => Detail::SessionStart,
        Prompt => Detail::Prompt { from_user: payload.text("agent_id").is_none() && !payload.flag("synthetic") },
        PreTool => Detail::PreTool(payload.call(&TOOLS, "call_id")?),
        PostTool => Detail::PostTool(payload.call(&TOOLS, "call_id")?),
        SubagentStart => Detail::SubagentStart { session: None },
        SubagentStop => Detail::SubagentStop,
        Stop => Detail::Stop {
            ending: if payload.flag("interrupted") { Ending::Interrupted } else { Ending::Finished },
            continued: payload.flag("continued"),
        },
    };
    Ok(Event { root: payload.get("cwd"), ..payload.event(detail)? })
}
