//! The tool calls in the transcripts that Claude Code and Codex keep. Neither format is documented.

use std::path::PathBuf;

use bearing_languages::code;
use bearing_model::Action;
use serde_json::Value;

use crate::{CLAUDE, CODEX, tools};

/// Where a host keeps its transcripts: in `folder` of `home`, or of the folder that `variable` names.
#[derive(Debug)]
pub struct Archive {
    pub variable: &'static str,
    pub home: &'static str,
    pub folder: &'static str,
}

pub const ARCHIVES: [Archive; 2] = [
    Archive { variable: "CLAUDE_CONFIG_DIR", home: ".claude", folder: "projects" },
    Archive { variable: "CODEX_HOME", home: ".codex", folder: "sessions" },
];

#[derive(Debug)]
pub struct PastCall {
    /// The host's own id. The calls of one script share it.
    pub id: String,
    pub cwd: PathBuf,
    /// `None` if the transcript does not show what was asked for.
    pub action: Option<Action>,
}

/// Reads one transcript of either host, a line at a time.
#[derive(Debug, Default)]
pub struct Reader {
    cwd: Option<PathBuf>,
}

impl Reader {
    /// Whether any line so far was recognisably a host's.
    pub fn recognised(&self) -> bool {
        self.cwd.is_some()
    }

    pub fn calls(&mut self, line: &str) -> serde_json::Result<Vec<PastCall>> {
        // Most of a transcript is tool output, which is not worth decoding.
        let telling = ["\"tool_use\"", "_call\"", "\"turn_context\""];
        if line.trim().is_empty() || self.recognised() && !telling.iter().any(|mark| line.contains(mark)) {
            return Ok(Vec::new());
        }
        let row: Value = serde_json::from_str(line.trim_start_matches('\u{feff}'))?;
        let payload = field(&row, "payload");
        let (place, calls) = match text(&row, "type") {
            Some("assistant") => (&row, claude(&row)),
            Some("user") => (&row, Vec::new()),
            Some("session_meta" | "turn_context") => (payload, Vec::new()),
            Some("response_item") => (&Value::Null, codex(payload)),
            _ => return Ok(Vec::new()),
        };
        self.cwd = text(place, "cwd").map(PathBuf::from).or(self.cwd.take());
        let cwd = self.cwd.clone().unwrap_or_default();
        Ok(calls.into_iter().map(|(id, action)| PastCall { id: id.to_owned(), cwd: cwd.clone(), action }).collect())
    }
}

fn field<'v>(value: &'v Value, key: &str) -> &'v Value {
    value.get(key).unwrap_or(&Value::Null)
}

fn text<'v>(value: &'v Value, key: &str) -> Option<&'v str> {
    value.get(key)?.as_str()
}

fn claude(row: &Value) -> Vec<(&str, Option<Action>)> {
    let blocks = field(field(row, "message"), "content").as_array().into_iter().flatten();
    let action = |block| CLAUDE.wire.tools.action(text(block, "name")?.to_owned(), field(block, "input").clone()).ok();
    let uses = blocks.filter(|block| text(block, "type") == Some("tool_use"));
    uses.map(|block| (text(block, "id").unwrap_or_default(), action(block))).collect()
}

/// Codex also records the commands that a script ran, but not those that its sandbox refused. So the script is read.
fn codex(item: &Value) -> Vec<(&str, Option<Action>)> {
    let (id, name) = (text(item, "call_id").unwrap_or_default(), text(item, "name").unwrap_or_default());
    match (text(item, "type"), text(item, "input")) {
        (Some("custom_tool_call"), Some(script)) if name == "exec" => {
            code::tool_calls(script).into_iter().map(|call| (id, codex_action(&call.name, call.input))).collect()
        }
        (Some("custom_tool_call"), input) => vec![(id, codex_action(name, input.into()))],
        (Some("function_call"), _) => {
            let input = text(item, "arguments").and_then(|json| serde_json::from_str(json).ok());
            let server = text(item, "namespace").and_then(|namespace| namespace.strip_prefix("mcp__"));
            let action = input.and_then(|input| match server {
                Some(server) => Some(tools::mcp(Some(server.trim_end_matches('_')), name, input)),
                None => codex_action(name, input),
            });
            vec![(id, action)]
        }
        _ => Vec::new(),
    }
}

/// The model's names for the tools differ from those that a hook sees.
fn codex_action(name: &str, input: Value) -> Option<Action> {
    match name {
        "exec_command" | "shell_command" | "shell" => {
            let command = match input.get("cmd").or_else(|| input.get("command"))? {
                Value::Array(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok()?,
                line => line.as_str()?.to_owned(),
            };
            Some(Action::Shell { command, dir: text(&input, "workdir").map(PathBuf::from) })
        }
        "apply_patch" => Some(Action::Patch { text: input.as_str().or_else(|| text(&input, "input"))?.to_owned() }),
        _ => CODEX.wire.tools.action(name.to_owned(), input).ok(),
    }
}
