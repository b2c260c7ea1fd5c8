//! Runs a plan's proofs. Bearing takes nobody's word for a result.

use std::time::Duration;

use anyhow::{Result, bail};
use bearing_catalogue::secrets::mask;
use bearing_journey::plan::Proof;
use bearing_journey::{Files, Run, listed};
use bearing_model::config::Check;
use bearing_workspace::Project;
use bearing_workspace::process::{End, Finished, Job};

use super::shareable::shareable;
use crate::Refusal;
use crate::verify::{Progress, Watcher};

const LIMIT: Duration = Duration::from_secs(20 * 60);
const LINES_KEPT: usize = 25;

/// Proofs that share a command share one run of it.
pub(super) fn run(project: &Project, proofs: &[Proof], watch: &mut dyn Watcher) -> Result<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    for (index, proof) in proofs.iter().enumerate() {
        let same = proofs.iter().take(index).zip(&runs).find(|(earlier, _)| earlier.command == proof.command);
        let run = match same {
            Some((_, run)) => Run { name: proof.id.clone(), ..run.clone() },
            None => run_one(project, proof, watch)?,
        };
        runs.push(run);
    }
    Ok(runs)
}

fn run_one(project: &Project, proof: &Proof, watch: &mut dyn Watcher) -> Result<Run> {
    let shown =
        Check { name: proof.id.clone(), run: mask(&proof.command).into_owned(), paths: Vec::new(), timeout: None };
    let log = project.make_local_dir()?.join(format!("logs/proof.{}.log", proof.id));
    watch.tell(Progress::Started(&shown));
    let finished = Job::shell(&proof.command, &project.root, LIMIT, &log).run_until(&mut || watch.wants_to_stop())?;
    watch.tell(Progress::Ended(&shown, &finished));
    receipt(project, proof.id.clone(), &shown.run, &finished)
}

pub(super) fn receipt(
    project: &Project,
    name: String,
    command: &str,
    Finished { end, millis, tail }: &Finished,
) -> Result<Run> {
    let lines: Vec<&str> = tail.lines().collect();
    let tail = lines.iter().skip(lines.len().saturating_sub(LINES_KEPT)).copied().collect::<Vec<_>>().join("\n");
    let (exit, output) = match end {
        End::Interrupted => bail!("{name} was interrupted, so nothing was recorded"),
        End::Exited { code: 0 } => (Some(0), String::new()),
        End::Exited { code } => (Some(*code), tail),
        _ => (None, format!("{tail}\n(it {end})")),
    };
    Ok(Run { name, command: mask(command).into_owned(), exit, millis: *millis, output: shareable(project, &output) })
}

/// A result speaks of the files only if they stayed the same while it was obtained.
pub(super) fn require_undisturbed(
    before: &Files,
    after: &Files,
    matters: impl Fn(&str) -> bool,
) -> Result<(), Refusal> {
    let paths = before.keys().chain(after.keys().filter(|path| !before.contains_key(*path)));
    let moved: Vec<&String> = paths.filter(|path| before.get(*path) != after.get(*path) && matters(path)).collect();
    if moved.is_empty() {
        return Ok(());
    }
    let next = "Run the command again. If the tests write that, have them write to a temp or ignored folder";
    Err(Refusal::new(format!("{} changed while the proofs ran", listed(moved)), next))
}
