//! Tells a formatter's change to a file from an edit, which the file's times cannot.

use std::collections::HashMap;
use std::path::Path;

use bearing_model::Facts;
use serde::{Deserialize, Serialize};

use crate::git::{Git, State};
use crate::{Disk, store};

/// Hooks count the letters of each file that a call writes, and few source files are larger.
const LARGEST: u64 = 256 << 10;
const MOST_READ: u64 = 256 << 20;
/// What formatters add and remove, besides white space.
const PUNCTUATION: &[u8] = b",;(){}'\"\\|";

/// Stands for how often each character occurs, whatever the layout, the case and the order of imports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Letters(String);

impl Letters {
    pub fn of(content: &[u8]) -> Option<Self> {
        if content.len() as u64 > LARGEST {
            return None;
        }
        let mut counts = [0u32; 256];
        for byte in content {
            *counts.get_mut(usize::from(byte.to_ascii_lowercase()))? += 1;
        }
        // Python's formatters drop the prefix of `u"text"`, and of `f"text"` where it does nothing.
        for quote in memchr::memchr2_iter(b'"', b'\'', content) {
            if let Some(prefix @ (b'u' | b'f')) = content.get(..quote)?.last().map(u8::to_ascii_lowercase) {
                *counts.get_mut(usize::from(prefix))? -= 1;
            }
        }
        let is_layout = |byte: &u8| byte.is_ascii_whitespace() || PUNCTUATION.contains(byte);
        let kept = (0..=u8::MAX).zip(counts).filter(|(byte, _)| !is_layout(byte));
        Some(Self(store::key(&kept.flat_map(|(_, count)| count.to_le_bytes()).collect::<Vec<_>>())))
    }

    /// Those of HEAD's version of each edited file in a checkout, by blob. None are known if git fails.
    pub fn in_head(disk: &Disk, root: &Path) -> HashMap<String, Self> {
        let edited = disk.unsaved(&[root.to_owned()]).unwrap_or_default();
        let ids = edited.iter().filter_map(|file| match disk.state(&file.path) {
            Ok(Some(State::Tracked { committed: Some((_, id)), .. })) => Some(id + "\n"),
            _ => None,
        });
        let blobs = Git::at(root).blobs(&ids.collect::<String>(), LARGEST, MOST_READ).unwrap_or_default();
        blobs.into_iter().filter_map(|(id, content)| Some((id, Self::of(&content)?))).collect()
    }
}
