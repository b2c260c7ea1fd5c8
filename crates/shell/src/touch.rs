//! The few things that can be done to a file. Every program and tool comes down to these.

use std::path::{Path, PathBuf};

use bearing_catalogue::{paths, rules};
use bearing_model::{Change, Content, Effect, Entry, Facts, Replacement};

use crate::scope::Machine;
use crate::shell::Shell;
use crate::value::{Body, Field, Origin, Stream};
use crate::wildcard;
use crate::world::{Files, Made, Source};

impl Shell<'_, '_> {
    /// Removes what the arguments name, as `rm` does.
    pub fn delete_named(&mut self, names: &[Field], recursive: bool) {
        let mut found = Vec::new();
        for name in names.iter().filter(|name| !name.is_empty()) {
            match self.entry_path(name) {
                Some(path) => found.push(path),
                None if recursive => found.extend(self.guess_targets(name)),
                None => {}
            }
        }
        let world = self.world();
        found.retain(|path| recursive || self.remote().is_some() || world.entry(path) != Some(Entry::Dir));
        self.delete_all(&found);
    }

    /// What a recursive delete may hit, when its target is known only in part.
    fn guess_targets(&mut self, name: &Field) -> Vec<PathBuf> {
        let pattern = name.pattern();
        let last = pattern.trim_end_matches(['/', '*']).rsplit('/').next().unwrap_or_default();
        let placed = pattern.starts_with('/') || self.state.scope.cwd.is_some();
        if matches!(self.state.scope.machine, Machine::Container(_)) && name.known().is_some() {
            return Vec::new();
        }
        if placed && name.guess.is_some() && !pattern.starts_with('*') {
            let folder = pattern.split('*').next().and_then(|start| start.rsplit_once('/')).map(|(folder, _)| folder);
            return match self.remote() {
                Some(_) => self.path(&folder.unwrap_or(".").into()).into_iter().collect(),
                None => self.glob(&pattern).iter().filter_map(|each| self.entry_path(each)).collect(),
            };
        }
        if wildcard::is_pattern(last) || !paths::is_rebuildable(Path::new(last)) {
            self.flag(&rules::work::UNKNOWN_TARGET, &name.text);
        }
        Vec::new()
    }

    pub fn delete_all(&mut self, paths: &[PathBuf]) {
        if paths.len() > 1 && self.remote().is_none() {
            // One question about all of them lets the answers to the next come from one `git status`.
            let world = self.world();
            let in_git: Vec<PathBuf> = paths.iter().filter(|path| world.checkout(path).is_some()).cloned().collect();
            let _ = world.unsaved(&in_git);
            if let Some(folder) = self.emptied_folder(paths) {
                self.emit(Effect::Delete { path: folder });
            }
        }
        for path in paths {
            self.delete(path);
        }
    }

    /// Home or a system root, if the paths are everything visible in it: `rm -rf ~/*`.
    fn emptied_folder(&self, paths: &[PathBuf]) -> Option<PathBuf> {
        let world = self.world();
        let vital = |folder: &&Path| Some(*folder) == world.places().home.as_deref() || paths::is_system_root(folder);
        let mut folders: Vec<&Path> = paths.iter().filter_map(|path| path.parent()).filter(vital).collect();
        folders.dedup();
        let emptied = |folder: &&Path| {
            let visible = world.list(folder).into_iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
            let visible: Vec<PathBuf> = visible.map(|name| folder.join(name)).collect();
            !visible.is_empty() && visible.len() <= paths.len() && visible.iter().all(|path| paths.contains(path))
        };
        folders.into_iter().find(emptied).map(Path::to_owned)
    }

    pub fn delete(&mut self, path: &Path) {
        if self.change_remotely(path) {
            return;
        }
        self.emit(Effect::Delete { path: path.to_owned() });
        self.lose_copies(path);
        self.state.files.set(path, Made::Gone);
    }

    /// Destroying a copy loses the original's work, if the script has already removed the original.
    fn lose_copies(&mut self, path: &Path) {
        for original in self.state.files.originals_within(path) {
            if !self.state.files.holds_original(&original) {
                self.emit_with(&Files::default(), Effect::Delete { path: original });
            }
        }
    }

    /// Reports a change on another machine, and says whether this is one.
    fn change_remotely(&mut self, path: &Path) -> bool {
        let Some(machine) = self.remote() else { return false };
        let below_home = path.strip_prefix("/home/user").is_ok_and(paths::is_cache);
        let scratch = ["/tmp", "/var/tmp", "/dev/null", "/var/cache", "/var/lib/apt/lists"]
            .iter()
            .any(|dir| path.starts_with(dir));
        let made_again = path.file_name().is_some_and(|name| paths::is_rebuildable(Path::new(name)));
        if !(scratch || below_home || made_again) {
            self.flag(&rules::outside::REMOTE, format!("{machine}:{}", path.display()));
        }
        true
    }

    /// `> file`: the old content is gone before the command can read it.
    pub fn truncate_and_write(&mut self, path: &Path, mut content: Stream) {
        let itself = [Origin::File(path.to_owned()), Origin::Input(path.to_owned())];
        let read_beforehand = content.written().is_some() || content.origins.contains(&Origin::Saved(path.to_owned()));
        if !read_beforehand && itself.iter().any(|origin| content.origins.contains(origin)) {
            content.origins.retain(|origin| !itself.contains(origin));
            content.body = Body::Unknown;
        }
        self.write(path, content);
    }

