//! A session begins, resumes or has been compacted. Context in the reply reaches the model on every host: where this
//! event cannot carry it, `channels` sends it with a later one.

use std::sync::LazyLock;

use bearing_model::{Answer, Reply};
use bearing_workspace::{Result, parallel, sweep};

use crate::hook::Hook;
use crate::{briefing, turn};

pub fn handle(hook: &Hook) -> Result<Reply> {
    let tidy = || hook.state().filter(|dirs| dirs.state.exists()).map_or(Ok(()), sweep);
    if !hook.settings().activated {
        return tidy().map(|()| Reply::default());
    }
    let status = LazyLock::new(|| hook.project.git.as_ref().and_then(|_| hook.project.git().status().ok()));
    let brief = || briefing::for_session(hook, status.as_ref());
    let (briefing, kept) = parallel::join(brief, || tidy().and(turn::mark(hook, || status.as_ref())));
    // The agent needs the protocol even when Bearing's state cannot be kept.
    let notice = kept.err().map(|error| format!("Bearing: {error}."));
    Ok(Reply { answer: Answer::Context(briefing), notice })
}
