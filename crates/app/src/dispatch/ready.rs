//! Which hosts can be started here. `doctor` tests them; this only looks.

use std::path::PathBuf;

use anyhow::Result;
use bearing_hosts::Host;
use bearing_workspace::fired;
use serde::Serialize;

use crate::Context;
use crate::install::Scope;
use crate::install::ledger::Ledger;
use crate::install::site::Site;
use crate::install::target::Target;

#[derive(Clone, Debug, Serialize)]
pub struct Readiness {
    pub name: &'static str,
    pub title: &'static str,
    pub ready: bool,
    /// What the owner has to do, if it is not.
    pub fix: Option<String>,
}

/// Every host that has a headless mode.
pub fn hosts(cx: &Context) -> Result<Vec<Readiness>> {
    let ledger = Ledger::load(&cx.dirs)?;
    let readiness = |target: &Target| {
        let host = target.host.filter(|host| host.headless.is_some())?;
        let mut sites =
            [Scope::User, Scope::Project].into_iter().filter_map(|scope| Site::new(cx, target, &scope).ok());
        // A plugin from a host's own marketplace is known only by its having run.
        let has_hooks = sites.any(|site| site.is_installed(&ledger)) || fired::last(&cx.dirs, host.name).is_some();
        let fix = match program(host) {
            None => Some(format!("Put {} on the PATH", host.title)),
            Some(_) if !has_hooks => Some(format!("Run: bearing install {}", host.name)),
            Some(_) => None,
        };
        Some(Readiness { name: host.name, title: host.title, ready: fix.is_none(), fix })
    };
    Ok(Target::all()?.iter().filter_map(readiness).collect())
}

pub(super) fn program(host: &Host) -> Option<PathBuf> {
    host.programs.iter().find_map(|name| which::which(name).ok())
}
