//! Sets Bearing up in hosts and takes it out again, following the recipes in `plugin-manifests/`.
//!
//! It writes the hosts' files itself. Their own plugin commands reformat the user's settings, drop comments from
//! them and leave entries behind.

mod agents;
mod change;
pub(crate) mod ledger;
mod plan;
mod plugin;
pub(crate) mod programs;
pub(crate) mod recipe;
mod removal;
pub(crate) mod settings;
mod setup;
pub(crate) mod site;
pub(crate) mod target;
mod traces;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{Context, Refusal};
pub use change::{Action, Change};
pub use plan::{HostPlan, Plan};
pub use plugin::{Plugin, plugin};
pub use removal::plan_uninstall;
pub use setup::plan_install;
use site::Site;
use target::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// In the host's own folder, for every project.
    User,
    /// In this repository, to be committed.
    Project,
    /// The skills alone, in any folder.
    Folder(PathBuf),
}

impl Scope {
    /// In the home folder, a project's files would be the user's own.
    pub(crate) fn exists_in(&self, context: &Context) -> bool {
        *self != Self::Project || !context.dirs.home.canonicalize().is_ok_and(|home| home == context.project.root)
    }
}

/// The named targets, or else those whose site is `wanted`.
fn targets(
    context: &Context,
    names: &[String],
    scope: &Scope,
    wanted: impl Fn(&Site<'_>) -> bool,
) -> Result<Vec<Target>> {
    if matches!(scope, Scope::Folder(_)) {
        ensure!(names == ["skills"], "--dir is for the skills alone, as in: bearing install skills --dir DIR");
    }
    if !scope.exists_in(context) {
        return Err(Refusal::new("The home folder is no project", "Leave out --project").into());
    }
    if names.is_empty() {
        let mut all = Target::all()?;
        all.retain(|target| Site::new(context, target, scope).is_ok_and(|site| wanted(&site)));
        return Ok(all);
    }
    let mut named = names.iter().map(|name| Target::named(name)).collect::<Result<Vec<_>>>()?;
    let mut seen = BTreeSet::new();
    named.retain(|target| seen.insert(target.name));
    Ok(named)
}
