use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Blob, Content, Snapshot};
use crate::{Project, Result};

impl Snapshot {
    /// Like `files`, for a caller that wants only these. It starts no git if they are all uncommitted.
    pub fn blobs(&self, project: &Project, wanted: &[PathBuf]) -> Result<BTreeMap<PathBuf, Blob>> {
        let uncommitted = |path: &PathBuf| match &self.dirty.get(&path.clone().into())?.now {
            Some(Content::Blob(blob)) => Some(Some((path.clone(), blob.clone()))),
            Some(Content::Repository(_)) => None,
            None => Some(None),
        };
        match wanted.iter().map(uncommitted).collect::<Option<Vec<_>>>() {
            Some(found) => Ok(found.into_iter().flatten().collect()),
            None => self.files(project),
        }
    }
}
