//! Named tasks: package scripts, and `make` and `just` recipes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bearing_catalogue::programs;
use bearing_languages::recipes;
use bearing_model::{Facts, Replacement, Text};

use super::{interpreters, launch};
use crate::options::{Options, listed, quoted};
use crate::shell::Shell;
use crate::value::{Field, Stream};
use crate::wildcard;

const VALUED: &str =
    "--prefix -C --dir --cwd -d --working-dir -w --workspace --filter -F --package -c --call --loglevel";
/// Verbs that these programs keep for themselves, whatever scripts there are.
const OWN_VERBS: &str = "install i ci add remove rm uninstall update up upgrade publish pack link list ls why outdated \
                         audit init create info view config cache store version login whoami require dump-autoload";

pub fn package_manager(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    // pnpm's `-w` is a switch.
    let valued = if program == "npm" { VALUED.to_owned() } else { VALUED.replace(" -w ", " ") };
    let global = Options::leading(args, &valued);
    let all = Options::read(args, &valued);
    sh.subshell(|sh| {
        sh.move_to(all.value("--prefix -C --dir --cwd -d --working-dir"));
        let (mut verb, mut rest) = global.verb();
        let mut workspace = all.value("-w --workspace --filter -F").map(|name| name.text.as_str());
        if let ("workspace", [name, next, later @ ..]) = (verb, rest) {
            (workspace, verb, rest) = (Some(name.text.as_str()), next, later);
        }
        let everywhere = all.has("-r --recursive --workspaces").then_some("*");
        let own = Options::leading(rest, &valued);
        let (name, extra) = match verb {
            "exec" | "x" | "dlx" => return launch(sh, &[&["npx".into()], rest].concat()),
            "pkg" => return edit_manifest(sh, &own),
            "run" | "run-script" | "rum" => own.verb(),
            "t" | "tst" => ("test", rest),
            _ if verb.is_empty() && program == "bun" => return interpreters::interpret(sh, program, args),
            _ if verb.is_empty() || listed(OWN_VERBS, verb) => return super::unknown(sh, &[]),
            _ => (verb, rest),
        };
        // npm keeps options for itself unless they follow `--`.
        let is_passed = |(at, word): &(usize, &Field)| {
            let after_dashes = extra.iter().take(*at).any(|word| word.text == "--");
            word.text != "--" && (program != "npm" || after_dashes || !word.starts_with('-'))
        };
        let extra: Vec<Field> = extra.iter().enumerate().filter(is_passed).map(|(_, word)| word.clone()).collect();
        let manifest = if program == "composer" { "composer.json" } else { "package.json" };
        if name.is_empty() || run_script(sh, manifest, workspace.or(everywhere), name, &extra) {
            return Stream::unknown();
        }
        let command = [&[name.into()], extra.as_slice()].concat();
        match program {
            "bun" if name.contains('.') => interpreters::interpret(sh, program, &command),
            "yarn" | "pnpm" | "bun" if programs::task(name).is_none() => launch(sh, &command),
            _ if program == "npm" && !verb.starts_with("ru") => Stream::unknown(),
            _ => by_name(sh, name),
        }
    })
}

/// npm and its kin also take any option from a variable.
pub fn is_dry_run(sh: &Shell<'_, '_>, program: &str) -> bool {
    let is_on = |name| sh.scalar(name).is_some_and(|value| listed("true 1", &value));
    listed("npm pnpm", program) && ["npm_config_dry_run", "NPM_CONFIG_DRY_RUN"].into_iter().any(is_on)
}

/// Programs that take script names, perhaps with wildcards.
pub fn run_several(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let manifest = if program == "deno" { "deno.json" } else { "package.json" };
    for name in Options::read(args, "--filter -F").operands.iter().filter(|name| name.text != "run") {
        if !run_script(sh, manifest, (program == "turbo").then_some("*"), name, &[]) {
            by_name(sh, name);
        }
    }
    Stream::unknown()
}

/// A task whose body cannot be read is judged by its name.
fn by_name(sh: &mut Shell<'_, '_>, name: &str) -> Stream {
    if let Some(rule) = programs::task(name) {
        sh.flag(rule, name);
    }
    super::unknown(sh, &[])
}

/// Runs the scripts that the name fits, with their `pre` and `post` scripts, and says whether there were any.
fn run_script(sh: &mut Shell<'_, '_>, manifest: &str, workspace: Option<&str>, name: &str, extra: &[Field]) -> bool {
    let Some((root, text)) = nearest(sh, &[manifest]) else { return false };
    let packages = workspace.map_or_else(|| vec![(root.clone(), text)], |wanted| workspaces(sh, &root, wanted));
    let mut found = false;
    for (dir, text) in packages {
        let scripts: BTreeMap<String, String> = recipes::package_scripts(&text);
        for script in
            scripts.keys().filter(|script| *script == name || name.contains('*') && wildcard::matches(name, script))
        {
            found = true;
            for (step, extra) in
                [(format!("pre{script}"), &[] as &[Field]), (script.clone(), extra), (format!("post{script}"), &[])]
            {
                if let Some(body) = scripts.get(&step) {
                    run_lines(sh, &dir, &step, &[format!("{body} {}", quoted(extra))]);
                }
            }
        }
    }
    found
}

