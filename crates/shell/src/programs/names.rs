//! Programs that print file names, which later commands act on.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths;
use bearing_model::{Entry, Facts};

use crate::options::Options;
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Origin, Stream};
use crate::wildcard::Patterns;

pub fn pwd(sh: &mut Shell<'_, '_>, _: &str, _: &[Field]) -> Stream {
    let cwd = sh.state.scope.cwd.clone();
    print(sh, [cwd])
}

pub fn realpath(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "--relative-to --relative-base");
    let resolves =
        if program == "readlink" { options.has("-f -e -m") } else { !options.has("--relative-to --relative-base") };
    let paths: Vec<_> = options.operands.iter().map(|name| sh.dir(name).filter(|_| resolves)).collect();
    print(sh, paths)
}

pub fn dirname(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let parent = |name: &str| match Path::new(name).parent() {
        Some(parent) if parent.as_os_str().is_empty() => ".".into(),
        parent => parent.unwrap_or(Path::new("/")).to_owned(),
    };
    print(sh, Options::read(args, "").operands.iter().map(|name| name.known().map(parent)))
}

pub fn basename(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-s --suffix");
    let (names, suffix) = match options.operands.as_slice() {
        [name, suffix] if !options.has("-a --multiple -s --suffix") => {
            (std::slice::from_ref(name), suffix.text.as_str())
        }
        names => (names, options.text("-s --suffix").unwrap_or_default()),
    };
    let last_part = |name: &Field| {
        let name = Path::new(name.known()?).file_name()?.to_str()?;
        Some(name.strip_suffix(suffix).unwrap_or(name).into())
    };
    print(sh, names.iter().map(last_part))
}

pub fn mktemp(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-p --suffix");
    let temp = options.value("-p --tmpdir").cloned().or_else(|| sh.scalar("TMPDIR")).unwrap_or_else(|| "/tmp".into());
    let folder = match options.operands.first() {
        Some(template) if !options.has("-t -p --tmpdir") => {
            sh.dir(template).and_then(|path| Some(path.parent()?.to_owned()))
        }
        _ => sh.dir(&temp),
    };
    let path = folder.map(|folder| folder.join(sh.state.fresh_name()));
    if let Some(path) = path.as_ref().filter(|_| sh.is_local() && options.has("-d --directory")) {
        sh.make_dir(path);
    }
    print(sh, [path])
}

/// One name a line, if all are known.
fn print(sh: &mut Shell<'_, '_>, names: impl IntoIterator<Item = Option<PathBuf>>) -> Stream {
    sh.state.status = Status::Presumed;
    let lines: Option<String> = names.into_iter().map(|name| Some(format!("{}\n", name?.display()))).collect();
    lines.map_or_else(Stream::unknown, Stream::literal)
}

pub fn ls(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-I --ignore --hide --sort -w -T");
    if sh.state.captured.is_none() || options.has("-l -n -R --recursive -g -o -s -i -F -p -m -Q") || !sh.is_local() {
        return Stream::unknown();
    }
    let operands = if options.operands.is_empty() { vec![".".into()] } else { options.operands.clone() };
    let Some(named) = operands.into_iter().map(|name| Some((sh.path(&name)?, name.text))).collect::<Option<Vec<_>>>()
    else {
        return Stream::unknown();
    };
    let secret = named.iter().any(|(path, _)| paths::is_secret_file(path));
    let (themselves, hidden) = (options.has("-d --directory"), options.has("-a --all -A --almost-all"));
    let ignored = Patterns::new(options.values("-I --ignore --hide"));
    let names_in = move |facts: &dyn Facts, (path, name): &(PathBuf, String)| match facts.entry(path) {
        Some(Entry::Dir) if !themselves => {
            let names = facts.list(path).into_iter().map(|name| name.to_string_lossy().into_owned());
            names.filter(|name| (hidden || !name.starts_with('.')) && !ignored.cover(Path::new(name))).collect()
        }
        entry => Vec::from_iter(entry.map(|_| name.clone())),
    };
    let mut listing = Stream::listing(move |facts| Some(named.iter().flat_map(|each| names_in(facts, each)).collect()));
    listing.origins.extend(secret.then_some(Origin::SecretNames));
    listing
}
