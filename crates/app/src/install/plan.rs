//! What installing or uninstalling would do, and doing it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_workspace::store;
use serde::Serialize;

use super::change::{Action, Change, missing_folders};
use super::ledger::{Ledger, Receipt};
use super::site::Site;
use crate::Context;

/// Nothing has changed until it is applied.
#[derive(Debug, Default, Serialize)]
pub struct Plan {
    pub hosts: Vec<HostPlan>,
    /// Changes to Bearing's own binaries.
    pub programs: Vec<Change>,
    /// Hosts that are left as they are, each with the reason.
    pub failures: Vec<String>,
    /// After uninstalling: projects, and hosts' folders that another environment names, which still have hooks.
    pub elsewhere: Vec<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct HostPlan {
    pub name: &'static str,
    pub title: String,
    pub root: PathBuf,
    /// `None` where only the skills are installed.
    pub hook_file: Option<PathBuf>,
    pub changes: Vec<Change>,
    /// What the owner still has to do or to know.
    pub todo: Vec<String>,
    /// `None` when uninstalling.
    #[serde(skip)]
    pub(super) receipt: Option<Receipt>,
    #[serde(skip)]
    pub(super) leftovers: Vec<PathBuf>,
}

impl HostPlan {
    pub(super) fn new(site: &Site<'_>, changes: Vec<Change>) -> Self {
        Self {
            name: site.target.name,
            title: site.target.title().to_owned(),
            root: site.root.clone(),
            hook_file: site.hook_file().map(PathBuf::from),
            changes,
            todo: Vec::new(),
            receipt: None,
            leftovers: Vec::new(),
        }
    }
}

impl Plan {
    /// Binaries come before the hooks that start them, and go after them.
    fn changes(&self) -> impl Iterator<Item = &Change> {
        let programs = |going| self.programs.iter().filter(move |change| (change.action == Action::Remove) == going);
        programs(false).chain(self.hosts.iter().flat_map(|host| &host.changes)).chain(programs(true))
    }

    pub fn apply(&self, context: &Context) -> Result<()> {
        if self.hosts.is_empty() {
            return Ok(());
        }
        let path = Ledger::path(&context.dirs);
        let paths = self.changes().map(|change| &change.path).chain([&path]);
        let new_folders: Vec<_> = paths.flat_map(|path| missing_folders(path)).collect();
        let lock = path.with_extension("lock");
        let _held = store::lock(&lock)?;
        let mut ledger = Ledger::load(&context.dirs)?;
        ledger.folders.extend(new_folders);
        let made = self.make(&mut ledger);
        if made.is_ok() && ledger.installs.is_empty() {
            store::remove(&path)?;
            store::remove(&lock)?;
            remove_emptied_folders(&path, &ledger);
        } else {
            ledger.folders.retain(|folder| folder.exists());
            store::save(&path, &ledger)?;
        }
        made
    }

    fn make(&self, ledger: &mut Ledger) -> Result<()> {
        self.changes().try_for_each(Change::make)?;
        for host in &self.hosts {
            ledger.forget(host.name, &host.root);
            ledger.installs.extend(host.receipt.clone());
            // One that is absent, or in use, is left as it is.
            host.leftovers.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        for change in self.changes().filter(|change| change.action == Action::Remove) {
            remove_emptied_folders(&change.path, ledger);
        }
        Ok(())
    }
}

/// Removes the folders that Bearing made, from a removed file up to the first that still holds something.
fn remove_emptied_folders(removed: &Path, ledger: &Ledger) {
    let mut made = removed.ancestors().skip(1).take_while(|folder| ledger.folders.contains(*folder));
    made.all(|folder| fs::remove_dir(folder).is_ok());
}
