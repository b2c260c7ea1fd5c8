use std::env;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use bearing_workspace::{Dirs, Project};

/// Where a use case runs.
#[derive(Clone, Debug)]
pub struct Context {
    pub cwd: PathBuf,
    pub project: Project,
    pub dirs: Dirs,
}

impl Context {
    pub fn here() -> Result<Self> {
        Ok(Self::at(Self::cwd()?, Dirs::from_env()?))
    }

    /// For the use cases that, like the guard itself, work without a home folder.
    pub fn cwd() -> Result<PathBuf> {
        env::current_dir().context("the current folder cannot be read")
    }

    pub fn at(cwd: PathBuf, dirs: Dirs) -> Self {
        Self { project: Project::around(&cwd), cwd, dirs }
    }
}
