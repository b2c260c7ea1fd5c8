//! Versioned JSON files, written atomically.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use rustix::fs::{Access, access};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, IoContext, Result};

/// A struct that is stored as a JSON object, with a `version` field added.
pub trait Format: Serialize + DeserializeOwned {
    const VERSION: u32;
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

/// Reads a stored file; `None` if there is none. A damaged or newer one is an error.
pub fn load<T: Format>(path: &Path) -> Result<Option<T>> {
    read(path)?.map(|bytes| decode(path, &bytes)).transpose()
}

/// Decodes one stored object, such as a line of a log. `path` is for the error.
pub fn decode<T: Format>(path: &Path, bytes: &[u8]) -> Result<T> {
    let corrupt = |cause: serde_json::Error| Error::Corrupt { path: path.to_owned(), cause: cause.to_string() };
    // What `encode` wrote starts with its version, which spares reading all of it twice.
    let is_current = bytes.starts_with(format!("{{\"version\":{},", T::VERSION).as_bytes());
    let version =
        if is_current { T::VERSION } else { serde_json::from_slice::<Header>(bytes).map_err(corrupt)?.version };
    if version > T::VERSION {
        return Err(Error::Newer { path: path.to_owned(), found: version, known: T::VERSION });
    }
    serde_json::from_slice(bytes).map_err(corrupt)
}

/// Encodes one stored object as a line. `path` is for the error.
pub fn encode<T: Format>(path: &Path, body: &T) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Versioned { version: T::VERSION, body }).map_err(Into::into).at(path)?;
    line.push(b'\n');
    Ok(line)
}

/// Writes a file of Bearing's own, in folders that only the user can enter.
pub fn save<T: Format>(path: &Path, body: &T) -> Result<()> {
    make_private_parent(path)?;
    write_atomically(path, &encode(path, body)?)
}

/// Loads, changes and saves under a lock, so that parallel hooks lose no update.
pub fn update<T: Format + Default, R>(path: &Path, change: impl FnOnce(&mut T) -> R) -> Result<R> {
    let _held = lock(&path.with_extension("lock"))?;
    let mut body = load(path)?.unwrap_or_default();
    let result = change(&mut body);
    save(path, &body)?;
    Ok(result)
}

/// Waits for an exclusive lock, which lasts until the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File> {
    let file = open_to_append(path)?;
    file.lock().at(path)?;
    Ok(file)
}

/// Opens a file of Bearing's own, making it and its folders if need be.
pub fn open_to_append(path: &Path) -> Result<File> {
    let open = || File::options().create(true).append(true).open(path).at(path);
    open().or_else(|_| make_private_parent(path).and_then(|()| open()))
}

/// A short name for anything, fit to be a file's.
pub fn key(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().chars().take(16).collect()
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
    match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some).at(path),
    }
}

/// Replaces a file so that readers see the old content or the new. A link is written through, and the mode is kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    draft(&target, bytes).and_then(|draft| Ok(draft.persist(&target)?)).map(drop).at(path)
}

/// Makes a file that is whole or not there at all, and never replaces one.
pub fn create_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    draft(path, bytes).and_then(|draft| Ok(draft.persist_noclobber(path)?)).map(drop).at(path)
}

fn draft(target: &Path, bytes: &[u8]) -> std::io::Result<tempfile::NamedTempFile> {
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
