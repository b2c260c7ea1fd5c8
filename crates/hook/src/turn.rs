//! Marks where a turn begins, so that the stop gate can tell the agent's changes from the owner's.

use bearing_model::Detail;
use bearing_workspace::Result;
use bearing_workspace::git::Status;
use bearing_workspace::session::Session;
use bearing_workspace::snapshot::Camera;
use bearing_workspace::turn::{Baseline, Phase, Turn};

use crate::hook::Hook;

/// A turn that begins as soon as git has said how the files stand.
pub struct Beginning<'a> {
    hook: &'a Hook,
    session: Session,
    camera: Camera,
}

/// For a session start or a prompt. Many of those arrive in mid-turn, and must wipe neither the baseline nor the count.
pub fn beginning(hook: &Hook) -> Result<Option<Beginning<'_>>> {
    let is_gated = hook.settings().activated && hook.event().agent.is_none();
    let Some((dirs, session)) = hook.state().zip(hook.session()).filter(|_| is_gated) else { return Ok(None) };
    let (project, detail) = (&hook.project, &hook.event().detail);
    let may_be_continuation = hook.host().can.continuation_is_prompt && matches!(detail, Detail::Prompt { .. });
    let is_from_user = *detail == (Detail::Prompt { from_user: true });
    match Turn::load(&session, project)? {
        Some(turn) if turn.phase == Phase::SentBack && may_be_continuation => {
            Turn { phase: Phase::Open, ..turn }.save(&session, project).map(|()| None)
        }
        Some(turn) if turn.phase != Phase::Over && !is_from_user => Ok(None),
        _ => Ok(Some(Beginning { hook, session, camera: Camera::in_hook(project, dirs) })),
    }
}

impl Beginning<'_> {
    pub fn mark(mut self, status: Option<&Status>) -> Result<()> {
        let Self { hook, ref session, .. } = self;
        Baseline::mark(&self.camera.take(&hook.project, status)?, session, &hook.project)?;
        Turn::begin(hook.settings().checks.clone()).save(session, &hook.project)
    }
}
