//! OpenCode. It has no command hooks, so `plugin-manifests/opencode/bearing.js` carries its events here.

use super::prelude::*;

pub static OPENCODE: Host = Host {
    name: "opencode",
    title: "OpenCode",
    programs: &["opencode"],
    package: Some("opencode-ai"),
    verified: Some("1.19.5"),
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[SessionStart, PostTool, SubagentStart],
        notice_at: &EventKind::ALL,
        compaction: Compaction::Kept,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: false,
        identifies_subagents: true,
        fails_closed: true,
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
        commands: &["uninstall"],
        flags: &["--pure"],
        variables: &["OPENCODE_PURE", "OPENCODE_CONFIG_DIR"],
    },
    headless: Some(&HEADLESS),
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

static HEADLESS: Headless = Headless {
    levels: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    start,
    at_work: &[r#""type":"tool_use""#],
    read: said,
    usage: None,
};

/// A subagent would have permissions of its own.
const READ_ONLY: &str = r#"{"edit": "deny", "bash": "deny", "task": "deny"}"#;

fn start(request: &Request<'_>) -> Start {
    let start =
        Start::with(&["run", "--format", "json"]).option("--model", request.model).option("--variant", request.level);
    match request.access {
        Access::Write => start.and(&["--auto"]),
        Access::ReadOnly => start.variable("OPENCODE_PERMISSION", Some(READ_ONLY)),
    }
}

fn said(output: &str) -> Said {
    let last = |kind| headless::events(output, "/type", kind).next_back();
    let (input, out) = (["/input", "/cache/read", "/cache/write"], ["/output", "/reasoning"]);
    let steps = headless::events(output, "/type", "step_finish");
    let tokens = steps.filter_map(|step| Tokens::at(step.pointer("/part/tokens")?, &input, &out)).reduce(Add::add);
    let error = |it: Value| headless::text(&it, "/error/data/message").or_else(|| headless::text(&it, "/error/name"));
    Said {
        answer: last("text").and_then(|it| headless::text(&it, "/part/text")).or(tokens.map(|_| String::new())),
        error: last("error").and_then(error),
        tokens,
    }
}
