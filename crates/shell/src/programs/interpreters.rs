//! Python, JavaScript and their kin: where the code is, and what its operations mean here.

use bearing_catalogue::{rules, sql};
use bearing_languages::code::{self, How, Language, Op, Part, Source, Word};
use bearing_model::Facts;

use super::{editors, launch, network, program_name, shells, tasks};
use crate::expand;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Body, Field, Origin, Stream};

/// Scripts that are a framework's command line, and have rows of their own in the catalogue.
const FRONT_ENDS: &str = "manage.py artisan console rails rake ace spark setup.py";

pub fn language(program: &str) -> Option<Language> {
    Some(match program {
        "python" | "pypy" => Language::Python,
        "node" | "deno" | "bun" | "tsx" | "ts-node" => Language::JavaScript,
        "ruby" => Language::Ruby,
        "perl" => Language::Perl,
        "php" => Language::Php,
        _ => return None,
    })
}

pub fn interpret(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let Some(language) = language(program) else { return Stream::unknown() };
    let (inline, valued) = match language {
        Language::Python => ("-c", "-c -W -X"),
        Language::JavaScript => {
            ("-e --eval -p --print", "-e --eval -p --print -r --require --import --loader --env-file")
        }
        Language::Ruby | Language::Perl => ("-e -E", "-e -E -I -r -M -i? -0? -F?"),
        Language::Php => ("-r", "-r -d"),
    };
    let options = Options::leading(args, valued);
    let given: Vec<&Field> = options.values(inline).collect();
    let code = match (given.as_slice(), options.operands.as_slice()) {
        ([], [module, ..]) if language == Language::Python && options.has("-m") => {
            return run_module(sh, module, &options);
        }
        ([], _) if options.has("--run") => return tasks::run_several(sh, program, &options.operands),
        ([], [verb, rest @ ..]) if program == "deno" && listed("run eval task", verb) => return deno(sh, verb, rest),
        ([], _) if options.has("--check --test -l -c -v -V") => return super::unknown(sh, &[]),
        ([], [script, ..]) if listed(FRONT_ENDS, program_name(script)) || script.contains("node_modules/.bin/") => {
            return launch(sh, &options.operands);
        }
        ([], [url, ..]) if url.starts_with("http") && url.contains("://") => {
            Stream::unknown().with_origin(Origin::Network(url.text.clone()))
        }
        ([], [script, ..]) if !script.starts_with('-') => agents_script(sh, script),
        ([], _) => std::mem::take(&mut sh.state.stdin),
        ([script], files) if options.has("-i") && !listed("python node", program) => {
            editors::edit_in_place(sh, &[script], files);
            return Stream::default();
        }
        ([script], files) if options.has("-p -n") && language != Language::JavaScript => {
            return super::filters::input(sh, files).scrambled().with_origin(Origin::Filter(script.text.clone()));
        }
        ([expression], _) if options.has("-p --print") && !expression.contains(';') => {
            Field::join([&"console.log(".into(), *expression, &")".into()], "").into()
        }
        (pieces, _) => Field::join(pieces.iter().copied(), "\n").into(),
    };
    if let Some(text) = shells::source_code(sh, &code) {
        sh.subshell(|sh| sh.enter("", |sh| code::scan(language, &text).into_iter().for_each(|op| perform(sh, op))));
    }
    super::unknown(sh, &options.operands)
}

fn run_module(sh: &mut Shell<'_, '_>, module: &str, options: &Options) -> Stream {
    match module {
        "json.tool" => super::filters::input(sh, options.verb().1).scrambled(),
        "django" => launch(sh, &[&["manage.py".into()], options.verb().1].concat()),
        _ => launch(sh, &options.operands),
    }
}

fn deno(sh: &mut Shell<'_, '_>, verb: &str, args: &[Field]) -> Stream {
    let operands = Options::leading(args, "").operands;
    match verb {
        "task" => tasks::run_several(sh, "deno", &operands),
        "eval" => interpret(sh, "node", &[&["-e".into()], operands.as_slice()].concat()),
        _ => interpret(sh, "node", &operands),
    }
}

