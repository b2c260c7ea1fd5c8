//! Whether what was installed is still there, and of this version.

use std::path::Path;

use bearing_hosts::Host;
use bearing_model::VERSION;

use super::{Check, Patient};
use crate::install::ledger::Receipt;
use crate::install::{Action, programs};

/// Whatever installing again would change is out of order.
pub fn hooks_and_skills(patient: &Patient<'_>, receipt: &Receipt) -> Vec<Check> {
    let changes = match patient.site.install(receipt) {
        Ok((changes, _)) => changes,
        Err(error) => return vec![Check::fault(format!("{error:#}"), "Correct that file")],
    };
    let is_advice = |path: &Path| path.extension().is_none_or(|end| end != "json" && end != "js" && end != "mjs");
    let (advice, wiring): (Vec<_>, Vec<_>) = changes.iter().partition(|change| is_advice(&change.path));
    let wiring = wiring.iter().map(|change| {
        let how = if change.action == Action::Create { "is missing" } else { "is not as Bearing writes it" };
        Check::fault(format!("{} {how}", change.path.display()), patient.reinstall())
    });
    let advice = advice.first().map(|first| {
        let finding =
            format!("Skill files are missing or changed ({}), such as {}", advice.len(), first.path.display());
        Check::warning(finding, patient.reinstall())
    });
    let version = (!receipt.by.is_empty() && receipt.by != VERSION).then(|| {
        Check::fault(format!("Bearing {} installed it, and this is {VERSION}", receipt.by), patient.reinstall())
    });
    version.into_iter().chain(wiring).chain(advice).collect()
}

pub fn binaries(patient: &Patient<'_>, host: &Host) -> Vec<Check> {
    let changes = match programs::copy(&[host], &patient.site.programs) {
        Ok(changes) => changes,
        Err(error) => return vec![Check::fault(format!("{error:#}"), patient.reinstall())],
    };
    let fault = |action, path: &Path| {
        let how = if action == Action::Create { "is missing" } else { "is another build than this bearing's" };
        Check::fault(format!("{} {how}", path.display()), patient.reinstall())
    };
    changes.iter().map(|change| fault(change.action, &change.path)).collect()
}
