//! The files that a script has made, changed or removed so far.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::value::Stream;

/// Cheap to clone, because every branch of a script carries its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files(Rc<BTreeMap<PathBuf, Rc<Made>>>);

#[derive(Clone, Debug, PartialEq)]
pub enum Made {
    Gone,
    /// A new, empty folder.
    Dir,
    Link(PathBuf),
    /// `new` is false for a real file that the script changed: git's view of it still counts.
    File {
        content: Stream,
        new: bool,
    },
    /// A copy of a real file or tree. A move is a copy whose original is gone.
    Copy(PathBuf),
}

/// Where the truth about a path is to be found.
pub enum Source<'a> {
    Real(Cow<'a, Path>),
    Made(&'a Made),
    Nothing,
}

impl Files {
    pub fn made(&self, path: &Path) -> Option<&Made> {
        self.0.get(path).map(Rc::as_ref)
    }

    pub fn source<'a>(&'a self, path: &'a Path) -> Source<'a> {
        match self.nearest(path) {
            None => Source::Real(path.into()),
            Some((at, Made::Copy(original))) => Source::Real(rebase(path, at, original).into()),
            Some((_, Made::Gone)) => Source::Nothing,
            Some((at, made)) if at == path => Source::Made(made),
            Some(_) => Source::Nothing,
        }
    }

    /// Whether whatever was at the path before the script is still there, changed or not.
    pub fn holds_original(&self, path: &Path) -> bool {
        match self.nearest(path) {
            None | Some((_, Made::File { new: false, .. })) => true,
            Some((at, Made::Copy(original))) => at == original,
            Some(_) => false,
        }
    }

    pub fn has_copy_of(&self, path: &Path) -> bool {
        let copies =
            |(at, made): (&PathBuf, &Rc<Made>)| matches!(&**made, Made::Copy(of) if of != at && path.starts_with(of));
        self.0.iter().any(copies)
    }

    /// The real files and trees of which a copy lies at or below the path.
    pub fn originals_within(&self, path: &Path) -> Vec<PathBuf> {
        let above = match self.source(path) {
            Source::Real(original) if original != path => Some(original.into_owned()),
            _ => None,
        };
        let below = self.below(path).filter_map(|(_, made)| match made {
            Made::Copy(original) => Some(original.clone()),
            _ => None,
        });
        above.into_iter().chain(below).collect()
    }

    pub fn children<'a>(&'a self, dir: &'a Path) -> impl Iterator<Item = (&'a OsStr, &'a Made)> {
        let direct = self.below(dir).filter(move |(path, _)| path.parent() == Some(dir));
        direct.filter_map(|(path, made)| Some((path.file_name()?, made)))
    }

    /// The changes strictly below a path.
    pub fn below<'a>(&'a self, dir: &'a Path) -> impl Iterator<Item = (&'a Path, &'a Made)> {
        let after = self.0.range::<Path, _>((Bound::Excluded(dir), Bound::Unbounded));
        after.take_while(move |(path, _)| path.starts_with(dir)).map(|(path, made)| (path.as_path(), &**made))
    }

    pub fn set(&mut self, path: &Path, made: Made) {
        let hidden: Vec<PathBuf> = self.below(path).map(|(below, _)| below.to_owned()).collect();
        let files = Rc::make_mut(&mut self.0);
        for below in hidden {
            files.remove(&below);
        }
        files.insert(path.to_owned(), made.into());
    }

    pub fn copy(&mut self, from: &Path, to: &Path) {
        let top = match self.source(from) {
            Source::Real(original) => Made::Copy(original.into_owned()),
            Source::Made(Made::File { new: false, .. }) => Made::Copy(from.to_owned()),
            Source::Made(made) => made.clone(),
            Source::Nothing => Made::File { content: Stream::unknown(), new: true },
        };
        let below: Vec<_> = self.below(from).map(|(path, made)| (rebase(path, from, to), made.clone())).collect();
        self.set(to, top);
        for (path, made) in below {
            self.set(&path, made);
        }
    }

    /// What is safe to assume when only one of two branches ran: a file is there if either has it.
    pub fn merge(&mut self, other: &Self) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        let files = Rc::make_mut(&mut self.0);
        let needs_both = |made: &Made| matches!(made, Made::Gone | Made::Copy(_));
        files.retain(|path, made| !needs_both(made) || other.0.get(path) == Some(made));
        for (path, made) in other.0.iter().filter(|(_, made)| !needs_both(made)) {
            if let (Some(ours), Made::File { content: theirs, .. }) = (files.get_mut(path), &**made)
                && ours != made
                && let Made::File { content, .. } = Rc::make_mut(ours)
            {
                content.merge(theirs);
            } else if !files.contains_key(path) {
                files.insert(path.clone(), made.clone());
            }
        }
    }

    fn nearest<'a>(&'a self, path: &'a Path) -> Option<(&'a Path, &'a Made)> {
        if self.0.is_empty() {
            return None;
        }
        path.ancestors().find_map(|at| Some((at, self.made(at)?)))
    }
}

fn rebase(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.components().chain(path.strip_prefix(from).unwrap_or(path).components()).collect()
}
