use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use bearing_testkit::{Room, Scratch, binaries};
use serde_json::{Value, json};

pub const PLAN: &str = include_str!("../../examples/rate-limiting/plan/rate-limiting-technical-plan.md");
pub const DESIGN: &str = include_str!("../../examples/rate-limiting/plan/design.md");

/// `bearing`, with a PATH of `~/bin` alone, on which no real host and no real browser can be found.
pub fn bearing(scratch: &Scratch) -> Command {
    let bin = scratch.home.join("bin");
    fs::create_dir_all(&bin).unwrap();
    for tool in ["git", "sh", "cat", "cp", "ls", "sleep", "grep"].into_iter().filter(|tool| !bin.join(tool).exists()) {
        symlink(which::which(tool).unwrap(), bin.join(tool)).unwrap();
    }
    let mut command = scratch.command(binaries().join("bearing"));
    command.env("PATH", bin);
    command
}

pub fn room(scratch: &Scratch) -> Room {
    Room::entered(bearing(scratch))
}

/// Whether the guard stops an agent's command. Nothing is run.
pub fn is_stopped(scratch: &Scratch, command: &str) -> bool {
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    scratch.hook("codex", "pre-tool", &scratch.event("PreToolUse", call)).to_string().contains("deny")
}

/// Opens a Journey whose plan is mapped, and returns its id.
pub fn mapped(scratch: &Scratch, topic: &str) -> String {
    let opened: Value = scratch.sh(&format!("bearing journey new {topic} --json")).parse().unwrap();
    scratch.write(opened["plan_file"].as_str().unwrap(), PLAN);
    scratch.write(format!("{}/design.md", opened["folder"].as_str().unwrap()), DESIGN);
    scratch.sh("bearing journey map");
    opened["id"].as_str().unwrap().to_owned()
}

#[track_caller]
pub fn waiting(room: &Room) -> Vec<Value> {
    room.get("inbox").json()["items"].as_array().unwrap().clone()
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    (0..2400).find_map(|_| look().or_else(pause)).unwrap()
}

fn pause<T>() -> Option<T> {
    thread::sleep(Duration::from_millis(50));
    None
}
