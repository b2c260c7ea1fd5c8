//! The shell's own commands.

use std::rc::Rc;

use bearing_model::{Entry, Facts};

use super::done;
use crate::expand;
use crate::options::Options;
use crate::shell::Shell;
use crate::state::{Jump, Status};
use crate::syntax;
use crate::value::{Field, Origin, Origins, Stream};

/// Input of more lines than this is not followed line by line.
const MOST_LINES: usize = 5_000;

pub fn change_dir(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let before = sh.state.scope.cwd.clone();
    let operand = Options::read(args, "").operands.into_iter().next();
    let name = match (program, operand) {
        ("popd", _) => sh.state.scope.dir_stack.pop().flatten().map(|dir| dir.as_path().into()),
        (_, Some(name)) if name.text == "-" => sh.scalar("OLDPWD"),
        (_, Some(name)) if name.is_empty() => Some(".".into()),
        (_, name) => name.or_else(|| sh.scalar("HOME")),
    };
    let target = name.and_then(|name| sh.dir(&name));
    // What a script unpacked or cloned into a new folder is not modelled, so such a folder is trusted to be there.
    let trusted = |dir: &_| !sh.is_local() || !sh.state.files.holds_original(dir) && sh.state.surprises;
    let missing = target.as_deref().is_some_and(|dir| sh.world().entry(dir) != Some(Entry::Dir) && !trusted(dir));
    sh.state.status = if missing { Status::Unknown } else { Status::Presumed };
    sh.state.on_failure = Some((before.clone(), sh.state.repos.clone()));
    let scope = &mut sh.state.scope;
    scope.dir_stack.extend((program == "pushd").then(|| before.clone()));
    scope.set("OLDPWD", vec![before.map_or_else(|| Field::unknown("$OLDPWD"), |dir| dir.as_path().into())]);
    scope.cwd = target;
    Stream::default()
}

pub fn echo(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let is_flag = |arg: &&Field| {
        arg.strip_prefix('-').is_some_and(|flags| !flags.is_empty() && flags.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (flags, words) = args.split_at(args.iter().take_while(is_flag).count());
    let mut line = Field::join(words, " ");
    if flags.iter().any(|flag| flag.contains('e')) {
        line.text = unescaped(&line);
    }
    if !flags.iter().any(|flag| flag.contains('n')) {
        line.push(&"\n".into());
    }
    sh.state.status = Status::Presumed;
    line.into()
}

pub fn printf(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let (variable, args) = match args {
        [flag, name, rest @ ..] if flag.text == "-v" => (Some(name), rest),
        [flag, rest @ ..] if flag.text == "--" => (None, rest),
        _ => (None, args),
    };
    let Some((format, values)) = args.split_first() else { return done(sh) };
    let template = unescaped(format).replace("%%", "\u{1}");
    let mut printed = Field { text: String::new(), ..format.clone() };
    let mut values = values.iter().peekable();
    loop {
        for (index, piece) in template.split('%').enumerate() {
            let mut text = piece;
            if index > 0 {
                printed.push(values.next().unwrap_or(&Field::default()));
                text = piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest);
            }
            printed.push(&text.replace('\u{1}', "%").into());
        }
        if values.peek().is_none() || !template.contains('%') {
            break;
        }
    }
    if let Some(name) = variable {
        sh.state.scope.set(name, vec![printed]);
        return done(sh);
    }
    sh.state.status = Status::Presumed;
    printed.into()
}

fn unescaped(text: &str) -> String {
    let plain = |piece: &str| piece.replace("\\n", "\n").replace("\\t", "\t").replace("\\0", "\0");
    text.split("\\\\").map(plain).collect::<Vec<_>>().join("\\")
}

pub fn read(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, if program == "read" { "-d -n -N -p -t -u -i" } else { "-d -n -s -u -O" });
    let origins = sh.state.stdin.origins.clone();
    let attached = sh.state.stdin != Stream::default();
    let text = sh.state.stdin.text(&sh.world()).filter(|text| attached && text.lines().nth(MOST_LINES).is_none());
    let names: Vec<&str> = options.operands.iter().map(|name| name.text.as_str()).collect();
    let names = if names.is_empty() { vec!["REPLY"] } else { names };
    let field = |text: &str| Field::from(text).with_origins(origins.clone());
    let separators = sh.scalar("IFS").map_or_else(|| " \t".to_owned(), |ifs| ifs.text);
    let Some(text) = text else {
        for (position, name) in names.iter().enumerate() {
            let is_key = separators == "=" && position == 0 && names.len() > 1;
            let origins = if is_key { Origins::new() } else { origins.clone() };
            sh.state.scope.set(name, vec![Field::unknown(&format!("${name}")).with_origins(origins)]);
        }
        return Stream::default();
    };
    sh.state.status = Some(!text.is_empty() || program != "read").into();
    if program != "read" {
        sh.state.scope.set(names.first().unwrap_or(&""), text.split_terminator(['\n', '\0']).map(field).collect());
        return Stream::default();
    }
    let (line, rest) = text.split_once(['\n', '\0']).unwrap_or((&text, ""));
    let is_separator = |character| separators.contains(character);
    let mut pieces = line.trim_matches(is_separator).splitn(names.len(), is_separator);
    for name in &names {
        sh.state.scope.set(name, vec![field(pieces.next().unwrap_or_default().trim_start_matches(is_separator))]);
    }
    sh.state.stdin = Stream { origins: origins.clone(), ..Stream::literal(rest.to_owned()) };
    Stream::default()
}

pub fn variables(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let scope = &mut sh.state.scope;
    match program {
        "set" if args.is_empty() => return Stream::unknown().with_origin(Origin::Environment),
        "set" => {
            let options = Options::leading(args, "-o");
            scope.exit_on_error |= options.has("-e") || options.values("-o").any(|name| name.text == "errexit");
            scope.exit_on_error &= !args.iter().any(|arg| arg.starts_with('+') && arg.contains('e'));
            if options.before_dashes.is_some() {
                scope.arguments =
                    Rc::new(scope.arguments.first().cloned().into_iter().chain(options.operands).collect());
            }
        }
        "shift" => {
            let count = args.first().and_then(|count| count.parse().ok()).unwrap_or(1);
            let arguments = Rc::make_mut(&mut scope.arguments);
            arguments.drain(arguments.len().min(1)..arguments.len().min(1_usize.saturating_add(count)));
        }
        "unset" => args.iter().for_each(|name| scope.set(name, Vec::new())),
        _ => args.iter().for_each(|arg| _ = export(sh, arg)),
    }
    sh.state.status = Status::True;
    Stream::default()
}

/// Exports a `NAME=value` argument, and says whether it was one.
pub fn export(sh: &mut Shell<'_, '_>, arg: &Field) -> bool {
    let name = arg.split_once('=').map(|(name, _)| name).filter(|name| syntax::is_variable_name(name));
    let assignment = name.and_then(|name| Some((name, arg.after(&format!("{name}="))?)));
    assignment.map(|(name, value)| sh.state.scope.export(name, value)).is_some()
}

pub fn printenv(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let names = Options::read(args, "").operands;
    if names.is_empty() {
        return Stream::unknown().with_origin(Origin::Environment);
    }
    let values: Vec<Field> =
        names.iter().map(|name| sh.scalar(name).unwrap_or_else(|| expand::unset(name, name))).collect();
    Field::join(&values, "\n").into()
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
    if let [handler, _, ..] = Options::leading(args, "").operands.as_slice() {
        sh.state.scope.traps.push(handler.clone());
    }
    done(sh)
}
