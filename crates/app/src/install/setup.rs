//! Plans an install.

use std::collections::BTreeSet;

use anyhow::Result;

use super::ledger::Ledger;
use super::site::Site;
use super::{Change, HostPlan, Plan, Scope, programs, targets};
use crate::{Context, Refusal};

/// With no names, the hosts that are present.
pub fn plan_install(context: &Context, names: &[String], scope: &Scope) -> Result<Plan> {
    let targets = targets(context, names, scope, |site| site.target.is_present(&context.dirs))?;
    if targets.is_empty() {
        return Err(Refusal::new("No agent host was found", "Name one, as in: bearing install claude").into());
    }
    let ledger = Ledger::load(&context.dirs)?;
    let (mut plan, mut folders) = (Plan::default(), BTreeSet::new());
    for target in &targets {
        let site = Site::new(context, target, scope)?;
        match site.install(&site.receipt(&ledger)) {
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
