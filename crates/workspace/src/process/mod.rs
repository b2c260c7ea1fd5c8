//! Runs a program to its end, within limits, and leaves nothing of it running.

mod family;
mod interrupt;
mod log;

use std::fmt;
use std::fs::File;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Signal;
use serde::{Deserialize, Serialize};

use crate::{IoContext, Result};
use family::Family;
use interrupt::Watch;
use log::Log;

/// More output than this is a runaway loop.
const MOST_OUTPUT_MIB: u64 = 256;
/// How long a program has to clean up after it is asked to end.
const GRACE: Duration = Duration::from_secs(2);
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

/// Standard input is empty, and both output streams go to the log, unless the fields say otherwise.
pub struct Job<'a> {
    pub command: Command,
    pub limit: Duration,
    /// Gets the start and the end of the output, with secrets masked.
    pub log: &'a Path,
    pub stdin: Stdio,
    /// Takes standard output whole and unmasked, for a program whose answer is read afterwards.
    pub stdout: Option<File>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finished {
    pub end: End,
    pub millis: u64,
    /// The last lines of the log, without colours.
    pub tail: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "how", rename_all = "kebab-case")]
pub enum End {
    Exited {
        code: i32,
    },
    Killed {
        signal: i32,
    },
    TimedOut {
        seconds: u64,
    },
    Flooded,
    /// Bearing itself got Ctrl-C or was told to end. The caller should start nothing more.
    Interrupted,
}

impl End {
    pub fn is_success(&self) -> bool {
        *self == Self::Exited { code: 0 }
    }
}

/// A verb phrase that follows the program's name.
impl fmt::Display for End {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited { code: 126 } => write!(out, "exited with status 126: a command is not executable"),
            Self::Exited { code: 127 } => write!(out, "exited with status 127: a command was not found"),
            Self::Exited { code: 137 } => write!(out, "exited with status 137: a command was killed"),
            Self::Exited { code } => write!(out, "exited with status {code}"),
            Self::Killed { signal } => write!(out, "was killed by signal {signal}"),
            Self::TimedOut { seconds } => write!(out, "timed out after {seconds}s"),
            Self::Flooded => write!(out, "was stopped after printing more than {MOST_OUTPUT_MIB} MiB"),
            Self::Interrupted => write!(out, "was interrupted"),
        }
    }
}

impl From<ExitStatus> for End {
    fn from(status: ExitStatus) -> Self {
        status.code().map_or(Self::Killed { signal: status.signal().unwrap_or_default() }, |code| Self::Exited { code })
    }
}

impl<'a> Job<'a> {
    pub fn new(command: Command, limit: Duration, log: &'a Path) -> Self {
        Self { command, limit, log, stdin: Stdio::null(), stdout: None }
    }

    /// A shell command, started in `dir`.
    pub fn shell(script: &str, dir: &Path, limit: Duration, log: &'a Path) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).current_dir(dir);
        Self::new(shell, limit, log)
    }

    /// An error means that the program could not be started or its log not written. Jobs may run in parallel.
    pub fn run(self) -> Result<Finished> {
        self.run_until(&mut || false)
    }

    /// The same, but the job is interrupted once `stop` says so. It is asked many times a second.
    pub fn run_until(self, stop: &mut dyn FnMut() -> bool) -> Result<Finished> {
        let (path, program) = (self.log, self.command.get_program().to_owned());
        let log = Log::create(path)?;
        self.start(log).at(Path::new(&program))?.finish(stop).at(path)
    }

    fn start(self, log: Log) -> io::Result<Running> {
        let Self { mut command, limit, stdin, stdout, .. } = self;
        let watch = Watch::begin()?;
        let (output, sink) = io::pipe()?;
        command.stdin(stdin).stderr(sink.try_clone()?).stdout(stdout.map_or(Stdio::from(sink), Stdio::from));
        let family = Family::found(&mut command)?;
        let child = command.spawn()?;
        Ok(Running { child, output: Some(output), log, family, watch, started: Instant::now(), limit })
    }
}

struct Running {
    child: Child,
    /// `None` once every writer has closed it.
    output: Option<PipeReader>,
    log: Log,
    family: Family,
    watch: Watch,
    started: Instant,
    limit: Duration,
}

impl Running {
    fn finish(mut self, stop: &mut dyn FnMut() -> bool) -> io::Result<Finished> {
        let end = loop {
            match self.end()? {
                Some(end) => break end,
                None if stop() => break End::Interrupted,
                None => self.read()?,
            }
        };
        let millis = u64::try_from(self.started.elapsed().as_millis()).unwrap_or(u64::MAX);
        self.family.signal(Signal::TERM);
        let asked = Instant::now();
        while (self.output.is_some() || self.child.try_wait()?.is_none()) && asked.elapsed() < GRACE {
            self.read()?;
        }
        drop(self.family);
        self.child.kill()?;
        self.child.wait()?;
        Ok(Finished { end, millis, tail: self.log.close()? })
    }

    fn end(&mut self) -> io::Result<Option<End>> {
        Ok(if self.watch.is_interrupted() {
            Some(End::Interrupted)
        } else if self.log.seen() > MOST_OUTPUT_MIB << 20 {
            Some(End::Flooded)
        } else if let Some(status) = self.child.try_wait()? {
            Some(status.into())
        } else {
            (self.started.elapsed() > self.limit).then_some(End::TimedOut { seconds: self.limit.as_secs() })
        })
    }

    /// Waits a moment for output and logs it.
    fn read(&mut self) -> io::Result<()> {
        let Some(output) = &mut self.output else {
            thread::sleep(Duration::from_millis(2));
            return Ok(());
        };
        // A signal ends the wait with an error, and `end` then sees it.
        if !poll(&mut [PollFd::new(&*output, PollFlags::IN)], Some(&TICK)).is_ok_and(|ready| ready > 0) {
            return self.log.catch_up();
        }
        let mut buffer = [0; 64 << 10];
        match output.read(&mut buffer)? {
            0 => self.output = None,
            read => self.log.add(buffer.get(..read).unwrap_or_default())?,
        }
        Ok(())
    }
}
