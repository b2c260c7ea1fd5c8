//! Reading and writing files so that no crash leaves half of one, and no pipe in a file's place hangs the reader.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use rustix::fs::{Access, CWD, OFlags, RenameFlags, access, renameat_with};
use rustix::io::Errno;
use tempfile::NamedTempFile;

use crate::{IoContext, Result};

/// With this flag, opening a pipe does not wait for its other end. It means nothing to a regular file.
pub(crate) const NO_WAITING: i32 = OFlags::NONBLOCK.bits().cast_signed();

/// Waits for an exclusive lock, which lasts until the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File> {
    let file = open_to_append(path)?;
    file.lock().at(path)?;
    Ok(file)
}

/// Whether a process holds the lock. Asking holds it for a moment.
pub fn is_locked(path: &Path) -> bool {
    let file = open(path, File::options().read(true));
    file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Opens a file of Bearing's own, making it and its folders if need be.
pub fn open_to_append(path: &Path) -> Result<File> {
    let appending = || open(path, File::options().create(true).append(true)).at(path);
    appending().or_else(|_| make_private_parent(path).and_then(|()| appending()))
}

/// Marks the present moment as an empty file's modification time, which costs far less than replacing a file.
pub fn touch(path: &Path) -> Result<()> {
    open_to_append(path)?.set_modified(SystemTime::now()).at(path)
}

pub fn modified(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}

/// What a folder holds; nothing if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path()).collect()
}

/// The files and links at or below a path. `None` if there are more than `most`, or a folder cannot be read.
pub fn files_below(path: &Path, most: usize) -> Option<Vec<(PathBuf, Metadata)>> {
    let (mut files, mut waiting) = (Vec::new(), vec![path.to_owned()]);
    while let Some(path) = waiting.pop() {
        match path.symlink_metadata() {
            Ok(it) if it.is_dir() => waiting.extend(fs::read_dir(path).ok()?.flatten().map(|child| child.path())),
            Ok(it) if it.is_file() || it.is_symlink() => files.push((path, it)),
            _ => {}
        }
        if files.len() > most {
            return None;
        }
    }
    Some(files)
}

/// A file's bytes; `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let read = open(path, File::options().read(true)).and_then(|mut file| file.read_to_end(&mut bytes));
    Ok(if_present(read).at(path)?.map(|_| bytes))
}

/// For what is only a hint: the text, as far as it is UTF-8, and nothing if the file cannot be read.
pub fn text_or_nothing(path: &Path) -> String {
    String::from_utf8_lossy(&read(path).ok().flatten().unwrap_or_default()).into_owned()
}

/// Opens a regular file. A pipe or a device in its place could make reading or writing last for ever.
pub(crate) fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    match options.custom_flags(NO_WAITING).open(path) {
        // What opening a socket gives, or a pipe that nobody reads.
        Err(error) if Errno::from_io_error(&error) == Some(Errno::NXIO) => Err(irregular()),
        opened => regular(opened?),
    }
}

pub(crate) fn regular(file: File) -> io::Result<File> {
    if file.metadata()?.is_file() { Ok(file) } else { Err(irregular()) }
}

fn irregular() -> io::Error {
    io::Error::other("it is not a regular file")
}

/// Takes the absence of a file for no error.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    if_present(fs::remove_file(path)).map(drop).at(path)
}

/// Replaces a file so that readers see the old content or the new. A link is written through, and the mode is kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten().unwrap_or_else(|| path.to_owned());
    draft(&target, bytes).and_then(|draft| Ok(draft.persist(&target)?)).map(drop).at(path)
}

/// Replaces a file of Bearing's own, making its folders if need be.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, bytes).or_else(|_| make_private_parent(path).and_then(|()| write_atomically(path, bytes)))
}

/// The same for a file that a power cut may leave empty. Linux sends a file to the disk when it is renamed over
/// another, which takes milliseconds while a build runs, and does not when two are exchanged.
pub(super) fn swap_private(path: &Path, bytes: &[u8]) -> Result<()> {
    let exchange = |draft: NamedTempFile| Ok(renameat_with(CWD, draft.path(), CWD, path, RenameFlags::EXCHANGE)?);
    let is_swapped = path.is_file() && draft(path, bytes).and_then(exchange).is_ok();
    if is_swapped { Ok(()) } else { write_private(path, bytes) }
}

/// Makes a file that is whole or not there at all, and never replaces one.
pub fn create_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    draft(path, bytes).and_then(|draft| Ok(draft.persist_noclobber(path)?)).map(drop).at(path)
}

fn draft(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = tempfile::Builder::new()
        .prefix(".bearing-")
        .permissions(PermissionsExt::from_mode(0o666))
        .tempfile_in(target.parent().unwrap_or(Path::new(".")))?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}

/// Fails if the file or its folder is marked read-only or is another's, or if it is a link that leads nowhere.
pub fn ensure_writable(path: &Path) -> Result<()> {
    let nearest = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(path);
    let refused = |cause: &str| Err(io::Error::other(cause)).at(nearest);
    let Ok(real) = nearest.canonicalize() else { return refused("it is a link that leads nowhere") };
    if nearest != path && !real.is_dir() {
        return refused("it is not a folder");
    }
    for place in real.ancestors().take(if real.is_dir() { 1 } else { 2 }) {
        if place.metadata().at(place)?.permissions().readonly() || access(place, Access::WRITE_OK).is_err() {
            return Err(io::Error::other("it is read-only")).at(place);
        }
    }
    Ok(())
}

pub fn make_private_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |dir| DirBuilder::new().recursive(true).mode(0o700).create(dir).at(dir))
}
