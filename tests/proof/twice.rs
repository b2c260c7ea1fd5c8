//! Bearing is installed for the user and for the project, so the host sends each event to two hooks.

use std::thread;

use assert_cmd::Command;
use bearing_testkit::{Scratch, binaries};
use serde_json::{Value, json};

use crate::support::*;

const SCOPES: [&str; 2] = ["", "project"];

fn reply(shop: &Scratch, host: &str, scope: &str, [event, name]: [&str; 2]) -> Option<Value> {
    let mut hook = Command::from_std(shop.command(binaries().join(format!("bearing-hook-{host}"))));
    let payload = shop.event(name, json!({ "source": "startup", "prompt": "Go on" }));
    let done = hook.env("BEARING_SCOPE", scope).arg(event).write_stdin(payload.to_string()).assert().success();
    serde_json::from_slice(&done.get_output().stdout).ok().filter(|reply| *reply != json!({}))
}

#[test]
fn the_context_arrives_once_at_each_start() {
    let shop = &project(CHECK);
    for _ in 0..2 {
        let replies = thread::scope(|threads| {
            let start = |scope| threads.spawn(move || reply(shop, "claude", scope, ["session-start", "SessionStart"]));
            SCOPES.map(start).map(|hook| hook.join().unwrap())
        });
        assert_eq!(replies.iter().flatten().count(), 1, "{replies:?}");
    }
}

#[test]
fn continuations_are_counted_as_with_one_hook() {
    for (host, prompt, stop) in [("claude", "UserPromptSubmit", "Stop"), ("gemini", "BeforeAgent", "AfterAgent")] {
        let shop = project(CHECK);
        let send = |event| SCOPES.iter().filter_map(|scope| reply(&shop, host, scope, event)).collect::<Vec<_>>();
        send(["prompt", prompt]);
        for (edit, is_sent_back) in [("one", true), ("two", true), ("three", false)] {
            shop.write("app.js", edit);
            let replies = send(["stop", stop]);
            assert!(replies.len() == 1 && replies[0]["reason"].is_string() == is_sent_back, "{host}: {replies:?}");
            if host == "gemini" {
                send(["prompt", prompt]);
            }
        }
    }
}
