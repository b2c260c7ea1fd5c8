//! Grok Build. Its dialog is not used: always-approve skips it, its preselected answer turns always-approve on, and
//! a headless run ends without a word when it would be shown.

use super::prelude::*;

pub static GROK: Host = Host {
    name: "grok",
    title: "Grok Build",
    programs: &["grok"],
    package: Some("@xai-official/grok"),
    verified: Some("1.0.41"),
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[PreTool, PostTool],
        notice_at: &[PreTool, PostTool, Stop],
        compaction: Compaction::Signalled,
        continuation: Continuation::Always,
        continuation_is_prompt: false,
        continues_subagents: true,
        identifies_subagents: true,
        fails_closed: false,
        shows_skill_descriptions: true,
    },
    shell_markers: &["GROK_AGENT", "GROK_SESSION_ID"],
    off: OffSwitches {
        settings: &["~/.grok/config.toml", ".grok/config.toml"],
        keys: &["hooks", "plugins", "allow_managed_hooks_only"],
        paths: &[
            "~/.grok/hooks",
            "~/.grok/hooks-paths",
            "~/.grok/disabled-hooks",
            "~/.grok/managed_config.toml",
            "~/.grok/requirements.toml",
            "~/.grok/trusted_folders.toml",
            "~/.grok/installed-plugins",
            ".grok/hooks",
            "/etc/grok",
        ],
        commands: &["plugin disable|uninstall|remove|rm"],
        flags: &[],
        variables: &["GROK_HOME"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write: replies::nested, guests: &[] },
};

static TOOLS: Tools = Tools {
    known: &[
        ("run_terminal_command", Shape::Shell { dir: &[] }),
        ("monitor", Shape::Monitor),
        ("write", Shape::Write { path: "file_path", content: "content" }),
        ("search_replace", Shape::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("read_file", Shape::Read { path: "target_file" }),
        ("grep", Shape::Search { path: "path", glob: "glob", lines: true }),
    ],
    mcp: McpNames::Prefixed("mcp__"),
};

pub(super) fn sent(payload: &Payload<'_>) -> bool {
    payload.has("hookEventName") && payload.has("workspaceRoot")
}

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let in_subagent = payload.text("subagentType").is_some();
    let detail = match kind {
        SessionStart if payload.is_event("PostCompact") => Detail::Compacted,
        SessionStart => Detail::SessionStart,
        Prompt => {
            let wakes = payload.text("promptId").is_some_and(|id| id.contains("-completed-"));
            Detail::Prompt { from_user: !in_subagent && !wakes }
        }
        PreTool => Detail::PreTool(call(payload)?),
        PostTool if payload.reports_failure() => Detail::Irrelevant,
        PostTool => Detail::PostTool(call(payload)?),
        SubagentStart => Detail::SubagentStart { session: payload.text("subagentId") },
        SubagentStop => Detail::SubagentStop,
        Stop if in_subagent => Detail::Irrelevant,
        Stop => {
            let by_itself = payload.is("reason", "end_turn");
            let ending = if by_itself { payload.finished_unless_busy("backgroundTasks") } else { Ending::Interrupted };
            Detail::Stop { ending, continued: payload.flag("stopHookActive") }
        }
    };
    // A subagent's id is its session's.
    let agent = payload.text("subagentId").or_else(|| payload.text("sessionId").filter(|_| in_subagent));
    let root = payload.text("workspaceRoot").map(|root| std::path::Path::new(&root).components().collect());
    Ok(Event { agent, root, ..payload.event(detail)? })
}

fn call(payload: &mut Payload<'_>) -> Result<Call, Fault> {
    let name = payload.required("toolName")?;
    let action = match payload.input.take() {
        Value::String(start) if payload.flag("toolInputTruncated") => cut_short(&name, &start),
        mut input if name.contains("__") => {
            let arguments = input.get_mut("tool_input").map(Value::take);
            tools::qualified_mcp(&name, arguments.unwrap_or(input))
        }
        input => TOOLS.action(name, input)?,
    };
    Ok(Call { id: payload.text("toolUseId"), action })
}

/// Above 128 KiB the input is only the start of its JSON text, and the tool still runs with all of it.
fn cut_short(tool: &str, start: &str) -> Action {
    let path = || {
        let (_, rest) = start.split_once("\"file_path\":")?;
        serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()
    };
    match (TOOLS.shape(tool), path()) {
        (Some(Shape::Write { .. } | Shape::Edit { .. }), Some(path)) => Action::Edit { path, replacements: Vec::new() },
        _ => Action::Opaque { text: start.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"") },
    }
}

static HEADLESS: Headless =
    Headless { levels: &["low", "medium", "high", "xhigh", "max"], start, at_work: &[], read: said, usage: None };

fn start(request: &Request<'_>) -> Start {
    let start = Start::with(&["--prompt-file", request.prompt_file, "--output-format", "json"]);
    start.option("--model", request.model).option("--effort", request.level).and(match request.access {
        Access::Write => &["--always-approve"],
        Access::ReadOnly => &["--tools", "read_file,grep,list_dir"],
    })
}

fn said(output: &str) -> Said {
    let whole = headless::document(output);
    // A refused permission ends the run with exit status 0.
    let cancelled = headless::text(&whole, "/stopReason").filter(|reason| reason.eq_ignore_ascii_case("cancelled"));
    Said {
        answer: headless::text(&whole, "/text"),
        error: headless::text(&whole, "/message").or(cancelled.map(|_| "the turn was cancelled".to_owned())),
        tokens: Tokens::at(
            &whole,
            &["/usage/input_tokens", "/usage/cache_read_input_tokens"],
            &["/usage/output_tokens"],
        ),
    }
}
