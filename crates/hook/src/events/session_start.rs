//! A session begins, resumes or has been compacted. Context in the reply reaches the model on every host: where this
//! event cannot carry it, `channels` sends it with a later one.

use bearing_model::Reply;
use bearing_workspace::{Result, sweep};

use crate::hook::Hook;

pub fn handle(hook: &Hook) -> Result<Reply> {
    if let Some(dirs) = hook.state().filter(|dirs| dirs.state.exists()) {
        sweep(dirs)?;
    }
    Ok(Reply::default())
}
