//! Bearing's binaries, copied to a folder that outlives a build directory, an archive and an upgrade.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use bearing_hosts::Host;

use super::Change;

/// Where a project's hooks look for them, whatever `XDG_DATA_HOME` is on the machine.
pub const IN_HOME: &str = ".local/share/bearing/bin";

fn names(hosts: &[&Host]) -> Vec<String> {
    hosts.iter().map(|host| host.binary()).chain(["bearing".to_owned()]).collect()
}

/// The binaries that came with the running one.
pub fn source() -> Result<PathBuf> {
    let own = env::current_exe().and_then(|path| path.canonicalize()).context("bearing cannot find its own file")?;
    Ok(own.parent().unwrap_or(&own).to_owned())
}

pub fn copy(hosts: &[&Host], folder: &Path) -> Result<Vec<Change>> {
    let source = source()?;
    let copy = |name: &String| {
        let original = source.join(name);
        ensure!(
            original.is_file(),
            "{} is missing. Bearing's binaries must stay together: install or unpack all of them again",
            original.display()
        );
        Change::program(&folder.join(name), &original)
    };
    names(hosts).iter().filter_map(|name| copy(name).transpose()).collect()
}

pub fn remove(folder: &Path) -> Vec<Change> {
    names(&bearing_hosts::ALL).iter().filter_map(|name| Change::removal(&folder.join(name))).collect()
}
