//! Gemini CLI. Its dialog is not used: a headless run hangs on it, and no payload says whether the run is headless.

use super::prelude::*;

pub static GEMINI: Host = Host {
    name: "gemini",
    title: "Gemini CLI",
    programs: &["gemini"],
    package: Some("@google/gemini-cli"),
    verified: Some("0.72.0"),
    can: Capabilities {
        dialog: Dialog::None,
        context_at: &[SessionStart, Prompt, PostTool],
        notice_at: &EventKind::ALL,
        compaction: Compaction::SignalledIfManual,
        continuation: Continuation::Always,
        continuation_is_prompt: true,
        continues_subagents: false,
        identifies_subagents: false,
        fails_closed: true,
        shows_skill_descriptions: true,
    },
    shell_markers: &["GEMINI_CLI"],
    off: OffSwitches {
        settings: &["~/.gemini/settings.json", ".gemini/settings.json"],
        keys: &["hooks", "hooksConfig", "extensions"],
        paths: &["~/.gemini/extensions", "/etc/gemini-cli", "/Library/Application Support/GeminiCli"],
        commands: &["extensions|extension disable|uninstall"],
        flags: &["-e|--extensions"],
        variables: &["GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH"],
    },
    headless: Some(&HEADLESS),
    wire: Wire { tools: &TOOLS, read, write, guests: &[] },
};

const SEARCH: Shape = Shape::Search { path: "dir_path", glob: "include_pattern", lines: true };

static TOOLS: Tools = Tools {
    known: &[
        ("run_shell_command", Shape::Shell { dir: &["dir_path"] }),
        ("write_file", Shape::Write { path: "file_path", content: "content" }),
        ("replace", Shape::Edit { path: "file_path", old: "old_string", new: "new_string" }),
        ("read_file", Shape::Read { path: "file_path" }),
        ("grep_search", SEARCH),
        ("search_file_content", SEARCH),
    ],
    mcp: McpNames::Prefixed("mcp_"),
};

#[derive(serde::Deserialize)]
struct McpContext {
    server_name: String,
    tool_name: String,
}

fn read(kind: EventKind, payload: &mut Payload<'_>) -> Result<Event, Fault> {
    let detail = match kind {
        SessionStart if payload.is("trigger", "manual") => Detail::Compacted,
        // It says `auto` before every request to the model, whether or not it then compresses anything.
        SessionStart if payload.is_event("PreCompress") => Detail::Irrelevant,
        SessionStart => Detail::SessionStart,
        // A stop's continuation comes back as a prompt with no mark.
        Prompt => Detail::Prompt { from_user: true },
        PreTool => Detail::PreTool(call(payload)?),
        PostTool => Detail::PostTool(call(payload)?),
        SubagentStart | SubagentStop => Detail::Irrelevant,
        Stop => Detail::Stop { ending: Ending::Finished, continued: payload.flag("stop_hook_active") },
    };
    // Its `cwd` never leaves the folder where the session started.
    Ok(Event { root: payload.get("cwd"), ..payload.event(detail)? })
}

fn call(payload: &mut Payload<'_>) -> Result<Call, Fault> {
    match payload.get::<McpContext>("mcp_context") {
        Some(mcp) => {
            Ok(Call { id: None, action: tools::mcp(Some(&mcp.server_name), &mcp.tool_name, payload.input.take()) })
        }
        None => payload.call(&TOOLS, "tool_call_id"),
    }
}

fn write(out: &Outgoing<'_>) -> Value {
    match &out.answer {
        Answer::Silent => json!({ "systemMessage": out.notice }),
        Answer::Context(text) => {
            json!({ "hookSpecificOutput": { "additionalContext": text }, "systemMessage": out.notice })
        }
        Answer::Ask(reason) | Answer::Deny(reason) | Answer::Continue(reason) => {
            json!({ "decision": "deny", "reason": reason, "systemMessage": out.notice })
        }
    }
}

static HEADLESS: Headless = Headless { levels: &[], start, at_work: &[], read: said, usage: None };

fn start(request: &Request<'_>) -> Start {
    // With nobody to ask, the default mode offers no tool that needs approval. Plan mode would approve its own exit.
    let mode = if request.access == Access::Write { "yolo" } else { "default" };
    Start::with(&["--output-format", "json", "--approval-mode", mode]).option("--model", request.model)
}

fn said(output: &str) -> Said {
    let whole = headless::document(output);
    let used = |model| Tokens::at(model, &["/tokens/prompt"], &["/tokens/candidates", "/tokens/thoughts"]);
    Said {
        answer: headless::text(&whole, "/response"),
        error: headless::text(&whole, "/error/message"),
        tokens: headless::members(&whole, "/stats/models").filter_map(used).reduce(Add::add),
    }
}
