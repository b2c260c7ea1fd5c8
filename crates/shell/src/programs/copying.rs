//! Programs that copy, move and link files.

use std::path::{Path, PathBuf};

use bearing_catalogue::rules;
use bearing_model::{Destination, Entry, Facts};

use super::archives::packed;
use super::done;
use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Field, Stream};
use crate::wildcard;
use crate::world::Made;

pub fn copy(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group");
    if program == "install" && options.has("-d --directory") {
        return super::files::create(sh, "mkdir", &options.operands);
    }
    let careful = options.has("-n --no-clobber -i --interactive -b --backup") && !options.has("-f --force")
        || options.value("--update").is_some_and(|when| when.starts_with("none"));
    let mut printed = Stream::default();
    for (source, target) in pairs(sh, &options) {
        let from = if program == "mv" { sh.entry_path(&source) } else { sh.path(&source) };
        match from {
            _ if careful && sh.world().entry(&target).is_some() => {}
            _ if target == Path::new("/dev/stdout") => printed.append(sh.read(&source)),
            Some(from) if program == "mv" => sh.rename(&from, &target),
            Some(from) => sh.copy(&from, &target),
            None => sh.write(&target, Stream::unknown()),
        }
    }
    done(sh);
    printed
}

/// Each source, with the path that it lands on.
fn pairs(sh: &Shell<'_, '_>, options: &Options) -> Vec<(Field, PathBuf)> {
    let folder = options.value("-t --target-directory");
    let all = options.operands.as_slice();
    let Some((last, sources)) = folder.map(|folder| (folder, all)).or(all.split_last()) else { return Vec::new() };
    let Some(target) = sh.path(last) else { return Vec::new() };
    let into = folder.is_some() || sources.len() > 1 || last.ends_with('/') || sh.is_dir(last);
    let landing = |source: &Field| match Path::new(&source.text).file_name() {
        _ if !into || options.has("-T --no-target-directory") || source.ends_with("/.") => Some(target.clone()),
        _ if source.guess.is_some() && !source.pattern().contains('/') => None,
        name => Some(name.map_or_else(|| target.clone(), |name| target.join(name))),
    };
    sources.iter().filter_map(|source| Some((source.clone(), landing(source)?))).collect()
}

pub fn link(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-t --target-directory -S --suffix");
    let named = options.operands.last().and_then(|name| sh.entry_path(name));
    let relinks = named.as_ref().is_some_and(|path| matches!(sh.world().entry(path), Some(Entry::Link { .. })));
    for (source, target) in pairs(sh, &options) {
        let target = named.clone().filter(|_| relinks).unwrap_or(target);
        if sh.remote().is_some() || sh.world().entry(&target).is_some() && !options.has("-f --force") {
            continue;
        }
        if !relinks {
            sh.write(&target, Stream::unknown());
        }
        match (options.has("-s --symbolic"), source.known(), sh.path(&source)) {
            (true, Some(text), _) => sh.state.files.set(&target, Made::Link(text.into())),
            (false, _, Some(original)) => sh.state.files.copy(&original, &target),
            _ => {}
        }
    }
    done(sh)
}

pub fn sync(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let valued = match program {
        "scp" => "-i -P -o -F -J -l -c -S",
        _ => "-e --rsh --exclude --include -f --filter --exclude-from --files-from --chmod --chown --port --rsync-path",
    };
    let options = Options::read(args, valued);
    let Some((last, sources)) = options.operands.split_last() else { return done(sh) };
    if program == "rsync" && options.has("-n --dry-run --list-only") {
        return Stream::unknown();
    }
    let deletes =
        options.has("--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded");
    let excluded = |path: &Path| is_excluded(&options, path);
    if let Some(remote_path) = on_other_machine(last) {
        let named: Vec<PathBuf> = sh.paths(sources).into_iter().filter(|path| !excluded(path)).collect();
        let origins = named.iter().flat_map(|path| packed(sh, path, &|file| !excluded(file))).collect();
        sh.disclose(&origins, Destination::Network);
        // A file sent to a home folder is being handed over; one sent to a system path replaces what runs there.
        let scratch = remote_path.starts_with("/tmp") || remote_path.starts_with("/var/tmp");
        if !scratch && (deletes || remote_path.starts_with('/') && !remote_path.starts_with("/home/")) {
            sh.flag(&rules::outside::REMOTE, &last.text);
        }
        return done(sh);
    }
    for (source, landing) in pairs(sh, &Options::of(&options.operands)) {
        let contents = program == "rsync" && (source.ends_with('/') || source.text == ".");
        let target = sh.path(last).filter(|_| contents).unwrap_or(landing);
        match sh.path(&source).filter(|_| on_other_machine(&source).is_none()) {
            Some(from) if sh.world().entry(&target) == Some(Entry::Dir) => {
                let keeps = options.has("--ignore-existing -b --backup");
                mirror(sh, &from, &target, &Mirror { deletes, keeps, excluded: &excluded });
            }
            Some(from) if options.has("--remove-source-files") => sh.rename(&from, &target),
            Some(from) => sh.copy(&from, &target),
            None if deletes => sh.delete(&target),
            None if sh.world().entry(&target) != Some(Entry::Dir) => sh.write(&target, Stream::unknown()),
            None => {}
        }
    }
    done(sh)
}

/// The path in `host:path`.
fn on_other_machine(name: &str) -> Option<&str> {
    name.split_once(':').filter(|(host, _)| !host.contains('/')).map(|(_, path)| path)
}

pub fn is_excluded(options: &Options, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    options
        .values("--exclude -x")
        .any(|pattern| wildcard::matches(pattern.trim_start_matches("./").trim_matches('/'), &name))
}

struct Mirror<'a> {
    deletes: bool,
    keeps: bool,
    excluded: &'a dyn Fn(&Path) -> bool,
}

fn mirror(sh: &mut Shell<'_, '_>, from: &Path, to: &Path, how: &Mirror<'_>) {
    let (wanted, present) = (sh.world().list(from), sh.world().list(to));
    if how.deletes {
        let extra = present.iter().filter(|name| wanted.binary_search(name).is_err()).map(|name| to.join(name));
        sh.delete_all(&extra.filter(|path| !(how.excluded)(path)).collect::<Vec<_>>());
    }
    for (from, to) in wanted.iter().map(|name| (from.join(name), to.join(name))) {
        match (sh.world().entry(&from), sh.world().entry(&to)) {
            _ if (how.excluded)(&from) || to.starts_with(&from) => {}
            (Some(Entry::Dir), Some(Entry::Dir)) => mirror(sh, &from, &to, how),
            (_, Some(_)) if how.keeps => {}
            _ => sh.copy(&from, &to),
        }
    }
}
