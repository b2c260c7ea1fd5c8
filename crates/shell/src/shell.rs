//! The walk's surroundings, and the handle through which a command acts on them.

use std::mem;

use bearing_catalogue::{programs, rules};
use bearing_model::{Destination, Effect, Facts, Rule, Step};

use crate::scope::Machine;
use crate::state::{Jump, State, Status};
use crate::syntax::{self, Unparsed};
use crate::value::{Field, Origin, Origins, Stream};
use crate::world::{Files, World};
use crate::{MAX_NESTING, Sink};

/// Loop rounds that are followed one by one. After that a loop's variable counts as not known.
const MOST_ITERATIONS: usize = 10_000;
/// Commands followed in one walk. Functions and scripts that call each other could otherwise multiply without end.
const MOST_COMMANDS: usize = 400_000;
const LONGEST_FRAGMENT: usize = 200;

/// What all paths through a script share.
pub struct Walker<'a> {
    pub real: &'a dyn Facts,
    pub sink: Sink<'a>,
    pub gave_up: bool,
    fragment: String,
    /// Whether the code in hand only stands for the command that `fragment` shows.
    stands_in: bool,
    /// The scripts and functions that are running, outermost first.
    calls: Vec<String>,
    iterations: usize,
    commands: usize,
}

impl<'a> Walker<'a> {
    pub fn new(real: &'a dyn Facts, sink: Sink<'a>) -> Self {
        let (fragment, calls) = Default::default();
        Self { real, sink, gave_up: false, fragment, stands_in: false, calls, iterations: 0, commands: 0 }
    }

    pub fn spend_iteration(&mut self) -> bool {
        self.iterations += 1;
        self.iterations <= MOST_ITERATIONS
    }
}

/// One path through the script, at one command.
pub struct Shell<'s, 'a> {
    pub walker: &'s mut Walker<'a>,
    pub state: &'s mut State,
}

