//! Payloads captured from the real hosts, in `events/<host>/`. `events/<host>.txt` has the event that each one gives.

use std::fs;
use std::path::Path;

use bearing_hosts::{ALL, CLAUDE, COPILOT, GROK, Host, OPENCODE, PI};
use bearing_model::{Detail, Event, EventKind};
use bearing_testkit::assert_generated;
use serde_json::{Value, json};

struct Capture {
    name: String,
    /// `None` for an event that Bearing does not register.
    kind: Option<EventKind>,
    payload: Vec<u8>,
}

fn captures(host: &Host) -> Vec<Capture> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wire/events").join(host.name);
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let capture = |path: &std::path::PathBuf| {
        let (name, bytes) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap());
        let event: Value = serde_json::from_slice(&bytes).unwrap();
        if [&PI, &OPENCODE].contains(&host) {
            return Capture { kind: scripted_kind(&name), payload: carried(&event).to_string().into(), name };
        }
        let event_name = event["hook_event_name"].as_str().unwrap_or(name.split('-').next().unwrap());
        Capture { kind: registered(host, event_name), name, payload: bytes }
    };
    files.iter().map(capture).collect()
}

/// The argument that the host's manifest gives the hook for this event.
fn registered(host: &Host, event: &str) -> Option<EventKind> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugin-manifests").join(host.name);
    let manifest = ["hooks/hooks.json", ".kimi-plugin/plugin.json"].map(|file| fs::read_to_string(folder.join(file)));
    let manifest = manifest.into_iter().flatten().next().unwrap().to_lowercase();
    let line = manifest.lines().find(|line| line.contains(&format!("\"{}\"", event.to_lowercase())))?;
    Some(EventKind::named(line.split_once("{{hook}} ").unwrap().1.split('"').next().unwrap()).unwrap())
}

fn scripted_kind(name: &str) -> Option<EventKind> {
    Some(match name.split('-').next().unwrap() {
        "session_start" => EventKind::SessionStart,
        "input" | "chat.message" => EventKind::Prompt,
        "tool_call" | "tool.execute.before" => EventKind::PreTool,
        "tool_result" | "tool.execute.after" => EventKind::PostTool,
        "session.created" => EventKind::SubagentStart,
        "session.idle" => EventKind::Stop,
        _ => return None,
    })
}

/// Pi's and OpenCode's captures are what Bearing's JavaScript receives, and this is what it passes on.
fn carried(event: &Value) -> Value {
    let first = |pointers: &[&str]| pointers.iter().find_map(|pointer| event.pointer(pointer));
    json!({
        "session_id": "session",
        "cwd": "/home/user/project",
        "source": event["source"],
        "agent_id": first(&["/properties/info/id", "/input/agent"]),
        "tool_name": first(&["/toolName", "/input/tool"]),
        "call_id": first(&["/toolCallId", "/input/callID"]),
        "tool_input": first(&["/output/args", "/input/args", "/input"]),
    })
}

fn describe(event: &Event) -> String {
    let detail = match &event.detail {
        Detail::PreTool(call) => format!("PreTool {} id={:?}", json!(call.action), call.id),
        Detail::PostTool(call) => format!("PostTool {} id={:?}", json!(call.action), call.id),
        other => format!("{other:?}"),
    };
    let Event { session, agent, cwd, root, can_ask, .. } = event;
    format!("  {detail}\n  session={session} agent={agent:?} cwd={cwd:?} root={root:?} can_ask={can_ask}")
}

#[test]
fn each_payload_gives_its_event() {
    for host in ALL.into_iter().filter(|host| host.verified.is_some()) {
        let row = |Capture { name, kind, payload }| {
            let Some(kind) = kind else { return format!("{name}: not registered\n") };
            let received = host.parse(kind, &payload).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(received.host, host, "{name}");
            format!("{name}: {}\n{}\n", kind.name(), describe(&received.event))
        };
        let rows: String = captures(host).into_iter().map(row).collect();
        assert_generated(&format!("crates/hosts/tests/wire/events/{}.txt", host.name), &rows);
    }
}

#[test]
fn claudes_hook_reads_its_guests_as_their_own_hooks_do() {
    for guest in [&GROK, &COPILOT] {
        for Capture { name, kind, payload } in captures(guest) {
            let Some(kind) = kind else { continue };
            let received = CLAUDE.parse(kind, &payload).unwrap();
            assert_eq!((received.host, received.event), (guest, guest.parse(kind, &payload).unwrap().event), "{name}");
        }
    }
}
