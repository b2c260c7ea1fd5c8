//! `tar` and `zip`.

use std::path::Path;

use bearing_catalogue::paths;
use bearing_model::{Effect, Facts, Layer};

use super::copying::is_excluded;
use super::done;
use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Field, Origin, Origins, Stream};

/// What an archive or an upload of the path would hold, as far as secrets go: the path, and the files right in it.
pub fn packed(sh: &Shell<'_, '_>, path: &Path, wanted: &dyn Fn(&Path) -> bool) -> Origins {
    let inside = sh.world().list(path).into_iter().map(|name| path.join(name));
    let secrets = inside.filter(|file| paths::is_secret_file(file) && wanted(file)).map(Origin::File);
    secrets.chain(sh.read_path(path).origins).collect()
}

pub fn archive(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let mut args = args.to_vec();
    if let Some(first) = args.first_mut().filter(|first| program == "tar" && !first.starts_with('-')) {
        first.text.insert(0, '-');
    }
    let options =
        Options::read(&args, if program == "tar" { "-f --file -C --directory --exclude -T -X" } else { "-x -d" });
    let (archive, members) = match program {
        "zip" => options.operands.split_first().map_or((None, [].as_slice()), |(archive, rest)| (Some(archive), rest)),
        "tar" if options.has("-c --create") => (options.value("-f --file"), options.operands.as_slice()),
        "tar" if options.has("-x --extract") => return extract(sh, &options),
        _ => return super::unknown(sh, &[]),
    };
    let members = sh.subshell(|sh| {
        sh.move_to(options.value("-C --directory"));
        sh.paths(members)
    });
    let wanted = |path: &Path| !is_excluded(&options, path);
    let origins = members.iter().filter(|path| wanted(path)).flat_map(|path| packed(sh, path, &wanted)).collect();
    let content = Stream { origins, ..Stream::unknown() };
    let kept = archive.and_then(|name| sh.path(name)).filter(|path| !path.starts_with("/dev"));
    let mut moved = Vec::new();
    for member in members.iter().filter(|_| options.has(if program == "tar" { "--remove-files" } else { "-m --move" }))
    {
        match &kept {
            // Modelled as a move into the archive, so that deleting the archive is seen to lose the files.
            Some(archive) => moved.push((member, archive.join(member.file_name().unwrap_or_default()))),
            None => sh.delete(member),
        }
    }
    match archive.filter(|name| name.text != "-").map(|name| sh.path(name)) {
        None => return content,
        Some(Some(path)) if program == "zip" => sh.append(&path, content),
        Some(Some(path)) => sh.write(&path, content),
        Some(None) => {}
    }
    for (member, inside) in moved {
        sh.rename(member, &inside);
    }
    done(sh)
}

/// What an archive holds is known only if `git archive` made it: unpacked in place, it undoes the edits there.
fn extract(sh: &mut Shell<'_, '_>, options: &Options) -> Stream {
    let archive = options.value("-f --file").map_or_else(|| sh.state.stdin.clone(), |name| sh.read(name));
    let into = sh.path(options.value("-C --directory").unwrap_or(&".".into()));
    let replaced = archive.origins.into_iter().filter_map(|origin| match origin {
        Origin::Archive { made_in, member } if Some(&made_in) == into.as_ref() => Some(member),
        _ => None,
    });
    let paths: Vec<_> = replaced.collect();
    if !paths.is_empty() && !options.has("-k --keep-old-files --skip-old-files -O --to-stdout") {
        sh.emit(Effect::Discard { paths, layer: Layer::Unstaged });
    }
    super::unknown(sh, &[])
}
