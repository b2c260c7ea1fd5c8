//! Hosts' tools, as the same few operations that shell commands come down to.

use std::path::{Path, PathBuf};

use bearing_catalogue::mcp::{self, McpUse};
use bearing_languages::patch;
use bearing_model::Action;

use crate::programs;
use crate::shell::Shell;
use crate::value::{Field, Stream};

impl Shell<'_, '_> {
    pub fn perform(&mut self, action: &Action) {
        match action {
            Action::Shell { command, dir } => {
                let dir = dir.as_deref().filter(|dir| !dir.as_os_str().is_empty()).map(|dir| self.tool_path(dir));
                self.move_to(dir.as_ref());
                self.subshell(|sh| sh.at(command.trim_start(), |sh| sh.script(command)));
            }
            Action::Write { path, content, append } => self.on_file("writing", path, |sh, path| {
                let content = Stream::literal(content.clone());
                if *append { sh.append(path, content) } else { sh.write(path, content) }
            }),
            Action::Edit { path, replacements } => {
                self.on_file("editing", path, |sh, path| sh.edit(path, replacements.clone()))
            }
            Action::Delete { path } => {
                self.at(&self.caption("deleting", path), |sh| sh.delete_named(&[sh.tool_path(path)], true));
            }
            Action::Patch { text } => self.at("the patch", |sh| programs::change_files(sh, &patch::files(text))),
            Action::Read { path } => self.on_file("reading", path, |sh, path| sh.print(sh.read_path(path))),
            Action::Search { pattern, path, glob } => {
                let path = path.as_deref().unwrap_or(Path::new("."));
                self.on_file("searching", path, |sh, path| programs::search(sh, pattern, path, glob.as_deref()));
            }
            Action::Mcp { server, name, arguments } => {
                for found in mcp::judge(server.as_deref(), name, arguments) {
                    self.at(name, |sh| sh.mcp(found));
                }
            }
            Action::Opaque { text } => self.unclear(text),
            Action::Other { .. } => {}
        }
    }

    fn mcp(&mut self, found: McpUse) {
        let action = match found {
            McpUse::Listed(found) => return self.flag(found.rule, found.target),
            McpUse::Move { from, to } => {
                let [from, to] = [from, to].map(|name| self.entry_path(&self.tool_path(Path::new(&name))));
                return from.zip(to).into_iter().for_each(|(from, to)| self.rename(&from, &to));
            }
            McpUse::Shell { command, dir } => Action::Shell { command, dir: dir.map(PathBuf::from) },
            McpUse::Read { path } => Action::Read { path: path.into() },
            McpUse::Write { path, content, append } => {
                Action::Write { path: path.into(), content: content.into(), append }
            }
            McpUse::Edit { path, replacements } => Action::Edit { path: path.into(), replacements },
            McpUse::Delete { path } => Action::Delete { path: path.into() },
        };
        self.perform(&action);
    }

    fn on_file(&mut self, doing: &str, name: &Path, act: impl FnOnce(&mut Self, &Path)) {
        if let Some(path) = self.path(&self.tool_path(name)) {
            self.at(&self.caption(doing, name), |sh| act(sh, &path));
        }
    }

    fn caption(&self, doing: &str, name: &Path) -> String {
        format!("{doing} {}", self.walker.real.places().shown(name))
    }

    /// Some hosts' file tools expand `~` and `file://` themselves.
    fn tool_path(&self, name: &Path) -> Field {
        let name = Field::from(name);
        match (name.after("file://"), name.after("~/").zip(self.scalar("HOME"))) {
            (Some(path), _) => path,
            (_, Some((rest, home))) => Field::join([&home, &rest], "/"),
            _ => name,
        }
    }
}
