use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::letters::Letters;
use crate::snapshot::id_of;

/// Larger files are told apart by their times alone.
const LARGEST_HASHED: u64 = 4 << 20;

/// One state of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// The id that git would give the content, which lets it be compared with HEAD later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blob: Option<String>,
    /// The id where git converts line endings, for a file with CRLF.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    converted: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) letters: Option<Letters>,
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
        let converted = content.as_deref().and_then(with_unix_line_endings).map(|content| id_of(&content));
        let letters = content.as_deref().and_then(Letters::of);
        Some(Self { blob: content.map(|content| id_of(&content)), converted, letters, ..Self::unread(&metadata) })
    }

    /// A version from before any call.
    pub(super) fn ancient() -> Self {
        Self { blob: None, converted: None, letters: None, born: None, changed: Timestamp::UNIX_EPOCH }
    }

    pub(super) fn unread(metadata: &Metadata) -> Self {
        let born = metadata.created().ok().and_then(|time| time.try_into().ok());
        let modified = metadata.modified().ok().and_then(|time| time.try_into().ok());
        // An unpacked file keeps the archive's modification time.
        Self { blob: None, converted: None, letters: None, born, changed: modified.max(born).unwrap_or_default() }
    }

    /// The ids that git may know this content by.
    pub(super) fn blobs(&self) -> impl Iterator<Item = &String> {
        self.blob.iter().chain(&self.converted)
    }

    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        match (&self.blob, &other.blob) {
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => (self.born, self.changed) == (other.born, other.changed),
        }
    }
}

fn with_unix_line_endings(content: &[u8]) -> Option<Vec<u8>> {
    memchr::memmem::find(content, b"\r\n")?;
    Some(str::from_utf8(content).ok()?.replace("\r\n", "\n").into_bytes())
}
