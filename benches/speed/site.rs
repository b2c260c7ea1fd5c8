//! A scratch project with the binaries that are being timed.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use bearing_hosts::Host;
use bearing_testkit::Scratch;
use serde_json::{Value, json};

/// The PATH has these and no more, because `doctor` and the Hosts screen would start any real host that they found.
const TOOLS: &str = "git sh rm grep date sed";

pub struct Site {
    scratch: Scratch,
    pub binaries: PathBuf,
    pub path: OsString,
}

impl Deref for Site {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Site {
    pub fn new(scratch: Scratch, binaries: &Path) -> Self {
        scratch.sh(&format!("mkdir ../tools; for tool in {TOOLS}; do ln -s \"$(which $tool)\" ../tools; done"));
        let path = env::join_paths([binaries, &scratch.home.join("tools")]).unwrap();
        Self { scratch, binaries: binaries.to_owned(), path }
    }

    /// One of Bearing's binaries, or a program with an absolute path.
    pub fn program(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = self.command(self.binaries.join(program));
        command.env("PATH", &self.path).args(args.split_whitespace());
        command
    }

    pub fn script(&self, script: &str) {
        let mut sh = assert_cmd::Command::from_std(self.program(self.home.join("tools/sh"), "-ec"));
        sh.arg(script).assert().success();
    }

    /// An event with the fields that any host needs, and these laid over them.
    pub fn payload(&self, host: &Host, call: &str, fields: &Value) -> Value {
        let mut payload: Value = serde_json::from_str(&host.probe("true", &self.repo)).unwrap();
        let usual = json!({
            "session_id": host.name, "permission_mode": "default", "hook_event_name": "PreToolUse", "prompt": "Go on.",
            "tool_use_id": call, "toolUseId": call, "tool_call_id": call, "call_id": call,
            "reason": "end_turn", "outcome": "completed", "status": "completed",
        });
        for more in [&usual, fields] {
            payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        }
        payload
    }

    pub fn send(&self, host: &Host, event: &str, payload: &Value) {
        let mut hook = assert_cmd::Command::from_std(self.program(host.binary(), event));
        hook.write_stdin(payload.to_string()).assert().success();
    }

    /// Adds a line to a file of the owner's, a moment ago.
    pub fn edit(&self) {
        writeln!(File::options().append(true).open(self.repo.join("src/app.js")).unwrap(), "// More.").unwrap();
        thread::sleep(Duration::from_millis(15));
    }
}
