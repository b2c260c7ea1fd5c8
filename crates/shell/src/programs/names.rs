//! Programs that print file names, which later commands act on.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths;
use bearing_model::{Entry, Facts};

use crate::options::Options;
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Origin, Stream};

pub fn print(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-p");
    let first = options.operands.first();
    let name: Option<PathBuf> = match program {
        "ls" => return list(sh, &Options::read(args, "")),
        "pwd" => sh.state.scope.cwd.clone(),
        "mktemp" => temporary(sh, &options),
        "realpath" if !options.has("--relative-to") => first.and_then(|name| sh.dir(name)),
        "readlink" if options.has("-f -e -m") => first.and_then(|name| sh.dir(name)),
        "dirname" => first.and_then(Field::known).map(|name| match Path::new(name).parent() {
            Some(parent) if parent.as_os_str().is_empty() => ".".into(),
            parent => parent.unwrap_or(Path::new("/")).to_owned(),
        }),
        "basename" => first.and_then(Field::known).and_then(|name| {
            let name = Path::new(name).file_name()?.to_str()?;
            Some(options.operands.get(1).and_then(|suffix| name.strip_suffix(&suffix.text)).unwrap_or(name).into())
        }),
        _ => None,
    };
    sh.state.status = Status::Presumed;
    name.map_or_else(Stream::unknown, |name| Stream::literal(format!("{}\n", name.display())))
}

fn temporary(sh: &mut Shell<'_, '_>, options: &Options) -> Option<PathBuf> {
    let temp = options.value("-p --tmpdir").cloned().or_else(|| sh.scalar("TMPDIR")).unwrap_or_else(|| "/tmp".into());
    let folder = match options.operands.first() {
        Some(template) if !options.has("-t -p --tmpdir") => sh.dir(template)?.parent()?.to_owned(),
        _ => sh.dir(&temp)?,
    };
    let path = folder.join(sh.state.fresh_name());
    if sh.is_local() && options.has("-d --directory") {
        sh.make_dir(&path);
    }
    Some(path)
}

fn list(sh: &Shell<'_, '_>, options: &Options) -> Stream {
    if sh.state.captured.is_none() || options.has("-l -R -g -o -s -i -F -p") || !sh.is_local() {
        return Stream::unknown();
    }
    let operands = if options.operands.is_empty() { vec![".".into()] } else { options.operands.clone() };
    let Some(named) = operands.into_iter().map(|name| Some((sh.path(&name)?, name.text))).collect::<Option<Vec<_>>>()
    else {
        return Stream::unknown();
    };
    let secret = named.iter().any(|(path, _)| paths::is_secret_file(path));
    let (themselves, hidden) = (options.has("-d"), options.has("-a -A"));
    let names_in = move |facts: &dyn Facts, (path, name): &(PathBuf, String)| match facts.entry(path) {
        Some(Entry::Dir) if !themselves => {
            let names = facts.list(path).into_iter().map(|name| name.to_string_lossy().into_owned());
            names.filter(|name| hidden || !name.starts_with('.')).collect()
        }
        entry => Vec::from_iter(entry.map(|_| name.clone())),
    };
    let mut listing = Stream::listing(move |facts| Some(named.iter().flat_map(|each| names_in(facts, each)).collect()));
    listing.origins.extend(secret.then_some(Origin::SecretNames));
    listing
}
