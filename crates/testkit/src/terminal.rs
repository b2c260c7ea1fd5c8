//! Runs a command as the owner would: at a terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::{Scratch, binaries};

#[derive(Debug)]
pub struct Screen {
    /// -1 for a process that was killed.
    pub status: i32,
    pub text: String,
}

impl Scratch {
    /// Runs `bearing` at a terminal, with `typed` typed ahead.
    pub fn at_terminal(&self, args: &[&str], typed: &str) -> Screen {
        let mut bearing = self.command(binaries().join("bearing"));
        bearing.args(args);
        at_terminal(bearing, typed)
    }
}

/// After `typed` come end-of-file keys, so that a question too many is a no and not a hang.
pub fn at_terminal(mut command: Command, typed: &str) -> Screen {
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    fcntl_setfd(&keyboard, FdFlags::CLOEXEC).and_then(|()| grantpt(&keyboard)).unwrap();
    let name = unlockpt(&keyboard).and_then(|()| ptsname(&keyboard, Vec::new())).unwrap();
    let open = || File::options().read(true).write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut child = command.env("NO_COLOR", "1").stdin(open()).stdout(open()).stderr(open()).spawn().unwrap();
    drop(command);
    let mut keyboard = File::from(keyboard);
    // Linux reports an error, not an end, once the program has closed the terminal.
    let _ = keyboard.write_all(format!("{typed}{}", "\u{4}".repeat(8)).as_bytes());
    let mut shown = Vec::new();
    let _ = keyboard.read_to_end(&mut shown);
    Screen {
        status: child.wait().unwrap().code().unwrap_or(-1),
        text: String::from_utf8_lossy(&shown).replace('\r', ""),
    }
}
