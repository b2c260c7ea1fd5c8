//! Every file of a snapshot, and one name for them all. Both list the whole commit, so hooks use `changed_since`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bearing_model::globs;

use super::{Blob, Content, Snapshot, is_own_output};
use crate::{Project, Result};

impl Snapshot {
    /// A name for the content that is the same in every clone, whatever is committed. No globs means every file.
    pub fn fingerprint(&self, project: &Project, globs: &[String]) -> Result<String> {
        let covers = |path: &Path, blob: &Blob| {
            let reaches_inside =
                || blob.mode == Blob::SUBMODULE && globs.iter().any(|glob| Path::new(glob).starts_with(path));
            globs.is_empty() || globs::any_matches(globs, path) || reaches_inside()
        };
        let mut hasher = blake3::Hasher::new();
        for (path, Blob { mode, id }) in self.files(project)?.iter().filter(|(path, blob)| covers(path, blob)) {
            hasher.update(format!("{mode:o} {id} ").as_bytes()).update(path.as_os_str().as_bytes()).update(b"\0");
        }
        Ok(hasher.finalize().to_hex().to_string())
    }

    /// A submodule is listed as its commit and its uncommitted files, so a clone need not have fetched it.
    pub fn files(&self, project: &Project) -> Result<BTreeMap<PathBuf, Blob>> {
        let mut files = BTreeMap::new();
        if let Some(head) = self.head() {
            let tree = project.git().bytes(&["ls-tree", "-r", "-z", "--end-of-options", head])?;
            let committed = records(&tree).filter(|(_, path)| !is_own_output(path));
            files.extend(committed.filter_map(|([mode, _, id], path)| Some((path.to_owned(), Blob::parse(mode, id)?))));
        }
        self.lay_over(&mut files, Path::new(""));
        Ok(files)
    }

    fn lay_over(&self, files: &mut BTreeMap<PathBuf, Blob>, base: &Path) {
        for (path, dirty) in &self.dirty {
            let path = base.join(&path.0);
            match &dirty.now {
                Some(Content::Blob(blob)) => files.insert(path, blob.clone()),
                Some(Content::Repository(inner)) => {
                    inner.lay_over(files, &path);
                    files.insert(path, Blob { mode: Blob::SUBMODULE, id: inner.head.clone().unwrap_or_default() })
                }
                // A submodule's committed files are not listed, so a deletion there needs an entry of its own.
                None => files.remove(&path).or_else(|| files.insert(path, Blob { mode: 0, id: String::new() })),
            };
        }
    }
}

/// The first three columns and the path of each record that `ls-tree -z` or `ls-files -z` printed.
pub fn records(output: &[u8]) -> impl Iterator<Item = ([&str; 3], &Path)> {
    output.split(|&byte| byte == 0).filter_map(|record| {
        let mut halves = record.splitn(2, |&byte| byte == b'\t');
        let mut columns = str::from_utf8(halves.next()?).ok()?.split(' ');
        Some(([columns.next()?, columns.next()?, columns.next()?], Path::new(OsStr::from_bytes(halves.next()?))))
    })
}
