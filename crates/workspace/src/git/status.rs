//! One `git status` call, parsed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Git, with_paths};
use crate::{Result, Stat, parallel};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// `None` before the first commit.
    pub head: Option<String>,
    /// `None` on a detached HEAD.
    pub branch: Option<String>,
    pub upstream: Option<String>,
    pub changed: Vec<Changed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changed {
    /// Relative to the checkout's root. A folder stands for a submodule, a nested repository or an ignored tree.
    pub path: PathBuf,
    pub state: State,
    /// What was at the path just after git had looked.
    pub file: Option<Stat>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    Tracked {
        staged: bool,
        unstaged: bool,
        /// The file is gone from the working tree.
        deleted: bool,
        submodule: bool,
        /// The mode and object id in HEAD; `None` for a new or conflicted file.
        committed: Option<(u32, String)>,
        /// The object id in the index; `None` for a removed or conflicted file.
        indexed: Option<String>,
    },
    Untracked,
    Ignored,
}

impl Git<'_> {
    /// What differs from HEAD, in the whole checkout.
    pub fn status(&self) -> Result<Status> {
        self.status_while(|| ())
    }

    /// The same, and something to do while git runs.
    pub fn status_while(&self, meanwhile: impl FnOnce()) -> Result<Status> {
        self.status_with(&[], &[], meanwhile)
    }

    /// What differs from HEAD at or below the paths, whether or not git watches it, and what is ignored there.
    pub fn status_with_ignored(&self, paths: &[&Path]) -> Result<Status> {
        let mut may_hide_edits = false;
        let mut status = self.status_with(&["--ignored=matching"], paths, || may_hide_edits = self.may_hide_edits())?;
        if may_hide_edits {
            status.add_unwatched(self.unwatched_edits(paths)?);
        }
        Ok(status)
    }

    fn status_with(&self, options: &[&str], paths: &[&Path], meanwhile: impl FnOnce()) -> Result<Status> {
        let fixed = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
        let args = with_paths(&[&fixed[..], &["--ignore-submodules=none"], options].concat(), paths.iter().copied());
        let mut status = Status::default();
        let (output, mut start) = (self.run(&args, &[], meanwhile)?, 0);
        for end in memchr::memchr_iter(0, &output) {
            status.read(output.get(start..end).unwrap_or_default());
            start = end + 1;
        }
        parallel::for_each(&mut status.changed, |changed| changed.file = Stat::at(&self.root.join(&changed.path)));
        Ok(status)
    }
}

impl Status {
    fn add_unwatched(&mut self, mut edits: BTreeMap<PathBuf, Changed>) {
        // Git has listed a file already if it is also staged.
        for listed in &mut self.changed {
            if let State::Tracked { unstaged, .. } = &mut listed.state {
                *unstaged |= edits.remove(&listed.path).is_some();
            }
        }
        self.changed.extend(edits.into_values());
    }

    fn read(&mut self, record: &[u8]) {
        let columns = match record.first() {
            Some(b'1') => 9,
            Some(b'u') => 11,
            Some(b'#') => 3,
            _ => 2,
        };
        let fields: Vec<&[u8]> = record.splitn(columns, |&byte| byte == b' ').collect();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let object = |id: &[u8]| id.iter().any(|&digit| digit != b'0').then(|| text(id));
        let (path, state) = match *fields.as_slice() {
            [b"#", b"branch.oid", id] => return self.head = (id != b"(initial)").then(|| text(id)),
            [b"#", b"branch.head", name] => return self.branch = (name != b"(detached)").then(|| text(name)),
            [b"#", b"branch.upstream", name] => return self.upstream = Some(text(name)),
            [b"?", path] => (path, State::Untracked),
            [b"!", path] => (path, State::Ignored),
            [b"1", &[index, tree], kind, head_mode, _, tree_mode, head, indexed, path] => {
                let state = State::Tracked {
                    staged: index != b'.',
                    unstaged: tree != b'.',
                    deleted: tree_mode == b"000000",
                    submodule: kind.starts_with(b"S"),
                    committed: u32::from_str_radix(&text(head_mode), 8).ok().zip(object(head)),
                    indexed: object(indexed),
                };
                (path, state)
            }
            [b"u", _, kind, _, _, _, tree_mode, _, _, _, path] => {
                let (deleted, submodule) = (tree_mode == b"000000", kind.starts_with(b"S"));
                (
                    path,
                    State::Tracked { staged: true, unstaged: true, deleted, submodule, committed: None, indexed: None },
                )
            }
            _ => return,
        };
        let path = OsStr::from_bytes(path.strip_suffix(b"/").unwrap_or(path));
        self.changed.push(Changed { path: path.into(), state, file: None });
    }
}
