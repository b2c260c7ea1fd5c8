//! One `git status` call, parsed.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{Git, with_paths};
use crate::Result;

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
        self.status_with(&[], &[])
    }

    /// What differs from HEAD at or below the paths, whether or not git watches it, and what is ignored there.
    pub fn status_with_ignored(&self, paths: &[&Path]) -> Result<Status> {
        let mut status = self.status_with(&["--ignored=matching"], paths)?;
        self.unwatched_edits(paths)?.into_iter().for_each(|edit| status.add_unwatched(edit));
        Ok(status)
    }

    fn status_with(&self, options: &[&str], paths: &[&Path]) -> Result<Status> {
        let fixed = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];
        let args = with_paths(&[&fixed[..], &["--ignore-submodules=none"], options].concat(), paths.iter().copied());
        let mut status = Status::default();
        for record in self.bytes(&args)?.split(|&byte| byte == 0) {
            status.read(record);
        }
        Ok(status)
    }
}

impl Status {
    /// Git has listed the file already if it is also staged.
    fn add_unwatched(&mut self, edit: Changed) {
        match self.changed.iter_mut().find(|listed| listed.path == edit.path) {
            Some(Changed { state: State::Tracked { unstaged, .. }, .. }) => *unstaged = true,
            _ => self.changed.push(edit),
        }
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
        self.changed.push(Changed { path: path.into(), state });
    }
}
