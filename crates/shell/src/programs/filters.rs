//! Programs that print what they read, whole or in part.

use bearing_catalogue::secrets;

use super::Model;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Origin, Stream};

pub fn model(program: &str) -> Option<Model> {
    Some(match program {
        "cat" => cat,
        "head" | "tail" | "sort" | "uniq" | "tac" => select,
        "cut" => cut,
        "tr" => translate,
        "awk" | "gawk" | "mawk" | "jq" | "yq" => query,
        "less" | "more" | "bat" | "batcat" | "nl" | "rev" | "fold" | "fmt" | "column" | "paste" | "pr" | "expand"
        | "iconv" | "strings" | "xxd" | "od" | "hexdump" | "base64" | "base32" | "diff" | "sdiff" | "comm" | "join"
        | "envsubst" | "gzip" | "gunzip" | "zcat" | "pv" | "shuf" => reshape,
        _ => return None,
    })
}

/// The named files in a row, or else standard input.
pub fn input(sh: &Shell<'_, '_>, files: &[Field]) -> Stream {
    if files.is_empty() {
        return sh.state.stdin.clone().attached();
    }
    let mut parts: Vec<Stream> = files.iter().map(|file| sh.read(file)).collect();
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let origins = parts.iter().flat_map(|part| part.origins.clone()).collect();
    let joined = Stream::deferred(move |facts| parts.iter().map(|part| Some(part.code(facts)?.to_string())).collect());
    Stream { origins, ..joined }
}

fn cat(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    sh.state.status = Status::Presumed;
    input(sh, &Options::read(args, "").operands)
}

fn reshape(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, if program == "base64" { "-w" } else { "" });
    let data = input(sh, &options.operands).scrambled();
    let silent = program == "diff" && options.has("-q --brief")
        || listed("gzip gunzip", program) && !options.operands.is_empty() && !options.has("-c --stdout");
    if silent { data.digested() } else { data }
}

/// Which lines come out depends on order and count, so all of them are assumed to.
fn select(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options =
        Options::read(args, if program == "sort" { "-o --output -k -t -S -T" } else { "-n -c --lines --bytes" });
    let data = input(sh, &options.operands);
    if let Some(path) = options.value("-o --output").and_then(|name| sh.path(name)) {
        sh.write(&path, data.scrambled());
        return Stream::default();
    }
    // Part of a text is not text that the agent wrote out, however well it is known.
    let origins = data.origins.clone();
    Stream { origins, ..Stream::deferred(move |facts| Some(data.text(facts)?.to_string())) }
}

fn cut(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-d -f -c -b --delimiter --fields --characters");
    let data = input(sh, &options.operands);
    let delimiter = options.value("-d --delimiter").map_or("\t", |delimiter| delimiter.text.as_str()).to_owned();
    let field = options.value("-f --fields").and_then(|field| field.parse::<usize>().ok()?.checked_sub(1));
    let skipped =
        options.value("-c -b").and_then(|range| range.strip_suffix('-')?.parse::<usize>().ok()?.checked_sub(1));
    match (field, skipped) {
        (Some(0), _) if delimiter == "=" => data.digested(),
        (Some(field), _) => data.map_each(move |line| line.split(&delimiter).nth(field).unwrap_or(line).to_owned()),
        (_, Some(skipped)) => data.map_each(move |line| line.chars().skip(skipped).collect()),
        _ => data.scrambled(),
    }
}

fn translate(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let data = input(sh, &[]);
    match args {
        [flag, set] if flag.text == "-d" && !set.contains(['-', '[']) => {
            let unwanted = set.replace("\\r", "\r").replace("\\n", "\n");
            data.map_each(move |line| line.replace(|character| unwanted.contains(character), ""))
        }
        [from, to] if from.text == "\\n" && listed("\\0 \\000", &to.replace(' ', "\\0")) => data,
        _ => data.scrambled(),
    }
}

/// `awk`, `jq` and `yq`: a script, and then files.
fn query(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let is_awk = program.ends_with("awk");
    let options = Options::read(args, if is_awk { "-F -v -i" } else { "-o -p --indent" });
    let (script, files) = options.verb();
    let files: Vec<Field> =
        files.iter().filter(|name| sh.entry(name).is_some() || name.contains(['.', '/'])).cloned().collect();
    let data = if options.has("-n --null-input") { Stream::unknown() } else { input(sh, &files) };
    if options.has("-i --inplace --in-place") {
        for path in sh.paths(&files) {
            sh.edit(&path, Vec::new());
        }
        return Stream::default();
    }
    if !is_awk {
        return queried(data, script).with_origin(Origin::Filter(script.to_owned()));
    }
    let only_column = script
        .trim_matches(['{', '}', ' ', ';'])
        .strip_prefix("print $")
        .and_then(|column| column.parse::<usize>().ok());
    let by_name = options.value("-F").is_some_and(|separator| separator.text == "=");
    let shows_values = script.replace("length($2)", "").replace("($2", "").contains("$2") || script.contains("$0");
    match only_column.and_then(|column| column.checked_sub(1)) {
        _ if by_name && script.contains("$1") && !shows_values => data.digested(),
        _ if !script.contains(['$', '/']) && script.contains("END") => data.digested(),
        Some(column) if !options.has("-F") => {
            data.map_each(move |line| line.split_whitespace().nth(column).unwrap_or_default().to_owned())
        }
        _ => data.scrambled(),
    }
}

/// A JSON query shows no secret if it asks for key names, or for one plain field.
fn queried(data: Stream, filter: &str) -> Stream {
    let last = filter.rsplit('|').next().unwrap_or_default().trim();
    let field = last.rsplit('.').next().unwrap_or_default();
    let plain = listed("name names version type namespace client_email project_id", field)
        && !secrets::is_secret_variable(field);
    let counts = ["keys", "length", "has("].iter().any(|word| last.starts_with(word));
    if plain || counts { data.digested() } else { data.scrambled() }
}