/// The packages in a monorepo's usual places whose folder or name fits.
fn workspaces(sh: &Shell<'_, '_>, root: &Path, wanted: &str) -> Vec<(PathBuf, Text)> {
    let world = sh.world();
    let wanted = wanted.trim_start_matches("./").trim_matches('.');
    let inside = |dir: &Path| world.list(dir).into_iter().map(|name| dir.join(name)).collect::<Vec<_>>();
    let groups = ["", "packages", "apps", "services", "libs"].map(|group| root.join(group));
    let packages = groups
        .iter()
        .flat_map(|group| inside(group))
        .filter_map(|dir| Some((world.read(&dir.join("package.json"))?, dir)));
    let fits = |(text, dir): &(Text, PathBuf)| {
        wanted.contains('*') || dir.ends_with(wanted) || text.contains(&format!("{wanted}\","))
    };
    packages.filter(fits).map(|(text, dir)| (dir, text)).collect()
}

/// The nearest folder at or above this one that has one of the files, and that file's text.
fn nearest(sh: &Shell<'_, '_>, names: &[&str]) -> Option<(PathBuf, Text)> {
    let here = sh.path(&".".into()).filter(|_| sh.remote().is_none())?;
    here.ancestors()
        .find_map(|dir| Some((dir.to_owned(), names.iter().find_map(|name| sh.world().read(&dir.join(name)))?)))
}

fn run_lines(sh: &mut Shell<'_, '_>, dir: &Path, task: &str, lines: &[String]) {
    sh.child(&format!("{}/{}", dir.display(), task.replace('/', " ")), vec!["sh".into()], |sh| {
        if sh.is_local() {
            sh.state.scope.cwd = Some(dir.to_owned());
        }
        for line in lines {
            sh.subshell(|sh| sh.script(line));
        }
    });
}

/// `npm pkg set` and `npm pkg delete`.
fn edit_manifest(sh: &mut Shell<'_, '_>, options: &Options) -> Stream {
    let (verb, settings) = options.verb();
    let Some((dir, text)) = nearest(sh, &["package.json"]).filter(|_| listed("set delete", verb)) else {
        return Stream::unknown();
    };
    let scripts = recipes::package_scripts(&text);
    let change = |setting: &Field| {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let name = key.strip_prefix("scripts.")?;
        let old = scripts.get(name).map(|body| format!("{name:?}: {body:?}")).unwrap_or_default();
        // The entry's place is kept, so that the text is still JSON.
        let name = if verb == "delete" { "" } else { name };
        Some(Replacement { old, new: format!("{name:?}: {value:?}") })
    };
    sh.edit(&dir.join("package.json"), settings.iter().filter_map(change).collect());
    Stream::default()
}

pub fn recipe(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let is_just = program == "just";
    let options = match is_just {
        true => Options::leading(args, "-f --justfile -d --working-directory"),
        false => Options::read(args, "-f --file --makefile -C --directory -I -o -W"),
    };
    if options.has("-n --dry-run --just-print --recon -q --question --list --show --summary") {
        return Stream::unknown();
    }
    sh.subshell(|sh| {
        sh.move_to(options.value("-C --directory"));
        let words: Vec<&str> = options
            .operands
            .iter()
            .map(|word| word.text.as_str())
            .filter(|word| is_just || word.parse::<u32>().is_err())
            .collect();
        let here = sh.path(&".".into()).filter(|_| sh.remote().is_none());
        let file = match options.value("-f --file --makefile --justfile") {
            Some(file) => here.zip(sh.read(file).code(&sh.world())),
            None if is_just => nearest(sh, &["justfile", "Justfile", ".justfile"]),
            None => nearest(sh, &["GNUmakefile", "makefile", "Makefile"]).filter(|(dir, _)| Some(dir) == here.as_ref()),
        };
        let overrides: Vec<(&str, &str)> = words.iter().filter_map(|word| word.split_once('=')).collect();
        let targets: Vec<&str> = words.iter().copied().filter(|word| !word.contains('=')).collect();
        let lines =
            |text: &str| if is_just { recipes::just(text, &words) } else { recipes::make(text, &targets, &overrides) };
        match file.and_then(|(dir, text)| Some((dir, lines(&text)?))) {
            Some((dir, lines)) => run_lines(sh, &dir, format!("{program} {}", words.join(" ")).trim_end(), &lines),
            None => targets.iter().for_each(|target| drop(by_name(sh, target))),
        }
    });
    super::unknown(sh, &[])
}
