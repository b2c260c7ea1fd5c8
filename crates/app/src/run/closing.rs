//! The one repair, and the close.

use anyhow::Result;
use bearing_journey::{Seat, listed};

use super::crew::{Crew, Errand};
use super::{Event, Kind, Stop, packets};
use crate::Refusal;
use crate::dispatch::Access;
use crate::journey::{self, Closed, View};

const REPAIR: &str = "repair";
const CLOSE: &str = "close";

pub(super) fn repair(crew: &Crew<'_>, view: &View) -> Result<()> {
    if !crew.awaits_judgement(REPAIR) {
        let mut authors = [Seat::Crewmate].into_iter().chain(view.plan.tasks.iter().map(|task| task.role));
        let seat = authors.find(|seat| crew.runners(*seat, 1).is_ok()).unwrap_or(Seat::Crewmate);
        let (packet, folder) = (packets::repair(crew.cx, view, seat), &crew.cx.project.root);
        crew.send(&Errand { subject: REPAIR, seat, slot: 1, packet: &packet, folder, access: Access::Write })?;
    }
    let judged = |passed, why: String| crew.tell(Event::Judged { subject: REPAIR.to_owned(), passed, why });
    let now = journey::current(crew.cx)?;
    // The agent may have closed the gate itself.
    if now.is_none_or(|now| now.next != view.summary.next) {
        return judged(false, "it was judged while its agent ran".to_owned());
    }
    match journey::close(crew.cx, &mut crew.watcher(REPAIR)).map_err(anyhow::Error::downcast::<Refusal>) {
        Ok(closed) if closed.passed => judged(true, String::new()),
        Ok(closed) => {
            let decision = "There is one repair. `bearing approve` accepts the work as it is, \
                `bearing journey rework` orders more, and `bearing journey cancel` ends the Journey";
            let stop = failed("The repair", &closed, decision);
            judged(false, stop.why.clone()).and(Err(stop.into()))
        }
        Err(Ok(Refusal { cause, next })) => {
            judged(false, cause.clone())?;
            let said = crew.last_answer(REPAIR).unwrap_or_default();
            Err(Stop::new(Kind::Refused, "The repair", cause, next).with(said).into())
        }
        Err(Err(error)) => Err(error),
    }
}

pub(super) fn close(crew: &Crew<'_>) -> Result<()> {
    let closed = journey::close(crew.cx, &mut crew.watcher(CLOSE)).map_err(|error| Stop::about("The close", error))?;
    if closed.passed {
        return crew.tell(Event::Judged { subject: CLOSE.to_owned(), passed: true, why: String::new() });
    }
    let decision = "If the failure is not the code's, run it again. Otherwise reopen a task with \
        `bearing task move ID CORRECTION_REQUIRED --why TEXT`, or after a review with `bearing journey rework`";
    Err(failed("The close", &closed, decision).into())
}

fn failed(what: &str, closed: &Closed, decision: &str) -> Stop {
    let failed = || closed.runs.iter().filter(|run| !run.passed());
    let output: String = failed().map(|run| format!("{}: {}\n{}\n", run.name, run.command, run.output)).collect();
    Stop::new(Kind::Checks, what, format!("{} failed", listed(failed().map(|run| &run.name))), decision).with(output)
}
