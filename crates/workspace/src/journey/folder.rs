//! Where a Journey's files are, and which Journey holds a checkout.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bearing_journey::plan::MAX_BYTES;
use bearing_journey::records;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use serde::{Deserialize, Serialize};

use super::Watch;
use crate::snapshot::{PLANS_DIR, is_own_output};
use crate::{Dirs, Error, IoContext, Project, Result, store};

const POINTER: &str = "journey.json";
const DATE: &str = "0000-00-00-";

/// `docs/plans/<date>-<topic>/` in one checkout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    pub project: Project,
    /// `<date>-<topic>`.
    pub id: String,
}

/// In `.bearing/`, so that a hook learns of a new Journey without searching the tree. It grants nothing.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pointer {
    journey: String,
}

impl store::Format for Pointer {
    const VERSION: u32 = 1;
}

impl Folder {
    pub const DESIGN: &str = "design.md";
    pub const PLAN_SUFFIX: &str = "-technical-plan.md";

    /// `None` unless the id has the shape of a Journey's.
    pub fn named(project: &Project, id: &str) -> Option<Self> {
        let is_journey = !id.contains('/') && is_own_output(&Path::new(PLANS_DIR).join(id).join(records::JOURNEY));
        is_journey.then(|| Self { project: project.clone(), id: id.to_owned() })
    }

    /// Oldest first.
    pub fn all(project: &Project) -> Vec<Self> {
        let mut paths = store::children(&project.root.join(PLANS_DIR));
        paths.sort();
        paths.iter().filter_map(|path| Self::named(project, path.file_name()?.to_str()?)).collect()
    }

    /// What the state folder and `.bearing/` say is open, in that order.
    pub(super) fn pointed_at(project: &Project, dirs: &Dirs) -> Result<Vec<Self>> {
        let watched = Watch::stored(project, dirs)?.filter(|watch| watch.binding.is_none()).map(|watch| watch.journey);
        let mut ids: Vec<String> = watched.into_iter().chain(Self::pointer(project)).collect();
        ids.dedup();
        Ok(ids.iter().filter_map(|id| Self::named(project, id)).collect())
    }

    /// A damaged pointer is as good as none, since the next command writes it again.
    pub fn pointer(project: &Project) -> Option<String> {
        store::load::<Pointer>(&project.local_dir().join(POINTER)).ok()?.map(|pointer| pointer.journey)
    }

    pub fn point_here(&self) -> Result<()> {
        if Self::pointer(&self.project).as_ref() == Some(&self.id) {
            return Ok(());
        }
        store::save(&self.project.make_local_dir()?.join(POINTER), &Pointer { journey: self.id.clone() })
    }

    pub(super) fn stop_pointing(&self) -> Result<()> {
        match Self::pointer(&self.project) {
            Some(id) if id == self.id => store::remove(&self.project.local_dir().join(POINTER)),
            _ => Ok(()),
        }
    }

    /// Removes the folder and everything that the state folder knows of it.
    pub fn delete(&self, dirs: &Dirs) -> Result<()> {
        if self.path().exists() {
            std::fs::remove_dir_all(self.path()).at(&self.path())?;
        }
        if Watch::stored(&self.project, dirs)?.is_some_and(|watch| watch.journey == self.id) {
            Watch::forget(&self.project, dirs)?;
        }
        [self.witness_file(dirs), self.approved_file(dirs), self.closing_file()]
            .iter()
            .try_for_each(|file| store::remove(file))?;
        self.stop_pointing()
    }

    pub fn topic(&self) -> &str {
        self.id.get(DATE.len()..).unwrap_or_default()
    }

    pub fn relative(&self) -> String {
        format!("{PLANS_DIR}/{}", self.id)
    }

    pub fn path(&self) -> PathBuf {
        self.project.root.join(self.relative())
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn plan_name(&self) -> String {
        format!("{}{}", self.topic(), Self::PLAN_SUFFIX)
    }

    /// Tells this checkout from any other. The records are committed, so they hold no path.
    pub fn checkout(&self) -> String {
        let root = &self.project.root;
        format!(
            "{}@{}",
            root.file_name().unwrap_or_default().display(),
            store::key(root.as_os_str().as_encoded_bytes())
        )
    }

    /// The same for all of a repository's worktrees.
    pub fn repository(&self) -> String {
        self.project.git.as_ref().map(|git| store::key(git.common.as_os_str().as_encoded_bytes())).unwrap_or_default()
    }

    /// One of its files; `None` if there is none.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.start_of(name, u64::MAX)
    }

    /// Through a handle on the project, so that no link shows an outside file as the Journey's.
    fn start_of(&self, name: &str, most: u64) -> Result<Option<Vec<u8>>> {
        let (path, mut bytes) = (Path::new(PLANS_DIR).join(&self.id).join(name), Vec::new());
        let mut options = OpenOptions::new();
        options.read(true).custom_flags(store::NO_WAITING);
        let root = Dir::open_ambient_dir(&self.project.root, ambient_authority());
        let file = root.and_then(|root| store::regular(root.open_with(&path, &options)?.into_std()));
        match store::if_present(file.and_then(|file| file.take(most).read_to_end(&mut bytes))) {
            Err(error) if Error::is_escape(&error) => Err(Error::Outside(path)),
            read => Ok(read.at(&self.file(name))?.map(|_| bytes)),
        }
    }

    /// A Markdown file's text, which is empty if the file is missing. Of an oversized file, only enough to say so.
    pub fn text(&self, name: &str) -> Result<String> {
        let bytes = self.start_of(name, MAX_BYTES as u64 + 1)?.unwrap_or_default();
        if bytes.len() > MAX_BYTES {
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        }
        String::from_utf8(bytes).map_err(io::Error::other).at(&self.file(name))
    }

    /// From the record's first lines, so that a search need not read every past Journey.
    pub(super) fn looks_closed(&self) -> bool {
        let start = self.start_of(records::JOURNEY, 512).ok().flatten().unwrap_or_default();
        String::from_utf8_lossy(&start).contains(r#""phase": "closed""#)
    }

    pub(super) fn closing_file(&self) -> PathBuf {
        self.project.local_dir().join(format!("closed/{}.json", self.id))
    }

    /// Removes the drafts that a killed command left. The caller holds the lock.
    pub fn sweep(&self) -> Result<()> {
        let is_draft =
            |file: &PathBuf| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".bearing-"));
        store::children(&self.path()).into_iter().filter(is_draft).try_for_each(|file| store::remove(&file))
    }

    pub fn witness_file(&self, dirs: &Dirs) -> PathBuf {
        self.state_file(dirs, "witness.json")
    }

    /// The text that the owner last approved, to show them the difference.
    pub fn approved_file(&self, dirs: &Dirs) -> PathBuf {
        self.state_file(dirs, "approved.json")
    }

    fn state_file(&self, dirs: &Dirs, name: &str) -> PathBuf {
        self.project.checkout_state_dir(dirs).join("journeys").join(format!("{}.{name}", self.id))
    }
}
