//! `test` and its kin. A condition that can be worked out spares the guard a path that will not be taken.

use bearing_model::{Entry, Facts};

use crate::shell::Shell;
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
            "-e" | "-f" | "-d" => exists(sh, test, operand),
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
                "-gt" => Some(order()?.is_gt()),
                _ => None,
            }
        }
        _ => None,
    }
}

fn exists(sh: &Shell<'_, '_>, test: &str, name: &Field) -> Option<bool> {
    match sh.world().entry(&sh.path(name).filter(|_| sh.is_local())?) {
        Some(entry) => Some(test == "-e" || (test == "-d") == (entry == Entry::Dir)),
        None => (!sh.state.surprises).then_some(false),
    }
}
