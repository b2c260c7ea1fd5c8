//! Finds transcripts and streams their lines.

use std::env;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use bearing_hosts::transcript::{ARCHIVES, Archive};
use bearing_workspace::Dirs;
use ignore::WalkBuilder;

/// The hook's own limit for an event.
const LONGEST_LINE: u64 = 32 << 20;

#[derive(Debug)]
pub struct Transcript {
    pub path: PathBuf,
    pub bytes: u64,
}

/// The given files and the `.jsonl` files in the given folders, or else the hosts' own.
pub fn find(dirs: &Dirs, given: &[PathBuf]) -> Result<Vec<Transcript>> {
    let folder = |archive: &Archive| {
        let named = env::var_os(archive.variable).filter(|value| !value.is_empty());
        named.map_or_else(|| dirs.home.join(archive.home), PathBuf::from).join(archive.folder)
    };
    let places = if given.is_empty() { ARCHIVES.iter().map(folder).collect() } else { given.to_vec() };
    let mut found = Vec::new();
    for place in places.iter().filter(|place| !given.is_empty() || place.exists()) {
        for entry in WalkBuilder::new(place).standard_filters(false).sort_by_file_path(Path::cmp).build() {
            let entry = entry.with_context(|| format!("{} cannot be read", place.display()))?;
            let wanted = entry.depth() == 0 || entry.path().extension().is_some_and(|end| end == "jsonl");
            if wanted && !entry.path().is_dir() {
                found.push(Transcript { bytes: entry.metadata()?.len(), path: entry.into_path() });
            }
        }
    }
    let names: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
    ensure!(!found.is_empty(), "no transcripts in {}. Name their files or folder instead", names.join(" or "));
    Ok(found)
}

/// A line that is too long or is not text comes as `None`.
pub fn each_line(path: &Path, progress: &mut dyn FnMut(u64), mut visit: impl FnMut(Option<&str>)) -> Result<()> {
    let (mut file, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    loop {
        line.clear();
        let mut length = file.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        match length {
            0 => return Ok(()),
            LONGEST_LINE if !line.ends_with(b"\n") => {
                length += file.skip_until(b'\n')? as u64;
                visit(None);
            }
            _ => visit(str::from_utf8(&line).ok()),
        }
        progress(length);
    }
}