/// A program on disk is read only if the agent wrote it: that is the same as giving its code inline.
fn agents_script(sh: &Shell<'_, '_>, script: &Field) -> Stream {
    let code = sh.read(script);
    let written_here = !matches!(code.body, Body::Deferred(_));
    let could_destroy = || {
        let text = code.code(&sh.world()).unwrap_or_default();
        ["rm", "unlink", "remove", "exec", "subprocess", "system", ".env"].iter().any(|word| text.contains(word))
    };
    // Asking whose file it is may start git, so the text is looked at first.
    if written_here || could_destroy() && sh.path(script).is_some_and(|path| sh.is_scratch(&path)) {
        code
    } else {
        Stream::unknown()
    }
}

fn perform(sh: &mut Shell<'_, '_>, op: Op) {
    match op {
        Op::Chdir(dir) => {
            let dir = field(sh, &dir);
            sh.move_to(Some(&dir));
        }
        Op::Delete { path, recursive } => {
            let names = fields(sh, &path);
            sh.delete_named(&names, recursive);
        }
        Op::Write { path, how } => {
            let names = fields(sh, &path);
            for path in sh.paths(&names) {
                match &how {
                    How::Literal(text) => sh.write(&path, Stream::literal(text.clone())),
                    How::Truncate => sh.write(&path, Stream::default()),
                    How::Computed => sh.write(&path, Stream::unknown()),
                    How::Append => sh.append(&path, Stream::unknown()),
                    How::Edit => sh.edit(&path, Vec::new()),
                }
            }
        }
        Op::Move { from, to } => transfer(sh, "mv", &from, &to),
        Op::Copy { from, to } => transfer(sh, "cp", &from, &to),
        Op::Print(Source::File(path)) => {
            let names = fields(sh, &path);
            names.iter().for_each(|name| sh.print(sh.read(name).scrambled()));
        }
        Op::Print(Source::Variable(name)) => {
            sh.print(sh.scalar(&name).unwrap_or_else(|| expand::unset(&name, "")).into())
        }
        Op::Print(Source::Environment) => sh.print(Stream::unknown().with_origin(Origin::Environment)),
        Op::Shell(code) => sh.subshell(|sh| {
            let temp = field(sh, &Part::Temp.into());
            sh.state.scope.export("TEMP_PATH", temp);
            sh.child_script(&code.to_string());
        }),
        Op::Exec(words) => {
            let words: Vec<Field> = words.iter().flat_map(|word| fields(sh, word)).collect();
            launch(sh, &words);
        }
        Op::Sql(statement) => sql::judge(&statement).into_iter().for_each(|found| sh.flag(found.rule, found.target)),
        Op::SqlOn { file, statement } => {
            let file = field(sh, &file);
            if let Some(found) = sql::judge(&statement).filter(|_| !super::databases::is_scratch_file(sh, &file)) {
                sh.flag(found.rule, found.target);
            }
        }
        Op::HttpDelete(url) => {
            let url = field(sh, &url);
            network::delete(sh, &url);
        }
        Op::RunDownloaded => sh.flag(&rules::download::RUN, ""),
    }
}

fn transfer(sh: &mut Shell<'_, '_>, program: &str, from: &Word, to: &Word) {
    let args = [vec!["--".into()], fields(sh, from), vec![field(sh, to)]].concat();
    super::copying::copy(sh, program, &args);
}

fn field(sh: &mut Shell<'_, '_>, word: &Word) -> Field {
    let mut joined = Field::default();
    for part in &word.0 {
        joined.push(&match part {
            Part::Text(text) => text.as_str().into(),
            Part::Glob(pattern) => Field { guess: Some(pattern.clone()), ..pattern.as_str().into() },
            Part::Variable(name) => sh.scalar(name).unwrap_or_else(|| expand::unset(name, &format!("${name}"))),
            Part::Temp => {
                let temp = sh.world().places().temp.first().cloned().unwrap_or_default();
                temp.join(sh.state.fresh_name()).as_path().into()
            }
            Part::Unknown => Field::unknown("$VALUE"),
        });
    }
    joined
}

/// A word's one value, or the files that its wildcards name.
fn fields(sh: &mut Shell<'_, '_>, word: &Word) -> Vec<Field> {
    let whole = field(sh, word);
    let has = |wanted: fn(&Part) -> bool| word.0.iter().any(wanted);
    let is_glob = has(|part| matches!(part, Part::Glob(_))) && !whole.contains('$') && sh.state.scope.cwd.is_some();
    if is_glob { sh.glob(&whole.pattern()) } else { vec![whole] }
}
