//! `cd`, `pushd` and `popd`.

use std::path::PathBuf;
use std::rc::Rc;

use bearing_model::{Entry, Facts};

use crate::options::Options;
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Stream};

/// `popd` forgets folders that were pushed before this many others.
const DEEPEST_STACK: usize = 64;
/// A deeper folder counts as not known, since every later path would have to be resolved through it.
const DEEPEST_FOLDER: usize = 40;

pub fn cd(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let name = match Options::read(args, "").operands.first() {
        Some(name) if name.text == "-" => sh.scalar("OLDPWD"),
        Some(name) if name.is_empty() => Some(".".into()),
        Some(name) => Some(name.clone()),
        None => sh.scalar("HOME"),
    };
    go_to(sh, name.and_then(|name| sh.dir(&name)))
}

pub fn pushd(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let stack = Rc::make_mut(&mut sh.state.scope.dir_stack);
    let swapped = args.is_empty().then(|| stack.pop()).flatten();
    stack.drain(..stack.len().saturating_sub(DEEPEST_STACK));
    stack.push(sh.state.scope.cwd.clone());
    match swapped {
        Some(dir) => go_to(sh, dir),
        None => cd(sh, program, args),
    }
}

pub fn popd(sh: &mut Shell<'_, '_>, _: &str, _: &[Field]) -> Stream {
    let dir = Rc::make_mut(&mut sh.state.scope.dir_stack).pop().flatten();
    go_to(sh, dir)
}

fn go_to(sh: &mut Shell<'_, '_>, target: Option<PathBuf>) -> Stream {
    let target = target.filter(|dir| dir.iter().nth(DEEPEST_FOLDER).is_none());
    // What a script unpacked or cloned into a new folder is not modelled, so such a folder is trusted to be there.
    let trusted = |dir: &_| !sh.is_local() || !sh.state.files.holds_original(dir) && sh.state.surprises;
    let missing = target.as_deref().is_some_and(|dir| sh.world().entry(dir) != Some(Entry::Dir) && !trusted(dir));
    let before = std::mem::replace(&mut sh.state.scope.cwd, target);
    sh.set("OLDPWD", vec![before.as_deref().map_or_else(|| Field::unknown("$OLDPWD"), Field::from)]);
    sh.state.status = if missing { Status::Unknown } else { Status::Presumed };
    sh.state.on_failure = Some((before, sh.state.repos.clone()));
    Stream::default()
}
