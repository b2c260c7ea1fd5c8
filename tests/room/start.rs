//! The command: who gets the link, and how the room ends.

use std::fs;
use std::net::TcpStream;

use assert_cmd::Command;
use bearing_testkit::Scratch;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{bearing, eventually, room};

/// A browser that notes its link, and prints it too.
fn with_a_browser() -> Scratch {
    let scratch = Scratch::repo(&[]);
    scratch.write("../bin/browser.sh", "#!/bin/sh\necho \"$1\"; echo \"$1\" >&2; echo \"$1\" > \"$HOME/opened\"\n");
    scratch.sh("cd ../bin; ln -s browser.sh xdg-open; ln -s browser.sh open");
    scratch
}

/// Starts a detached room, ends it once the browser has its link, and returns what was printed and that link.
fn detached(scratch: &Scratch, variables: &[(&str, &str)]) -> (Value, String) {
    let mut start = Command::from_std(bearing(scratch));
    let done = start.args(["start", "--detach", "--json"]).envs(variables.to_vec()).assert().success().stderr("");
    let started: Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
    let opened = eventually(|| fs::read_to_string(scratch.home.join("opened")).ok().filter(|it| it.ends_with('\n')));
    let host = started["address"].as_str().unwrap().trim_start_matches("http://").trim_end_matches('/');
    TcpStream::connect(host).unwrap();
    scratch.sh(&format!("kill {}", started["pid"]));
    eventually(|| TcpStream::connect(host).err());
    (started, opened.trim().to_owned())
}

#[test]
fn the_owner_is_shown_the_link_that_the_browser_gets() {
    let (started, opened) = detached(&with_a_browser(), &[]);
    assert_eq!(started["link"], opened);
}

#[test]
fn in_an_agents_shell_only_the_browser_gets_the_link() {
    let (started, opened) = detached(&with_a_browser(), &[("CLAUDECODE", "1")]);
    let (address, capability) = opened.split_once('#').unwrap();
    assert_eq!((started["address"].as_str(), capability.len()), (Some(address), 64));
    assert!(!started.to_string().contains(capability));
}

#[test]
fn an_agent_is_refused_a_room_that_nobody_could_enter() {
    let scratch = Scratch::repo(&[]);
    for args in [&["start", "--no-open"][..], &["start", "--no-open", "--detach"], &["start"], &["start", "--detach"]] {
        let mut start = Command::from_std(bearing(&scratch));
        start.args(args).env("CODEX_THREAD_ID", "1").assert().code(1).stdout("").stderr(contains("The owner can run"));
    }
}

#[test]
fn quitting_from_the_page_ends_the_process() {
    let scratch = Scratch::repo(&[]);
    let mut room = room(&scratch);
    room.post("quit", json!({})).json();
    assert!(room.process.wait().unwrap().success());
}
