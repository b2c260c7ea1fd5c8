//! `make` and `just`.

use std::path::PathBuf;

use bearing_languages::recipes;

use super::tasks::{by_name, nearest, run_lines};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Stream};

const MAKE_VALUED: &str =
    "-f --file --makefile -C --directory -I --include-dir -o --old-file -W --what-if -E --eval -O?";
/// How deep makefiles that include each other are followed.
const DEEPEST_INCLUDE: usize = 3;

pub fn make(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, MAKE_VALUED);
    if options.has("-n --dry-run --just-print --recon -q --question -t --touch -h -v") {
        return Stream::unknown();
    }
    // A number is the value of `-j` or `-l`.
    let words: Vec<&str> =
        options.operands.iter().map(|word| word.text.as_str()).filter(|word| word.parse::<f32>().is_err()).collect();
    let overrides: Vec<(&str, &str)> = words.iter().filter_map(|word| word.split_once('=')).collect();
    let targets: Vec<&str> = words.iter().copied().filter(|word| !word.contains('=')).collect();
    sh.subshell(|sh| {
        options.values("-C --directory").for_each(|dir| sh.move_to(Some(dir)));
        let lines = makefile(sh, &options).and_then(|text| recipes::make(&text, &targets, &overrides));
        run(sh, program, &words, sh.here().zip(lines));
    });
    super::unknown(sh, &[])
}

fn makefile(sh: &Shell<'_, '_>, options: &Options) -> Option<String> {
    let mut named = options.values("-f --file --makefile").peekable();
    match named.peek() {
        Some(_) => named.map(|name| with_includes(sh, name, 0)).collect(),
        None => ["GNUmakefile", "makefile", "Makefile"].iter().find_map(|&name| with_includes(sh, &name.into(), 0)),
    }
}

/// A makefile's text, with that of the files which it includes by a plain name.
fn with_includes(sh: &Shell<'_, '_>, name: &Field, depth: usize) -> Option<String> {
    let text = sh.read(name).code(&sh.world())?;
    let expand = |line: &str| match line.split_once(' ') {
        Some((word, names)) if depth < DEEPEST_INCLUDE && listed("include -include sinclude", word) => {
            names.split_whitespace().filter_map(|name| with_includes(sh, &name.into(), depth + 1)).collect()
        }
        _ => format!("{line}\n"),
    };
    Some(text.lines().map(expand).collect())
}

pub fn just(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::leading(
        &with_plain_overrides(args),
        "-f --justfile -d --working-directory -E --dotenv-path --shell --color",
    );
    if options.has("-n --dry-run -l --list -s --show --summary --dump --evaluate --variables --fmt --init -h -V") {
        return Stream::unknown();
    }
    let words: Vec<&str> = options.operands.iter().map(|word| word.text.as_str()).collect();
    let file = match options.value("-f --justfile") {
        Some(name) => {
            sh.path(name).and_then(|path| Some(path.parent()?.to_owned())).zip(sh.read(name).code(&sh.world()))
        }
        None => nearest(sh, &["justfile", "Justfile", ".justfile"]),
    };
    let chosen_dir = options.value("-d --working-directory").and_then(|dir| sh.path(dir));
    let plan = file.and_then(|(dir, text)| Some((chosen_dir.unwrap_or(dir), recipes::just(&text, &words)?)));
    run(sh, program, &words, plan);
    super::unknown(sh, &[])
}

/// Turns each `--set NAME VALUE` into `NAME=VALUE`.
fn with_plain_overrides(mut args: &[Field]) -> Vec<Field> {
    let mut plain = Vec::new();
    while let Some(arg) = args.split_off_first() {
        let pair = (arg.text == "--set").then(|| args.split_off(..2)).flatten();
        plain.push(pair.map_or_else(|| arg.clone(), |pair| Field::join(pair, "=")));
    }
    plain
}

/// Runs the lines in their folder. If there are none to be had, the recipes are judged by their names.
fn run(sh: &mut Shell<'_, '_>, program: &str, words: &[&str], plan: Option<(PathBuf, Vec<String>)>) {
    match plan {
        Some((dir, lines)) => run_lines(sh, &dir, format!("{program} {}", words.join(" ")).trim_end(), &lines),
        None => words.iter().filter(|word| !word.contains('=')).for_each(|name| drop(by_name(sh, name))),
    }
}
