//! Plans an uninstall.

use std::collections::BTreeSet;

use anyhow::Result;
use bearing_hosts::Host;

use super::ledger::Ledger;
use super::site::Site;
use super::{Change, HostPlan, Plan, Scope, programs, targets};
use crate::Context;

/// With no names, the hosts that have Bearing. The binaries go with the last one.
pub fn plan_uninstall(context: &Context, names: &[String], scope: &Scope) -> Result<Plan> {
    let mut ledger = Ledger::load(&context.dirs)?;
    let (mut plan, mut folders) = (Plan::default(), BTreeSet::new());
    for target in &targets(context, names, scope, |site| site.is_installed(&ledger))? {
        let site = Site::new(context, target, scope)?;
        match site.uninstall(&site.receipt(&ledger)) {
            Ok(changes) => {
                ledger.forget(target.name, &site.root);
                folders.extend(target.host.map(|_| site.programs.clone()));
                plan.hosts.push(host_plan(&site, changes));
            }
            Err(error) => plan.failures.push(format!("{}: {error:#}", target.title())),
        }
    }
    let mut hooked = ledger.installs;
    hooked.retain(|receipt| Host::named(&receipt.target).is_some() && receipt.root.exists());
    if hooked.is_empty() && !leaves_hooks_here(context, scope, &plan)? {
        plan.programs = folders.iter().flat_map(|folder| programs::remove(folder)).collect();
    }
    hooked.retain(|receipt| names.is_empty() || covers(&plan, &receipt.target));
    plan.elsewhere = hooked.into_iter().map(|receipt| receipt.root).collect::<BTreeSet<_>>().into_iter().collect();
    Ok(plan)
}

fn host_plan(site: &Site<'_>, changes: Vec<Change>) -> HostPlan {
    let restart = site.target.host.filter(|_| !changes.is_empty());
    HostPlan {
        todo: restart.map(|host| format!("Restart {} if it is running", host.title)).into_iter().collect(),
        leftovers: site.layout.leftovers.iter().map(|folder| site.root.join(folder)).collect(),
        ..HostPlan::new(site, changes)
    }
}

/// A teammate's project install has no receipt here, and without the binaries its hooks would block every call.
fn leaves_hooks_here(context: &Context, scope: &Scope, plan: &Plan) -> Result<bool> {
    for place in [Scope::User, Scope::Project].into_iter().filter(|place| place.exists_in(context)) {
        let occupied = targets(context, &[], &place, |site| site.is_occupied())?;
        if occupied.iter().any(|target| *scope != place || !covers(plan, target.name)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn covers(plan: &Plan, name: &str) -> bool {
    plan.hosts.iter().any(|host| host.name == name)
}
