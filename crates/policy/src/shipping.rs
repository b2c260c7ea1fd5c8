//! What the checks say about a push.

use std::path::PathBuf;

use bearing_catalogue::paths::is_prose;
use bearing_catalogue::rules::checks::{PUSH_FAILING, PUSH_UNVERIFIED};
use bearing_model::proof::{CheckState, some_of};
use bearing_model::{Finding, Push};

/// `checks` are as they stand on the working files, and `unlike` is where the pushed commit differs from those files.
pub fn push(push: &Push, checks: &[CheckState], unlike: &[PathBuf]) -> Option<Finding> {
    let target = format!("{}/{}", push.remote, push.destination);
    let names = |test: &dyn Fn(&&CheckState) -> bool| some_of(checks.iter().filter(test).map(|it| &it.check.name));
    let failing = names(&|state| state.standing.is_failed());
    if !failing.is_empty() {
        return Some(
            Finding::new(&PUSH_FAILING, target).harming(format!("publish work while a check fails ({failing})")),
        );
    }
    let unverified = Finding::new(&PUSH_UNVERIFIED, target);
    let stale = names(&|state| !state.standing.is_passed());
    if !stale.is_empty() {
        return Some(unverified.harming(format!("publish files that a check has not run on ({stale})")));
    }
    let matters = |path: &&PathBuf| !is_prose(path) && checks.iter().any(|state| state.check.covers(path));
    let differing = some_of(unlike.iter().filter(matters).map(|path| path.display()));
    (!differing.is_empty()).then(|| Finding {
        safer: "Commit that if it is part of your work, or else tell the owner".into(),
        ..unverified.harming(format!("publish a commit that differs from the verified files in {differing}"))
    })
}
