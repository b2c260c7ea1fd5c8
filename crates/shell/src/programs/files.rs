//! Programs that remove, create or overwrite the files that they are given.

use bearing_catalogue::{paths, rules};
use bearing_model::{Change, Effect};

use super::done;
use crate::options::{Options, unabbreviated};
use crate::shell::Shell;
use crate::value::{Field, Stream};

pub fn remove(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let args = unabbreviated(args, "--recursive");
    let options = Options::read(&args, if program == "shred" { "-n -s --iterations --size" } else { "" });
    let own_globs = matches!(program, "rimraf" | "del-cli");
    let mut names = options.operands.clone();
    if own_globs {
        names.extend(options.operands.iter().filter_map(Field::known).flat_map(|pattern| sh.glob(pattern)));
    }
    if !options.has("--help --version --dry-run") {
        sh.delete_named(&names, own_globs || options.has("-r -R --recursive"));
    }
    done(sh)
}

pub fn create(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    for name in Options::read(args, "-m -t -d -r --mode --date --reference").operands {
        match sh.path(&name) {
            Some(path) if program == "mkdir" => sh.make_dir(&path),
            Some(path) => sh.touch(&path),
            None => {}
        }
    }
    done(sh)
}

pub fn truncate(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-s --size -r --reference");
    let slight = options.value("-s --size").is_some_and(|size| size.starts_with(['+', '-', '>']));
    for path in sh.paths(&options.operands) {
        if slight { sh.edit(&path, Vec::new()) } else { sh.write(&path, Stream::default()) }
    }
    done(sh)
}

pub fn change_mode(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let is_option = |arg: &&Field| {
        arg.starts_with("--") || arg.starts_with('-') && arg.trim_matches(['-', 'R', 'v', 'f', 'c', 'h']).is_empty()
    };
    let recursive = args.iter().filter(is_option).any(|option| option.contains('R') || option.text == "--recursive");
    let operands: Vec<Field> = args.iter().filter(|arg| !is_option(arg)).cloned().collect();
    let Some((mode, names)) = operands.split_first() else { return done(sh) };
    let owner_digit = mode.chars().rev().nth(2).and_then(|digit| digit.to_digit(8));
    let still_runs = program != "chmod" || owner_digit.map_or(!mode.contains(['-', '=']), |digit| digit % 2 == 1);
    for path in sh.paths(names) {
        let vital = paths::is_system_root(&path) || sh.scalar("HOME").is_some_and(|home| path == home.text);
        if recursive && vital {
            sh.flag(&rules::outside::SYSTEM, path.to_string_lossy());
        } else if !still_runs && sh.remote().is_none() {
            sh.emit(Effect::Write { path, change: Change::Mode });
        } else if program == "chmod" && (owner_digit.is_some() || mode.contains('x')) && sh.remote().is_none() {
            sh.emit(Effect::MakeExecutable { path });
        }
    }
    done(sh)
}

pub fn tee(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "");
    let input = sh.state.stdin.clone();
    for path in sh.paths(&options.operands) {
        match (options.has("-a --append"), program) {
            (true, _) => sh.append(&path, input.clone()),
            (false, "tee") => sh.truncate_and_write(&path, input.clone()),
            (false, _) => sh.write(&path, input.clone()),
        }
    }
    done(sh);
    if program == "tee" { input } else { Stream::default() }
}

pub fn dd(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let operand = |key: &str| args.iter().find_map(|arg| arg.after(key));
    let input = operand("if=").map_or_else(|| sh.state.stdin.clone(), |name| sh.read(&name)).scrambled();
    let Some(output) = operand("of=") else { return input };
    let in_place = operand("conv=").is_some_and(|conversions| conversions.contains("notrunc"));
    match sh.path(&output) {
        Some(path) if in_place => sh.edit(&path, Vec::new()),
        Some(path) => sh.truncate_and_write(&path, input),
        None => {}
    }
    done(sh)
}

/// Key generators. What they write is the agent's own, and no secret of the owner's.
pub fn generate(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let (valued, outputs) = match program {
        "ssh-keygen" => ("-f -t -N -C -b -P -m -E -R -F -a", "-f"),
        "openssl" => ("-in -out -keyout", "-out -keyout"),
        _ => ("-o --output", "-o --output"),
    };
    let options = Options::read(args, valued);
    let given = |flag: &str| args.iter().any(|arg| arg.text == flag);
    if program == "ssh-keygen" && options.has("-l -y -R -F -e -i -p -c -L -B -Q -Y -H") {
        return Stream::unknown();
    }
    let written: Vec<Field> = options.values(outputs).cloned().collect();
    for path in sh.paths(&written) {
        sh.write(&path, Stream::unknown());
    }
    let shows_key =
        matches!(options.verb().0, "rsa" | "ec" | "pkey" | "base64") && !given("-pubout") && !given("-noout");
    match options.value("-in") {
        Some(input) if shows_key && written.is_empty() => sh.read(input).scrambled(),
        _ => Stream::unknown(),
    }
}

/// Programs that write a file system or a partition table.
pub fn format(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-t -L");
    let only_looks = match program {
        "wipefs" => !options.has("-a --all -o") || options.has("-n --no-act"),
        "parted" => {
            options.has("-l --list")
                || options.operands.iter().all(|word| word.starts_with('/') || word.text == "print")
        }
        "fdisk" | "sfdisk" | "sgdisk" => options.has("-l --list -p --print -d --dump"),
        _ => false,
    };
    for device in sh.paths(&options.operands).into_iter().filter(|path| !only_looks && paths::is_raw_device(path)) {
        sh.write(&device, Stream::unknown());
    }
    Stream::unknown()
}
