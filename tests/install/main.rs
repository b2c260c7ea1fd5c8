//! `bearing install`, `uninstall`, `plugin` and `doctor`, with no host on the PATH. `tests/real_hosts` has the hosts.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod doctor;
mod lifecycle;
mod plugin;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use bearing_testkit::Scratch;

const BIN: &str = "../.local/share/bearing/bin";

/// `bearing` with the words of `line`, and a PATH that holds only what the doctor needs.
fn command(scratch: &Scratch, line: &str) -> Command {
    let bin = scratch.home.with_file_name("bin");
    if fs::create_dir(&bin).is_ok() {
        for tool in ["git", "sh"] {
            let mut found =
                env::split_paths(&env::var_os("PATH").unwrap()).map(|dir| dir.join(tool)).collect::<Vec<_>>();
            found.retain(|path| path.is_file());
            std::os::unix::fs::symlink(&found[0], bin.join(tool)).unwrap();
        }
    }
    let mut command = scratch.bearing(&line.split(' ').collect::<Vec<_>>());
    command.env("PATH", bin);
    command
}

fn run(scratch: &Scratch, line: &str) -> Assert {
    command(scratch, line).assert()
}

/// Every file and folder in the home folder, apart from the parents of Bearing's state.
fn tree(scratch: &Scratch) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    fn walk(folder: &Path, found: &mut BTreeMap<PathBuf, Option<Vec<u8>>>) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() && !path.ends_with(".local/state") {
                walk(&path, found);
            }
            found.insert(path.clone(), fs::read(path).ok());
        }
    }
    let mut found = BTreeMap::new();
    walk(&scratch.home, &mut found);
    found.retain(|path, _| !path.ends_with(".local") && !path.ends_with(".local/state"));
    found
}

#[track_caller]
fn assert_same(scratch: &Scratch, before: &BTreeMap<PathBuf, Option<Vec<u8>>>) {
    let now = tree(scratch);
    let differing: Vec<_> =
        now.keys().chain(before.keys()).filter(|path| now.get(*path) != before.get(*path)).collect();
    assert!(differing.is_empty(), "{differing:#?}");
}
