//! One command's hold on the open Journey: load under the lock, run rules in memory, then save or drop it all.

use std::fs::{self, File};

use anyhow::Result;
use bearing_journey::plan::with_statuses;
use bearing_journey::records::{self, Authority, Implementation, JourneyRecord, Seit};
use bearing_journey::rules::{Candidate, Command, Ruling};
use bearing_journey::{By, Ending, Plan};
use bearing_workspace::journey::{self, Folder, Standing, Stored, Watch};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{IoContext, store};

use super::{Summary, View, audit, page};
use crate::owner::Confirmed;
use crate::{Context, Refusal};

pub(super) struct Turn<'a> {
    pub cx: &'a Context,
    pub stored: Stored,
    /// How long the ledger was when it was loaded.
    loaded: usize,
    _lock: File,
}

impl<'a> Turn<'a> {
    /// The open Journey, whatever state it is in.
    pub fn find(cx: &'a Context) -> Result<Option<Self>> {
        let lock = journey::lock(&cx.project)?;
        let Some(stored) = Stored::current(&cx.project, &cx.dirs)? else { return Ok(None) };
        let mut turn = Self::holding(cx, stored, lock);
        if turn.stored.is_open_here() {
            return Ok(Some(turn));
        }
        // Its closing was cut short.
        turn.publish()?;
        Ok(None)
    }

    pub fn open(cx: &'a Context) -> Result<Self> {
        if let Some(binding) = Watch::stored(&cx.project, &cx.dirs)?.and_then(|watch| watch.binding) {
            let cause = format!("This worktree only works on {}", binding.task);
            return Err(Refusal::new(cause, "Finish the work and stop; Bearing then judges it").into());
        }
        Ok(Self::find(cx)?.ok_or_else(|| none_open(cx))?)
    }

    /// Any Journey of the project, by its id or its topic; without a name, the open one.
    pub fn named(cx: &'a Context, name: Option<&str>) -> Result<Self> {
        let Some(name) = name else { return Self::open(cx) };
        let lock = journey::lock(&cx.project)?;
        let stored = Stored::load(folder_named(cx, name)?, &cx.dirs)?;
        Ok(Self::holding(cx, stored.ok_or_else(|| unknown(name))?, lock))
    }

    pub fn holding(cx: &'a Context, stored: Stored, lock: File) -> Self {
        Self { cx, loaded: stored.ledger.entries().len(), stored, _lock: lock }
    }

    /// The open Journey, for work that needs its lease and its records to be sound.
    pub fn sound(cx: &'a Context) -> Result<Self> {
        Self::open(cx)?.checked()
    }

    pub fn checked(mut self) -> Result<Self> {
        self.stored.require_lease()?;
        if let Some(name) = self.edited_records()?.first() {
            let cause = format!("{}/{name} was edited by hand, which changes nothing", self.stored.folder.relative());
            return Err(Refusal::new(
                cause,
                "Change the plan instead, and run `bearing journey map` to write it again",
            )
            .into());
        }
        self.catch_up()?;
        self.stored.adopt()?;
        Ok(self)
    }

    /// Finishes what a killed command left, before this one can be refused for repeating it.
    fn catch_up(&mut self) -> Result<()> {
        if self.stored.standing == Standing::Behind {
            self.publish()?;
            self.stored = Stored::load(self.stored.folder.clone(), &self.cx.dirs)?.ok_or_else(|| none_open(self.cx))?;
        }
        Ok(())
    }

