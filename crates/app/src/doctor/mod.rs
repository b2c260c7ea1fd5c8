//! Shows whether the guard is really on in each host: by running it, and by looking for what would switch it off.

mod files;
mod own;
mod probe;
mod reach;
mod report;
mod switches;
mod witness;

use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_hosts::Host;
use bearing_model::EventKind;
use bearing_workspace::{fired, resolved, store};
use jiff::Timestamp;

use crate::Context;
use crate::install::Scope;
use crate::install::ledger::{Ledger, Receipt};
use crate::install::site::Site;
use crate::install::target::Target;
use report::has_no_fault;
pub use report::{Check, Diagnosis, HostHealth, State};

/// With no names, every host. A host that is named and has no Bearing is a fault.
pub fn diagnose(context: &Context, names: &[String]) -> Result<Diagnosis> {
    let ledger = Ledger::load(&context.dirs)?;
    let named: Vec<_> = names.iter().map(|name| Target::named(name)).collect::<Result<_>>()?;
    let (mut hosts, mut without) = (Vec::new(), Vec::new());
    for target in if named.is_empty() { Target::all()? } else { named } {
        let sites = [Scope::User, Scope::Project].into_iter().filter(|scope| scope.exists_in(context));
        let sites = sites.filter_map(|scope| Site::new(context, &target, &scope).ok());
        let sites: Vec<_> = sites.filter(|site| site.is_installed(&ledger)).collect();
        if sites.is_empty() && (!names.is_empty() || target.is_present(&context.dirs)) {
            without.push(target.name);
        }
        for site in &sites {
            hosts.push(Patient { context, site, sites: &sites }.examine(&site.receipt(&ledger)));
        }
    }
    let guarded = hosts.iter().any(|host| host.has_hooks) && (names.is_empty() || without.is_empty());
    let checks = own::examine(context);
    let effective = guarded && hosts.iter().all(HostHealth::is_sound) && has_no_fault(&checks);
    Ok(Diagnosis { effective, hosts, checks, without })
}

/// One install of one host.
struct Patient<'a> {
    context: &'a Context,
    site: &'a Site<'a>,
    /// Every install of this host that applies here, this one included.
    sites: &'a [Site<'a>],
}

impl Patient<'_> {
    fn examine(&self, receipt: &Receipt) -> HostHealth {
        let target = self.site.target;
        let last_fired = fired::last_of(&self.context.dirs, target.name, EventKind::PreTool);
        let mut checks = files::hooks_and_skills(self, receipt);
        if let Some(host) = target.host {
            checks.extend(files::binaries(self, host));
            checks.push(probe::run(self, host));
            checks.extend(self.site.discarded_files().into_iter().map(|cause| Check::fault(cause, "Take that out")));
            checks.extend(reach::obstacles(self));
            checks.extend(switches::thrown(self));
            checks.extend(switches::second_registrations(self, host));
            checks.extend(target.recipe.witness.map(|witness| witness::ask(self, witness)));
            checks.extend(self.silence(host, last_fired));
        }
        let (title, in_project) = (target.title().to_owned(), self.site.in_project);
        HostHealth { name: target.name, title, in_project, has_hooks: target.host.is_some(), last_fired, checks }
    }

    /// A host can reject a hook file for reasons that only it knows, so only a call since the last edit is proof.
    fn silence(&self, host: &Host, last_fired: Option<Timestamp>) -> Option<Check> {
        let file = self.site.hook_file()?;
        let finding = match last_fired {
            None => "has never run the hook".to_owned(),
            Some(_) if last_fired >= store::modified(file) => return None,
            Some(_) => format!("has not run the hook since {} changed", file.display()),
        };
        let fix = format!("Start {}, let it run one command, and look again", host.title);
        Some(Check::warning(format!("{} {finding}", host.title), fix))
    }

    fn reinstall(&self) -> String {
        let flag = if self.site.in_project { " --project" } else { "" };
        format!("Run: bearing install {}{flag}", self.site.target.name)
    }

    /// A path from a recipe.
    fn locate(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), self.site.home()) {
            (Ok(inner), Some(home)) => home.join(inner),
            _ => self.context.project.root.join(path),
        }
    }

    /// The same in each folder from here up to the project's top, since a host takes the one that it starts in.
    fn locate_all(&self, path: &Path) -> Vec<PathBuf> {
        let cwd = resolved(&self.context.cwd);
        let below =
            cwd.ancestors().take_while(|it| it.parent().is_some_and(|up| up.starts_with(&self.context.project.root)));
        let is_in_project = path.is_relative() && !path.starts_with("~");
        below.filter(|_| is_in_project).map(|folder| folder.join(path)).chain([self.locate(path)]).collect()
    }
}
