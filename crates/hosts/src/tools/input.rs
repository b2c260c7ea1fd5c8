//! Reads a known tool's input by its shape.

use std::path::PathBuf;

use bearing_model::{Action, Replacement};
use serde_json::Value;

use super::Shape;
use crate::Fault;

pub(super) struct Input {
    pub tool: String,
    pub value: Value,
}

impl Input {
    pub fn action(mut self, shape: Shape) -> Result<Action, Fault> {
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
