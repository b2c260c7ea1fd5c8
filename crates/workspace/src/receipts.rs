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

/// Where each check stands on these files. Starts git only for receipts that were made at another commit.
pub fn standings<'a>(
    project: &Project,
    checks: impl IntoIterator<Item = &'a Check>,
    files: &Snapshot,
) -> Vec<CheckState> {
    // Checks that ran together have the same snapshot, which is then compared once.
    let mut compared: Option<(Snapshot, Result<Vec<PathBuf>>)> = None;
    let mut standing = |check: &Check| {
        let receipt = match Receipt::load(project, check) {
            Ok(Some(receipt)) => receipt,
            Ok(None) => return Standing::NeverRun,
            Err(error) => return Standing::Stale(error.to_string()),
        };
        if let Some(why) = receipt.mismatch(check) {
            return Standing::Stale(why);
        }
        compared.take_if(|(known, _)| *known != receipt.files);
        let compare = || (receipt.files.clone(), files.changed_since(&receipt.files, project));
        let (_, Ok(changed)) = compared.get_or_insert_with(compare) else {
            return Standing::Stale("the commit that it ran on is gone".to_owned());
        };
        let mut changed = changed.iter().filter(|path| check.covers(path)).map(|path| path.display()).peekable();
        match receipt.finished.end {
            _ if changed.peek().is_some() => Standing::Stale(format!("{} changed", some_of(changed))),
            end if end.is_success() => Standing::Passed,
            end => Standing::Failed(end.to_string()),
        }
    };
    checks.into_iter().map(|check| CheckState { standing: standing(check), check: check.clone() }).collect()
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
