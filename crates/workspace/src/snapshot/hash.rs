//! Gives files the ids and modes that `git add` would, and starts git only for those that it might convert.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha1::{Digest, Sha1};

use super::Blob;
use crate::{Project, Result, Stat};

/// Attributes under which git stores other bytes than a file holds, line endings aside.
const CONVERSIONS: [&str; 3] = ["filter=", "ident", "working-tree-encoding="];
/// Reading more would take a good part of a hook's deadline.
const LARGEST_FILE: u64 = 256 << 20;
/// Keeps a command line far below every system's limit.
const PATHS_PER_CALL: usize = 500;

pub struct Hasher<'a> {
    project: &'a Project,
    /// The repository's config, in lower case and without blanks.
    config: OnceCell<String>,
    converting: HashMap<PathBuf, bool>,
}

impl<'a> Hasher<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, config: OnceCell::new(), converting: HashMap::new() }
    }

    pub fn mode(&self, file: Stat, committed: Option<&Blob>) -> u32 {
        let on_disk = if file.is_executable() { Blob::EXECUTABLE } else { Blob::FILE };
        let recorded = committed.map_or(Blob::FILE, |blob| blob.mode);
        if on_disk != recorded && self.is_set("filemode=false") { recorded } else { on_disk }
    }

    /// A regular file's id, or `None` if only git can tell.
    pub fn id(&mut self, path: &Path, file: Stat) -> Option<String> {
        // A file that is too large or cannot be read is known by its stamp.
        let by_stamp = || Some(id_of(format!("{:?}", file.stamp).as_bytes()));
        let opened = File::open(self.project.root.join(path)).ok().filter(|_| file.stamp.size() <= LARGEST_FILE);
        let Some(content) = opened else { return by_stamp() };
        let in_git = self.project.git.is_some();
        if in_git && (self.is_set("objectformat=sha256") || self.has_conversions(path)) {
            return None;
        }
        digest(content, file.stamp.size(), |chunk| in_git && chunk.contains(&b'\r')).unwrap_or_else(|_| by_stamp())
    }

    pub fn ids_from_git(&self, paths: &[&Path]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for batch in paths.chunks(PATHS_PER_CALL) {
            let verb = ["hash-object", "--"].map(OsStr::new).into_iter();
            let args: Vec<_> = verb.chain(batch.iter().map(|path| path.as_os_str())).collect();
            ids.extend(self.project.git().text(&args)?.lines().map(str::to_owned));
        }
        Ok(ids)
    }

    fn is_set(&self, setting: &str) -> bool {
        let read = || {
            let text = self.project.git.as_ref().and_then(|git| fs::read_to_string(git.common.join("config")).ok());
            text.unwrap_or_default().to_lowercase().replace([' ', '\t'], "")
        };
        self.config.get_or_init(read).lines().any(|line| line == setting)
    }

    fn has_conversions(&mut self, path: &Path) -> bool {
        let beside = path.ancestors().skip(1).map(|dir| self.project.root.join(dir).join(".gitattributes"));
        let private = self.project.git.iter().map(|git| git.common.join("info/attributes"));
        beside.chain(private).any(|attributes| {
            *self.converting.entry(attributes).or_insert_with_key(|attributes| {
                fs::read_to_string(attributes).is_ok_and(|text| CONVERSIONS.iter().any(|name| text.contains(name)))
            })
        })
    }
}

pub fn id_of(bytes: &[u8]) -> String {
    hex(header(bytes.len() as u64).chain_update(bytes))
}

fn digest(file: File, len: u64, gives_up: impl Fn(&[u8]) -> bool) -> io::Result<Option<String>> {
    let mut sha = header(len);
    let mut reader = BufReader::with_capacity(64 << 10, file);
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(Some(hex(sha)));
        }
        if gives_up(chunk) {
            return Ok(None);
        }
        sha.update(chunk);
        let read = chunk.len();
        reader.consume(read);
    }
}

fn header(len: u64) -> Sha1 {
    Sha1::new().chain_update(format!("blob {len}\0"))
}

fn hex(sha: Sha1) -> String {
    hex::encode(sha.finalize())
}
