//! The only crate that knows a host's wire format. It turns a payload into an `Event` and a `Reply` into the text
//! that the host honours, and says as data what each host can do. It does no I/O.

mod capabilities;
mod headless;
mod hosts;
mod payload;
mod replies;
mod tools;
pub mod transcript;

use std::fmt;
use std::path::Path;

use bearing_model::{Answer, Detail, Event, EventKind, Reply};
use serde_json::{Value, json};

pub use capabilities::{Capabilities, Compaction, Continuation, Dialog, OffSwitches};
pub use headless::{Access, Headless, Request, Said, Start, Tokens, UsageFiles};
pub use hosts::*;
use payload::Payload;
use tools::{Shape, Tools};

/// An agent host that can run Bearing's hooks.
pub struct Host {
    /// The name on Bearing's command line and in `bearing-hook-<name>`.
    pub name: &'static str,
    /// The product's own name.
    pub title: &'static str,
    /// The program that starts it, under each of its names.
    pub programs: &'static [&'static str],
    /// Its name on npm, by which `npx` starts it too.
    pub package: Option<&'static str>,
    /// The version that the real-host tests run. `None` is a host known only from its documentation.
    pub verified: Option<&'static str>,
    pub can: Capabilities,
    /// Variables that are set in the agent's shell, and not in the owner's.
    pub shell_markers: &'static [&'static str],
    pub off: OffSwitches,
    /// `None` for a host that Bearing cannot start.
    pub headless: Option<&'static Headless>,
    wire: Wire,
}

struct Wire {
    tools: &'static Tools,
    read: fn(EventKind, &mut Payload<'_>) -> Result<Event, Fault>,
    /// Gets only answers that the host can honour for this event.
    write: fn(&Outgoing<'_>) -> Value,
    /// Other hosts that run this host's hooks with their own payload, and how to tell them.
    guests: &'static [Guest],
}

struct Guest {
    host: &'static Host,
    sent: fn(&Payload<'_>) -> bool,
}

struct Outgoing<'a> {
    kind: EventKind,
    /// Some hosts report a failed call under another event name, and want that name back.
    after_failure: bool,
    answer: Answer,
    notice: Option<&'a str>,
}

/// An event, with the host that really sent it.
#[derive(Debug)]
pub struct Received {
    pub host: &'static Host,
    pub event: Event,
    after_failure: bool,
}

/// Input that is no event of the expected kind.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct Unreadable {
    /// The sender, as far as the input showed it. This is the host to answer.
    pub host: &'static Host,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("the event is not UTF-8 text")]
    Encoding(#[from] std::str::Utf8Error),
    #[error("the event is not a JSON object: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the event has no text in `{0}`")]
    Field(&'static str),
    #[error("the input of {tool} has no usable `{key}`")]
    Input { tool: String, key: &'static str },
}

impl Host {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.into_iter().find(|host| host.name == name)
    }

    /// The hook binary's file name.
    pub fn binary(&self) -> String {
        format!("bearing-hook-{}", self.name)
    }

    /// A pre-tool payload that this host's hook reads as a shell command, to test an install with.
    pub fn probe(&self, command: &str, cwd: &Path) -> String {
        let shell = self.wire.tools.known.iter().find(|(_, shape)| matches!(shape, Shape::Shell { .. }));
        let (tool, cwd, input) = (shell.map(|(name, _)| name), cwd.to_string_lossy(), json!({ "command": command }));
        json!({ "session_id": "probe", "cwd": cwd, "tool_name": tool, "toolName": tool, "tool_input": input })
            .to_string()
    }

    /// Reads what this host's hook was given on standard input.
    pub fn parse(&'static self, kind: EventKind, input: &[u8]) -> Result<Received, Unreadable> {
        let mut payload = Payload::parse(input).map_err(|fault| Unreadable { host: self, fault })?;
        let host = self.wire.guests.iter().find(|guest| (guest.sent)(&payload)).map_or(self, |guest| guest.host);
        let event = (host.wire.read)(kind, &mut payload).map_err(|fault| Unreadable { host, fault })?;
        Ok(Received { host, event, after_failure: payload.reports_failure() })
    }

    /// The hook's whole output, to be printed with exit status 0. It is empty for silence.
    ///
    /// An ask becomes a deny unless the host has a dialog, and what the host would ignore or misread is left out.
    /// Prefer [`Received::reply`] once there is an event.
    pub fn reply(&self, kind: EventKind, reply: &Reply) -> String {
        self.write(kind, reply, self.can.dialog != Dialog::None, false)
    }

    fn write(&self, kind: EventKind, reply: &Reply, can_ask: bool, after_failure: bool) -> String {
        let answer = match (&reply.answer, kind) {
            (Answer::Ask(reason), EventKind::PreTool) if can_ask => Answer::Ask(stated(reason)),
            (Answer::Ask(reason) | Answer::Deny(reason), EventKind::PreTool) => Answer::Deny(stated(reason)),
            (Answer::Context(text), _) if self.can.takes_context(kind) => Answer::Context(text.clone()),
            (Answer::Continue(reason), _) if self.can.continues(kind) => Answer::Continue(stated(reason)),
            _ => Answer::Silent,
        };
        let notice = reply.notice.as_deref().filter(|_| self.can.notice_at.contains(&kind));
        replies::render((self.wire.write)(&Outgoing { kind, after_failure, answer, notice }))
    }
}

/// Codex runs the tool when a deny has an empty reason.
fn stated(reason: &str) -> String {
    if reason.trim().is_empty() { "Stopped by Bearing." } else { reason }.to_owned()
}

impl Received {
    /// Like [`Host::reply`], knowing the session's mode and the exact event that is answered.
    pub fn reply(&self, kind: EventKind, reply: &Reply) -> String {
        let mute = matches!(self.event.detail, Detail::Compacted | Detail::Irrelevant);
        if mute { String::new() } else { self.host.write(kind, reply, self.event.can_ask, self.after_failure) }
    }
}

impl PartialEq for Host {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Host {}

impl fmt::Debug for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
