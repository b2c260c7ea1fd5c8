//! What Bearing has installed, so that it can upgrade and remove exactly that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_workspace::{Dirs, store};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub installs: Vec<Receipt>,
    /// Folders that Bearing made. Each is removed again once it is empty.
    pub folders: BTreeSet<PathBuf>,
}

impl store::Format for Ledger {
    const VERSION: u32 = 1;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub target: String,
    pub root: PathBuf,
    pub in_project: bool,
    /// The version of Bearing that wrote it.
    pub by: String,
    /// Bearing's own files, each with the digest of what was written.
    pub files: BTreeMap<PathBuf, String>,
    /// The user's files that hold entries of Bearing's.
    pub merged: BTreeMap<PathBuf, Merged>,
}

/// While the file is still as Bearing left it, uninstalling puts back `before` byte for byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merged {
    /// `None` if there was no file.
    pub before: Option<String>,
    pub after: String,
}

impl Ledger {
    pub fn path(dirs: &Dirs) -> PathBuf {
        dirs.state.join("installs.json")
    }

    pub fn load(dirs: &Dirs) -> Result<Self> {
        Ok(store::load(&Self::path(dirs))?.unwrap_or_default())
    }

    pub fn find(&self, target: &str, root: &Path) -> Option<&Receipt> {
        self.installs.iter().find(|receipt| receipt.target == target && receipt.root == root)
    }

    pub fn forget(&mut self, target: &str, root: &Path) {
        self.installs.retain(|receipt| receipt.target != target || receipt.root != root);
    }
}

pub fn digest(content: &[u8]) -> String {
    blake3::hash(content).to_hex().to_string()
}
