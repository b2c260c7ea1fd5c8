//! What a subshell cannot change for its parent: folder, variables, functions, traps and options.

use std::path::PathBuf;
use std::rc::Rc;

use crate::map::Map;
use crate::shell::Shell;
use crate::syntax::Function;
use crate::value::Field;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// `None` where it could not be worked out.
    pub cwd: Option<PathBuf>,
    pub dir_stack: Rc<Vec<Option<PathBuf>>>,
    pub functions: Map<String, Rc<Function>>,
    /// `$0`, `$1` and so on.
    pub arguments: Rc<Vec<Field>>,
    /// Handlers, by their signal.
    pub traps: Map<String, Field>,
    /// `set -e`
    pub exit_on_error: bool,
    /// `set -x`
    pub tracing: bool,
    /// `shopt -s dotglob`
    pub globs_hidden: bool,
    pub machine: Machine,
    variables: Map<String, Variable>,
    /// How many shells started this one.
    depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Variable {
    values: Vec<Field>,
    /// The depth of the one shell that sees it; `None` if it is exported.
    private_to: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Machine {
    #[default]
    Local,
    /// Another machine or a running container, of whose files nothing is known.
    Remote(Rc<str>),
    /// A container that is thrown away, and the local folder behind each of its mounts.
    Container(Rc<[(PathBuf, PathBuf)]>),
}

impl Scope {
    /// A shell that inherits nothing.
    pub fn fresh(machine: Machine, cwd: PathBuf) -> Self {
        Self { machine, cwd: Some(cwd), arguments: vec!["sh".into()].into(), ..Self::default() }
    }

    /// A shell that this one starts. `arguments` begin at `$0`.
    pub fn child(&self, arguments: Vec<Field>) -> Self {
        Self {
            cwd: self.cwd.clone(),
            functions: self.functions.clone(),
            arguments: arguments.into(),
            machine: self.machine.clone(),
            variables: self.variables.clone(),
            depth: self.depth + 1,
            ..Self::default()
        }
    }

    pub fn len(&self) -> usize {
        self.variables.len() + self.functions.len()
    }

    /// The values of a variable that the script itself has set.
    pub fn get(&self, name: &str) -> Option<&[Field]> {
        let visible = |variable: &&Variable| variable.private_to.is_none_or(|depth| depth == self.depth);
        Some(&self.variables.get(name).filter(visible)?.values)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.variables.keys().filter(|name| self.get(name).is_some())
    }

    pub fn export(&mut self, name: &str, values: Vec<Field>) {
        self.variables.insert(name.to_owned(), Variable { values, private_to: None });
    }

    /// Puts a variable back as it was in `earlier`.
    pub fn restore(&mut self, name: &str, earlier: &Self) {
        self.variables.put(name.to_owned(), earlier.variables.get(name).cloned());
    }

    /// Replaces `$1` and those after it.
    pub fn set_arguments(&mut self, arguments: &[Field]) {
        self.arguments = Rc::new(self.arguments.first().into_iter().chain(arguments).cloned().collect());
    }

    /// What is safe to assume when the shell may be in either scope.
    pub fn merge(&mut self, other: &Self) {
        if self.cwd != other.cwd {
            self.cwd = None;
        }
        self.variables.merge(&other.variables, |name, ours, theirs| {
            let origins = ours.values.iter().chain(&theirs.values).flat_map(|value| value.origins.clone()).collect();
            Variable { values: vec![Field::unknown(&format!("${name}")).with_origins(origins)], ..*ours }
        });
        self.functions.merge(&other.functions, |_, _, theirs| theirs.clone());
        self.traps.merge(&other.traps, |_, ours, theirs| match ours.contains(&theirs.text) {
            true => ours.clone(),
            false => Field::join([ours, theirs], "\n"),
        });
        self.exit_on_error &= other.exit_on_error;
        self.tracing |= other.tracing;
        self.globs_hidden |= other.globs_hidden;
    }
}

impl Shell<'_, '_> {
    /// Sets a variable. One that is exported, or came from the environment, stays exported.
    pub fn set(&mut self, name: &str, values: Vec<Field>) {
        let scope = &mut self.state.scope;
        let exported = scope
            .variables
            .get(name)
            .map_or_else(|| self.walker.real.variable(name).is_some(), |variable| variable.private_to.is_none());
        scope.variables.insert(name.to_owned(), Variable { values, private_to: (!exported).then_some(scope.depth) });
    }
}
