//! A branch lives on after its Journey closes: a merge has a conflict, a colleague asks for a change.

use anyhow::Result;
use bearing_journey::{By, Ending, Event, Files};
use bearing_workspace::journey::{self, Stored};

use crate::journey::Summary;
use crate::journey::remainder::{Remainder, moved_since};
use crate::journey::review::fork_point;
use crate::journey::turn::Turn;
use crate::owner::Confirmed;
use crate::{Context, Refusal};

/// The changes for which `bearing gate` would fail the branch's Journeys.
#[derive(Debug)]
pub struct LaterChanges {
    /// Where the branch left its base.
    pub base: String,
    pub files: Files,
    /// The branch's last Journey, as CI reads it. So any clone can add to it.
    journey: Stored,
}

impl LaterChanges {
    pub fn find(cx: &Context, base: Option<&str>) -> Result<Self> {
        let none = || {
            let next = "If the branch is to be merged elsewhere than the default branch, name that with --base REF";
            Refusal::new("No Journey is open in this checkout, and none was completed on this branch", next)
        };
        let base = fork_point(cx, base)?.ok_or_else(none)?;
        let mut complete = Vec::new();
        for folder in moved_since(&cx.project, &base) {
            complete.extend(Stored::recorded(folder)?.filter(|stored| stored.state.ending == Some(Ending::Complete)));
        }
        let journey = complete.last().ok_or_else(none)?.clone();
        let Remainder { late, outside, .. } = Remainder::of(&cx.project, &base, &complete)?;
        let files: Files = late.into_iter().chain(outside).collect();
        if files.is_empty() {
            return Err(
                Refusal::new("The Journey accounts for every change on this branch", "Run `bearing gate`").into()
            );
        }
        Ok(Self { base, files, journey })
    }

    /// Covers the content that was found, and no later edit.
    pub fn accept(self, cx: &Context, _: &Confirmed) -> Result<Summary> {
        let Self { files, mut journey, .. } = self;
        let lock = journey::lock(&cx.project)?;
        journey.baseline = Stored::load(journey.folder.clone(), &cx.dirs)?.and_then(|here| here.baseline);
        let mut turn = Turn::holding(cx, journey, lock);
        turn.stored.append(By::Owner, Event::Excused { files });
        // The page stays the evidence of the close.
        turn.write(|_| Ok(()))
    }
}
