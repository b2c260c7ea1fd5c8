//! A Journey on disk.
//!
//! An agent's commands can write only inside the project, so that is where the ledger grows. Hooks and the owner's
//! terminal keep a copy in the state folder, the witness, which outranks it: the project's ledger counts only as far as
//! it continues the witness, and an entry in the owner's name counts only if the witness has it.

mod candidate;
mod delivery;
mod drift;
pub(crate) mod folder;
pub mod identity;
mod ignored;
pub(crate) mod lane;
pub mod reviews;
pub mod upstream;
mod watch;

use std::fs::File;

use bearing_journey::records::{self, JourneyRecord, Sealed};
use bearing_journey::rules::{self, Command, Journey};
use bearing_journey::{By, Document, Event, Ledger, Plan, Refusal, State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use candidate::{ABSENT, changes, contents};
pub use delivery::Delivery;
pub use drift::{Binding, Drift};
pub use folder::Folder;
pub use lane::Lane;
pub use watch::Watch;

use crate::snapshot::Snapshot;
use crate::{Dirs, Error, IoContext, Project, Result, store};

/// Waits until nobody else reads or writes the checkout's Journeys. The lock is on the root folder itself, so it needs
/// no file, which a hook could not make and an agent could delete.
pub fn lock(project: &Project) -> Result<File> {
    File::open(&project.root).and_then(|root| root.lock().map(|()| root)).at(&project.root)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness {
    ledger: Ledger,
    /// The files at the first approval.
    baseline: Option<Snapshot>,
}

impl store::Format for Witness {
    const VERSION: u32 = 1;
}

impl store::Format for Sealed<JourneyRecord> {
    const VERSION: u32 = records::VERSION;
}

/// How the project's `journey.json` stands against the witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Sound,
    /// A command was cut short, or the file is older than the witness. The next command catches up.
    Behind,
    /// Someone other than Bearing changed it.
    Edited,
    /// It speaks for the owner, and this machine has no record of that.
    Unwitnessed,
    /// Its lease is on another checkout.
    Elsewhere,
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
        // A damaged record that nothing points at is someone else's Journey, and must not stop work here.
        let unfinished = Folder::all(project).into_iter().filter(|folder| !folder.looks_closed());
        Ok(unfinished.filter_map(|folder| Self::load(folder, dirs).ok()?).find(Self::is_open_here))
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

    /// Whether the Journey may go on in this checkout at its present HEAD. Starts git.
    pub fn require_lease(&self) -> std::result::Result<(), Refusal> {
        let recover = format!("ask the owner to run `bearing journey resume {}`", self.folder.id);
        let lease = &self.state.lease;
        let (cause, first) = match (self.standing, &lease.revision) {
            (Standing::Elsewhere, _) => {
                (format!("The Journey's lease is on another checkout, {}", lease.checkout), "Work there")
            }
            (Standing::Unwitnessed, _) => {
                ("This machine has no record of the owner's approval".into(), "Use the owner's account")
            }
            _ if !self.folder.file(&self.folder.plan_name()).exists() => {
                let cause = format!("WAITING_ON: the open Journey's plan is missing from {}", self.folder.relative());
                return Err(Refusal::new(
                    cause,
                    "Switch back or restore it. Other work needs another worktree, or the owner's `bearing journey cancel`",
                ));
            }
            (_, Some(base)) if !continues(&self.folder.project, base) => {
                if let Err(fault) = self.folder.project.git().bytes(&["rev-parse", "--git-dir"]) {
                    return Err(Refusal::new(fault.to_string(), "Make git work here, and try again"));
                }
                (format!("WAITING_ON: HEAD does not descend from the Journey's base {base:.8}"), "Switch back")
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(cause, format!("{first}, or {recover}")))
    }

    /// Git refuses to pop a stash over files that have changed since, so the records must rest while they are in one.
    pub fn require_unstashed(&self) -> std::result::Result<(), Refusal> {
        let folder = &self.folder;
        let stashed = format!("refs/stash:{}/{}", folder.relative(), records::JOURNEY);
        let Ok(stashed) = folder.project.git().bytes(&["cat-file", "blob", &stashed]) else { return Ok(()) };
        let is_ahead = match (serde_json::from_slice::<Sealed<JourneyRecord>>(&stashed), read_record(folder)) {
            (Ok(stashed), Ok(Some((here, _)))) => {
                stashed.record.ledger.since(&here.ledger).is_some_and(|later| !later.is_empty())
            }
            _ => false,
        };
        if !is_ahead {
            return Ok(());
        }
        let restore = format!("git restore --source=stash {}", folder.relative());
        Err(Refusal::new(
            "The Journey's latest records are in the stash, and new ones would conflict with them",
            format!("Run `git stash pop` first. To go on without the stashed work, run `{restore}`"),
        ))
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

/// Whether HEAD descends from the commit, or, as after a rebase, from where that left the default branch.
fn continues(project: &Project, base: &str) -> bool {
    let is_ancestor = |commit: &str| {
        project.git().bytes(&["merge-base", "--is-ancestor", "--end-of-options", commit, "HEAD"]).is_ok()
    };
    is_ancestor(base) || upstream::fork_of(project, base).is_some_and(|fork| is_ancestor(&fork))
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

/// `close`, a commit and a switch of branch can take the closed record away before any hook has seen it.
fn closed_since(folder: &Folder, known: &Ledger) -> Option<Ledger> {
    let Witness { ledger, .. } = store::load(&folder.closing_file()).ok()??;
    let new = ledger.since(known).filter(|new| !new.is_empty())?;
    (new.iter().all(|entry| entry.by == By::Agent) && ledger.is_intact()).then_some(ledger)
}

/// The ledger that counts.
fn trusted(folder: &Folder, witness: Option<&Witness>) -> Result<Option<(Ledger, Standing)>> {
    let record = match (read_record(folder), witness) {
        (Err(Error::Corrupt { .. }), Some(witness)) => return Ok(Some((witness.ledger.clone(), Standing::Edited))),
        (record, _) => record?,
    };
    let Some((JourneyRecord { ledger, writing, .. }, is_sealed)) = record else {
        return Ok(witness.map(|witness| (witness.ledger.clone(), Standing::Behind)));
    };
    let nothing = Ledger::default();
    let known = witness.map_or(&nothing, |witness| &witness.ledger);
    let moved_away = |event: &Event| matches!(event, Event::Recovered { lease } if lease.checkout != folder.checkout());
    Ok(Some(match ledger.since(known) {
        Some(new) if new.iter().any(|entry| entry.by == By::Owner) => {
            if witness.is_none() || new.iter().any(|entry| moved_away(&entry.event)) {
                (ledger, Standing::Unwitnessed)
            } else {
                (known.clone(), Standing::Edited)
            }
        }
        Some(_) if !is_sealed => (ledger, Standing::Edited),
        Some(_) => (ledger, if writing { Standing::Behind } else { Standing::Sound }),
        None if is_sealed && known.since(&ledger).is_some() => (known.clone(), Standing::Behind),
        None => (known.clone(), Standing::Edited),
    }))
}

/// The project's record, and whether its seal holds. One whose ledger is broken is damaged.
fn read_record(folder: &Folder) -> Result<Option<(JourneyRecord, bool)>> {
    let path = folder.file(records::JOURNEY);
    let Some(bytes) = folder.read(records::JOURNEY)? else { return Ok(None) };
    let Sealed { record, .. }: Sealed<JourneyRecord> = store::decode(&path, &bytes)?;
    if !record.ledger.is_intact() {
        return Err(Error::Corrupt { path, cause: "an entry of its ledger was changed".to_owned() });
    }
    Ok(Some((record, records::is_sealed(&bytes))))
}
