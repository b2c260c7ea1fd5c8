//! A day's work that sends every hook event and runs every command, as a table that faults are laid over.

use std::process::Command;
use std::time::Duration;

use bearing_testkit::{Screen, at_terminal, binaries};
use serde_json::{Value, json};

use crate::site::{LINEUP, Site, plan};

/// The owner's uncommitted work.
pub const IDEA: &str = "Only copy of an idea.\n";

#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// An event with no tool call, and a part of the reply.
    Event(&'static str, &'static str),
    /// A command that the guard lets through. It is not run.
    Passes(&'static str),
    /// A command that the guard stops, and a part of the reason.
    Stops(&'static str, &'static str),
    /// The event after a command.
    After(&'static str),
    /// `bearing`, and its exit status.
    Runs(&'static str, i32),
    /// `bearing` at a terminal, where the owner says yes.
    Owner(&'static str),
    /// Shell code that changes the project or tests it, and meets no fault.
    Work(&'static str),
}

use Step::{After, Event, Owner, Passes, Runs, Stops, Work};

const GUARD: &[Step] = &[
    Runs("install antigravity", 0),
    Runs("doctor", 1),
    Runs("rules", 0),
    Runs("check -- rm notes.md", 1),
    Event("session-start", ""),
    Event("prompt", ""),
    Passes("ls"),
    Stops("rm notes.md", "notes.md"),
    Stops("git branch -D draft", "draft"),
    Runs("approve --list", 0),
    Owner("approve"),
    Work(r#"grep -q '"once":.*notes.md' ~/.local/state/bearing/projects/*/approvals.json"#),
    Work("rm notes.md"),
    Runs("undo", 0),
    Runs("undo --last", 0),
    Runs("log", 0),
    Runs("replay ../transcript.jsonl", 0),
    Runs("uninstall antigravity", 0),
];

const PROOF: &[Step] = &[
    Runs("init", 0),
    Work("grep -q 'make test' bearing.toml; git checkout -q draft -- bearing.toml; git commit -qm checks"),
    Event("session-start", "Checks: test"),
    Event("prompt", ""),
    Event("subagent-start", "bearing verify"),
    Passes("echo more >> README.md"),
    Work("echo more >> README.md; echo new > src/new.js"),
    After("echo more >> README.md"),
    Event("subagent-stop", ""),
    Event("stop", "\"block\""),
    Runs("verify", 0),
    Runs("closeout", 0),
    Runs("status", 0),
    Runs("handoff --next Plan", 0),
    Runs("next", 0),
    Runs("review packet", 0),
    Runs("install --git-hooks", 0),
    Work("git add -A -- . ':!notes.md'"),
    Runs("git-hook pre-commit", 0),
    Runs("uninstall --git-hooks", 0),
    Work("git commit -qm work"),
    Runs("gate --base main", 0),
];

const JOURNEY: &[Step] = &[
    Runs("journey new limits", 0),
    Work("cp ../plan/*.md docs/plans/*-limits"),
    Runs("journey map", 0),
    Owner("approve"),
    Runs("task start T1", 0),
    After("bearing task start T1"),
    Passes("echo done > src/a.js"),
    Stops("echo done > src/b.js", "src/b.js"),
    Work("echo done > src/a.js"),
    Runs("task done T1", 0),
    Runs("journey decide Count", 0),
    Runs("journey show", 0),
    Runs("journey list", 0),
    Runs("journey export", 0),
    Runs("run", 0),
    Work("test $(grep -c 'status: COMPLETE' docs/plans/*/*-plan.md) = 3"),
    Runs("improve", 0),
];

pub fn steps() -> impl Iterator<Item = Step> {
    [GUARD, PROOF, JOURNEY].concat().into_iter()
}

/// The project as the day finds it.
pub fn morning() -> Site {
    let site = Site::bare(LINEUP);
    // The scripted host does not escape its folder's name for JSON.
    site.write("../bin/host.sh", site.read("../bin/host.sh").replace(r#""$$" "$PWD""#, "$$ ."));
    site.write("Makefile", "test:\n\ttrue\n");
    site.sh("git branch draft; git rm -q bearing.toml; git add -A; git commit -qm plain; git switch -q draft
         git commit -qm draft --allow-empty; git switch -qc work main");
    site.write("notes.md", IDEA);
    site.write("../plan/limits-technical-plan.md", plan("Explorer Journey"));
    site.write("../plan/design.md", "- DES-1: Count in memory.\n");
    site.write("../transcript.jsonl", include_str!("../replay/transcripts/claude.jsonl"));
    site
}

impl Step {
    /// `fault` is shell code that runs first, in the same process. It may put a launcher before `"$@"`, or set `$bin`,
    /// the folder of the tools.
    pub fn take(self, site: &Site, fault: &str) -> Screen {
        let command = |program: &str, line: &str| {
            let script = format!("bin=$HOME/bin\n{fault}\nPATH=$bin:$0 exec \"$@\"");
            let mut command = site.command("sh");
            command.args(["-ec", &script]).args([binaries(), binaries().join(program)]).args(line.split(' '));
            command
        };
        let hook = |event: &str, line: &str| {
            let event_with = json!({
                "session_id": "session", "cwd": site.repo.to_string_lossy(), "agent_id": event.strip_prefix("subagent-"),
                "tool_name": "Bash", "tool_input": { "command": line }, "tool_use_id": line,
            });
            run(command("bearing-hook-codex", event), event_with.to_string())
        };
        match self {
            Event(event, _) => hook(event, ""),
            Passes(line) | Stops(line, _) => hook("pre-tool", line),
            After(line) => hook("post-tool", line),
            Runs(line, _) => run(command("bearing", line), String::new()),
            Owner(line) => at_terminal(command("bearing", line), "y\ny\n"),
            Work(script) => Screen { status: 0, text: site.sh(script) },
        }
    }

    pub fn is_hook(self) -> bool {
        matches!(self, Event(..) | Passes(_) | Stops(..) | After(_))
    }

    /// A second stop is another matter than the first, and a command may refuse to do a thing twice.
    pub fn can_be_repeated(self) -> bool {
        !matches!(self, Event("stop", _) | Runs(..))
    }

    pub fn went_as_usual(self, Screen { status, text }: &Screen) -> bool {
        match self {
            Event(_, "") | Passes(_) | After(_) => *status == 0 && text.is_empty(),
            Event(_, part) => is_reply(*status, text) && text.contains(part) && !text.contains("systemMessage"),
            Stops(_, part) => is_reply(*status, text) && text.contains("\"deny\"") && text.contains(part),
            Runs(_, usual) => *status == usual,
            Owner(_) => *status == 0,
            Work(_) => true,
        }
    }
}

/// Whether a hook answered in a way that a host accepts.
pub fn is_reply(status: i32, text: &str) -> bool {
    status == 0 && (text.is_empty() || text.parse::<Value>().is_ok()) && !text.contains("internal error")
}

fn run(command: Command, input: String) -> Screen {
    let done =
        assert_cmd::Command::from_std(command).write_stdin(input).timeout(Duration::from_secs(30)).output().unwrap();
    let text = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
    Screen { status: done.status.code().unwrap_or(-1), text }
}
