//! One change to one file: worked out first, so that it can be shown, and made afterwards.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context as _, Result};
use bearing_workspace::{Dirs, IoContext, store};
use serde::Serialize;
use similar::TextDiff;

use super::ledger::digest;

#[derive(Debug, Serialize)]
pub struct Change {
    pub action: Action,
    pub path: PathBuf,
    /// For a file of the user's: the lines that change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Where content that Bearing did not write is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_at: Option<PathBuf>,
    #[serde(skip)]
    content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Update,
    Remove,
}

#[derive(Debug)]
enum Content {
    Bytes(Vec<u8>),
    /// A copy of this program.
    Program(PathBuf),
    Nothing,
}

impl Change {
    fn new(path: &Path, existed: bool, content: Content) -> Self {
        let action = match content {
            Content::Nothing => Action::Remove,
            _ if existed => Action::Update,
            _ => Action::Create,
        };
        Self { action, path: path.to_owned(), diff: None, kept_at: None, content }
    }

    /// `None` if there is nothing to do. An absent `wanted` removes the file.
    pub(super) fn between(path: &Path, now: Option<&[u8]>, wanted: Option<&[u8]>) -> Option<Self> {
        let content = || wanted.map_or(Content::Nothing, |bytes| Content::Bytes(bytes.to_vec()));
        (now != wanted).then(|| Self::new(path, now.is_some(), content()))
    }

    /// For a file of Bearing's own. What is there now is kept unless `written` is its digest.
    pub(super) fn own(path: &Path, wanted: Option<&[u8]>, written: Option<&str>, dirs: &Dirs) -> Result<Option<Self>> {
        let now = store::read(path)?;
        let foreign = now.as_deref().map(digest).filter(|found| Some(found.as_str()) != written);
        let kept_at = foreign.map(|found| {
            let inner: PathBuf = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
            dirs.state.join("replaced").join(found.chars().take(8).collect::<String>()).join(inner)
        });
        Ok(Self::between(path, now.as_deref(), wanted).map(|change| Self { kept_at, ..change }))
    }

    /// For a file of the user's.
    pub(super) fn shared(path: &Path, now: Option<&[u8]>, wanted: Option<&[u8]>) -> Option<Self> {
        let change = Self::between(path, now, wanted)?;
        let [old, new] = [now, wanted].map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()));
        let diff = TextDiff::from_lines(&*old, &*new).unified_diff().context_radius(0).to_string();
        Some(Self { diff: Some(diff), ..change })
    }

    pub(super) fn program(path: &Path, source: &Path) -> Result<Option<Self>> {
        let runnable = fs::metadata(path).is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        let current = runnable && fs::read(path).at(path)? == fs::read(source).at(source)?;
        Ok((!current).then(|| Self::new(path, path.exists(), Content::Program(source.to_owned()))))
    }

    pub(super) fn removal(path: &Path) -> Option<Self> {
        path.exists().then(|| Self::new(path, true, Content::Nothing))
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        if let Content::Bytes(bytes) = &self.content { Some(bytes) } else { None }
    }

    /// Asked of all of a host's changes before the first is made, so that none is left half done.
    pub(super) fn ensure_possible(&self) -> Result<()> {
        let place = self.path.parent().filter(|_| self.action == Action::Remove).unwrap_or(&self.path);
        store::ensure_writable(place).with_context(|| format!("{} was left as it is", self.path.display()))
    }

    /// A file is replaced in one step, so a host that is running sees the old one or the new.
    pub(super) fn make(&self) -> Result<()> {
        let (path, folder) = (&self.path, self.path.parent().unwrap_or(Path::new(".")));
        if let Some(kept_at) = &self.kept_at {
            store::make_private_parent(kept_at)?;
            fs::copy(path, kept_at).at(kept_at)?;
        }
        fs::create_dir_all(folder).at(folder)?;
        match &self.content {
            Content::Nothing => fs::remove_file(path).at(path)?,
            Content::Bytes(bytes) => store::write_atomically(path, bytes)?,
            Content::Program(source) => {
                // Closed before it is renamed, because a program that is open for writing cannot be started.
                let draft = tempfile::NamedTempFile::with_prefix_in(".bearing-", folder).at(folder)?.into_temp_path();
                fs::copy(source, &draft).at(source)?;
                draft.persist(path).map_err(|failed| failed.error).at(path)?;
            }
        }
        Ok(())
    }
}

/// The folders that writing this file creates.
pub(super) fn missing_folders(path: &Path) -> impl Iterator<Item = PathBuf> {
    path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned)
}