impl Shell<'_, '_> {
    pub fn world(&self) -> World<'_> {
        World { real: self.walker.real, files: &self.state.files, repos: &self.state.repos }
    }

    pub fn is_local(&self) -> bool {
        self.state.scope.machine == Machine::Local
    }

    /// Whether a pipe, file or here-document feeds the command.
    pub fn has_input(&self) -> bool {
        self.state.stdin != Stream::default()
    }

    pub fn emit(&mut self, effect: Effect) {
        let files = self.state.files.clone();
        self.emit_with(&files, effect);
    }

    /// Reports an effect, to be judged against other files than the script's present ones.
    pub fn emit_with(&mut self, files: &Files, effect: Effect) {
        let world = World { real: self.walker.real, files, repos: &self.state.repos };
        (self.walker.sink)(Step { fragment: self.walker.fragment.clone(), effect }, &world);
    }

    pub fn flag(&mut self, rule: &'static Rule, target: impl Into<String>) {
        self.emit(Effect::Listed { rule, target: target.into() });
    }

    /// Blames what follows on this piece of text.
    pub fn at<T>(&mut self, fragment: &str, act: impl FnOnce(&mut Self) -> T) -> T {
        if fragment.is_empty() || self.walker.stands_in {
            return act(self);
        }
        let start = fragment.get(..fragment.floor_char_boundary(LONGEST_FRAGMENT)).unwrap_or(fragment);
        let line = start.lines().next().unwrap_or_default().trim_end_matches(['|', '&', ' ']);
        // The agent typed the script's name, and may never have seen what is in it.
        let script = self.walker.calls.iter().rev().find_map(|call| call.strip_prefix('/')?.rsplit('/').next());
        let place = script.map(|name| format!(" (in {name})")).unwrap_or_default();
        let outer = mem::replace(&mut self.walker.fragment, format!("{line}{place}"));
        let result = act(self);
        self.walker.fragment = outer;
        result
    }

    /// Counts one command, and says whether the walk may go on.
    pub fn spend_command(&mut self) -> bool {
        self.walker.commands += 1;
        if self.walker.commands > MOST_COMMANDS {
            self.give_up("400,000 commands");
        }
        !self.walker.gave_up
    }

    fn give_up(&mut self, limit: &str) {
        if !mem::replace(&mut self.walker.gave_up, true) {
            self.flag(&rules::unclear::LIMIT, limit);
        }
    }

    /// Goes one level deeper. A named script or function that is already running is not entered again.
    pub fn enter(&mut self, name: &str, act: impl FnOnce(&mut Self)) {
        if self.walker.calls.len() >= MAX_NESTING {
            return self.give_up("64 levels of nesting");
        }
        if name.is_empty() || !self.walker.calls.iter().any(|running| running == name) {
            self.walker.calls.push(name.to_owned());
            act(self);
            self.walker.calls.pop();
        }
    }

    /// Runs shell text in this shell.
    pub fn script(&mut self, text: &str) {
        // Windows line ends would hide `--hard` as `--hard\r`. Few shells would run such a script; any that does means this.
        let text = text.trim_start_matches('\u{feff}');
        let unix = text.contains("\r\n").then(|| text.replace("\r\n", "\n"));
        match syntax::parse(unix.as_deref().unwrap_or(text)) {
            Ok(node) => self.run(&node),
            Err(Unparsed::Syntax) => self.unclear(text),
            Err(Unparsed::TooLong) => self.give_up("1 MB of shell code"),
            Err(Unparsed::TooDeep) => self.give_up("64 levels of nesting"),
        }
    }

    /// Runs shell text that stands for the present command, which keeps the blame for it.
    pub fn script_as_one(&mut self, text: &str) {
        let outer = mem::replace(&mut self.walker.stands_in, true);
        self.script(text);
        self.walker.stands_in = outer;
    }

    /// Text that cannot be understood matters only if it names something destructive.
    pub fn unclear(&mut self, text: &str) {
        if let Some(named) = programs::named_in(text) {
            self.at(text.trim_start(), |sh| sh.flag(&rules::unclear::TEXT, named.id));
        }
        self.state.status = Status::Unknown;
    }

    /// Runs something in a copy of this shell.
    pub fn subshell<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.state.scope.clone();
        self.state.scope.traps = Default::default();
        let result = act(self);
        self.run_traps();
        self.state.jump = None;
        if let Some((cwd, _)) = &mut self.state.on_failure {
            cwd.clone_from(&outer.cwd);
        }
        self.state.scope = outer;
        result
    }

    /// Runs something in a new shell, which inherits only what is exported. `arguments` start at `$0`.
    pub fn child(&mut self, name: &str, arguments: Vec<Field>, act: impl FnOnce(&mut Self)) {
        self.subshell(|sh| {
            sh.state.scope = sh.state.scope.child(arguments);
            sh.enter(name, act);
        });
    }

    /// Runs a command line as `sh -c` would.
    pub fn child_script(&mut self, text: &str) {
        self.child("", vec!["sh".into()], |sh| sh.script(text));
    }

    pub fn run_traps(&mut self) {
        let status = self.state.status;
        for (_, handler) in mem::take(&mut self.state.scope.traps).iter() {
            self.state.jump = None;
            self.enter("", |sh| {
                sh.script(handler);
                sh.run_traps();
            });
            (self.state.status, self.state.jump) = (status, Some(Jump::Exit));
        }
    }

    /// What something prints, kept from the transcript.
    pub fn capture(&mut self, act: impl FnOnce(&mut Self)) -> Stream {
        let outer = self.state.captured.replace(Stream::default());
        act(self);
        mem::replace(&mut self.state.captured, outer).unwrap_or_default()
    }

    pub fn print(&mut self, output: Stream) {
        match &mut self.state.captured {
            Some(captured) => captured.append(output),
            None => self.disclose(&output.origins, Destination::Transcript),
        }
    }

    /// Under `set -x` the shell prints each word that it has expanded.
    pub fn trace(&mut self, words: &[Field]) {
        if self.state.scope.tracing {
            words.iter().for_each(|word| self.disclose(&word.origins, Destination::Transcript));
        }
    }

    pub fn disclose(&mut self, origins: &Origins, to: Destination) {
        let rule = match to {
            Destination::Transcript => &rules::secret::PRINT,
            Destination::Network => &rules::secret::SEND,
            Destination::Repository => &rules::secret::COMMIT,
        };
        for origin in origins {
            match origin {
                Origin::File(path) => self.emit(Effect::Disclose { path: path.clone(), to }),
                Origin::Variable(name) => self.emit(Effect::DiscloseVariable { name: name.clone(), to }),
                Origin::Environment => self.flag(rule, "the environment"),
                Origin::Printed(secret) => self.flag(rule, secret),
                _ => {}
            }
        }
    }
}
