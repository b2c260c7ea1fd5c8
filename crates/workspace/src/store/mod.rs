//! Versioned JSON files, written atomically.

mod files;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use files::*;

use crate::{Error, IoContext, Result};

/// A struct that is stored as a JSON object, with a `version` field added.
pub trait Format: Serialize + DeserializeOwned {
    const VERSION: u32;
    /// Readers take a damaged one for none, so it need not outlast a power cut.
    const IS_EXPENDABLE: bool = false;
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
    let write = if T::IS_EXPENDABLE { swap_private } else { write_private };
    write(path, &encode(path, body)?)
}

/// Loads, changes and saves under a lock, so that parallel hooks lose no update.
pub fn update<T: Format + Default, R>(path: &Path, change: impl FnOnce(&mut T) -> R) -> Result<R> {
    let _held = lock(&path.with_extension("lock"))?;
    let mut body = load(path)?.unwrap_or_default();
    let result = change(&mut body);
    save(path, &body)?;
    Ok(result)
}

/// A short name for anything, fit to be a file's.
pub fn key(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().chars().take(16).collect()
}
