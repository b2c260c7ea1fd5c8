//! A worktree in which one task runs beside others. It starts as a copy of the checkout, and is merged back by content.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use bearing_journey::Files;
use serde::{Deserialize, Serialize};

use super::{ABSENT, contents, ignored};
use crate::snapshot::Snapshot;
use crate::{Error, IoContext, Project, store};

#[derive(Clone, Debug)]
pub struct Lane<'a> {
    checkout: &'a Project,
    /// Inside the checkout, so that hosts trust it as they do the project.
    pub path: PathBuf,
    record: PathBuf,
}

/// The checkout as it was copied. A lane exists once this is stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct Origin {
    files: Snapshot,
}

impl store::Format for Origin {
    const VERSION: u32 = 1;
}

impl<'a> Lane<'a> {
    pub fn of(checkout: &'a Project, journey: &str, task: &str) -> Self {
        let folder = lanes_of(checkout, journey);
        Self { checkout, path: folder.join(task), record: folder.join(format!("{task}+origin.json")) }
    }

    /// The folders of a Journey's lanes that have not been closed.
    pub fn left_by(checkout: &Project, journey: &str) -> Vec<PathBuf> {
        store::children(&lanes_of(checkout, journey)).into_iter().filter(|lane| lane.join(".git").exists()).collect()
    }

    /// A worktree needs a commit to start from, and would lack the content of submodules.
    pub fn is_possible(checkout: &Project) -> bool {
        !checkout.root.join(".gitmodules").exists()
            && checkout.git().text(&["rev-parse", "--verify", "HEAD"]).is_ok()
            && !ignored::has_virtualenv(checkout)
    }

    pub fn exists(&self) -> bool {
        self.record.exists() && self.path.join(".git").exists()
    }

    /// Makes it, with the work so far. `prepare` is the last step, so a lane that exists has had it.
    pub fn open<E: From<Error>>(&self, prepare: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        self.close(|| Ok::<_, E>(()))?;
        let files = Snapshot::take(self.checkout)?;
        let add = ["worktree", "add", "--quiet", "--force", "--force", "--detach"].map(Path::new);
        self.checkout.git().bytes(&[&add[..], &[&self.path, Path::new(files.head().unwrap_or("HEAD"))]].concat())?;
        let (present, gone): (Vec<&Path>, Vec<&Path>) = files
            .uncommitted()
            .partition(|path| self.checkout.root.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir()));
        carry(&self.checkout.root, &Project::around(&self.path), &gone, &present)?;
        ignored::provide(self.checkout, &self.path)?;
        prepare()?;
        Ok(store::save(&self.record, &Origin { files })?)
    }

    /// Brings the lane's changes into the checkout, or changes nothing and returns the paths that are in conflict.
    /// It can be repeated after a crash.
    pub fn merge(&self, changed: &Files) -> Result<Vec<String>, Error> {
        let origin = store::load::<Origin>(&self.record)?.map(|origin| origin.files).unwrap_or_default();
        let paths = || changed.keys().map(PathBuf::from);
        let then = contents(self.checkout, &origin, paths())?;
        let now = contents(self.checkout, &Snapshot::take(self.checkout)?, paths())?;
        let due = || changed.iter().filter(|(path, content)| now.get(*path) != Some(content));
        let those = |absent| due().filter(move |(_, it)| (*it == ABSENT) == absent).map(|(path, _)| Path::new(path));
        let (gone, present): (Vec<&Path>, Vec<&Path>) = (those(true).collect(), those(false).collect());
        let is_in_conflict = |path: &&String| {
            let is_new = now.get(*path).is_some_and(|content| content == ABSENT);
            now.get(*path) != then.get(*path) || is_new && self.is_taken(Path::new(path), &gone)
        };
        let conflicts: Vec<String> = due().map(|(path, _)| path).filter(is_in_conflict).cloned().collect();
        if conflicts.is_empty() {
            carry(&self.path, self.checkout, &gone, &present)?;
        }
        Ok(conflicts)
    }

    /// Whether something that stays is in a new file's way: an ignored file, a folder's content, or a file or link above.
    fn is_taken(&self, path: &Path, gone: &[&Path]) -> bool {
        let root = &self.checkout.root;
        let stays = |file: &Path| !file.strip_prefix(root).is_ok_and(|file| gone.contains(&file));
        let is_file = |place: &PathBuf| place.symlink_metadata().is_ok_and(|found| !found.is_dir());
        match path.ancestors().map(|place| root.join(place)).filter(is_file).last() {
            Some(file) => stays(&file),
            None => store::files_below(&root.join(path), gone.len())
                .is_none_or(|below| below.iter().any(|(file, _)| stays(file))),
        }
    }

    /// Removes it, or what is left of one whose making or removal was cut short. `release` undoes `prepare`.
    pub fn close<E: From<Error>>(&self, release: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        store::remove(&self.record)?;
        if self.path.join(".git").exists() {
            release()?;
        }
        if self.path.exists() {
            // The bin is on another disk if the checkout is itself a worktree there.
            self.put_in_bin().or_else(|_| fs::remove_dir_all(&self.path)).at(&self.path)?;
            // Git refuses if it never came to know the folder, which is as good.
            let forget = ["worktree", "remove", "--force", "--force"].map(Path::new);
            let _ = self.checkout.git().bytes(&[&forget[..], &[&self.path]].concat());
        }
        // Only the last lane's removal finds the Journey's folder empty.
        let _ = self.path.parent().map(fs::remove_dir);
        Ok(())
    }

    fn put_in_bin(&self) -> std::io::Result<()> {
        let bin = bin(self.checkout).ok_or(ErrorKind::NotFound)?;
        fs::create_dir_all(&bin)?;
        fs::rename(&self.path, tempfile::tempdir_in(bin)?.keep().join("lane"))
    }

    /// Deletes the files of closed lanes, which takes long enough to be done while agents work. What stays goes next time.
    pub fn empty_bin(checkout: &Project) {
        for closed in bin(checkout).iter().flat_map(|bin| store::children(bin)) {
            let _ = fs::remove_dir_all(closed);
        }
    }
}

fn lanes_of(checkout: &Project, journey: &str) -> PathBuf {
    checkout.local_dir().join("lanes").join(journey)
}

/// In git's own folder, where no test runner looks.
fn bin(checkout: &Project) -> Option<PathBuf> {
    Some(checkout.git.as_ref()?.own.join("bearing-closed-lanes"))
}

/// Removals come first, because a file may take the place of a folder, or the reverse.
fn carry(from: &Path, to: &Project, gone: &[&Path], present: &[&Path]) -> Result<(), Error> {
    for path in gone {
        let file = to.root.join(path);
        store::remove(&file)?;
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != to.root);
        let _first_that_is_not_empty = folders.find(|folder| fs::remove_dir(folder).is_err());
    }
    // A draft that a crash leaves behind is then no change to the project.
    let draft = to.make_local_dir()?.join("carried");
    for path in present {
        let (source, file) = (from.join(path), to.root.join(path));
        store::remove(&draft)?;
        match fs::read_link(&source) {
            Ok(target) => symlink(target, &draft).at(&source)?,
            Err(_) => fs::copy(&source, &draft).map(drop).at(&source)?,
        }
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(&draft, &file)).at(&file)?;
    }
    Ok(())
}
