//! From an action to its effects, without running anything.
//!
//! A script is walked in order with a small model of the shell: folder, variables, functions, and what earlier
//! commands changed. Each effect is reported together with the facts as they would be at that moment.

mod actions;
mod expand;
mod flow;
mod locate;
mod map;
mod options;
mod programs;
mod scope;
mod shell;
mod simple;
mod state;
mod syntax;
mod touch;
mod value;
mod wildcard;
mod world;

use std::path::Path;

use bearing_model::{Action, Facts, Step};

pub use options::listed;

/// The most shell code that is read, here-document data aside.
pub const MAX_CODE_BYTES: usize = 1 << 20;
pub const MAX_NESTING: usize = 64;

pub type Sink<'a> = &'a mut dyn FnMut(Step, &dyn Facts);

/// Reports every effect that the action could have when started in `cwd`.
pub fn walk<'a>(action: &Action, cwd: &Path, facts: &'a dyn Facts, sink: Sink<'a>) {
    let scope = scope::Scope::fresh(scope::Machine::Local, world::resolve(facts, cwd));
    let mut state = state::State { scope, ..Default::default() };
    shell::Shell { walker: &mut shell::Walker::new(facts, sink), state: &mut state }.perform(action);
}

/// Whether the text parses as a shell script.
pub fn parses(script: &str) -> bool {
    syntax::parse(script).is_ok()
}
