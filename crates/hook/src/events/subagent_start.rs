//! A subagent begins without its parent's context. Its changes are judged when the parent stops.

use bearing_model::{Answer, EventKind, Reply};
use bearing_workspace::session::Session;

use crate::briefing;
use crate::hook::Hook;

pub fn handle(hook: &Hook, own_session: Option<&str>) -> Reply {
    if !hook.settings().activated {
        return Reply::default();
    }
    if hook.host().can.takes_context(EventKind::SubagentStart) {
        return Answer::Context(briefing::for_subagent(hook)).into();
    }
    if let Some((dirs, id)) = hook.state().zip(own_session) {
        Session::new(&hook.project, dirs, id).hold(&briefing::for_subagent(hook));
    }
    Reply::default()
}
