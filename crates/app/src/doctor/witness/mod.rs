//! Asks a host whether it would run the hooks, where its files alone cannot tell.

mod claude;
mod codex;

use std::io::{BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use super::{Check, Patient};
use crate::install::recipe::Witness;

const LIMIT: Duration = Duration::from_secs(30);

pub fn ask(patient: &Patient<'_>, witness: Witness) -> Check {
    let answer = match witness {
        Witness::Claude if patient.site.in_project => claude::settings(patient),
        Witness::Claude => claude::plugins(patient),
        Witness::Codex => codex::hooks(patient).or_else(|error| codex::never_trusted(patient).ok_or(error)),
    };
    answer.unwrap_or_else(|error| {
        let finding =
            format!("{} could not be asked whether it loads the hooks: {error:#}", patient.site.target.title());
        Check::warning(finding, "Put it on the PATH, and look again")
    })
}

/// Keeps the program's input open until it has answered, because a server quits when that closes.
fn converse<T: Send + 'static>(
    command: &mut Command,
    input: &str,
    read: fn(BufReader<ChildStdout>) -> Option<T>,
) -> Result<T> {
    let program = command.get_program().display().to_string();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().with_context(|| format!("`{program}` did not start"))?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read(BufReader::new(stdout))));
    let answer = stdin.write_all(input.as_bytes()).ok().and_then(|()| receiver.recv_timeout(LIMIT).ok().flatten());
    drop(stdin);
    child.kill().and_then(|()| child.wait())?;
    answer.with_context(|| format!("`{program}` gave no answer"))
}
