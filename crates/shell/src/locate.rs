//! From an argument to the file that it names, on whichever machine the command runs.

use std::path::{Path, PathBuf};

use bearing_catalogue::{Zone, paths};
use bearing_model::{Entry, Facts};

use crate::scope::Machine;
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};
use crate::world::{self, Made, Source};

impl Shell<'_, '_> {
    /// The file that a program would open for this argument.
    pub fn path(&self, name: &Field) -> Option<PathBuf> {
        self.locate(name, world::resolve)
    }

    /// The directory entry that a program would remove or rename for this argument.
    pub fn entry_path(&self, name: &Field) -> Option<PathBuf> {
        self.locate(name, world::resolve_entry)
    }

    /// The present folder, if its files can be seen.
    pub fn here(&self) -> Option<PathBuf> {
        self.path(&".".into()).filter(|_| self.remote().is_none())
    }

    pub fn paths(&self, names: &[Field]) -> Vec<PathBuf> {
        names.iter().filter_map(|name| self.path(name)).collect()
    }

    /// A path as the shell itself would print it, which inside a container is not the local one.
    pub fn dir(&self, name: &Field) -> Option<PathBuf> {
        if self.is_local() { self.path(name) } else { self.absolute(name).map(|path| world::tidy(&path)) }
    }

    /// Changes folder, if one is given.
    pub fn move_to(&mut self, name: Option<&Field>) {
        if let Some(name) = name {
            self.state.scope.cwd = self.dir(name);
        }
    }

    /// Whether the path is temporary, or holds only what the agent made.
    pub fn is_scratch(&self, path: &Path) -> bool {
        let world = self.world();
        self.remote().is_none() && (Zone::of(&world, path) == Zone::Scratch || world.is_agents_own(path))
    }

    fn absolute(&self, name: &Field) -> Option<PathBuf> {
        let name = Path::new(name.known().filter(|name| !name.is_empty())?);
        Some(if name.is_absolute() { name.to_owned() } else { self.state.scope.cwd.as_ref()?.join(name) })
    }

    fn locate(&self, name: &Field, resolve: fn(&dyn Facts, &Path) -> PathBuf) -> Option<PathBuf> {
        let mut path = self.absolute(name)?;
        if name.contains(char::REPLACEMENT_CHARACTER) {
            path = with_real_bytes(&self.world(), &path);
        }
        match &self.state.scope.machine {
            Machine::Local => Some(resolve(&self.world(), &path)),
            Machine::Remote(_) => Some(world::tidy(&path)),
            Machine::Container(mounts) => {
                let (inside, outside) = mounts.iter().filter(|(inside, _)| path.starts_with(inside)).max()?;
                Some(resolve(&self.world(), &outside.join(path.strip_prefix(inside).ok()?)))
            }
        }
    }

    /// The other machine's name, if that is where the command runs.
    pub fn remote(&self) -> Option<String> {
        match &self.state.scope.machine {
            Machine::Remote(name) => Some(name.to_string()),
            _ => None,
        }
    }

    pub fn entry(&self, name: &Field) -> Option<Entry> {
        self.world().entry(&self.path(name).filter(|_| self.remote().is_none())?)
    }

    pub fn is_dir(&self, name: &Field) -> bool {
        self.entry(name) == Some(Entry::Dir)
    }

    /// A folder's names, or `None` for anything but a folder.
    pub fn listing(&self, dir: &str) -> Option<Vec<String>> {
        let dir = Field::from(if dir.is_empty() { "." } else { dir });
        let names = self.world().list(&self.path(&dir).filter(|_| self.is_dir(&dir))?);
        Some(names.iter().map(|name| name.to_string_lossy().into_owned()).collect())
    }

    /// A file's content, as a program that opens it gets it.
    pub fn read(&self, name: &Field) -> Stream {
        if matches!(name.text.as_str(), "-" | "/dev/stdin") {
            return self.state.stdin.clone();
        }
        match (self.path(name), name.known()) {
            _ if name.text == "/dev/null" => Stream::literal(String::new()),
            (Some(path), _) if self.remote().is_some() => Stream::unknown().with_origin(Origin::File(path)),
            (Some(path), _) => self.read_path(&path),
            // Wherever it is, a file can be known for a secret by its name.
            (None, _) if paths::is_secret_file(Path::new(&name.text)) => {
                Stream::unknown().with_origin(Origin::File(Path::new("/").join(&name.text)))
            }
            (None, _) => Stream::unknown(),
        }
    }

    /// The file that an option names, or else standard input.
    pub fn read_or_stdin(&self, name: Option<&Field>) -> Stream {
        name.map_or_else(|| self.state.stdin.clone(), |name| self.read(name))
    }

    /// The items of a list in a file. One that is not known stands for all, if the file cannot be read.
    pub fn listed_in(&self, file: &Field) -> Vec<Field> {
        let names = self.read(file).items(&self.world());
        names.map_or_else(|| vec![Field::unknown(file)], |names| names.into_iter().map(Field::from).collect())
    }

    pub fn read_path(&self, path: &Path) -> Stream {
        let original = match self.state.files.source(path) {
            Source::Made(Made::File { content, new: true }) => return content.clone(),
            Source::Made(Made::File { content, new: false }) => {
                return content.clone().with_origin(Origin::File(path.into()));
            }
            Source::Real(original) => original.into_owned(),
            Source::Made(_) | Source::Nothing => path.to_owned(),
        };
        let origin = Origin::File(original.clone());
        // A secret stays out of the model, and so out of the effects that `bearing check` prints.
        if paths::is_secret_file(&original) {
            return Stream::unknown().with_origin(origin);
        }
        Stream::deferred(move |facts| Some(facts.read(&original)?.to_string())).with_origin(origin)
    }
}

/// Words are text, so a name that is not UTF-8 comes out of a glob altered. This finds the file that it stood for.
fn with_real_bytes(facts: &dyn Facts, path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |dir, name| {
        let real = facts.list(&dir).into_iter().find(|real| real.to_string_lossy() == name.to_string_lossy());
        dir.join(real.as_deref().unwrap_or(name))
    })
}
