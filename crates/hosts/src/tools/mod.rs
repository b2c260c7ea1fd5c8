//! From a tool's name and input to an `Action`. Each host describes its tools as a table of shapes.

mod input;
mod unlisted;

use bearing_model::Action;
use serde_json::Value;

use crate::Fault;
use input::Input;
pub use unlisted::{mcp, qualified_mcp};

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
                None => Ok(unlisted::other(tool, &value)),
            },
        }
    }
}
