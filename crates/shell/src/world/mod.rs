//! The facts as they would be part-way through a script: the real ones, with the script's changes laid over them.

mod files;
mod repos;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use bearing_model::{Entry, Facts, History, Leftover, Places, Text, Unknown, Unsaved};

pub use files::{Files, Made, Source};
pub use repos::{Reach, Repos, Shift};

/// Linux gives up on a path after this many links.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy)]
pub struct World<'a> {
    pub real: &'a dyn Facts,
    pub files: &'a Files,
    pub repos: &'a Repos,
}

impl Facts for World<'_> {
    fn places(&self) -> &Places {
        self.real.places()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.real.variable(name)
    }

    fn variable_names(&self) -> Vec<String> {
        self.real.variable_names()
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        match self.files.source(path) {
            Source::Real(path) => self.real.entry(&path),
            Source::Made(Made::Dir) => Some(Entry::Dir),
            Source::Made(Made::Link(target)) => Some(Entry::Link { target: target.clone() }),
            Source::Made(Made::File { .. }) => Some(Entry::File { len: 1 }),
            Source::Made(_) | Source::Nothing => None,
        }
    }

    fn list(&self, dir: &Path) -> Vec<OsString> {
        let mut names = match self.files.source(dir) {
            Source::Real(dir) => self.real.list(&dir),
            _ => Vec::new(),
        };
        let changed: BTreeMap<_, _> = self.files.children(dir).collect();
        names.retain(|name| !changed.contains_key(name.as_os_str()));
        names.extend(changed.into_iter().filter(|(_, made)| **made != Made::Gone).map(|(name, _)| name.to_owned()));
        names.sort();
        names
    }

    fn read(&self, path: &Path) -> Option<Text> {
        match self.files.source(path) {
            Source::Real(path) => self.real.read(&path),
            Source::Made(Made::File { content, .. }) => content.code(self.real),
            _ => None,
        }
    }

    fn checkout(&self, path: &Path) -> Option<PathBuf> {
        let made = path.ancestors().find(|dir| self.files.made(&dir.join(".git")) == Some(&Made::Dir));
        made.map(Path::to_owned).into_iter().chain(self.real.checkout(path)).max()
    }

    fn unsaved(&self, paths: &[PathBuf]) -> Result<Vec<Unsaved>, Unknown> {
        let original: Vec<PathBuf> = paths.iter().filter(|path| self.files.holds_original(path)).cloned().collect();
        if original.is_empty() {
            return Ok(Vec::new());
        }
        let items = self.real.unsaved(&original)?.into_iter();
        let only_copy = |item: &Unsaved| self.files.holds_original(&item.path) && !self.files.has_copy_of(&item.path);
        Ok(items.filter(only_copy).filter_map(|item| self.repos.shifted(item)).collect())
    }

    fn is_agents_own(&self, path: &Path) -> bool {
        !self.files.holds_original(path) || self.real.is_agents_own(path)
    }

    fn leftover(&self, path: &Path) -> Option<Leftover> {
        self.real.leftover(path).map(|found| if self.files.made(path).is_some() { Leftover::BuiltOn } else { found })
    }

    fn history(&self) -> &dyn History {
        self.real.history()
    }
}

/// An absolute path with `..` and every link resolved, as the kernel would.
pub fn resolve(facts: &dyn Facts, path: &Path) -> PathBuf {
    let mut budget = MOST_LINKS;
    resolve_from(facts, PathBuf::from("/"), path, &mut budget)
}

/// The same, but a link at the very end stays a link: that is what `rm` and `mv` act on.
pub fn resolve_entry(facts: &dyn Facts, path: &Path) -> PathBuf {
    let text = path.as_os_str().as_encoded_bytes();
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !text.ends_with(b"/") && !text.ends_with(b"/.") => {
            resolve(facts, parent).join(name)
        }
        _ => resolve(facts, path),
    }
}

/// An absolute path without `.` and `..`, for a machine whose links cannot be seen.
pub fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidied, component| {
        if component == Component::ParentDir {
            _ = tidied.pop()
        } else {
            tidied.push(component)
        }
        tidied
    })
}

fn resolve_from(facts: &dyn Facts, mut resolved: PathBuf, path: &Path, budget: &mut usize) -> PathBuf {
    for component in path.components() {
        match component {
            Component::CurDir | Component::Prefix(_) => {}
            Component::RootDir => resolved.push("/"),
            Component::ParentDir => _ = resolved.pop(),
            Component::Normal(name) => {
                resolved.push(name);
                // The project's root is resolved already, and links under these two lead to the hook's own process.
                let settled = facts.places().project.starts_with(&resolved)
                    || resolved.starts_with("/proc")
                    || resolved.starts_with("/dev");
                if !settled
                    && *budget > 0
                    && let Some(Entry::Link { target }) = facts.entry(&resolved)
                {
                    *budget -= 1;
                    resolved.pop();
                    resolved = resolve_from(facts, resolved, &target, budget);
                }
            }
        }
    }
    resolved
}
