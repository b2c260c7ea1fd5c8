//! A plugin folder that carries its own binaries, to install by hand or to publish.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::target::{HookFolder, Target};
use super::{Change, programs, site};
use crate::{Context, Refusal};

#[derive(Debug, Serialize)]
pub struct Plugin {
    pub title: String,
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
    /// How to install it by hand.
    pub install: String,
}

pub fn plugin(context: &Context, name: &str, out: &Path) -> Result<Plugin> {
    let target = Target::named(name)?;
    let Some(recipe) = &target.recipe.plugin else {
        let cause = format!("{} has no plugin format", target.title());
        return Err(Refusal::new(cause, format!("Run: bearing install {}", target.name)).into());
    };
    let folder: PathBuf = context.cwd.join(out).components().collect();
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Refusal::new(format!("{} is not empty", folder.display()), "Name a new or empty folder").into());
    }
    let files = target.files(HookFolder::InPlugin(&recipe.root), &folder)?;
    let files = site::placed(&files, Path::new("."), folder.clone());
    let mut changes: Vec<_> =
        files.filter_map(|(path, content)| Change::between(&path, None, Some(&content))).collect();
    if let Some(host) = target.host {
        changes.extend(programs::copy(&[host], &folder.join("bin"))?);
    }
    changes.iter().try_for_each(Change::make)?;
    Ok(Plugin {
        title: target.title().to_owned(),
        install: recipe.install.replace("DIR", &shlex::try_quote(&folder.to_string_lossy())?),
        files: changes.into_iter().map(|change| change.path).collect(),
        folder,
    })
}
