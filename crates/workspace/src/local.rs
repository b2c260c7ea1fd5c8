//! `.bearing/`, where commands keep what can be made again. A sandboxed agent may write nowhere else.

use std::fs;
use std::path::PathBuf;

use crate::{IoContext, Project, Result, store};

impl Project {
    pub const LOCAL_DIR: &str = bearing_model::config::LOCAL_DIR;

    /// The folder, which may not exist.
    pub fn local_dir(&self) -> PathBuf {
        self.root.join(Self::LOCAL_DIR)
    }

    /// The folder, made if need be, and hidden from git without touching the project's own ignore rules.
    pub fn make_local_dir(&self) -> Result<PathBuf> {
        let dir = self.local_dir();
        let ignore = dir.join(".gitignore");
        if !ignore.exists() {
            fs::create_dir_all(&dir).at(&dir)?;
            store::write_atomically(&ignore, b"*\n")?;
        }
        Ok(dir)
    }
}
