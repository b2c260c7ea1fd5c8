//! The shell's own commands for variables, arguments and options.

use std::rc::Rc;

use bearing_model::Text;

use crate::expand;
use crate::options::Options;
use crate::shell::Shell;
use crate::state::Status;
use crate::syntax;
use crate::value::{Field, Origin, Origins, Stream};

/// Longer input is not followed line by line, since each line that is read copies the rest.
const LONGEST_INPUT: usize = 1 << 17;

pub fn read(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-a -d -n -N -p -t -u -i");
    let mut names: Vec<&str> = options.values("-a").chain(&options.operands).map(|name| name.text.as_str()).collect();
    names.extend(names.is_empty().then_some("REPLY"));
    let separators = sh.scalar("IFS").map_or_else(|| " \t".to_owned(), |ifs| ifs.text);
    let origins = sh.state.stdin.origins.clone();
    let Some(text) = input(sh) else {
        for (position, name) in names.iter().enumerate() {
            let is_key = separators == "=" && position == 0 && names.len() > 1;
            set_unknown(sh, name, if is_key { Origins::new() } else { origins.clone() });
        }
        return Stream::default();
    };
    let (line, rest) = text.split_once(['\n', '\0']).unwrap_or((&text, ""));
    let is_separator = |character| separators.contains(character);
    let field = |text: &str| Field::from(text.trim_start_matches(is_separator)).with_origins(origins.clone());
    if let Some(array) = options.value("-a") {
        sh.set(array, line.split(is_separator).filter(|piece| !piece.is_empty()).map(field).collect());
    } else {
        let mut pieces = line.trim_matches(is_separator).splitn(names.len(), is_separator);
        names.iter().for_each(|name| sh.set(name, vec![field(pieces.next().unwrap_or_default())]));
    }
    sh.state.status = Some(!text.is_empty()).into();
    sh.state.stdin = Stream::literal(rest.to_owned()).with_origins(origins);
    Stream::default()
}

pub fn mapfile(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-d -n -s -u -O -C -c");
    let name = options.operands.first().map_or("MAPFILE", |name| name);
    let origins = sh.state.stdin.origins.clone();
    let field = |line: &str| Field::from(line).with_origins(origins.clone());
    match input(sh) {
        Some(text) => sh.set(name, text.split_terminator(['\n', '\0']).map(field).collect()),
        None => set_unknown(sh, name, origins),
    }
    succeed(sh)
}

fn input(sh: &Shell<'_, '_>) -> Option<Text> {
    sh.state.stdin.text(&sh.world()).filter(|text| sh.has_input() && text.len() <= LONGEST_INPUT)
}

fn set_unknown(sh: &mut Shell<'_, '_>, name: &str, origins: Origins) {
    sh.set(name, vec![Field::unknown(&format!("${name}")).with_origins(origins)]);
}

pub fn set(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    if args.is_empty() {
        return Stream::unknown().with_origin(Origin::Environment);
    }
    let (options, rest) = ShellOptions::read(args);
    options.apply(sh);
    if !rest.is_empty() || args.last().is_some_and(|last| last.text == "--") {
        sh.state.scope.set_arguments(rest);
    }
    succeed(sh)
}

/// Options as `set` and a starting shell take them: `-e` turns one on, and `+e` turns it off.
pub struct ShellOptions(Vec<(char, bool)>);

impl ShellOptions {
    /// The options, and the arguments after them.
    pub fn read(mut args: &[Field]) -> (Self, &[Field]) {
        let mut letters = Vec::new();
        while let Some((arg, rest)) = args.split_first().filter(|(arg, _)| arg.starts_with(['-', '+'])) {
            args = rest;
            let on = arg.starts_with('-');
            match arg.text.as_str() {
                "--" | "-" => break,
                "--rcfile" | "--init-file" => drop(args.split_off_first()),
                long if long.starts_with("--") => {}
                cluster => {
                    let named = cluster.contains(['o', 'O']).then(|| args.split_off_first()).flatten();
                    letters.extend(cluster.chars().chain(named.and_then(|name| letter_of(name))).map(|it| (it, on)));
                }
            }
        }
        (Self(letters), args)
    }

    pub fn get(&self, letter: char) -> Option<bool> {
        self.0.iter().rfind(|(given, _)| *given == letter).map(|(_, on)| *on)
    }

    pub fn has(&self, letter: char) -> bool {
        self.get(letter) == Some(true)
    }

    pub fn apply(&self, sh: &mut Shell<'_, '_>) {
        let scope = &mut sh.state.scope;
        scope.exit_on_error = self.get('e').unwrap_or(scope.exit_on_error);
        scope.tracing = self.get('x').unwrap_or(scope.tracing);
    }
}

fn letter_of(option: &str) -> Option<char> {
    match option {
        "errexit" => Some('e'),
        "xtrace" => Some('x'),
        "noexec" => Some('n'),
        _ => None,
    }
}

pub fn shopt(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "");
    if !options.has("-s -u") {
        return Stream::unknown();
    }
    if options.operands.iter().any(|name| name.text == "dotglob") {
        sh.state.scope.globs_hidden = options.has("-s");
    }
    succeed(sh)
}

pub fn shift(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let count = args.first().and_then(|count| count.parse().ok()).unwrap_or(1);
    let arguments = Rc::make_mut(&mut sh.state.scope.arguments);
    arguments.drain(arguments.len().min(1)..arguments.len().min(1_usize.saturating_add(count)));
    succeed(sh)
}

pub fn unset(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "");
    for name in &options.operands {
        if options.has("-f") || !options.has("-v") && sh.state.scope.get(name).is_none() {
            sh.state.scope.functions.put(name.text.clone(), None);
        }
        if !options.has("-f") {
            sh.set(name, Vec::new());
        }
    }
    succeed(sh)
}

pub fn export(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    for arg in args {
        export_assignment(sh, arg);
    }
    succeed(sh)
}

/// Exports a `NAME=value` argument, and says whether it was one.
pub fn export_assignment(sh: &mut Shell<'_, '_>, arg: &Field) -> bool {
    let name = arg.split_once('=').map(|(name, _)| name).filter(|name| syntax::is_variable_name(name));
    let assignment = name.and_then(|name| Some((name, arg.after(&format!("{name}="))?)));
    assignment.map(|(name, value)| sh.state.scope.export(name, vec![value])).is_some()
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

fn succeed(sh: &mut Shell<'_, '_>) -> Stream {
    sh.state.status = Status::True;
    Stream::default()
}
