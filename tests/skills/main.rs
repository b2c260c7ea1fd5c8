//! The skills and the docs say what is true, and stay within their budgets. `scripts/lint-skills` checks their format.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod budgets;
mod commands;
mod links;
mod manual;
mod roles;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Options, Parser};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Page {
    /// Relative to the root.
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { text: fs::read_to_string(Path::new(ROOT).join(&path)).unwrap(), path }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    }
}

/// The names in a folder, as paths from the root.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).into_iter().flatten();
    entries.map(|entry| folder.join(entry.unwrap().file_name())).collect()
}

/// The Markdown at or below `path`.
fn pages_in(path: &Path) -> Vec<Page> {
    match path.extension() {
        Some(extension) if extension == "md" => vec![Page::read(path)],
        _ => entries(path).iter().flat_map(|inner| pages_in(inner)).collect(),
    }
}

/// Everything that is written for a user or an agent to read.
fn pages() -> Vec<Page> {
    let top = entries(Path::new("")).into_iter().filter(|path| path.extension().is_some_and(|it| it == "md"));
    let folders = ["skills", "docs", "examples", "plugin-manifests"].map(PathBuf::from);
    top.chain(folders).flat_map(|path| pages_in(&path)).collect()
}
