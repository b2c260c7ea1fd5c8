//! The ignored files that a proof may need, and that a new worktree lacks.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use bearing_catalogue::paths::is_rebuildable;

use crate::{IoContext, Project, Result, store};

/// An ignored file or folder that is larger is left out.
const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 100 << 20;
const VIRTUALENV: &str = "pyvenv.cfg";

/// A virtualenv names the checkout's code by its full path. A lane that shared one would test that code, and not its own.
pub(super) fn has_virtualenv(checkout: &Project) -> bool {
    let is_one = |path: &PathBuf| path.ends_with(VIRTUALENV) || checkout.root.join(path).join(VIRTUALENV).exists();
    list(checkout).is_ok_and(|all| all.iter().any(is_one))
}

/// Links Node's packages, and copies the rest. Build output stays behind, since it can name the checkout too.
pub(super) fn provide(checkout: &Project, lane: &Path) -> Result<()> {
    for path in list(checkout)? {
        let (from, to) = (checkout.root.join(&path), lane.join(&path));
        if path.ends_with("node_modules") && from.is_dir() {
            link_packages(&from, &to).at(&from)?;
        } else if !is_rebuildable(&path) || path.ends_with("vendor") || path.ends_with("deps") {
            for file in copyable(&from) {
                let below = file.strip_prefix(&checkout.root).unwrap_or(&file);
                // What cannot be read, such as a container's volume, is of no use to a proof either.
                let _ = copy(&file, &lane.join(below));
            }
        }
    }
    Ok(())
}

fn list(checkout: &Project) -> Result<Vec<PathBuf>> {
    let status =
        checkout.git().bytes(&["status", "--porcelain", "-z", "--ignored=matching", "-unormal", "--no-renames"])?;
    let ignored = status.split(|byte| *byte == 0).filter_map(|entry| entry.strip_prefix(b"!! "));
    let paths = ignored.map(|path| Path::new(OsStr::from_bytes(path)).components().collect::<PathBuf>());
    Ok(paths.filter(|path| !path.starts_with(Project::LOCAL_DIR)).collect())
}

/// Nothing of a folder that is too large, or that holds another checkout.
fn copyable(path: &Path) -> Vec<PathBuf> {
    let files = store::files_below(path, MOST_FILES).unwrap_or_default();
    let is_small = files.iter().map(|(_, metadata)| metadata.len()).sum::<u64>() <= MOST_BYTES;
    let is_git = |file: &Path| file.strip_prefix(path).is_ok_and(|below| below.iter().any(|name| name == ".git"));
    let is_wanted = is_small && !files.iter().any(|(file, _)| is_git(file));
    if is_wanted { files.into_iter().map(|(file, _)| file).collect() } else { Vec::new() }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::read_link(from) {
        Ok(target) => symlink(target, to),
        Err(_) => fs::copy(from, to).map(drop),
    }
}

/// A real folder of links, so that it is still ignored and deleting it loses nothing. A package that is itself a link
/// is copied as one: that of a workspace then leads to the lane's code.
fn link_packages(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (package, link, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
        if !kind.is_dir() {
            copy(&package, &link)?;
        } else if matches!(entry.file_name().as_bytes(), [b'@', ..] | b".bin") {
            link_packages(&package, &link)?;
        } else {
            symlink(package, link)?;
        }
    }
    Ok(())
}
