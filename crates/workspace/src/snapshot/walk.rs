//! Lists a project's files without reading them.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::{IoContext, Project, Result};

const MOST_FILES: usize = 50_000;

/// What tools write while they build and test. A folder outside git seldom has a `.gitignore` to say so.
const GENERATED: [&str; 16] = [
    Project::LOCAL_DIR,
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

impl Project {
    /// Whether git would leave this path out, whether or not it exists yet.
    pub fn is_ignored(&self, path: &Path) -> bool {
        let mut check = self.git().command();
        // This one command refuses literal pathspecs, and takes its paths literally anyway.
        check.args(["--no-literal-pathspecs", "check-ignore", "--quiet", "--"]).arg(Path::new(".").join(path));
        check.output().is_ok_and(|done| done.status.success())
    }

    /// The tracked files and the others that are not ignored, relative to the root.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        if self.git.is_none() {
            return outside_git(&self.root);
        }
        let listing = self.git().bytes(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        let names = listing.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(|name| OsStr::from_bytes(name).into()).collect())
    }
}

fn outside_git(root: &Path) -> Result<Vec<PathBuf>> {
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
