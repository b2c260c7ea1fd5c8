//! The shell's own commands that steer a script. A condition that can be worked out spares the guard a path that
//! will not be taken.

use bearing_model::{Entry, Facts};

use super::done;
use crate::options::Options;
use crate::shell::Shell;
use crate::state::Jump;
use crate::value::{Field, Stream};
use crate::wildcard;

pub fn test(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    sh.state.status = match program {
        "true" | ":" => Some(true),
        "false" => Some(false),
        "((" => None,
        "[" => args.split_last().and_then(|(_, args)| holds(sh, args)),
        _ => holds(sh, args),
    }
    .into();
    Stream::default()
}

fn holds(sh: &Shell<'_, '_>, args: &[Field]) -> Option<bool> {
    match args {
        [] => Some(false),
        [text] => Some(!text.known()?.is_empty()),
        [not, rest @ ..] if not.text == "!" => holds(sh, rest).map(|held| !held),
        [test, operand] => match test.text.as_str() {
            "-n" => Some(!operand.known()?.is_empty()),
            "-z" => Some(operand.known()?.is_empty()),
            "-e" | "-f" | "-d" | "-s" | "-r" | "-L" | "-h" => exists(sh, test, operand),
            _ => None,
        },
        [left, test, right] => {
            let (left, right) = (left.known()?, right.known().filter(|right| !wildcard::is_pattern(right))?);
            let order = || Some(left.parse::<i64>().ok()?.cmp(&right.parse().ok()?));
            match test.text.as_str() {
                "=" | "==" => Some(left == right),
                "!=" => Some(left != right),
                "-eq" => Some(order()?.is_eq()),
                "-ne" => Some(order()?.is_ne()),
                "-lt" => Some(order()?.is_lt()),
                "-le" => Some(order()?.is_le()),
                "-ge" => Some(order()?.is_ge()),
                "-gt" => Some(order()?.is_gt()),
                _ => None,
            }
        }
        _ => None,
    }
}

fn exists(sh: &Shell<'_, '_>, test: &str, name: &Field) -> Option<bool> {
    let path = if matches!(test, "-L" | "-h") { sh.entry_path(name) } else { sh.path(name) };
    let path = path.filter(|_| sh.is_local())?;
    let Some(entry) = sh.world().entry(&path) else { return (!sh.state.surprises).then_some(false) };
    match test {
        "-f" => Some(matches!(entry, Entry::File { .. })),
        "-d" => Some(entry == Entry::Dir),
        "-L" | "-h" => Some(matches!(entry, Entry::Link { .. })),
        // The size of what the script wrote is not known, and an empty file may have been filled.
        "-s" => (sh.state.files.made(&path).is_none() && entry != Entry::File { len: 0 }).then_some(true),
        _ => Some(true),
    }
}

pub fn jump(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    sh.state.status = args.first().and_then(Field::known).map(|code| code == "0").into();
    sh.state.jump = Some(match program {
        "exit" => Jump::Exit,
        "return" => Jump::Return,
        "break" => Jump::Break,
        _ => Jump::Continue,
    });
    Stream::default()
}

pub fn trap(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    if let Some((handler, signals)) = Options::leading(args, "").operands.split_first() {
        for signal in signals {
            sh.state.scope.traps.put(signal.text.clone(), Some(handler.clone()).filter(|handler| handler.text != "-"));
        }
    }
    done(sh)
}
