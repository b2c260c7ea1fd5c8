use std::env;
use std::path::PathBuf;

use crate::{Error, Result};

/// The user's folders. None of them is created until something is written there.
#[derive(Clone, Debug)]
pub struct Dirs {
    pub home: PathBuf,
    /// Approvals, checkpoints, sessions and the log.
    pub state: PathBuf,
    /// Rule changes for all projects.
    pub config: PathBuf,
    /// Installed binaries and plugin folders.
    pub data: PathBuf,
}

impl Dirs {
    pub fn from_env() -> Result<Self> {
        let home = absolute_variable("HOME").ok_or(Error::NoHome)?;
        Ok(Self::of(home, absolute_variable))
    }

    /// Where they are when no XDG variable is set.
    pub fn usual(home: PathBuf) -> Self {
        Self::of(home, |_| None)
    }

    fn of(home: PathBuf, variable: fn(&str) -> Option<PathBuf>) -> Self {
        let xdg = |name, default| variable(name).unwrap_or_else(|| home.join(default)).join("bearing");
        Self {
            state: xdg("XDG_STATE_HOME", ".local/state"),
            config: xdg("XDG_CONFIG_HOME", ".config"),
            data: xdg("XDG_DATA_HOME", ".local/share"),
            home,
        }
    }
}

/// The XDG specification says to ignore relative paths.
fn absolute_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}
