//! When each host last ran a hook: the modification times of empty files, which cost a hook almost nothing.

use std::env;
use std::ffi::OsStr;
use std::path::PathBuf;

use bearing_model::EventKind;
use jiff::Timestamp;

use crate::{Dirs, Result, store};

/// Set for a host that Bearing itself has started, to a name that no other process has.
pub const DISPATCH: &str = "BEARING_DISPATCH";

pub fn record(dirs: &Dirs, host: &str, kind: EventKind) -> Result<()> {
    if let Some(name) = env::var_os(DISPATCH) {
        store::touch(&report_of(dirs, &name))?;
    }
    store::touch(&marker(dirs, host, kind))
}

/// When the host last sent any event.
pub fn last(dirs: &Dirs, host: &str) -> Option<Timestamp> {
    EventKind::ALL.into_iter().filter_map(|kind| last_of(dirs, host, kind)).max()
}

pub fn last_of(dirs: &Dirs, host: &str, kind: EventKind) -> Option<Timestamp> {
    store::modified(&marker(dirs, host, kind))
}

pub fn is_dispatched() -> bool {
    env::var_os(DISPATCH).is_some()
}

/// The file that appears once a hook has run in the process that has this [`DISPATCH`] name.
pub fn report_of(dirs: &Dirs, name: &OsStr) -> PathBuf {
    dirs.state.join("fired/dispatched").join(store::key(name.as_encoded_bytes()))
}

fn marker(dirs: &Dirs, host: &str, kind: EventKind) -> PathBuf {
    dirs.state.join("fired").join(format!("{host}.{}", kind.name()))
}
