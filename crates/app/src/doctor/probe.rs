//! Runs the command that the host's own file names, on a call that must be stopped and on one that must not.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use bearing_hosts::Host;
use bearing_workspace::git::Git;
use bearing_workspace::process::Job;

use super::{Check, Patient};
use crate::install::settings::{Settings, own_entries};

/// These are only shown to the hook, in a scratch repository. Nothing runs them.
const DISCARD: &str = "git clean -fd";
const HARMLESS: &str = "git status";
const ONLY_COPY: &str = "only-copy.txt";

/// The time-out that the manifests give a hook.
const LIMIT: Duration = Duration::from_secs(30);

pub fn run(patient: &Patient<'_>, host: &Host) -> Check {
    match probe(patient, host) {
        Ok(()) => Check::good(format!("The registered hook stopped `{DISCARD}` and passed `{HARMLESS}`")),
        Err(error) => Check::fault(format!("The registered hook does not work: {error:#}"), patient.reinstall()),
    }
}

fn probe(patient: &Patient<'_>, host: &Host) -> Result<()> {
    let script = registered(patient, host)?;
    let scratch = tempfile::tempdir()?;
    let repository = scratch.path().canonicalize()?.join("project");
    fs::create_dir(&repository)?;
    Git::at(&repository).bytes(&["init", "--quiet"])?;
    fs::write(repository.join(ONLY_COPY), "The owner's work.\n")?;
    let ask = |command| answer(&script, &host.probe(command, &repository), scratch.path());
    let stop = ask(DISCARD)?;
    let stops = stop.contains("\"deny\"") || stop.contains("\"ask\"");
    ensure!(stops && stop.contains(ONLY_COPY), "to `{DISCARD}` it answered {}", quoted(&stop));
    let pass = ask(HARMLESS)?;
    ensure!(pass.is_empty(), "to `{HARMLESS}` it answered {}", quoted(&pass));
    Ok(())
}

fn quoted(reply: &str) -> &str {
    if reply.is_empty() { "nothing" } else { reply }
}

/// The pre-tool command, as a shell script.
fn registered(patient: &Patient<'_>, host: &Host) -> Result<String> {
    let site = patient.site;
    if site.target.recipe.script {
        return Ok(format!("{} pre-tool", shlex::try_quote(&site.programs.join(host.binary()).to_string_lossy())?));
    }
    let path = site.hook_file().context("it has no hook file")?;
    let unreadable = || format!("{} cannot be read", path.display());
    let settings = Settings::parse(&fs::read(path).with_context(unreadable)?).with_context(unreadable)?.value();
    let mut commands = own_entries(&settings).into_iter().filter_map(|entry| entry.get("command")?.as_str());
    let command = commands.find(|command| command.ends_with(" pre-tool"));
    let command = command.with_context(|| format!("{} has no pre-tool hook", path.display()))?;
    // A project's file came with the repository, and only the host may decide to trust what else it says.
    let is_expected = command == format!("{} pre-tool", site.command);
    ensure!(!site.in_project || is_expected, "{} names a command that Bearing did not write", path.display());
    Ok(command.to_owned())
}

/// The hook gets folders of its own, so that the probe is in no log and does not count as the host's call.
fn answer(script: &str, event: &str, scratch: &Path) -> Result<String> {
    let [input, output, log] = ["event", "reply", "log"].map(|name| scratch.join(name));
    fs::write(&input, event)?;
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(scratch).env_remove("CLAUDE_PROJECT_DIR");
    command.env("XDG_STATE_HOME", scratch.join("state")).env("XDG_CONFIG_HOME", scratch.join("config"));
    let (stdin, stdout) = (File::open(&input)?.into(), Some(File::create(&output)?));
    let finished = Job { stdin, stdout, ..Job::new(command, LIMIT, &log) }.run()?;
    ensure!(finished.end.is_success(), "it {}: {}", finished.end, finished.tail.trim());
    Ok(fs::read_to_string(output)?.trim().to_owned())
}
