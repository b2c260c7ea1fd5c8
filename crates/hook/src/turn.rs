//! Marks where a turn begins, so that the stop gate can tell the agent's changes from the owner's.

use bearing_model::Detail;
use bearing_workspace::Result;
use bearing_workspace::git::Status;
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::turn::{Phase, Turn};

use crate::hook::Hook;

/// For a session start or a prompt. Many of those arrive in mid-turn, and must wipe neither the baseline nor the count.
pub fn mark(hook: &Hook, status: Option<&Status>) -> Result<()> {
    let is_gated = hook.settings().activated && hook.event().agent.is_none();
    let Some((dirs, session)) = hook.state().zip(hook.session()).filter(|_| is_gated) else { return Ok(()) };
    let (project, detail) = (&hook.project, &hook.event().detail);
    let earlier = Turn::load(&session, project)?;
    if let Some(turn) = earlier.as_ref().filter(|turn| turn.phase != Phase::Over) {
        let is_prompt = matches!(detail, Detail::Prompt { .. });
        if is_prompt && turn.phase == Phase::SentBack && hook.host().can.continuation_is_prompt {
            return Turn { phase: Phase::Open, ..turn.clone() }.save(&session, project);
        }
        if *detail != (Detail::Prompt { from_user: true }) {
            return Ok(());
        }
    }
    let turn = Turn::begin(Snapshot::take_in_hook(project, dirs, status)?, hook.settings().checks.clone());
    if earlier.as_ref() == Some(&turn) { Ok(()) } else { turn.save(&session, project) }
}
