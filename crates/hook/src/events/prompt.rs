//! A turn begins: the owner's unsaved work is copied before the agent can run anything that the guard cannot read.

use std::{panic, thread};

use bearing_model::Reply;
use bearing_model::text::shortened;
use bearing_workspace::checkpoint::{Cause, Checkpoints, Wanted};
use bearing_workspace::git::Status;
use bearing_workspace::session::Session;
use bearing_workspace::{Dirs, Error, Project, Result};

use crate::hook::Hook;
use crate::{message, turn};

/// With fewer uncommitted files than this, a thread costs more than it saves.
const MANY_FILES: usize = 200;

pub fn handle(hook: &Hook) -> Result<Reply> {
    let (Some(dirs), Some(session)) = (hook.state(), hook.session()) else { return Ok(Reply::default()) };
    let project = &hook.project;
    // Outside git, and with no git, nothing says which files are unsaved.
    let (marked, notice) = match project.git.as_ref().map(|_| project.git().status_with_ignored(&[])) {
        None | Some(Err(Error::NoGit(_))) => (turn::mark(hook, None), Ok(None)),
        Some(Err(error)) => (turn::mark(hook, None), Ok(Some(message::no_checkpoint(&error.to_string())))),
        Some(Ok(status)) => {
            let (mark, copy) = (|| turn::mark(hook, Some(&status)), || copy_unsaved(project, dirs, &session, &status));
            if status.changed.len() < MANY_FILES { (mark(), copy()) } else { at_once(mark, copy) }
        }
    };
    let notice = notice?;
    marked?;
    Ok(Reply { notice: notice.filter(|text| session.is_news(text)), ..Reply::default() })
}

/// Returns a notice if a file had to be left out.
fn copy_unsaved(project: &Project, dirs: &Dirs, session: &Session, status: &Status) -> Result<Option<String>> {
    let saved = Checkpoints::of(project, dirs).save(Cause::Prompt, Wanted::everything(&project.root, status)?)?;
    session.record_prompt(&project.root, status)?;
    Ok(saved.left_out.first().map(|path| {
        let name = shortened(&path.strip_prefix(&project.root).unwrap_or(path).to_string_lossy(), 80);
        format!("Bearing: {name} is too large for a checkpoint or unreadable, so `bearing undo` cannot restore it.")
    }))
}

fn at_once<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), second)
    })
}
