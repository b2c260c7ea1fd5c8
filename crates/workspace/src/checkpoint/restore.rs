//! Puts a checkpoint's items back.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Checkpoints, Item, Kind, hash, refs};
use crate::git::Git;
use crate::{Error, IoContext, Project, Result};

impl Item {
    /// Whether it takes the place of a file, in the working tree or in the index.
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File { .. } | Kind::Link | Kind::Staged { .. })
    }

    /// A folder where the file belongs, or a file or link where one of its folders belongs.
    pub fn obstacle(&self) -> Option<PathBuf> {
        if !matches!(self.kind, Kind::File { .. } | Kind::Link) {
            return None;
        }
        let is_wrong =
            |&(depth, path): &(usize, &Path)| path.symlink_metadata().is_ok_and(|it| it.is_dir() == (depth == 0));
        self.path.ancestors().enumerate().find(is_wrong).map(|(_, path)| path.to_owned())
    }

    /// The `.git` folder that it is a part of.
    pub(super) fn git_folder(&self) -> Option<&Path> {
        self.path.ancestors().skip(1).find(|above| above.ends_with(".git"))
    }

    pub(super) fn checkout(&self) -> Option<Project> {
        Project::checkout_of(self.path.parent()?)
    }
}

/// Items with their content, read and checked, so that a damaged checkpoint changes nothing.
#[derive(Debug)]
pub struct Contents(Vec<(Item, Vec<u8>)>);

impl Contents {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().map(|(item, _)| item)
    }

    /// Returns the items as restored: a branch may have come back under another name.
    pub fn restore(mut self) -> Result<Vec<Item>> {
        // A repository's HEAD comes last, so that a restore that was cut short can be run again.
        self.0.sort_by_key(|(item, _)| item.git_folder().is_some() && item.path.ends_with("HEAD"));
        self.0.into_iter().map(|(item, content)| put_back(item, &content)).collect()
    }
}

impl Checkpoints {
    pub fn contents(&self, items: Vec<Item>) -> Result<Contents> {
        let read = items.into_iter().map(|item| self.content(&item).map(|content| (item, content)));
        read.collect::<Result<_>>().map(Contents)
    }

    fn content(&self, item: &Item) -> Result<Vec<u8>> {
        let file = self.shelf.object(&item.object);
        let content = fs::read(&file).at(&file)?;
        if !matches!(item.kind, Kind::Staged { .. }) && hash(&content) != item.object {
            return Err(Error::Corrupt { path: file, cause: format!("it is not the copy of {}", item.path.display()) });
        }
        Ok(content)
    }
}

fn put_back(mut item: Item, content: &[u8]) -> Result<Item> {
    let path = item.path.0.clone();
    let git = Git::at(&path);
    let unpack = || git.fed(&["unpack-objects", "-q"], content);
    if path.ends_with("HEAD") && item.git_folder().is_some() && path.with_file_name("config").exists() {
        // Git needs these even when they are empty, and a checkpoint holds no folders.
        for folder in ["objects", "refs"].map(|name| path.with_file_name(name)) {
            fs::create_dir_all(&folder).at(&folder)?;
        }
    }
    match &mut item.kind {
        Kind::File { mode } => {
            let mut draft = draft_for(&path, |name| fs::File::create_new(name))?;
            let file = draft.as_file_mut();
            file.set_permissions(Permissions::from_mode(*mode)).and_then(|()| file.write_all(content)).at(&path)?;
            replace(&path, draft)?;
        }
        Kind::Link => replace(&path, draft_for(&path, |name| symlink(OsStr::from_bytes(content), name))?)?,
        &mut Kind::Staged { executable } => {
            item.checkout().iter().try_for_each(|checkout| stage(checkout, &path, executable, content))?;
        }
        Kind::Branch { name, commit } => *name = unpack().and_then(|_| refs::restore_branch(git, name, commit))?,
        Kind::Stash { message, commit } => {
            unpack().and_then(|_| git.bytes(&["stash", "store", "--quiet", "--message", message, commit]))?;
        }
    }
    Ok(item)
}

/// Once `make` has returned, the draft removes itself if anything fails.
fn draft_for<F>(path: &Path, make: impl FnMut(&Path) -> std::io::Result<F>) -> Result<NamedTempFile<F>> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).at(folder)?;
    tempfile::Builder::new().prefix(".bearing-").make_in(folder, make).at(path)
}

/// Renames the draft over the path, so that a link there is replaced and not written through.
fn replace<F>(path: &Path, draft: NamedTempFile<F>) -> Result<()> {
    draft.persist(path).map(drop).map_err(|failed| failed.error).at(path)
}

fn stage(checkout: &Project, path: &Path, executable: bool, content: &[u8]) -> Result<()> {
    let git = checkout.git();
    let blob = git.fed(&["hash-object", "-w", "--no-filters", "--stdin"], content)?;
    let mode: &[u8] = if executable { b"100755 " } else { b"100644 " };
    let name = path.strip_prefix(&checkout.root).unwrap_or(path).as_os_str().as_bytes();
    git.fed(&["update-index", "-z", "--index-info"], &[mode, blob.trim_ascii(), b"\t", name, b"\0"].concat()).map(drop)
}