    /// Replaces a file's content. Content that was made from the file itself is an edit.
    pub fn write(&mut self, path: &Path, content: Stream) {
        let change = match content.files().any(|file| file == path) {
            true => Change::Edit(content.origins.iter().filter_map(as_addition).collect()),
            false => Change::Replace(describe(&content)),
        };
        if matches!(change, Change::Replace(_)) && self.remote().is_none() {
            self.lose_copies(path);
        }
        self.change(path, change, content);
    }

    /// Replaces the content of the file that an argument names, if it is known which that is.
    pub fn write_named(&mut self, name: &Field, content: Stream) {
        if let Some(path) = self.path(name) {
            self.write(&path, content);
        }
    }

    /// Changes the files that the arguments name, in a way that is not worked out.
    pub fn edit_named(&mut self, names: &[Field]) {
        for path in self.paths(names) {
            self.edit(&path, Vec::new());
        }
    }

    pub fn append(&mut self, path: &Path, more: Stream) {
        if self.remote().is_some() {
            return;
        }
        let change = Change::Append(describe(&more));
        let mut content = if self.world().entry(path).is_some() { self.read_path(path) } else { Stream::default() };
        content.append(more);
        self.change(path, change, content);
    }

    pub fn edit(&mut self, path: &Path, replacements: Vec<Replacement>) {
        let mut content = self.read_path(path);
        // An edited script still does most of what it did.
        if let Some(text) = content.written().filter(|_| !replacements.is_empty()) {
            let edited =
                replacements.iter().fold(text.to_string(), |text, each| text.replacen(&each.old, &each.new, 1));
            content.body = Body::Template(edited.into());
        }
        self.change(path, Change::Edit(replacements), content);
    }

    fn change(&mut self, path: &Path, change: Change, mut content: Stream) {
        if self.change_remotely(path) {
            return;
        }
        self.emit(Effect::Write { path: path.to_owned(), change });
        if path.starts_with("/dev") {
            return;
        }
        if let Source::Real(original) = self.state.files.source(path)
            && original != path
            && content.origins.contains(&Origin::File(original.into_owned()))
        {
            return;
        }
        let saved: Vec<_> =
            content.files().filter(|file| *file != path).map(|file| Origin::Saved(file.into())).collect();
        content.origins.extend(saved);
        content.origins.remove(&Origin::Saved(path.to_owned()));
        let new = !self.state.files.holds_original(path) || self.walker.real.entry(path).is_none();
        self.make_parents(path);
        self.state.files.set(path, Made::File { content, new });
    }

    pub fn touch(&mut self, path: &Path) {
        if self.remote().is_none() && self.world().entry(path).is_none() {
            self.append(path, Stream::literal(String::new()));
        }
    }

    pub fn make_dir(&mut self, path: &Path) {
        if self.remote().is_none() && self.world().entry(path).is_none() {
            self.make_parents(path);
            self.state.files.set(path, Made::Dir);
        }
    }

    fn make_parents(&mut self, path: &Path) {
        if let Some(parent) = path.parent() {
            self.make_dir(parent);
        }
    }

    /// Copies a file, or a tree into whatever is at `to` already.
    pub fn copy(&mut self, from: &Path, to: &Path) {
        if from == to || self.change_remotely(to) {
            return;
        }
        let world = self.world();
        if world.entry(from) == Some(Entry::Dir) && world.entry(to) == Some(Entry::Dir) {
            for name in world.list(from).into_iter().filter(|name| !to.starts_with(from.join(name))) {
                self.copy(&from.join(&name), &to.join(&name));
            }
            return;
        }
        match self.state.files.source(from) {
            Source::Made(Made::File { new: true, content }) => self.write(to, content.clone()),
            _ if from.starts_with("/dev") => self.write(to, self.read(&from.into())),
            Source::Real(original) if original == to => {
                self.emit(Effect::Write { path: to.to_owned(), change: Change::Edit(Vec::new()) });
                self.state.files.copy(from, to);
            }
            _ => {
                self.emit(Effect::Write {
                    path: to.to_owned(),
                    change: Change::Replace(Content::CopyOf(from.to_owned())),
                });
                self.lose_copies(to);
                self.make_parents(to);
                self.state.files.copy(from, to);
            }
        }
    }

    /// Keeps what is at the path under its name with a suffix, as `sed -i.bak` and `cp -b` do.
    pub fn back_up(&mut self, path: &Path, suffix: &str) {
        if self.remote().is_none() && self.world().entry(path).is_some() {
            let mut backup = path.as_os_str().to_owned();
            backup.push(suffix);
            self.state.files.copy(path, Path::new(&backup));
        }
    }

    pub fn rename(&mut self, from: &Path, to: &Path) {
        if to == Path::new("/dev/null") {
            return self.delete(from);
        }
        if from == to || self.change_remotely(from) {
            return;
        }
        self.emit(Effect::MoveAway { path: from.to_owned() });
        self.copy(from, to);
        self.state.files.set(from, Made::Gone);
    }
}

fn describe(content: &Stream) -> Content {
    match &content.body {
        Body::Empty => Content::Literal(Default::default()),
        Body::Literal(text) | Body::Template(text) => Content::Literal(text.clone()),
        Body::Deferred(_) | Body::Unknown => Content::Output,
    }
}

/// A filter's script says roughly what an edit brings in, though not where.
fn as_addition(origin: &Origin) -> Option<Replacement> {
    match origin {
        Origin::Filter(script) => Some(Replacement { old: String::new(), new: script.clone() }),
        _ => None,
    }
}
