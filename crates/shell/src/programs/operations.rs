//! What the operations of inline code mean here.

use std::path::Path;

use bearing_catalogue::{rules, sql};
use bearing_languages::code::{How, Op, Part, Source, Word};
use bearing_model::Facts;

use super::{Model, copying, databases, launch, network};
use crate::expand;
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};

pub fn perform(sh: &mut Shell<'_, '_>, op: Op) {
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
        Op::Move { from, to } => transfer(sh, copying::mv, &from, &to),
        Op::Copy { from, to } => transfer(sh, copying::cp, &from, &to),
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
            sh.make_dir(Path::new(&temp.text));
            sh.state.scope.export("TEMP_PATH", vec![temp]);
            // The code's own arguments show in the text as `${1}` and so on.
            sh.child("", sh.state.scope.arguments.to_vec(), |sh| sh.script(&code.to_string()));
        }),
        Op::Exec(words) => {
            let words: Vec<Field> = words.iter().flat_map(|word| fields(sh, word)).collect();
            launch(sh, &words);
        }
        Op::Sql(statement) => sql::judge(&statement).into_iter().for_each(|found| sh.flag(found.rule, found.target)),
        Op::SqlOn { file, statement } => {
            let file = field(sh, &file);
            if let Some(found) = sql::judge(&statement).filter(|_| !databases::is_scratch_file(sh, &file)) {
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

fn transfer(sh: &mut Shell<'_, '_>, program: Model, from: &Word, to: &Word) {
    let args = [vec!["-r".into(), "--".into()], fields(sh, from), vec![field(sh, to)]].concat();
    program(sh, "", &args);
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
