//! Programs that change files in place.

use bearing_languages::patch::{self, Change};
use bearing_model::Replacement;
use regex::bytes::RegexBuilder;

use super::{done, filters, search};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};

pub fn sed(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    // BSD's `-i` takes its suffix as the next argument, which is nearly always empty.
    let args: Vec<Field> = args.iter().filter(|arg| !arg.is_empty()).cloned().collect();
    let options = Options::read(&args, "-e --expression -f --file -i?");
    let mut scripts: Vec<&str> = options.values("-e --expression").map(|script| script.text.as_str()).collect();
    let mut files = options.operands.as_slice();
    if scripts.is_empty() && !options.has("-f --file") {
        let (script, rest) = options.verb();
        (scripts, files) = (vec![script], rest);
    }
    if options.has("-i --in-place") {
        edit_in_place(sh, &scripts, files);
        return done(sh);
    }
    let data = filters::input(sh, files);
    let swaps: Option<Vec<Replacement>> = scripts.iter().map(|script| substitution(script)).collect();
    let hides_values = |script: &&str| script.split(';').filter_map(substitution).any(|swap| hides_values(&swap));
    let basic = !options.has("-E -r --regexp-extended");
    match swaps {
        _ if scripts.iter().any(hides_values) => data.digested(),
        Some(swaps) if !options.has("-n") && swaps.iter().all(|swap| !swap.new.contains(['\\', '&'])) => data
            .map_lines(move |lines| {
                swaps
                    .iter()
                    .try_fold(lines.into_iter().map(Into::into).collect(), |lines, swap| substitute(lines, swap, basic))
            }),
        _ => data.scrambled(),
    }
    .with_origin(Origin::Filter(scripts.join("\n")))
}

fn substitute(lines: Vec<String>, swap: &Replacement, basic: bool) -> Option<Vec<String>> {
    let pattern = if basic { search::extended(&swap.old) } else { swap.old.clone() };
    let regex = RegexBuilder::new(&pattern).unicode(false).size_limit(1 << 20).build().ok()?;
    let replace = |line: String| {
        String::from_utf8_lossy(&regex.replace(line.as_bytes(), regex::bytes::NoExpand(swap.new.as_bytes())))
            .into_owned()
    };
    Some(lines.into_iter().map(replace).collect())
}

/// `s/=.*/=***/` and its variants.
fn hides_values(swap: &Replacement) -> bool {
    let Some((name, value)) = swap.old.rsplit_once('=') else { return false };
    let takes_all = [".*", ".+", ".\\+"].iter().any(|rest| value.trim_start_matches([')', '\\']).starts_with(rest));
    // `s/KEY=.*//` hides one value only.
    takes_all && (!name.contains(char::is_alphabetic) || name.contains(['[', '|']))
}

/// Edits files with `sed` or `perl` scripts, passing on what is known of the new text.
pub fn edit_in_place(sh: &mut Shell<'_, '_>, scripts: &[&str], files: &[Field]) {
    let unescaped = |text: String| text.replace('\\', "");
    let change =
        |script: &&str| match (substitution(script), script.strip_prefix('/').and_then(|rest| rest.strip_suffix("/d")))
        {
            (Some(swap), _) => Replacement { old: unescaped(swap.old), new: unescaped(swap.new) },
            (None, Some(deleted)) => Replacement { old: unescaped(deleted.to_owned()), new: String::new() },
            (None, None) => Replacement { old: String::new(), new: (*script).to_owned() },
        };
    let empties = scripts.iter().any(|script| listed("d 1,$d", script));
    for path in sh.paths(files) {
        if empties { sh.write(&path, Stream::default()) } else { sh.edit(&path, scripts.iter().map(change).collect()) }
    }
}

fn substitution(script: &str) -> Option<Replacement> {
    let mut rest = script.trim().strip_prefix('s')?.chars();
    let delimiter = rest.next().filter(char::is_ascii_punctuation)?;
    let protected = rest.as_str().replace(&format!("\\{delimiter}"), "\u{1}");
    let mut parts = protected.split(delimiter).map(|part| part.replace('\u{1}', &delimiter.to_string()));
    let swap = Replacement { old: parts.next()?, new: parts.next()? };
    (parts.count() == 1).then_some(swap)
}

pub fn patch(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-p --strip -i --input -d --directory -o -r -F");
    let text = match options.operands.first() {
        Some(envelope) if program != "patch" => envelope.clone().into(),
        _ => options
            .value("-i --input")
            .or(options.operands.get(1))
            .map_or_else(|| sh.state.stdin.clone(), |file| sh.read(file)),
    };
    sh.subshell(|sh| {
        sh.move_to(options.value("-d --directory"));
        match (options.operands.first().filter(|_| program == "patch"), text.code(&sh.world())) {
            _ if options.has("--dry-run -o") => {}
            _ if options.has("-R --reverse")
                && text.origins.iter().any(|origin| matches!(origin, Origin::Edits(_))) =>
            {
                sh.state.stdin = text;
                super::git::git(sh, "git", &["apply".into(), "-R".into()]);
            }
            (Some(file), _) => sh.paths(std::slice::from_ref(file)).iter().for_each(|path| sh.edit(path, Vec::new())),
            (None, Some(text)) => {
                apply_patch(sh, &text, options.value("-p --strip").and_then(|level| level.parse().ok()))
            }
            (None, None) => sh.state.surprises = true,
        }
    });
    done(sh)
}

pub fn apply_patch(sh: &mut Shell<'_, '_>, text: &str, strip: Option<usize>) {
    let files = patch::files_stripped(text, strip);
    let added = |path: &str| files.iter().any(|file| file.path == path && matches!(file.change, Change::Add(_)));
    for file in &files {
        let name = Field::from(file.path.as_str());
        let Some(path) = sh.path(&name) else { continue };
        match &file.change {
            Change::Add(content) => sh.write(&path, Stream::literal(content.clone())),
            // Deleting a file and adding it again is how a patch rewrites it.
            Change::Delete if added(&file.path) => {}
            Change::Delete => sh.delete_named(&[name], false),
            Change::Update(hunks) => sh.edit(&path, hunks.clone()),
        }
        if let Some(to) = file.moved_to.as_deref().and_then(|to| sh.path(&to.into())) {
            sh.rename(&path, &to);
        }
    }
}

/// Formatters and fixers, for the files that they are given by name.
pub fn rewrite(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "--config -c --config-path --ignore-path");
    let writes = match program {
        "black" | "isort" | "rustfmt" | "sd" => true,
        "ruff" => options.has("--fix") || options.verb().0 == "format",
        _ => options.has("-w --write --fix"),
    };
    let named = options.operands.iter().skip(if program == "sd" { 2 } else { 0 });
    let files: Vec<Field> = named.filter(|name| sh.entry(name).is_some() && !sh.is_dir(name)).cloned().collect();
    for path in sh.paths(&files).into_iter().filter(|_| writes && !options.has("--check --diff -p --preview")) {
        sh.edit(&path, Vec::new());
    }
    super::unknown(sh, args)
}

/// Editors, which an agent drives with a script.
pub fn open(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let mut files = Options::read(args, "-c --cmd -S -u").operands;
    files.retain(|name| !name.starts_with('+'));
    for path in sh.paths(&files) {
        sh.edit(&path, Vec::new());
    }
    Stream::unknown()
}
