//! A session begins, resumes or has been compacted. Context in the reply reaches the model on every host: where this
//! event cannot carry it, `channels` sends it with a later one.

use bearing_model::{Answer, Reply};
use bearing_workspace::{Result, parallel, sweep};

use crate::hook::Hook;
use crate::{briefing, turn};

pub fn handle(hook: &Hook) -> Result<Reply> {
    let kept = hook.state().filter(|dirs| dirs.state.exists()).map_or(Ok(()), sweep);
    if !hook.settings().activated {
        return kept.map(|()| Reply::default());
    }
    let status = || hook.project.git.as_ref().and_then(|_| hook.project.git().status().ok());
    let (status, beginning) = parallel::join(status, || turn::beginning(hook));
    let marked = beginning.and_then(|turn| turn.map_or(Ok(()), |turn| turn.mark(status.as_ref())));
    // The agent needs the protocol even when Bearing's state cannot be kept.
    let notice = kept.and(marked).err().map(|error| format!("Bearing: {error}."));
    Ok(Reply { answer: Answer::Context(briefing::for_session(hook, status.as_ref())), notice })
}
