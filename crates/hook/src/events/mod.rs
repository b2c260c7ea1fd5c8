//! A file for each kind of event. An error from one is reported to the user and blocks nothing but a tool call.

mod post_tool;
mod pre_tool;
mod prompt;
mod session_start;
mod stop;
mod subagent_start;

use bearing_model::{Detail, Reply};
use bearing_workspace::{Result, fired};

use crate::channels;
use crate::hook::Hook;

pub fn handle(hook: &Hook) -> Result<Reply> {
    if let Some(dirs) = hook.state() {
        // Only `bearing doctor` misses it, and says for itself that the state folder cannot be written.
        let _ = fired::record(dirs, hook.host().name, hook.kind);
    }
    let reply = match &hook.event().detail {
        Detail::SessionStart | Detail::Compacted => session_start::handle(hook)?,
        Detail::Prompt { .. } => prompt::handle(hook)?,
        Detail::PreTool(call) => pre_tool::handle(hook, call),
        Detail::PostTool(call) => post_tool::handle(hook, call),
        Detail::Stop { ending, .. } => stop::handle(hook, *ending)?,
        Detail::SubagentStart { session } => subagent_start::handle(hook, session.as_deref()),
        Detail::SubagentStop => Reply::default(),
        Detail::Irrelevant => return Ok(Reply::default()),
    };
    Ok(channels::route(hook, channels::mention_config(hook, reply)))
}
