//! Sets Bearing up in hosts and takes it out again, following the recipes in `plugin-manifests/`.
//!
//! It writes the hosts' files itself. Their own plugin commands reformat the user's settings, drop comments from
//! them and leave entries behind.

mod agents;
mod change;
pub(crate) mod ledger;
mod plugin;
pub(crate) mod programs;
pub(crate) mod recipe;
pub(crate) mod settings;
pub(crate) mod site;
pub(crate) mod target;
mod traces;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bearing_workspace::store;
use serde::Serialize;

use crate::{Context, Refusal};
pub use change::{Action, Change};
use ledger::{Ledger, Receipt};
pub use plugin::{Plugin, plugin};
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

/// What installing or uninstalling would do. Nothing has changed until it is applied.
#[derive(Debug, Default, Serialize)]
pub struct Plan {
    pub hosts: Vec<HostPlan>,
    /// Changes to Bearing's own binaries.
    pub programs: Vec<Change>,
    /// Hosts that are left as they are, each with the reason.
    pub failures: Vec<String>,
    /// After uninstalling: projects, and hosts' folders that another environment names, which still have hooks.
    pub elsewhere: Vec<PathBuf>,
    #[serde(skip)]
    ledger: Ledger,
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
    receipt: Option<Receipt>,
    #[serde(skip)]
    leftovers: Vec<PathBuf>,
}

/// With no names, the hosts that are present.
pub fn plan_install(context: &Context, names: &[String], scope: &Scope) -> Result<Plan> {
    let targets = targets(context, names, scope, |site| site.target.is_present(&context.dirs))?;
    if targets.is_empty() {
        return Err(Refusal::new("No agent host was found", "Name one, as in: bearing install claude").into());
    }
    let mut plan = Plan { ledger: Ledger::load(&context.dirs)?, ..Plan::default() };
    let mut folders = BTreeSet::new();
    for target in &targets {
        let site = Site::new(context, target, scope)?;
        match site.install(&plan.receipt(&site)) {
            Ok((changes, receipt)) => {
                folders.extend(target.host.map(|_| site.programs.clone()));
                let todo = todo(&site, &changes);
                plan.hosts.push(HostPlan { todo, receipt: Some(receipt), ..HostPlan::new(&site, changes) });
            }
            Err(error) => plan.failures.push(format!("{}: {error:#}", target.title())),
        }
    }
    // All of them, so that they are of one version and the copy of `bearing` can set up another host.
    for folder in folders {
        plan.programs.extend(programs::copy(&bearing_hosts::ALL, &folder)?);
    }
    Ok(plan)
}

/// With no names, the hosts that have Bearing. The binaries go with the last one.
pub fn plan_uninstall(context: &Context, names: &[String], scope: &Scope) -> Result<Plan> {
    let mut plan = Plan { ledger: Ledger::load(&context.dirs)?, ..Plan::default() };
    let mut remaining = plan.ledger.clone();
    let mut folders = BTreeSet::new();
    let installed = |site: &Site<'_>| site.is_installed(&plan.ledger);
    for target in &targets(context, names, scope, installed)? {
        let site = Site::new(context, target, scope)?;
        match site.uninstall(&plan.receipt(&site)) {
            Ok(changes) => {
                remaining.forget(target.name, &site.root);
                folders.extend(target.host.map(|_| site.programs.clone()));
                let restart = target.host.filter(|_| !changes.is_empty());
                let todo = restart.map(|host| format!("Restart {} if it is running", host.title)).into_iter().collect();
                let leftovers = site.layout.leftovers.iter().map(|folder| site.root.join(folder)).collect();
                plan.hosts.push(HostPlan { todo, leftovers, ..HostPlan::new(&site, changes) });
            }
            Err(error) => plan.failures.push(format!("{}: {error:#}", target.title())),
        }
    }
    let hooked = |receipt: &Receipt| bearing_hosts::Host::named(&receipt.target).is_some() && receipt.root.exists();
    let mut is_needed = remaining.installs.iter().any(hooked);
    // A teammate's project install has no receipt here, and without the binaries its hooks would block every call.
    for place in [Scope::User, Scope::Project].into_iter().filter(|place| place.exists_in(context)) {
        let stays = |target: &Target| *scope != place || plan.hosts.iter().all(|host| host.name != target.name);
        is_needed |= targets(context, &[], &place, |site| site.is_occupied())?.iter().any(stays);
    }
    let is_meant = |receipt: &&Receipt| names.is_empty() || plan.hosts.iter().any(|host| host.name == receipt.target);
    let roots = remaining.installs.iter().filter(|it| hooked(it)).filter(is_meant).map(|it| it.root.clone());
    plan.elsewhere = roots.collect::<BTreeSet<_>>().into_iter().collect();
    if !is_needed {
        plan.programs = folders.iter().flat_map(|folder| programs::remove(folder)).collect();
    }
    Ok(plan)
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

fn todo(site: &Site<'_>, changes: &[Change]) -> Vec<String> {
    let title = site.target.title();
    let Some(host) = site.target.host else {
        return vec!["No hook runs here, so nothing is enforced: the skills only advise".to_owned()];
    };
    let is_new = changes.iter().any(|change| Some(change.path.as_path()) == site.hook_file());
    let share = format!(
        "Commit these files. Each teammate runs `bearing install {} --project` once, which brings the binaries",
        host.name
    );
    let steps = [
        site.layout.todo.clone().or_else(|| is_new.then(|| format!("Restart {title} if it is running"))),
        site.layout.top_only.then(|| format!("Start {title} in the top folder. Below it, these hooks are not loaded")),
        (site.in_project && is_new).then_some(share),
        host.verified.is_none().then(|| format!("{title} is unverified: see it stop something before you rely on it")),
    ];
    let discarded = site.discarded_files().into_iter().map(|cause| format!("NOT guarded yet: {cause}"));
    discarded.chain(steps.into_iter().flatten()).collect()
}

impl HostPlan {
    fn new(site: &Site<'_>, changes: Vec<Change>) -> Self {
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
    fn receipt(&self, site: &Site<'_>) -> Receipt {
        self.ledger.find(site.target.name, &site.root).cloned().unwrap_or_default()
    }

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
        let new_folders: Vec<_> = self.changes().flat_map(Change::new_folders).collect();
        store::update(&path, |ledger: &mut Ledger| {
            ledger.folders.extend(new_folders);
            self.changes().try_for_each(Change::make)?;
            for host in &self.hosts {
                ledger.forget(host.name, &host.root);
                ledger.installs.extend(host.receipt.clone());
            }
            self.tidy(ledger);
            Ok(())
        })?
    }

    /// Removes the folders that Bearing made, from each removed file up to the first that still holds something.
    fn tidy(&self, ledger: &mut Ledger) {
        // One that is absent, or in use, is left as it is.
        self.hosts.iter().flat_map(|host| &host.leftovers).for_each(|folder| drop(fs::remove_dir(folder)));
        for change in self.changes().filter(|change| change.action == Action::Remove) {
            let mut made = change.path.ancestors().skip(1).take_while(|folder| ledger.folders.contains(*folder));
            made.all(|folder| fs::remove_dir(folder).is_ok());
        }
        ledger.folders.retain(|folder| folder.exists());
    }
}
