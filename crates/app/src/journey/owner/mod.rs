//! What only the owner can do: answer what waits, and steer or end a Journey unasked.

mod afterwards;
mod grant;
mod waiting;

use anyhow::Result;
use bearing_journey::plan::with_choice;
use bearing_journey::rules::Ruling;
use bearing_journey::{Cadence, Route, records};
use bearing_workspace::journey::{self, Stored};

pub use afterwards::LaterChanges;
pub use grant::grant;
pub(crate) use waiting::ApprovedText;
pub use waiting::{Proposal, Waiting, acceptance, recovery, waiting};

use super::shareable::shareable;
use super::turn::{Turn, folder_named, put};
use super::{Mapped, Summary};
use crate::owner::Confirmed;
use crate::{Context, Refusal, run};

/// Sets the route and the cadence in the plan, and maps it again.
pub fn choose(cx: &Context, _: &Confirmed, route: Route, cadence: Cadence) -> Result<Mapped> {
    let turn = Turn::open(cx)?;
    let Stored { folder, source, plan, .. } = &turn.stored;
    // The text of a plan that is too long or not UTF-8 is not all there, and writing it back would lose the rest.
    if let Some(problem) = plan.problems.first() {
        return Err(Refusal::new(format!("The plan has a problem: {}", problem.what), problem.fix.clone()).into());
    }
    put(folder, &folder.plan_name(), &with_choice(source, route, cadence))?;
    drop(turn);
    super::map(cx)
}

/// Orders more work and a fresh review. With no tasks named, on all under review; before approval, on the plan.
pub fn rework(cx: &Context, owner: &Confirmed, tasks: &[String], why: &str) -> Result<Summary> {
    rule(Turn::sound(cx)?, owner, Ruling::Rework { tasks: tasks.to_vec(), why: shareable(&cx.project, why) })
}

/// Lifts the scope until the Journey is resumed. It keeps its lease.
pub fn pause(cx: &Context, owner: &Confirmed) -> Result<Summary> {
    halt(cx, owner, Ruling::Pause)
}

/// Works whatever has happened to the plan, the records or HEAD. No file of the project's is touched.
pub fn cancel(cx: &Context, owner: &Confirmed, why: &str) -> Result<Summary> {
    halt(cx, owner, Ruling::Cancel { why: shareable(&cx.project, why) })
}

/// The folder that [`delete`] would remove.
pub fn deletable(cx: &Context, name: &str) -> Result<String> {
    let folder = folder_named(cx, name)?;
    if !folder.file(records::JOURNEY).exists() && !folder.witness_file(&cx.dirs).exists() {
        return Err(
            Refusal::new(format!("{} is not a Journey", folder.relative()), "Run `bearing journey list`").into()
        );
    }
    run::require_idle(cx, &folder.id)?;
    Ok(folder.relative())
}

/// Removes a Journey's folder, which also frees the checkout. It works on records that cannot be read.
pub fn delete(cx: &Context, _: &Confirmed, name: &str) -> Result<String> {
    let _lock = journey::lock(&cx.project)?;
    let folder = folder_named(cx, &deletable(cx, name)?)?;
    folder.delete(&cx.dirs)?;
    super::planning::forget(cx, &folder.id);
    run::forget(cx, &folder.id);
    Ok(folder.id)
}

fn halt(cx: &Context, owner: &Confirmed, ruling: Ruling) -> Result<Summary> {
    let journey = rule(Turn::open(cx)?, owner, ruling)?;
    run::stop_for(cx, &journey.id).map(|()| journey)
}

fn rule(mut turn: Turn, owner: &Confirmed, ruling: Ruling) -> Result<Summary> {
    // Only a recovery or the end of the Journey may vouch for records that this machine has never witnessed.
    if turn.stored.standing == journey::Standing::Unwitnessed && !matches!(ruling, Ruling::Cancel { .. }) {
        turn.stored.require_lease()?;
    }
    turn.rule(owner, ruling)?;
    turn.publish()
}
