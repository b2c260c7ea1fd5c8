//! An action's names: for people, and for telling it from another.

use std::io::BufWriter;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bearing_catalogue::programs;
use bearing_model::{Action, Call};
use bearing_workspace::store;

/// The action without the content that it writes.
pub fn headline(action: &Action) -> String {
    let on = |verb: &str, path: &Path| format!("{verb} {}", path.display());
    match action {
        Action::Shell { command: text, dir: None } | Action::Opaque { text } | Action::Patch { text } => text.clone(),
        Action::Shell { command, dir: Some(dir) } => format!("{command}  # in {}", dir.display()),
        Action::Write { path, append, .. } => on(if *append { "append to" } else { "write" }, path),
        Action::Edit { path, .. } => on("edit", path),
        Action::Delete { path } => on("delete", path),
        Action::Read { path } => on("read", path),
        Action::Search { pattern, path, .. } => {
            on(&format!("search for {pattern:?} in"), path.as_deref().unwrap_or(Path::new(".")))
        }
        Action::Mcp { name, arguments, .. } => format!("{name} {arguments}"),
        Action::Other { name } => name.clone(),
    }
}

/// The whole action, as the owner is shown it.
pub fn in_full(action: &Action) -> String {
    let marked = |mark: &str, text: &str| text.lines().flat_map(|line| ["\n", mark, line]).collect::<String>();
    let body = match action {
        Action::Write { content, .. } => marked("+ ", content),
        Action::Edit { replacements, .. } => {
            replacements.iter().map(|change| marked("- ", &change.old) + &marked("+ ", &change.new)).collect()
        }
        _ => String::new(),
    };
    headline(action) + &body
}

/// The same for the same action in the same folder, and for nothing else.
pub fn digest(action: &Action, cwd: &Path) -> String {
    let mut hasher = blake3::Hasher::new();
    // Hashing cannot fail, and an action that came from JSON can be written as JSON.
    let _ = serde_json::to_writer(BufWriter::with_capacity(64 << 10, &mut hasher), action);
    hasher.update(cwd.as_os_str().as_bytes()).finalize().to_hex().to_string()
}

pub fn headline_key(action: &Action) -> String {
    store::key(headline(action).as_bytes())
}

/// The same for a call's pre-tool and post-tool events.
pub fn call_key(call: &Call, session: &str) -> String {
    let id = call.id.clone().unwrap_or_else(|| digest(&call.action, Path::new("")));
    store::key(format!("{session}\n{id}").as_bytes())
}

/// Something destructive that the action's text names, found without understanding the text.
pub fn destructive_words(action: &Action) -> Option<String> {
    match action {
        Action::Shell { command: text, .. } | Action::Opaque { text } => programs::named_in(text).map(|_| text.clone()),
        Action::Delete { .. } => Some(headline(action)),
        _ => None,
    }
}

pub fn can_write(action: &Action) -> bool {
    !matches!(action, Action::Read { .. } | Action::Search { .. } | Action::Other { .. })
}
