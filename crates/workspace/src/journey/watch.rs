//! What a hook needs to know about the open Journey, kept in the state folder for as long as its sources stay the same.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_journey::{LeaseState, Next, TaskState, records};
use bearing_model::{Envelope, Refusal, StoredPath};
use serde::{Deserialize, Serialize};

use super::{Binding, Folder, Standing, Stored};
use crate::{Dirs, Error, Project, Result, Stamp, store};

const FILE: &str = "envelope.json";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    pub journey: String,
    checkout: Option<StoredPath>,
    pub binding: Option<Binding>,
    /// `None` while the Journey is paused.
    pub envelope: Option<Envelope>,
    /// Where the Journey stands and what is next, for a session that starts.
    #[serde(default)]
    pub brief: String,
    /// Why a turn may end with its checks not passing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub may_stop: Option<String>,
    /// The files that the envelope was made from. With none, it has yet to be made.
    sources: Vec<(StoredPath, Option<Stamp>)>,
}

impl store::Format for Watch {
    const VERSION: u32 = 1;
}

impl Watch {
    /// The everyday path: one small file and a few `stat` calls. `state` is where a renewed envelope may be saved.
    pub fn of(project: &Project, dirs: &Dirs, state: Option<&Dirs>) -> Result<Option<Self>> {
        match Self::stored(project, dirs)? {
            Some(watch) if watch.is_fresh() => Ok(Some(watch)),
            None if Folder::pointer(project).is_none() => Ok(None),
            _ => Self::renew(project, dirs, state),
        }
    }

    /// Reads the records, even if nothing points at them.
    pub fn renew(project: &Project, dirs: &Dirs, state: Option<&Dirs>) -> Result<Option<Self>> {
        let old = Self::stored(project, dirs)?;
        let binding = old.as_ref().and_then(|old| old.binding.clone());
        let home = binding.as_ref().map_or_else(|| project.clone(), |binding| Project::around(&binding.checkout));
        let _turn = super::lock(&home)?;
        let watched = old.as_ref().and_then(|old| Folder::named(&home, &old.journey));
        // A Journey that has just closed is witnessed once more, so that it cannot be wound back.
        let mut journey = watched.map(|folder| Stored::load(folder, dirs)).transpose()?.flatten();
        journey.as_mut().map_or(Ok(()), |journey| witness(journey, state))?;
        if binding.is_none() && !journey.as_ref().is_some_and(Stored::is_open_here) {
            journey = Stored::current(project, dirs)?;
            journey.as_mut().map_or(Ok(()), |journey| witness(journey, state))?;
        }
        let watch =
            journey.filter(Stored::is_open_here).map(|journey| Self::made_from(journey, binding, dirs)).transpose()?;
        match (&watch, state) {
            (Some(watch), Some(dirs)) => watch.save(project, dirs)?,
            (None, Some(dirs)) => Self::forget(project, dirs)?,
            (_, None) => {}
        }
        Ok(watch)
    }

    fn made_from(journey: Stored, binding: Option<Binding>, dirs: &Dirs) -> Result<Self> {
        let folder = journey.folder;
        // A reset or an amended commit leaves `HEAD` as it is, and shows in its log.
        let head = folder.project.git.iter().flat_map(|git| ["HEAD", "logs/HEAD"].map(|name| git.own.join(name)));
        let files = [&folder.plan_name(), Folder::DESIGN, records::JOURNEY].map(|name| folder.file(name));
        let files = files.into_iter().chain([folder.witness_file(dirs)]).chain(head);
        let mut sources: Vec<_> = files.map(|file| (StoredPath(file.clone()), stamp(&file))).collect();
        // Read after the stamps, so that an edit in between makes the envelope stale and not wrong.
        let mut journey = Stored::load(folder.clone(), dirs)?.unwrap_or_else(|| Stored::blank(folder.clone()));
        // A status that does not count opens nothing, and the next command says why.
        let _ = journey.adopt();
        let mut envelope = journey.journey().envelope(&folder.relative());
        if let Some(Binding { task, .. }) = &binding {
            let bound = journey.journey().open_tasks().into_iter().filter(|open| open.id == *task);
            envelope.open = bound.map(|task| task.writes.clone()).collect();
        }
        let lost = journey.require_lease().err();
        if lost.is_some() {
            // HEAD can come back without any of the sources changing.
            sources.clear();
            envelope = Envelope { folder: envelope.folder, ..Envelope::default() };
        }
        let envelope = (journey.state.lease.state != LeaseState::Paused).then_some(envelope);
        let brief = brief(&journey, binding.as_ref(), lost);
        let may_stop = may_stop(&journey, binding.is_some()).map(str::to_owned);
        let checkout = Some(folder.project.root.into());
        Ok(Self { brief, may_stop, journey: folder.id, checkout, binding, envelope, sources })
    }

