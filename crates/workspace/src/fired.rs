//! When each host last ran a hook: the modification times of empty files, which cost a hook almost nothing.

use std::path::PathBuf;

use bearing_model::EventKind;
use jiff::Timestamp;

use crate::{Dirs, Result, store};

pub fn record(dirs: &Dirs, host: &str, kind: EventKind) -> Result<()> {
    store::touch(&marker(dirs, host, kind))
}

/// When the host last sent any event.
pub fn last(dirs: &Dirs, host: &str) -> Option<Timestamp> {
    EventKind::ALL.into_iter().filter_map(|kind| last_of(dirs, host, kind)).max()
}

pub fn last_of(dirs: &Dirs, host: &str, kind: EventKind) -> Option<Timestamp> {
    store::modified(&marker(dirs, host, kind))
}

fn marker(dirs: &Dirs, host: &str, kind: EventKind) -> PathBuf {
    dirs.state.join("fired").join(format!("{host}.{}", kind.name()))
}
