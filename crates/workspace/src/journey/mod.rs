//! A Journey on disk.

mod candidate;
mod delivery;
mod drift;
pub(crate) mod folder;
mod footing;
pub mod identity;
mod ignored;
pub(crate) mod lane;
pub mod reviews;
pub(crate) mod trust;
pub mod upstream;
mod watch;

use std::fs::File;

use bearing_journey::rules::{self, Command, Journey};
use bearing_journey::{By, Document, Event, Ledger, Plan, Refusal, State};
use jiff::Timestamp;

pub use candidate::{ABSENT, changes, contents};
pub use delivery::Delivery;
pub use drift::{Binding, Drift};
pub use folder::Folder;
pub use lane::Lane;
pub use trust::Standing;
use trust::{Witness, closed_since, trusted};
pub use watch::Watch;

use crate::snapshot::Snapshot;
use crate::{Dirs, IoContext, Project, Result, store};

/// Waits until nobody else reads or writes the checkout's Journeys. The lock is on the root folder itself, so it needs
/// no file, which a hook could not make and an agent could delete.
pub fn lock(project: &Project) -> Result<File> {
    File::open(&project.root).and_then(|root| root.lock().map(|()| root)).at(&project.root)
}

#[derive(Clone, Debug)]
pub struct Stored {
    pub folder: Folder,
    pub standing: Standing,
    pub ledger: Ledger,
    pub state: State,
    pub plan: Plan,
    /// The plan's text, to rewrite statuses in.
    pub source: String,
    pub baseline: Option<Snapshot>,
    witness: Option<Witness>,
}

impl Stored {
    /// `None` if there is no such Journey.
    pub fn load(folder: Folder, dirs: &Dirs) -> Result<Option<Self>> {
        let witness = store::load(&folder.witness_file(dirs))?;
        Self::beside(folder, witness)
    }

    /// As the project alone records it, for CI.
    pub fn recorded(folder: Folder) -> Result<Option<Self>> {
        Self::beside(folder, None)
    }

    fn beside(folder: Folder, witness: Option<Witness>) -> Result<Option<Self>> {
        let Some(found) = trusted(&folder, witness.as_ref())? else { return Ok(None) };
        let (ledger, standing) = witness
            .as_ref()
            .and_then(|_| closed_since(&folder, &found.0))
            .map_or(found, |closed| (closed, Standing::Sound));
        let (source, plan) = read_plan(&folder);
        let state = State::of(&ledger);
        let is_here = state.lease.checkout == folder.checkout();
        Ok(Some(Self {
            standing: if is_here { standing } else { Standing::Elsewhere },
            plan,
            baseline: witness.as_ref().and_then(|witness| witness.baseline.clone()),
            folder,
            ledger,
            state,
            source,
            witness,
        }))
    }

    /// A Journey with an empty ledger, which is not saved yet.
    pub fn blank(folder: Folder) -> Self {
        let (ledger, state, plan, source) = Default::default();
        Self { folder, standing: Standing::Behind, ledger, state, plan, source, baseline: None, witness: None }
    }

    /// The Journey that holds this checkout, or whose closing was cut short.
    pub fn current(project: &Project, dirs: &Dirs) -> Result<Option<Self>> {
        // The pointer is the last thing that a closing removes.
        let is_cut_short = |journey: &Self| {
            journey.standing == Standing::Behind && Folder::pointer(project).as_ref() == Some(&journey.folder.id)
        };
        let holds = |journey: &Self| journey.is_open_here() || is_cut_short(journey);
        for folder in Folder::pointed_at(project, dirs)? {
            if let Some(journey) = Self::load(folder, dirs)?.filter(holds) {
                return Ok(Some(journey));
            }
        }
        Ok(Self::unfinished(project, dirs).find(Self::is_open_here))
    }

    /// Oldest first. A damaged record is left out: it may be someone else's Journey, and must not stop work here.
    pub fn unfinished(project: &Project, dirs: &Dirs) -> impl Iterator<Item = Self> {
        let folders = Folder::all(project).into_iter().filter(|folder| !folder.looks_closed());
        folders.filter_map(|folder| Self::load(folder, dirs).ok()?).filter(|journey| journey.state.ending.is_none())
    }

    pub fn journey(&self) -> Journey<'_> {
        Journey { state: &self.state, plan: &self.plan }
    }

    pub fn is_open_here(&self) -> bool {
        self.state.ending.is_none() && self.standing != Standing::Elsewhere
    }

    pub fn append(&mut self, by: By, event: Event) {
        self.state.apply(by, &event);
        self.ledger.append(Timestamp::now(), by, event);
    }

    /// Runs a command in memory.
    pub fn run(&mut self, command: Command) -> std::result::Result<(), Refusal> {
        let by = command.by();
        for event in rules::decide(&self.state, &self.plan, command)? {
            self.append(by, event);
        }
        Ok(())
    }

    /// Takes up statuses that were edited by hand. Where the files are behind the ledger, a difference is no edit.
    pub fn adopt(&mut self) -> std::result::Result<(), Refusal> {
        if self.standing == Standing::Sound { self.run(Command::Adopt) } else { Ok(()) }
    }

    /// The last step of ending a Journey.
    pub fn release(&self) -> Result<()> {
        self.folder.project.make_local_dir()?;
        store::save(&self.folder.closing_file(), &Witness { ledger: self.ledger.clone(), baseline: None })?;
        self.folder.stop_pointing()
    }

    /// Copies the ledger to the state folder. Only hooks and the owner's own commands may call this.
    pub fn witness(&mut self, dirs: &Dirs) -> Result<()> {
        let witness = Witness { ledger: self.ledger.clone(), baseline: self.baseline.clone() };
        if self.witness.as_ref() != Some(&witness) {
            store::save(&self.folder.witness_file(dirs), &witness)?;
            self.witness = Some(witness);
        }
        Ok(())
    }
}

/// A plan that cannot be read is a plan with a problem, so that the Journey can still be shown, held and cancelled.
fn read_plan(folder: &Folder) -> (String, Plan) {
    let text = |document: Document, name: &str| {
        folder
            .text(name)
            .map_err(|error| document.problem(1, error.to_string(), "Save it as UTF-8 text that Bearing can read"))
    };
    match (text(Document::Plan, &folder.plan_name()), text(Document::Design, Folder::DESIGN)) {
        (Ok(source), Ok(design)) => {
            let plan = Plan::read(&source, &design);
            (source, plan)
        }
        (Err(problem), _) | (_, Err(problem)) => (String::new(), Plan { problems: vec![problem], ..Plan::default() }),
    }
}
