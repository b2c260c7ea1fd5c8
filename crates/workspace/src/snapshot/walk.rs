//! Lists a project that is not in git.

use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::{IoContext, Result};

const MOST_FILES: usize = 50_000;

/// What tools write while they build and test. A folder outside git seldom has a `.gitignore` to say so.
const GENERATED: [&str; 16] = [
    ".bearing",
    ".git",
    ".gradle",
    ".mypy_cache",
    ".next",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "__pycache__",
    "build",
    "coverage",
    "dist",
    "node_modules",
    "obj",
    "target",
];

/// Files and links, relative to `root`.
pub fn files(root: &Path) -> Result<Vec<PathBuf>> {
    let is_dir = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).git_ignore(true).require_git(false);
    walk.filter_entry(move |entry| !(is_dir(entry) && GENERATED.iter().any(|name| entry.file_name() == *name)));
    let found = walk.build().flatten().filter(|entry| !is_dir(entry));
    let relative = found.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()));
    let files: Vec<_> = relative.take(MOST_FILES + 1).collect();
    if files.len() > MOST_FILES {
        let cause = format!("more than {MOST_FILES} files outside git; run `git init`, or list some in a .gitignore");
        return Err(io::Error::other(cause)).at(root);
    }
    Ok(files)
}
