use std::fmt::Write;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

/// Larger files are told apart by their times alone.
const LARGEST_HASHED: u64 = 4 << 20;

/// One state of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// The id that git would give the content, which lets it be compared with HEAD later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blob: Option<String>,
    /// `None` where the file system does not keep it.
    pub born: Option<Timestamp>,
    pub changed: Timestamp,
}

impl Version {
    /// `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.symlink_metadata().ok()?;
        let content = if metadata.is_symlink() {
            path.read_link().ok().map(|target| target.into_os_string().into_vec())
        } else {
            (metadata.is_file() && metadata.len() <= LARGEST_HASHED).then(|| fs::read(path).ok()).flatten()
        };
        Some(Self { blob: content.map(|content| blob_id(&content)), ..Self::unread(&metadata) })
    }

    pub(super) fn unread(metadata: &Metadata) -> Self {
        let born = metadata.created().ok().and_then(|time| time.try_into().ok());
        let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
        // An unpacked file keeps the archive's modification time.
        Self { blob: None, born, changed: modified.max(born).unwrap_or_default() }
    }

    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        match (&self.blob, &other.blob) {
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => (self.born, self.changed) == (other.born, other.changed),
        }
    }
}

fn blob_id(content: &[u8]) -> String {
    let digest = Sha1::new().chain_update(format!("blob {}\0", content.len())).chain_update(content).finalize();
    digest.iter().fold(String::new(), |mut hex, byte| {
        // Writing to a string cannot fail.
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
