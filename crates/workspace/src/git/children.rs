//! Starts git so that a hook that runs out of time can leave none of it behind.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use rustix::process::{Pid, Signal, kill_process_group};

/// `None` until `supervise`: at a terminal, git stays in the process group that Ctrl-C reaches.
static RUNNING: Mutex<Option<Vec<Pid>>> = Mutex::new(None);

/// From now on each git gets a process group of its own, which `end_all` can end.
pub fn supervise() {
    running().get_or_insert_default();
}

/// Ends every supervised git. No other starts for as long as the result is kept.
#[must_use]
pub fn end_all() -> impl Sized {
    let running = running();
    for &group in running.iter().flatten() {
        // It may have ended by itself just now.
        let _ = kill_process_group(group, Signal::KILL);
    }
    running
}

pub(crate) fn output(mut git: Command, input: &[u8], meanwhile: impl FnOnce()) -> io::Result<Output> {
    if !input.is_empty() {
        git.stdin(Stdio::piped());
    }
    let mut child = spawn(git.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let pid = Pid::from_child(&child);
    let output = thread::scope(|scope| {
        if let Some(mut stdin) = child.stdin.take() {
            // A git that stops reading says why in its exit status.
            scope.spawn(move || stdin.write_all(input));
        }
        meanwhile();
        child.wait_with_output()
    });
    if let Some(running) = running().as_mut() {
        running.retain(|&other| other != pid);
    }
    output
}

fn spawn(git: &mut Command) -> io::Result<Child> {
    let mut running = running();
    let Some(running) = running.as_mut() else { return git.spawn() };
    git.process_group(0).spawn().inspect(|child| running.push(Pid::from_child(child)))
}

fn running() -> MutexGuard<'static, Option<Vec<Pid>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}