    /// Makes hooks in this checkout follow a Journey, whatever becomes of `.bearing/`.
    pub fn begin(project: &Project, dirs: &Dirs, journey: &str, binding: Option<Binding>) -> Result<()> {
        let checkout =
            Some(binding.as_ref().map_or_else(|| project.root.clone().into(), |binding| binding.checkout.clone()));
        Self { journey: journey.to_owned(), checkout, binding, ..Self::default() }.save(project, dirs)
    }

    /// The checkouts, in all projects, in which a hook or the owner last saw an open Journey.
    pub fn checkouts(dirs: &Dirs) -> BTreeSet<PathBuf> {
        let projects = store::children(&dirs.state.join("projects")).into_iter();
        let folders = projects.flat_map(|project| store::children(&project.join("checkouts")));
        folders.filter_map(|folder| Some(store::load::<Self>(&folder.join(FILE)).ok()??.checkout?.0)).collect()
    }

    pub fn forget(project: &Project, dirs: &Dirs) -> Result<()> {
        store::remove(&file(project, dirs))
    }

    /// A damaged one has yet to be made, unless the checkout is bound to a task: nothing else says to which.
    pub fn stored(project: &Project, dirs: &Dirs) -> Result<Option<Self>> {
        match store::load(&file(project, dirs)) {
            Err(Error::Corrupt { .. }) if !Binding::has_baseline(project, dirs) => Ok(Some(Self::default())),
            loaded => loaded,
        }
    }

    /// The whole Journey, with its legal hand edits taken up. For whatever is not the everyday path.
    pub fn load(&self, project: &Project, dirs: &Dirs) -> Result<Option<Stored>> {
        let home = self.binding.as_ref().map_or_else(|| project.clone(), |binding| Project::around(&binding.checkout));
        let Some(folder) = Folder::named(&home, &self.journey) else { return Ok(None) };
        let _turn = super::lock(&home)?;
        let mut journey = Stored::load(folder, dirs)?;
        let _ = journey.as_mut().map(Stored::adopt);
        Ok(journey)
    }

    fn is_fresh(&self) -> bool {
        !self.sources.is_empty() && self.sources.iter().all(|(file, known)| stamp(file) == *known)
    }

    fn save(&self, project: &Project, dirs: &Dirs) -> Result<()> {
        store::save(&file(project, dirs), self)
    }
}

fn brief(stored: &Stored, binding: Option<&Binding>, lost: Option<Refusal>) -> String {
    let next = match (binding, lost) {
        (Some(binding), _) => format!("This worktree may change only the scope of {}.", binding.task),
        (None, Some(lost)) => lost.to_string(),
        // Nothing tells a hook which role a new session was given.
        (None, None) => format!("Next, unless you are a worker or reviewer: {}.", stored.journey().next()),
    };
    let done = stored.plan.task_ids().filter(|id| stored.state.task(id).has_evidence()).count();
    let (folder, phase, tasks) = (stored.folder.relative(), stored.state.phase(), stored.plan.tasks.len());
    format!("Open Journey: {folder}, {phase}, {done} of {tasks} tasks proved. {next}")
}

fn may_stop(stored: &Stored, is_bound: bool) -> Option<&'static str> {
    let journey = stored.journey();
    let is_writing_tests = journey.tasks_in(TaskState::InProgress).any(|task| task.writes_tests());
    match journey.next() {
        _ if is_bound => Some("Bearing judges this task when the agent stops"),
        Next::Approve | Next::Owner { .. } => Some("The Journey waits for the owner"),
        Next::Wait { .. } => Some("The Journey's tasks are waiting"),
        _ if is_writing_tests || journey.has_red_tests() => Some("The Journey's new tests are meant to fail for now"),
        _ => None,
    }
}

fn witness(journey: &mut Stored, state: Option<&Dirs>) -> Result<()> {
    let counts = !matches!(journey.standing, Standing::Unwitnessed | Standing::Elsewhere);
    state.filter(|_| counts).map_or(Ok(()), |dirs| journey.witness(dirs))
}

fn file(project: &Project, dirs: &Dirs) -> PathBuf {
    project.checkout_state_dir(dirs).join(FILE)
}

fn stamp(file: &Path) -> Option<Stamp> {
    file.metadata().ok().as_ref().map(Stamp::of)
}