    pub fn edited_records(&self) -> Result<Vec<&'static str>> {
        let mut edited = Vec::from_iter((self.stored.standing == Standing::Edited).then_some(records::JOURNEY));
        for name in [records::SEIT, records::IMPLEMENTATION, records::AUTHORITY] {
            if self.stored.folder.read(name)?.is_some_and(|json| !records::is_sealed(&json)) {
                edited.push(name);
            }
        }
        Ok(edited)
    }

    pub fn candidate(&self) -> Result<Candidate> {
        Ok(self.stored.candidate(&Snapshot::take(&self.cx.project)?)?)
    }

    pub fn run(&mut self, command: Command) -> Result<()> {
        Ok(self.stored.run(command)?)
    }

    pub fn rule(&mut self, _: &Confirmed, ruling: Ruling) -> Result<()> {
        self.run(Command::Owner(ruling))
    }

    /// Stores the ledger and the tasks' statuses.
    pub fn save(&mut self) -> Result<Summary> {
        if self.stored.standing == Standing::Sound { self.write(|_| Ok(())) } else { self.publish() }
    }

    /// The same, and makes the other records and the page again.
    pub fn publish(&mut self) -> Result<Summary> {
        self.write(|turn| turn.generate(&View::of(turn.cx, &turn.stored)?))
    }

    /// The ledger is the one commit point. `writing` tells the next command to finish whatever comes after it.
    pub fn write(&mut self, generate: impl FnOnce(&Self) -> Result<()>) -> Result<Summary> {
        let Context { project, dirs, .. } = self.cx;
        let folder = self.stored.folder.clone();
        if self.stored.state.ending != Some(Ending::Cancelled) {
            self.stored.require_unstashed()?;
        }
        if self.stored.ledger.entries().iter().skip(self.loaded).any(|entry| entry.by == By::Owner) {
            Watch::begin(project, dirs, &folder.id, None)?;
            self.stored.witness(dirs)?;
        }
        let Stored { state, ledger, plan, source, standing, .. } = &self.stored;
        let is_shown = plan.tasks.iter().all(|task| task.status == state.task(&task.id));
        // A Journey that is cancelled after its folder has gone leaves nothing behind.
        let is_wanted = state.ending.is_none() || folder.file(&folder.plan_name()).exists();
        let is_new = ledger.entries().len() > self.loaded || *standing != Standing::Sound || !is_shown;
        if is_wanted {
            folder.point_here()?;
            fs::create_dir_all(folder.path()).at(&folder.path())?;
            folder.sweep()?;
            let mut record = JourneyRecord { writing: true, ..JourneyRecord::of(state, ledger) };
            if is_new {
                put(&folder, records::JOURNEY, &records::sealed(&record)?)?;
            }
            if !is_shown {
                put(&folder, &folder.plan_name(), &with_statuses(source, |id| state.task(id)))?;
            }
            generate(self)?;
            record.writing = false;
            if is_new {
                put(&folder, records::JOURNEY, &records::sealed(&record)?)?;
            }
        }
        if state.ending.is_some() {
            self.stored.release()?;
        }
        Ok(Summary::of(&self.stored))
    }

    /// The records show a plan that was mapped or approved, never a draft.
    pub fn generate(&self, view: &View) -> Result<()> {
        let Stored { state, folder, .. } = &self.stored;
        if !view.plan.problems.is_empty() || state.mapped.as_ref() != Some(&view.plan.digest) {
            return Ok(());
        }
        for (name, json) in generated(view)? {
            audit::validate(name, json.as_bytes())
                .map_err(|fault| anyhow::anyhow!("{name} would be invalid: {fault}"))?;
            put(folder, name, &json)?;
        }
        put(folder, records::PAGE, &page(view)?)
    }

    /// The plan may have been amended while the lock was released.
    pub fn require_same_plan(&self, earlier: &Plan) -> Result<(), Refusal> {
        match self.stored.plan.digest == earlier.digest {
            true => Ok(()),
            false => Err(Refusal::new("The plan changed while the proofs ran", "Run the command again")),
        }
    }
}

fn generated(View { state, plan, ledger, survey, .. }: &View) -> Result<[(&'static str, String); 3]> {
    Ok([
        (records::SEIT, records::sealed(&Seit::of(state, plan))?),
        (records::IMPLEMENTATION, records::sealed(&Implementation::of(state, plan, survey.recommendation.clone()))?),
        (records::AUTHORITY, records::sealed(&Authority::of(state, plan, ledger))?),
    ])
}

pub(super) fn folder_named(cx: &Context, name: &str) -> Result<Folder, Refusal> {
    let name = name.trim_end_matches('/').rsplit('/').next().unwrap_or(name);
    let by_topic = || Folder::all(&cx.project).into_iter().rfind(|folder| folder.topic().eq_ignore_ascii_case(name));
    Folder::named(&cx.project, name).or_else(by_topic).ok_or_else(|| unknown(name))
}

/// After a move, a copy or a clone, the Journey that was meant is one whose lease is elsewhere.
pub(super) fn none_open(cx: &Context) -> Refusal {
    let Some(Stored { folder: Folder { id, .. }, state, .. }) = Stored::unfinished(&cx.project, &cx.dirs).last() else {
        let next = "Start one with `bearing journey new TOPIC`; `bearing journey list` shows earlier ones";
        return Refusal::new("No Journey is open in this checkout", next);
    };
    Refusal::new(
        format!("No Journey is open in this checkout, and the lease of {id} is on another, {}", state.lease.checkout),
        format!("Work there, ask the owner to run `bearing journey resume {id}` here, or start a new Journey"),
    )
}

pub(super) fn unknown(name: &str) -> Refusal {
    Refusal::new(format!("No Journey is named {name:?}"), "Run `bearing journey list`")
}

/// Leaves a file alone that already says this, so that nothing that watches it wakes.
pub(super) fn put(folder: &Folder, name: &str, text: &str) -> Result<()> {
    if folder.read(name)?.as_deref() != Some(text.as_bytes()) {
        store::write_atomically(&folder.file(name), text.as_bytes())?;
    }
    Ok(())
}
