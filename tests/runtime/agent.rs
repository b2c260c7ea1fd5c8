//! An agent's session, played against the real hook binaries.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use assert_cmd::Command;
use bearing_testkit::{Scratch, binaries};
use serde_json::{Value, json};

static CALLS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub scratch: &'a Scratch,
    pub host: &'a str,
    pub session: &'a str,
}

impl<'a> Agent<'a> {
    /// Codex has no dialog, so its stops carry a code.
    pub fn codex(scratch: &'a Scratch) -> Self {
        Self { scratch, host: "codex", session: "first" }
    }

    pub fn claude(scratch: &'a Scratch) -> Self {
        Self { host: "claude", ..Self::codex(scratch) }
    }

    pub fn in_session(self, session: &'a str) -> Self {
        Self { session, ..self }
    }

    pub fn prompt(self) -> Value {
        let event = self.scratch.event("UserPromptSubmit", json!({ "session_id": self.session, "prompt": "Go on." }));
        self.scratch.hook(self.host, "prompt", &event)
    }

    pub fn call(self, tool: &str, input: Value) -> Value {
        let id = format!("call-{}", CALLS.fetch_add(1, Ordering::Relaxed));
        let fields = json!({ "session_id": self.session, "tool_name": tool, "tool_input": input, "tool_use_id": id });
        self.scratch.event("PreToolUse", fields)
    }

    pub fn shell_call(self, command: &str) -> Value {
        self.call("Bash", json!({ "command": command }))
    }

    pub fn before(self, call: &Value) -> Said {
        Said(self.scratch.hook(self.host, "pre-tool", call))
    }

    pub fn after(self, call: &Value) -> Value {
        let mut event = call.clone();
        event["hook_event_name"] = json!("PostToolUse");
        self.scratch.hook(self.host, "post-tool", &event)
    }

    /// Asks the guard, and runs nothing.
    pub fn tries(self, command: &str) -> Said {
        self.before(&self.shell_call(command))
    }

    /// Runs a command that the guard must let through.
    #[track_caller]
    pub fn runs(self, command: &str) {
        self.seems_to_run(command, command);
    }

    /// Runs `script` in a call whose effects the guard cannot see.
    #[track_caller]
    pub fn runs_unseen(self, script: &str) {
        self.seems_to_run("some-generator", script);
    }

    #[track_caller]
    pub fn seems_to_run(self, command: &str, script: &str) {
        let call = self.shell_call(command);
        self.before(&call).passes();
        // File times can lag the clock by a tick.
        self.scratch.sh(&format!("sleep 0.02\n{script}"));
        self.after(&call);
        self.scratch.sh("sleep 0.02");
    }

    /// Is stopped, has the owner approve, and runs the command.
    #[track_caller]
    pub fn runs_approved(self, command: &str) {
        assert_eq!(self.scratch.at_terminal(&["approve", &self.tries(command).code()], "y\n").status, 0);
        self.runs(command);
    }

    /// The pre-tool hook, for a test that changes its environment or its input.
    pub fn hook(self) -> Command {
        let mut hook = Command::from_std(self.scratch.command(binaries().join(format!("bearing-hook-{}", self.host))));
        hook.arg("pre-tool");
        hook
    }
}

/// A pre-tool reply.
#[derive(Debug, PartialEq)]
pub struct Said(pub Value);

impl Said {
    /// Also checks that the hook succeeded and printed at most one JSON value.
    #[track_caller]
    pub fn by(hook: &mut Command, input: impl ToString) -> Self {
        let done = hook.write_stdin(input.to_string()).assert().success().stderr("");
        let reply = &done.get_output().stdout;
        Self(if reply.is_empty() { Value::Null } else { serde_json::from_slice(reply).unwrap() })
    }

    pub fn decision(&self) -> Option<&str> {
        self.0["hookSpecificOutput"]["permissionDecision"].as_str()
    }

    #[track_caller]
    pub fn passes(&self) {
        assert_eq!(self.decision(), None, "{}", self.0);
    }

    /// Checks the decision, and returns its reason.
    #[track_caller]
    pub fn is(&self, decision: &str) -> &str {
        assert_eq!(self.decision(), Some(decision), "{}", self.0);
        self.0["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap()
    }

    #[track_caller]
    pub fn code(&self) -> String {
        let reason = self.is("deny");
        reason.split_once("bearing approve ").unwrap_or_else(|| panic!("no code: {reason}")).1.chars().take(4).collect()
    }
}

pub fn state(scratch: &Scratch) -> PathBuf {
    scratch.home.join(".local/state/bearing")
}

/// What `bearing --json ARGS` prints, whatever its exit status.
#[track_caller]
pub fn report(scratch: &Scratch, args: &[&str]) -> Value {
    let output = scratch.bearing(&[&["--json"], args].concat()).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

pub fn outcomes(scratch: &Scratch) -> Vec<String> {
    report(scratch, &["log"]).as_array().unwrap().iter().map(|it| it["outcome"].as_str().unwrap().to_owned()).collect()
}
