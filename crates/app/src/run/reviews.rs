//! Reviews by fresh, read-only processes.

use anyhow::Result;
use bearing_journey::{Next, Outcome, Plan, Review, Role, listed};
use bearing_workspace::config;
use bearing_workspace::journey::changes;
use bearing_workspace::snapshot::Snapshot;
use serde::Serialize;

use super::crew::{Crew, Errand};
use super::{Event, Kind, Listener, Options, Spent, Stop, answer, packets};
use crate::Context;
use crate::dispatch::Access;
use crate::journey::review::{self, Packet, Subject};
use crate::journey::{self, Summary};
use crate::verify::{self, Rerun};

/// A reviewer whose answer cannot be read is asked once more.
const ASKINGS: usize = 2;

#[derive(Clone, Debug, Serialize)]
pub struct Reviewed {
    /// Every verdict was given, and none asks for a repair or blocks.
    pub passed: bool,
    pub reviews: Vec<Review>,
    pub stop: Option<Stop>,
    #[serde(flatten)]
    pub spent: Spent,
    pub journey: Option<Summary>,
}

/// Reviews the open Journey's work or plan, and otherwise the branch. With no role or slot, it is every one that is due.
///
/// Outside a Journey, the runner in `options` comes before the owner's default lineup.
pub fn review(cx: &Context, subject: &Subject, options: &Options, listener: Listener<'_>) -> Result<Reviewed> {
    let open = journey::current(cx)?;
    let lineup = match &open {
        Some(_) => journey::view(cx, None)?.state.lineup,
        None if options.runner.is_some() => None,
        None => journey::lineup::on_file(cx, &Plan::default(), None)?,
    };
    let crew = Crew::muster(cx, open.as_ref().map(|open| open.id.as_str()), lineup, options, listener)?;
    let mut reviews = Vec::new();
    let stop = crew.conclude("The review", judge_all(&crew, subject, &mut reviews))?;
    let passed = stop.is_none() && reviews.iter().all(|review| review.outcome() == Outcome::Passed);
    Ok(Reviewed { passed, reviews, stop, spent: crew.spent(), journey: journey::current(cx)? })
}

/// `reviews` keeps the verdicts that came before a stop.
fn judge_all(crew: &Crew<'_>, subject: &Subject, reviews: &mut Vec<Review>) -> Result<()> {
    let is_another_due = |now: Summary| match now.next {
        Next::Review { .. } => subject.role.is_none(),
        Next::ReviewPlan { .. } => subject.slot.is_none(),
        _ => false,
    };
    loop {
        reviews.push(judge(crew, &review::packet(crew.cx, subject)?)?);
        if !journey::current(crew.cx)?.is_some_and(is_another_due) {
            return Ok(());
        }
    }
}

/// The checks run first, because a reviewer that can only read depends on their results.
pub(super) fn at_gate(crew: &Crew<'_>, roles: &[Role]) -> Result<()> {
    let Context { project, dirs, .. } = crew.cx;
    verify::run_checks(
        project,
        &config::settings(project, dirs)?.checks,
        Rerun::UnlessFresh,
        &mut crew.watcher("review"),
    )?;
    let one =
        |role: &Role| judge(crew, &review::packet(crew.cx, &Subject { role: Some(*role), ..Subject::default() })?);
    roles.iter().try_for_each(|role| one(role).map(drop)).map_err(|error| Stop::about("The review", error))
}

fn judge(crew: &Crew<'_>, packet: &Packet) -> Result<Review> {
    let (project, role) = (&crew.cx.project, packet.role);
    let subject = packet.slot.map_or_else(|| role.to_string(), |slot| format!("{role}-{slot}"));
    let (before, mut fault, mut said) = (Snapshot::take(project)?, None::<String>, String::new());
    for _ in 0..ASKINGS {
        let prompt = packets::review(packet, fault.as_deref());
        let (seat, slot, folder) = (role.into(), packet.slot.unwrap_or(1), &project.root);
        let sent =
            crew.send(&Errand { subject: &subject, seat, slot, packet: &prompt, folder, access: Access::ReadOnly });
        let changed = changes(project, &before, &Snapshot::take(project)?, &[])?.files;
        if !changed.is_empty() {
            let why = format!("{} changed while it ran, so its verdict is void", listed(changed.keys()));
            return Err(
                Stop::new(Kind::Void, &subject, why, "Look at that change and undo it, then run it again").into()
            );
        }
        said = sent?;
        match answer::read(role, &said) {
            Ok((verdict, findings)) => {
                let review = review::submit_dispatched(crew.cx, packet, verdict, &findings)?.review;
                crew.tell(Event::Reviewed { subject, verdict, findings: review.report.findings.len() })?;
                return Ok(review);
            }
            Err(unreadable) => {
                crew.tell(Event::Judged { subject: subject.clone(), passed: false, why: unreadable.cause.clone() })?;
                fault = Some(unreadable.cause);
            }
        }
    }
    let why = format!("{ASKINGS} answers held no usable verdict. {}", fault.unwrap_or_default());
    Err(Stop::new(Kind::Host, &subject, why, "Run it again, or have it reviewed with `bearing review packet`")
        .with(said)
        .into())
}
