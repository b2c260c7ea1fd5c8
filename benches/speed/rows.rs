//! What is timed, where, with what answer and against what target.

use bearing_hosts::{CLAUDE, Host};
use serde_json::{Value, json};

use crate::places::Place::{self, Activated, Huge, Journey, Large, Messy, Plain, Seasoned};
use Answer::{Notices, Says, Silent};
use Target::{Cats, Everyday, NeedsGit};

const EVERYDAY: &str = "cd src && npm test -- --watch=false 2>&1 | tail -20";
const THERE_AND_BACK: &[&str] = &["task move T1 WAITING_ON --why key", "task move T1 IN_PROGRESS --why key"];
const RESET: &str = "git reset --hard";

pub struct Row {
    name: String,
    pub place: Place,
    pub run: Run,
    pub answer: Answer,
    pub target: Target,
}

pub enum Run {
    /// A pre-tool event for a shell command.
    Shell(&'static Host, String),
    /// One of Claude Code's events, with these fields.
    Event(&'static str, Value),
    /// `bearing` with each of these in turn, so that a change of state can be undone and timed again.
    Commands(&'static [&'static str]),
    /// A request to a running control room.
    Screen(&'static str),
    /// The gap between two of `bearing run`'s dispatches.
    Handover,
}

#[derive(Clone, Copy)]
pub enum Answer {
    Silent,
    /// Nothing but a line for the user.
    Notices,
    Says(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Everyday,
    Cats(f64),
    Millis(f64),
    NeedsGit,
    Command,
}

impl Row {
    pub fn title(&self) -> String {
        format!("{}, {}", self.name, self.place)
    }

    /// cc-safety-net judges only shell commands.
    pub fn has_rival(&self) -> bool {
        matches!(self.run, Run::Shell(host, _) if *host == CLAUDE)
    }
}

pub fn all() -> Vec<Row> {
    let row = |name: &str, place, run, answer, target| Row { name: name.to_owned(), place, run, answer, target };
    let shell = |command: &str| Run::Shell(&CLAUDE, command.to_owned());
    let tool = |event, name, input| Run::Event(event, json!({ "tool_name": name, "tool_input": input }));
    let event = |event| Run::Event(event, json!({ "prompt": "Go on.", "agent_id": null, "agent_type": "reviewer" }));
    let edit = || tool("pre-tool", "Edit", json!({ "file_path": "src/util.js", "old_string": "x", "new_string": "y" }));
    let write = tool("pre-tool", "Write", json!({ "file_path": "src/new.js", "content": source(1 << 20) }));
    let read = tool("pre-tool", "Read", json!({ "file_path": "src/app.js" }));
    let ran = tool("post-tool", "Bash", json!({ "command": EVERYDAY }));
    let heredoc = format!("cat > src/new.js <<'EOF'\n{}EOF", source(50_000));
    let python = format!("python3 - <<'EOF'\nopen('src/new.js', 'w').write('''{}''')\nEOF", source(50_000));

    let everyday = |host: &'static Host| {
        row(&format!("pre-tool {}", host.name), Plain, Run::Shell(host, EVERYDAY.to_owned()), Silent, Everyday)
    };
    let mut rows = Vec::from(bearing_hosts::ALL.map(everyday));
    rows.extend([
        row("pre-tool claude", Activated, shell(EVERYDAY), Silent, Everyday),
        row("pre-tool claude", Journey, shell(EVERYDAY), Silent, Everyday),
        row("pre-tool Read", Activated, read, Silent, Everyday),
        row("pre-tool Edit", Activated, edit(), Silent, Everyday),
        row("pre-tool Edit", Journey, edit(), Silent, Everyday),
        row("pre-tool 50 KB heredoc", Plain, shell(&heredoc), Silent, Cats(3.0)),
        row("pre-tool 50 KB Python heredoc", Plain, shell(&python), Silent, Cats(3.0)),
        row("pre-tool 1 MB Write", Plain, write, Silent, Cats(5.0)),
        row("post-tool", Activated, ran, Silent, Everyday),
        row("subagent-start", Plain, event("subagent-start"), Silent, Everyday),
        row("subagent-stop", Activated, event("subagent-stop"), Silent, Everyday),
    ]);
    for place in [Activated, Large, Huge, Messy] {
        rows.extend([
            row("session-start", place, event("session-start"), Says("additionalContext"), NeedsGit),
            row("prompt", place, event("prompt"), if place == Messy { Notices } else { Silent }, NeedsGit),
            row("pre-tool reset", place, shell(RESET), Says("owner's edits"), NeedsGit),
            row("stop", place, event("stop"), Silent, NeedsGit),
        ]);
    }
    rows.extend([
        row("pre-tool claude", Huge, shell(EVERYDAY), Silent, Everyday),
        row("pre-tool rm node_modules", Messy, shell("rm -rf node_modules"), Silent, NeedsGit),
        row("session-start", Journey, event("session-start"), Says("additionalContext"), NeedsGit),
        row("prompt", Journey, event("prompt"), Silent, NeedsGit),
        row("stop", Journey, event("stop"), Silent, NeedsGit),
        row("bearing log", Seasoned, Run::Commands(&["log"]), Says("npm publish"), Cats(200.0)),
        row("bearing status", Journey, Run::Commands(&["status"]), Says("T1"), Target::Command),
        row("bearing check", Journey, Run::Commands(&["check -- npm test"]), Says("pass"), Target::Command),
        row("bearing task", Journey, Run::Commands(THERE_AND_BACK), Says("T1"), Target::Command),
        row("bearing journey map", Journey, Run::Commands(&["journey map"]), Says("128"), Target::Command),
    ]);
    let screens = [
        ("inbox", "npm publish"),
        ("journey", "T128"),
        ("decisions", "npm publish"),
        ("decisions?page=399&text=publish", "npm publish"),
        ("journeys", "-speed"),
        ("checkpoints", "rows"),
        ("hosts", "checking"),
    ];
    let screen =
        |(route, says)| row(&format!("control room {route}"), Seasoned, Run::Screen(route), Says(says), Cats(200.0));
    rows.extend(screens.map(screen));
    // It moves the Journey on, so it comes last.
    rows.push(row("between two dispatches", Seasoned, Run::Handover, Silent, Target::Millis(600.0)));
    rows
}

/// JavaScript of at least this many bytes.
fn source(bytes: usize) -> String {
    let line = "export const total = (items) => items.reduce((sum, item) => sum + item[\"price\"], 0);\n";
    line.repeat(bytes.div_ceil(line.len()))
}
