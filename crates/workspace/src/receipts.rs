//! The last result of each check, tied to the files that it ran on.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use bearing_model::config::Check;
use bearing_model::proof::{CheckState, Standing, some_of};
use bearing_model::{StoredPath, VERSION};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::process::Finished;
use crate::snapshot::Snapshot;
use crate::{Project, Result, store};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub check: Check,
    pub platform: String,
    pub bearing: String,
    pub at: Timestamp,
    pub files: Snapshot,
    /// What changed while the check ran, so that its result speaks of no one state of the files.
    pub disturbed: Vec<StoredPath>,
    pub finished: Finished,
}

impl store::Format for Receipt {
    const VERSION: u32 = 1;
}

impl Receipt {
    pub fn new(check: Check, files: Snapshot, disturbed: Vec<StoredPath>, finished: Finished) -> Self {
        Self { check, platform: platform(), bearing: VERSION.into(), at: Timestamp::now(), files, disturbed, finished }
    }

    pub fn load(project: &Project, check: &Check) -> Result<Option<Self>> {
        store::load(&file(project, check))
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        project.make_local_dir()?;
        store::save(&file(project, &self.check), self)
    }

    fn standing(&self, changed_since: &Result<Vec<PathBuf>>) -> Standing {
        let Ok(changed) = changed_since else { return Standing::Stale("the commit that it ran on is gone".to_owned()) };
        let mut changed = changed.iter().filter(|path| self.check.covers(path)).map(|path| path.display()).peekable();
        match &self.finished.end {
            _ if changed.peek().is_some() => Standing::Stale(format!("{} changed", some_of(changed))),
            end if end.is_success() => Standing::Passed,
            end => Standing::Failed(end.to_string()),
        }
    }

    /// Why the result does not speak of this check as it is defined now, whatever the files are.
    fn mismatch(&self, check: &Check) -> Option<String> {
        if self.check != *check {
            Some("its definition changed".to_owned())
        } else if self.platform != platform() || self.bearing != VERSION {
            Some(format!("it ran with Bearing {} on {}", self.bearing, self.platform))
        } else {
            let disturbed = self.disturbed.iter().map(|path| path.display());
            (!self.disturbed.is_empty()).then(|| format!("{} changed while it ran", some_of(disturbed)))
        }
    }
}

/// Where each check stands on these files.
pub fn standings<'a>(
    project: &'a Project,
    checks: impl IntoIterator<Item = &'a Check>,
    files: &Snapshot,
) -> Vec<CheckState> {
    Receipts::load(project, checks).standings(files)
}

/// Some checks' receipts, which can be read while git looks at the files.
pub struct Receipts<'a> {
    project: &'a Project,
    loaded: Vec<(&'a Check, Result<Option<Receipt>>)>,
}

impl<'a> Receipts<'a> {
    pub fn load(project: &'a Project, checks: impl IntoIterator<Item = &'a Check>) -> Self {
        Self { project, loaded: checks.into_iter().map(|check| (check, Receipt::load(project, check))).collect() }
    }

    /// Starts git only for receipts that were made at another commit.
    pub fn standings(&self, files: &Snapshot) -> Vec<CheckState> {
        // Checks that ran together have the same snapshot, which is then compared once.
        let mut compared: Option<(&Snapshot, Result<Vec<PathBuf>>)> = None;
        let mut states = Vec::new();
        for (check, receipt) in &self.loaded {
            let standing = match receipt {
                Err(error) => Standing::Stale(error.to_string()),
                Ok(None) => Standing::NeverRun,
                Ok(Some(receipt)) => receipt.mismatch(check).map(Standing::Stale).unwrap_or_else(|| {
                    compared.take_if(|(known, _)| **known != receipt.files);
                    let compare = || (&receipt.files, files.changed_since(&receipt.files, self.project));
                    receipt.standing(&compared.get_or_insert_with(compare).1)
                }),
            };
            states.push(CheckState { standing, check: (*check).clone() });
        }
        states
    }
}

pub fn file(project: &Project, check: &Check) -> PathBuf {
    project.local_dir().join(format!("receipts/{}.json", file_stem(&check.name)))
}

pub fn log_file(project: &Project, check: &Check) -> PathBuf {
    project.local_dir().join(format!("logs/{}.log", file_stem(&check.name)))
}

/// The name itself where every file system keeps it apart from other names, and otherwise with a hash.
fn file_stem(name: &str) -> String {
    let is_plain = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
    let plain: String = name.chars().filter(is_plain).take(60).collect();
    if plain == name { plain } else { format!("{plain}+{:.12}", blake3::hash(name.as_bytes()).to_hex().as_str()) }
}

fn platform() -> String {
    format!("{OS}-{ARCH}")
}
