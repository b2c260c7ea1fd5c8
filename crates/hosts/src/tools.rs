//! From a tool's name and input to an `Action`. Each host describes its tools as a table of shapes.

use std::path::PathBuf;

use bearing_model::{Action, Replacement};
use serde_json::Value;

use crate::Fault;

pub struct Tools {
    pub known: &'static [(&'static str, Shape)],
    pub mcp: McpNames,
}

/// What a tool does, with the keys that its input uses.
#[derive(Clone, Copy)]
pub enum Shape {
    /// `command`, run in the folder that the first of these keys names.
    Shell {
        dir: &'static [&'static str],
    },
    /// A shell when it has a `command`; it can also watch other things.
    Monitor,
    PowerShell,
    Write {
        path: &'static str,
        content: &'static str,
    },
    /// One replacement, or a list of them in `edits`.
    Edit {
        path: &'static str,
        old: &'static str,
        new: &'static str,
    },
    /// An edit whose text is not given.
    Touch {
        path: &'static str,
    },
    Delete {
        path: &'static str,
    },
    Patch {
        text: &'static str,
    },
    Read {
        path: &'static str,
    },
    /// `lines` is whether it prints matching lines when `output_mode` is not given.
    Search {
        path: &'static str,
        glob: &'static str,
        lines: bool,
    },
    Harmless,
}

/// How a host names the tools of MCP servers.
pub enum McpNames {
    /// A prefix, then the server and the tool with `__` between them. The server may be left out.
    Prefixed(&'static str),
    /// Nothing marks them, so every tool that is not known is taken for one.
    Unmarked,
}

impl Tools {
    pub fn shape(&self, tool: &str) -> Option<Shape> {
        self.known.iter().find(|(name, _)| *name == tool).map(|(_, shape)| *shape)
    }

    pub fn action(&self, tool: String, value: Value) -> Result<Action, Fault> {
        if let Some(shape) = self.shape(&tool) {
            return Input { tool, value }.action(shape);
        }
        match self.mcp {
            McpNames::Unmarked => Ok(mcp(None, &tool, value)),
            McpNames::Prefixed(prefix) => match tool.strip_prefix(prefix) {
                Some(name) => Ok(qualified_mcp(name, value)),
                None => Ok(as_shell(&tool, RUNNING_WORDS, &value).unwrap_or(Action::Other { name: tool })),
            },
        }
    }
}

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

struct Input {
    tool: String,
    value: Value,
}

impl Input {
    fn action(mut self, shape: Shape) -> Result<Action, Fault> {
        Ok(match shape {
            Shape::Shell { dir } => Action::Shell { command: self.text("command")?, dir: self.first_path(dir)? },
            Shape::Monitor => match self.optional("command")? {
                Some(command) => Action::Shell { command, dir: None },
                None => Action::Other { name: self.tool },
            },
            Shape::PowerShell => Action::Opaque { text: self.text("command")? },
            Shape::Write { path, content } => Action::Write {
                path: self.text(path)?.into(),
                content: self.text(content)?.into(),
                append: self.value.get("mode").is_some_and(|mode| mode == "append"),
            },
            Shape::Edit { path, old, new } => {
                Action::Edit { path: self.text(path)?.into(), replacements: self.replacements(old, new)? }
            }
            Shape::Touch { path } => Action::Edit { path: self.text(path)?.into(), replacements: Vec::new() },
            Shape::Delete { path } => Action::Delete { path: self.text(path)?.into() },
            Shape::Patch { text } => Action::Patch { text: self.text(text)? },
            Shape::Read { path } => Action::Read { path: self.text(path)?.into() },
            Shape::Search { path, glob, lines } => self.search(path, glob, lines)?,
            Shape::Harmless => Action::Other { name: self.tool },
        })
    }

    fn wrong(&self, key: &'static str) -> Fault {
        Fault::Input { tool: self.tool.clone(), key }
    }

    /// Moves the text out, because it can be megabytes.
    fn optional(&mut self, key: &'static str) -> Result<Option<String>, Fault> {
        let fields = self.value.as_object_mut().map(|fields| fields.remove(key));
        match fields {
            Some(Some(Value::String(text))) => Ok(Some(text)),
            Some(None | Some(Value::Null)) => Ok(None),
            _ => Err(self.wrong(key)),
        }
    }

    fn text(&mut self, key: &'static str) -> Result<String, Fault> {
        self.optional(key)?.ok_or_else(|| self.wrong(key))
    }

    fn first_path(&mut self, keys: &[&'static str]) -> Result<Option<PathBuf>, Fault> {
        for key in keys {
            if let Some(path) = self.optional(key)?.filter(|path| !path.is_empty()) {
                return Ok(Some(path.into()));
            }
        }
        Ok(None)
    }

    fn replacements(mut self, old: &'static str, new: &'static str) -> Result<Vec<Replacement>, Fault> {
        let edits = match self.value.get_mut("edits").map(Value::take) {
            Some(Value::Array(edits)) => edits,
            _ => vec![self.value.take()],
        };
        let replacement = |edit| {
            self.value = edit;
            Ok(Replacement { old: self.text(old)?, new: self.text(new)? })
        };
        edits.into_iter().map(replacement).collect()
    }

    fn search(mut self, path_key: &'static str, glob: &'static str, lines: bool) -> Result<Action, Fault> {
        let mode = self.optional("output_mode")?;
        let lines = mode.map_or(lines, |mode| mode != "files_with_matches" && !mode.starts_with("count"));
        if !lines || self.value.get("names_only").is_some_and(|only| only == true) {
            return Ok(Action::Other { name: self.tool });
        }
        let (pattern, glob) = (self.text("pattern")?, self.optional(glob)?.filter(|glob| !glob.is_empty()));
        let Some(paths) = self.value.get(path_key).and_then(Value::as_array) else {
            return Ok(Action::Search { pattern, path: self.first_path(&[path_key])?, glob });
        };
        let paths: Vec<&str> = paths.iter().map(Value::as_str).collect::<Option<_>>().ok_or(self.wrong(path_key))?;
        if paths.len() <= 1 {
            return Ok(Action::Search { pattern, path: paths.first().map(PathBuf::from), glob });
        }
        // A search has one path, so a search of several is given as the command that does the same.
        let filter = glob.iter().flat_map(|glob| ["--glob", glob]);
        let words = ["rg", "-e", &pattern].into_iter().chain(filter).chain(["--"]).chain(paths);
        Ok(Action::Shell { command: shlex::try_join(words).map_err(|_| self.wrong(path_key))?, dir: None })
    }
}
