//! One simple command: its assignments, its redirections and the program that it starts.

use std::mem;
use std::path::PathBuf;
use std::rc::Rc;

use bearing_model::Destination;

use crate::programs;
use crate::shell::Shell;
use crate::state::{Jump, Status};
use crate::syntax::{Assigned, Assignment, Function, Redirect, Simple};
use crate::value::{Body, Field, Stream};
use crate::world::Shift;

/// An array that has grown past this is followed no further, since each new item copies it.
const LONGEST_ARRAY: usize = 512;

/// Where a command's standard output goes, when not where the shell's does.
enum Outlet {
    File { path: PathBuf, append: bool },
    Transcript,
    Network,
    Nowhere,
}

impl Shell<'_, '_> {
    pub fn simple(&mut self, command: &Simple) {
        if !self.spend_command() {
            return;
        }
        self.at(&command.text, |sh| {
            sh.state.on_failure = None;
            sh.state.status = Status::True;
            let words = sh.fields(&command.words);
            sh.trace(&words);
            let before = (!words.is_empty() && !command.assignments.is_empty()).then(|| sh.state.scope.clone());
            for assignment in &command.assignments {
                sh.assign(assignment, before.is_some());
            }
            sh.redirected(&command.redirects, |sh| match words.as_slice() {
                // `$(< file)` is `cat`.
                [] if matches!(command.redirects.as_slice(), [Redirect::Read(_)]) && sh.state.captured.is_some() => {
                    sh.print(sh.state.stdin.clone());
                }
                [] => {}
                [name, args @ ..] => match sh.state.scope.functions.get(&name.text).cloned() {
                    Some(function) => sh.call(name, &function, args),
                    None => programs::start(sh, &words),
                },
            });
            for (assignment, before) in command.assignments.iter().zip(before.iter().cycle()) {
                sh.state.scope.restore(&assignment.name, before);
            }
        });
    }

    fn assign(&mut self, assignment: &Assignment, for_one_command: bool) {
        let name = &assignment.name;
        let earlier = if assignment.append { self.values(name).unwrap_or_default() } else { Vec::new() };
        let values = match &assignment.value {
            Assigned::Scalar(word) => vec![Field::join(earlier.iter().chain([&self.value(word)]), "")],
            Assigned::Array(words) => {
                let more = self.fields(words);
                match earlier.split_first() {
                    Some((first, _)) if earlier.len() > LONGEST_ARRAY => {
                        let origins = Field::join(earlier.iter().chain(&more), "").origins;
                        vec![first.clone(), Field::unknown(&format!("${name}")).with_origins(origins)]
                    }
                    _ => [earlier, more].concat(),
                }
            }
            Assigned::Unchanged if self.state.scope.get(name).is_some() || !assignment.export => {
                self.values(name).unwrap_or_default()
            }
            Assigned::Unchanged => return,
        };
        self.trace(&values);
        if assignment.export || for_one_command {
            self.state.scope.export(name, values)
        } else {
            self.set(name, values)
        }
    }

    fn call(&mut self, name: &str, function: &Function, args: &[Field]) {
        let outer = self.state.scope.clone();
        self.state.scope.set_arguments(args);
        self.enter(name, |sh| sh.run(&function.body));
        self.state.jump = self.state.jump.filter(|&jump| jump == Jump::Exit);
        for local in &function.locals {
            self.state.scope.restore(local, &outer);
        }
        self.state.scope.arguments = outer.arguments;
    }

    pub fn redirected(&mut self, redirects: &[Redirect], act: impl FnOnce(&mut Self)) {
        let (mut stdin, mut outlet) = (None, None);
        for redirect in redirects {
            match redirect {
                Redirect::Read(word) => {
                    let file = self.single(word);
                    stdin = Some(self.read(&file));
                }
                Redirect::Feed(word) => stdin = Some(self.value(word).into()),
                Redirect::FeedText(text) => stdin = Some(Stream::literal(text.clone())),
                Redirect::ToStderr => outlet = outlet.or(Some(Outlet::Transcript)),
                Redirect::Write { stdout, append, target } => {
                    let file = self.single(target);
                    let opened = self.outlet(&file, *append);
                    let unused = if *stdout { outlet.replace(opened) } else { Some(opened) };
                    if let Some(unused @ Outlet::File { .. }) = unused {
                        self.deliver(unused, Stream::unknown());
                    }
                }
            }
        }
        let outer_stdin = stdin.map(|stdin: Stream| mem::replace(&mut self.state.stdin, stdin.attached()));
        match outlet {
            Some(outlet) => {
                let output = self.capture(act);
                // What came through a pipe may be only part of the patch.
                if matches!(outlet, Outlet::File { .. }) && !self.has_input() {
                    self.note_saved_patch(&output);
                }
                self.deliver(outlet, output);
            }
            None => act(self),
        }
        if let Some(stdin) = outer_stdin {
            self.state.stdin = stdin;
        }
    }

    fn note_saved_patch(&mut self, output: &Stream) {
        let paths: Vec<PathBuf> = output.edits().map(|(path, _)| path.to_owned()).collect();
        if !paths.is_empty() {
            Rc::make_mut(&mut self.state.repos).shift(Shift::Exported(paths));
        }
    }

    /// Sends output where `> file` or `>> file` would.
    pub fn send(&mut self, file: &Field, append: bool, output: Stream) {
        let outlet = self.outlet(file, append);
        self.deliver(outlet, output);
    }

    fn outlet(&self, file: &Field, append: bool) -> Outlet {
        match file.text.as_str() {
            "/dev/null" => Outlet::Nowhere,
            "/dev/stdout" | "/dev/stderr" | "/dev/tty" | "/dev/fd/1" | "/dev/fd/2" => Outlet::Transcript,
            name if name.starts_with("/dev/tcp/") || name.starts_with("/dev/udp/") => Outlet::Network,
            _ => self.path(file).map_or(Outlet::Nowhere, |path| Outlet::File { path, append }),
        }
    }

    fn deliver(&mut self, outlet: Outlet, output: Stream) {
        match outlet {
            Outlet::File { path, append: true } if output.body == Body::Empty => self.touch(&path),
            Outlet::File { path, append: true } => self.append(&path, output),
            Outlet::File { path, append: false } => self.truncate_and_write(&path, output),
            Outlet::Transcript => self.disclose(&output.origins, Destination::Transcript),
            Outlet::Network => self.disclose(&output.origins, Destination::Network),
            Outlet::Nowhere => {}
        }
    }
}
