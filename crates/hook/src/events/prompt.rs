//! A turn begins: the owner's unsaved work is copied before the agent can run anything that the guard cannot read.

use bearing_model::Reply;
use bearing_workspace::checkpoint::{Cause, Checkpoints, Wanted};
use bearing_workspace::{Error, Result};

use crate::hook::Hook;
use crate::{message, turn};

pub fn handle(hook: &Hook) -> Result<Reply> {
    let (Some(dirs), Some(session)) = (hook.state(), hook.session()) else { return Ok(Reply::default()) };
    let project = &hook.project;
    // Outside git, and with no git, nothing says which files are unsaved.
    let (status, mut notice) = match project.git.as_ref().map(|_| project.git().status_with_ignored(&[])) {
        Some(Ok(status)) => (Some(status), None),
        None | Some(Err(Error::NoGit(_))) => (None, None),
        Some(Err(error)) => (None, Some(message::no_checkpoint(&error.to_string()))),
    };
    let marked = turn::mark(hook, status.as_ref());
    if let Some(status) = &status {
        let saved = Checkpoints::of(project, dirs).save(Cause::Prompt, Wanted::everything(&project.root, status)?)?;
        notice = saved.left_out.first().map(|path| {
            let name = message::shortened(&path.strip_prefix(&project.root).unwrap_or(path).to_string_lossy(), 80);
            format!("Bearing: {name} is too large for a checkpoint or unreadable, so `bearing undo` cannot restore it.")
        });
        session.record_prompt(&project.root, status)?;
    }
    marked?;
    Ok(Reply { notice: notice.filter(|text| session.is_news(text)), ..Reply::default() })
}
