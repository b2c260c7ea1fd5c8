//! Runs the project's checks and records a receipt for each.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use bearing_catalogue::paths::is_rebuildable;
use bearing_model::config::Check;
use bearing_model::proof::{CheckState, Difference, Kind};
use bearing_workspace::process::{End, Finished, Job};
use bearing_workspace::receipts::{self, Receipt};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{IoContext, Project, config, store};
use serde::Serialize;

use crate::Context;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20 * 60);
/// Holds the project's root while one of its checks runs.
const INSIDE_CHECK: &str = "BEARING_VERIFYING";
/// Package managers write these the first time that they run.
const LOCK_FILES: [&str; 7] =
    ["Cargo.lock", "Gemfile.lock", "composer.lock", "package-lock.json", "pnpm-lock.yaml", "uv.lock", "yarn.lock"];

/// Which of the chosen checks to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rerun {
    UnlessFresh,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Another `verify` is running in this checkout.
    Waiting,
    Started(&'a Check),
    Ended(&'a Check, &'a Finished),
}

/// Follows checks and proofs as they run.
pub trait Watcher {
    fn tell(&mut self, progress: Progress<'_>);

    /// Asked many times a second. A yes interrupts what is running, as Ctrl-C does.
    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl<F: FnMut(Progress<'_>)> Watcher for F {
    fn tell(&mut self, progress: Progress<'_>) {
        self(progress);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verification {
    /// Every chosen check passed on the files as they are now.
    pub passed: bool,
    pub interrupted: bool,
    pub checks: Vec<Checked>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    #[serde(flatten)]
    pub state: CheckState,
    /// `None` if the check was not run: its receipt was fresh, or an interrupt came first.
    pub ran: Option<Finished>,
    /// Relative to the project's root.
    pub log: PathBuf,
}

/// Runs the named checks, or all of them.
pub fn verify(cx: &Context, names: &[String], rerun: Rerun, watch: &mut dyn Watcher) -> Result<Verification> {
    run_checks(&cx.project, &chosen(defined(cx)?, names)?, rerun, watch)
}

/// The project's checks. Having none is an error, because no test means not verified.
pub fn defined(cx: &Context) -> Result<Vec<Check>> {
    let settings = config::settings(&cx.project, &cx.dirs)?;
    if !settings.activated {
        bail!(
            "not verified: {} has no bearing.toml, so no checks are defined. Run `bearing init`",
            cx.project.root.display()
        );
    }
    if settings.checks.is_empty() {
        bail!("not verified: no checks are defined. Add a [[check]] with a name and a run command to bearing.toml");
    }
    Ok(settings.checks)
}

fn chosen(mut checks: Vec<Check>, names: &[String]) -> Result<Vec<Check>> {
    let known: Vec<_> = checks.iter().map(|check| check.name.as_str()).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("no check is named `{unknown}`. bearing.toml defines: {}", known.join(", "));
    }
    checks.retain(|check| names.is_empty() || names.contains(&check.name));
    Ok(checks)
}

/// Runs checks one after another, since they often share a build folder or a database.
pub fn run_checks(project: &Project, checks: &[Check], rerun: Rerun, watch: &mut dyn Watcher) -> Result<Verification> {
    let _turn = wait_for_turn(project, watch)?;
    for check in checks.iter().filter(|_| rerun == Rerun::UnlessFresh) {
        // A damaged or newer receipt is reported, not replaced.
        Receipt::load(project, check)?;
    }
    let mut files = Snapshot::take(project)?;
    let mut runs = Vec::new();
    let mut interrupted = false;
    for check in checks {
        let is_fresh = || receipts::standings(project, [check], &files).iter().all(|state| state.standing.is_passed());
        if interrupted || (rerun == Rerun::UnlessFresh && is_fresh()) {
            runs.push(None);
            continue;
        }
        watch.tell(Progress::Started(check));
        let finished = run(project, check, watch)?;
        watch.tell(Progress::Ended(check, &finished));
        interrupted = finished.end == End::Interrupted;
        if !interrupted {
            files = record(project, checks, check, &files, &finished)?;
        }
        runs.push(Some(finished));
    }
    // A later check may have changed what an earlier one saw.
    let checked = receipts::standings(project, checks, &files).into_iter().zip(runs).map(|(state, ran)| {
        let log = receipts::log_file(project, &state.check);
        Checked { log: log.strip_prefix(&project.root).unwrap_or(&log).to_owned(), state, ran }
    });
    let checks: Vec<_> = checked.collect();
    Ok(Verification { passed: checks.iter().all(|one| one.state.standing.is_passed()), interrupted, checks })
}

fn wait_for_turn(project: &Project, watch: &mut dyn Watcher) -> Result<File> {
    if env::var_os(INSIDE_CHECK).is_some_and(|root| root == project.root) {
        bail!("a check started Bearing's checks again, which would never end. Take that call out of the check");
    }
    let lock = project.make_local_dir()?.join("verify.lock");
    if store::is_locked(&lock) {
        watch.tell(Progress::Waiting);
    }
    Ok(store::lock(&lock)?)
}

fn run(project: &Project, check: &Check, watch: &dyn Watcher) -> Result<Finished> {
    // If this run is cut short, an older pass must not stand in for it.
    let receipt = receipts::file(project, check);
    if receipt.exists() {
        fs::remove_file(&receipt).at(&receipt)?;
    }
    let limit = check.timeout.as_deref().and_then(config::timeout).unwrap_or(DEFAULT_TIMEOUT);
    let log = receipts::log_file(project, check);
    let mut job = Job::shell(&check.run, &project.root, limit, &log);
    job.command.env(INSIDE_CHECK, &project.root);
    Ok(job.run_until(&mut || watch.wants_to_stop())?)
}

/// Writes the check's receipt, and returns the files as it left them.
fn record(project: &Project, all: &[Check], check: &Check, before: &Snapshot, finished: &Finished) -> Result<Snapshot> {
    let after = Snapshot::take(project)?;
    let mut changes = after.differences(before, project)?;
    let left_something = !changes.is_empty();
    changes.retain(|change| !is_by_product(change, before, &after));
    if left_something && changes.is_empty() {
        carry_over(project, all, before, &after)?;
    }
    let disturbed = changes.into_iter().map(|change| change.path).filter(|path| check.covers(path));
    Receipt::new(check.clone(), after.clone(), disturbed.map(Into::into).collect(), finished.clone()).save(project)?;
    Ok(after)
}

/// What running a check leaves behind in a project that does not ignore it yet.
fn is_by_product(Difference { path, kind }: &Difference, before: &Snapshot, after: &Snapshot) -> bool {
    let is_lock_file = || path.file_name().is_some_and(|name| LOCK_FILES.iter().any(|lock| name == Path::new(lock)));
    (before.is_new(path) || after.is_new(path)) && (is_rebuildable(path) || (*kind == Kind::Added && is_lock_file()))
}

/// Keeps one check's by-products from making the others stale.
fn carry_over(project: &Project, checks: &[Check], before: &Snapshot, after: &Snapshot) -> Result<()> {
    for receipt in checks.iter().filter_map(|check| Receipt::load(project, check).ok()?) {
        if receipt.files == *before {
            Receipt { files: after.clone(), ..receipt }.save(project)?;
        }
    }
    Ok(())
}
