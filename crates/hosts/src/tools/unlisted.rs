//! Tools that no table describes, judged by their names.

use std::path::PathBuf;

use bearing_model::Action;
use serde_json::Value;

/// An MCP call named `server__tool`.
pub fn qualified_mcp(name: &str, arguments: Value) -> Action {
    match name.split_once("__") {
        Some((server, tool)) => mcp(Some(server), tool, arguments),
        None => mcp(None, name, arguments),
    }
}

pub fn mcp(server: Option<&str>, name: &str, arguments: Value) -> Action {
    // A server's `execute` may well take SQL, so only a name that says "shell" makes it one.
    as_shell(&format!("{} {name}", server.unwrap_or_default()), &[], &arguments).unwrap_or_else(|| Action::Mcp {
        server: server.map(str::to_owned),
        name: name.to_owned(),
        arguments,
    })
}

/// A tool of the host's own that its table lacks.
pub(super) fn other(name: String, input: &Value) -> Action {
    as_shell(&name, RUNNING_WORDS, input).unwrap_or(Action::Other { name })
}

const SHELL_WORDS: &[&str] = &["bash", "sh", "shell", "terminal", "zsh"];
const RUNNING_WORDS: &[&str] = &["cmd", "command", "exec", "execute", "monitor", "run"];

/// A tool that no table lists is still a shell when its name and input plainly say so.
fn as_shell(name: &str, more_words: &[&str], input: &Value) -> Option<Action> {
    let text = |key: &str| input.get(key)?.as_str().filter(|text| !text.is_empty());
    let command = text("command").or_else(|| text("cmd"))?.to_owned();
    let words = words(name);
    let says = |wanted: &[&str]| words.split(' ').any(|word| wanted.contains(&word));
    if words.contains("power shell") || says(&["powershell", "pwsh"]) {
        return Some(Action::Opaque { text: command });
    }
    let dir = ["cwd", "workdir", "working_directory"].into_iter().find_map(text).map(PathBuf::from);
    (says(SHELL_WORDS) || says(more_words)).then_some(Action::Shell { command, dir })
}

/// `runShell_v2` gives `run shell v `.
fn words(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            words.push(' ');
        }
        words.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    words
}
