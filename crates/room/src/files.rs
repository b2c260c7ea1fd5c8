//! A project's files, through a directory handle that no path and no link can lead out of.

use std::io;
use std::path::Path;

use anyhow::{Context as _, Result};
use bearing_app::Refusal;
use bearing_workspace::Error;
use cap_std::ambient_authority;
use cap_std::fs::Dir;

const LARGEST_FILE: u64 = 1 << 20;

pub struct Files(Dir);

impl Files {
    pub fn of(root: &Path) -> Result<Self> {
        Dir::open_ambient_dir(root, ambient_authority()).map(Self).with_context(|| root.display().to_string())
    }

    pub fn text(&self, path: &str) -> Result<String> {
        let found = self.0.metadata(path).map_err(|error| refusal(Path::new(path), &error))?;
        let unfit = |what| Refusal::new(format!("{path} is {what}"), "Open it in your editor");
        if !found.is_file() || found.len() > LARGEST_FILE {
            return Err(unfit("not a file of at most 1 MiB").into());
        }
        let bytes = self.0.read(path).map_err(|error| refusal(Path::new(path), &error))?;
        Ok(String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| unfit("not text"))?)
    }

    /// What does not exist shows nothing, so it passes.
    pub fn require_inside(&self, path: &Path) -> Result<(), Refusal> {
        match self.0.metadata(path) {
            Err(error) if Error::is_escape(&error) => Err(refusal(path, &error)),
            _ => Ok(()),
        }
    }
}

fn refusal(path: &Path, error: &io::Error) -> Refusal {
    let path = path.display();
    if Error::is_escape(error) {
        Refusal::new(format!("{path} leads outside the project"), "The control room shows only what is inside it")
    } else {
        Refusal::new(format!("{path} cannot be read: {error}"), "Check that it is still there")
    }
}
