//! Removes state that has outlived its use, in every project, at most once a day.

use jiff::{SignedDuration, Timestamp};

use crate::{Dirs, Result, checkpoint, log, session, store};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const SESSION_DAYS: i32 = 14;

pub fn sweep(dirs: &Dirs) -> Result<()> {
    let marker = dirs.state.join("swept");
    let now = Timestamp::now();
    if store::modified(&marker).is_some_and(|swept| now.duration_since(swept).abs() < DAY) {
        return Ok(());
    }
    store::touch(&marker)?;
    let projects = store::children(&dirs.state.join("projects")).into_iter().map(|project| {
        session::prune(&project, now - DAY * SESSION_DAYS);
        checkpoint::prune(&project)
    });
    // One damaged project must not keep the others from being swept.
    projects.fold(log::prune(dirs), Result::and)
}
