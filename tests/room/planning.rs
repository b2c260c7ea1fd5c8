//! The planning conversation, with a scripted Router.

use std::fs;

use bearing_testkit::{Room, Scratch, binaries};
use serde_json::{Value, json};

use crate::support::{DESIGN, PLAN, bearing, eventually, room, waiting};

/// Keeps its nth packet as `~/packets/n`, runs a hook as the real host does, and then runs `~/turns/n`.
const CLAUDE: &str = r#"#!/bin/sh
n=$(ls "$HOME/packets" | grep -c .)
cat > "$HOME/packets/$n"
"$HOME/hook" prompt < "$HOME/event.json" > /dev/null
. "$HOME/turns/$n"
"#;
const WRITES: &str = r#"for f in docs/plans/*/*-plan.md; do cp ../plan.md "$f"; cp ../design.md "${f%/*}"; done"#;
const HANGS: &str = r#"echo $$ > "$HOME/pid"; exec sleep 600"#;

fn says(answer: &str) -> String {
    format!("cat <<'EOF'\n{}\nEOF", json!({ "type": "result", "result": answer }))
}

fn asks() -> String {
    let questions =
        json!({ "questions": [{ "text": "Per what?", "recommendation": "Per client" }, { "text": "How many?" }] });
    says(&format!("Two things.\n```json\n{questions}\n```"))
}

fn writes() -> String {
    format!("{WRITES}\n{}", says("It is written."))
}

fn project(turns: &[String]) -> Scratch {
    let shop = Scratch::repo(&[("src/app.js", "app\n")]);
    let event = shop.event("UserPromptSubmit", json!({ "prompt": "Plan." }));
    for (path, text) in
        [("bin/claude.sh", CLAUDE), ("plan.md", PLAN), ("design.md", DESIGN), ("event.json", &event.to_string())]
    {
        shop.write(format!("../{path}"), text);
    }
    turns.iter().enumerate().for_each(|(n, turn)| shop.write(format!("../turns/{n}"), turn));
    std::os::unix::fs::symlink(binaries().join("bearing-hook-claude"), shop.home.join("hook")).unwrap();
    shop.sh("mkdir ../packets; mv ../bin/claude.sh ../bin/claude; ../hook prompt < ../event.json");
    shop
}

fn begin(room: &Room) -> Value {
    room.post(
        "planning/begin",
        json!({ "request": "Limit requests, so that no client starves the rest", "host": "claude" }),
    )
    .json();
    room.get("journey").json()["journey"]["id"].clone()
}

fn settled(room: &Room) -> Value {
    eventually(|| Some(room.get("journey").json()["conversation"].take()).filter(|talk| talk["stage"] != "working"))
}

fn hung_host(shop: &Scratch) -> String {
    eventually(|| fs::read_to_string(shop.home.join("pid")).ok().filter(|pid| pid.ends_with('\n')))
}

fn is_alive(shop: &Scratch, pid: &str) -> bool {
    !matches!(shop.sh(&format!("ps -o stat= -p {} || true", pid.trim())).trim().chars().next(), None | Some('Z'))
}

#[test]
fn questions_survive_a_restart_and_the_router_hears_answers_and_changes() {
    let shop = project(&[asks(), writes(), says("It already does.")]);
    let first = room(&shop);
    begin(&first);
    settled(&first);
    let asked = waiting(&first).remove(0);
    assert_eq!(asked["conversation"]["questions"][0]["recommendation"], "Per client");
    let answer =
        |room: &Room, item: &Value, answer| room.post("inbox/answer", json!({ "id": item["id"], "answer": answer }));
    first.post("inbox/approve", json!({ "id": asked["id"] })).is(409, "Answer it in words");
    answer(&first, &asked, " ").is(409, "is empty");
    answer(&first, &asked, "Per account").json();
    drop(first);

    let room = room(&shop);
    answer(&room, &asked, "Per client").is(409, "was answered");
    let mut in_another_project = bearing(&shop);
    in_another_project.current_dir(shop.home.join("packets"));
    let elsewhere = Room::entered(in_another_project);
    answer(&elsewhere, &waiting(&elsewhere)[0], "100").json();
    assert_eq!(settled(&room)["stage"], "written");
    room.post("inbox/refuse", json!({ "id": waiting(&room)[0]["id"], "why": "Cover the 101st" })).json();
    assert_eq!(settled(&room)["note"], "It already does.");
    let packet = shop.read("../packets/2");
    for part in
        ["# Router", "no client starves", "Per what? Answer: Per account", "How many? Answer: 100", "Cover the 101st"]
    {
        assert!(packet.contains(part), "no {part:?} in {packet}");
    }
    room.get("journey").is(200, "The owner said: Per account");
}

#[test]
fn a_plan_that_does_not_map_is_sent_back_and_a_host_that_fails_says_why() {
    let shop = project(&[
        says("Done."),
        says("Done."),
        says("Really done."),
        "echo 'Please run /login' >&2; exit 1".into(),
        writes(),
    ]);
    let room = room(&shop);
    let go_on = json!({ "id": begin(&room), "host": "claude" });
    assert!(settled(&room)["note"].as_str().unwrap().contains("after 3 attempts. The host's last words: Really done."));
    assert!(shop.read("../packets/1").contains("- Plan, line ") && waiting(&room).is_empty());
    room.post("planning/go-on", go_on.clone()).json();
    assert_eq!(settled(&room)["note"], "Claude Code is unavailable: Please run /login");
    room.post("planning/go-on", go_on).json();
    assert_eq!(settled(&room)["stage"], "written");
}

#[test]
fn a_request_that_cannot_be_planned_opens_no_journey() {
    let shop = project(&[]);
    let room = room(&shop);
    for (request, host, words) in
        [("", "claude", "is empty"), ("Limits", "codex", "Codex is not ready"), ("Limits", "sh", "cannot start")]
    {
        room.post("planning/begin", json!({ "request": request, "host": host })).is(409, words);
    }
    assert_eq!(shop.sh("git status --porcelain"), "");
}

#[test]
fn stopping_quitting_and_a_crash_each_end_the_host_and_lose_nothing() {
    let shop = project(&[HANGS.into(), HANGS.into(), HANGS.into(), writes()]);
    let mut room = room(&shop);
    let go_on = json!({ "id": begin(&room), "host": "claude" });
    for (how, note) in [("journey/stop", "was stopped"), ("quit", "was stopped"), ("crash", "Bearing was closed")] {
        let pid = hung_host(&shop);
        assert!(is_alive(&shop, &pid));
        room.post("planning/go-on", go_on.clone()).is(409, "already planning");
        if how != "crash" {
            room.post(how, go_on.clone()).json();
        }
        if how == "quit" {
            room.process.wait().unwrap();
        }
        drop(room);
        eventually(|| (!is_alive(&shop, &pid)).then_some(()));
        fs::remove_file(shop.home.join("pid")).unwrap();
        room = self::room(&shop);
        assert!(settled(&room)["note"].as_str().unwrap().contains(note), "{how}");
        room.post("planning/go-on", go_on.clone()).json();
    }
    assert_eq!(settled(&room)["stage"], "written");
}
