//! Programs that run shell text: given as an argument, on standard input or in a file.

use std::path::Path;

use bearing_catalogue::{paths, rules, secrets};
use bearing_model::{Destination, Facts};

use super::variables::{self, ShellOptions};
use super::{interpreters, program_name};
use crate::options::{Options, listed};
use crate::scope::{Machine, Scope};
use crate::shell::Shell;
use crate::state::Jump;
use crate::value::{Body, Field, Origin, Stream, downloaded_from};

/// Well-known generated scripts. They are long, clean up only after themselves, and are run all day.
const VENDORED: &str = "gradlew mvnw configure config.status libtool activate nvm.sh sdkman-init.sh conda.sh sail";

pub fn shell(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let (options, operands) = ShellOptions::read(args);
    let own_name = [Field::from(program)];
    let (code, name, arguments) = match operands.split_first() {
        _ if options.has('n') => return Stream::unknown(),
        Some((code, rest)) if options.has('c') => {
            (Stream::from(code.clone()), String::new(), if rest.is_empty() { &own_name } else { rest }.to_vec())
        }
        Some((file, _)) if !options.has('s') => (script_in(sh, file), identity(sh, file), operands.to_vec()),
        _ if sh.has_input() => (std::mem::take(&mut sh.state.stdin), String::new(), [&own_name, operands].concat()),
        _ => {
            // Some hosts then type into the open shell, with no hook.
            sh.at(program, |sh| sh.flag(&rules::unclear::OPEN_SHELL, program));
            return Stream::unknown();
        }
    };
    sh.child(&name, arguments, |sh| {
        options.apply(sh);
        run(sh, &code);
    });
    Stream::default()
}

fn run(sh: &mut Shell<'_, '_>, code: &Stream) {
    if let Some(text) = source_code(sh, code) {
        sh.script(&text);
    }
}

/// The text of code that is about to run, if it is known. Code from the network is reported instead.
pub fn source_code(sh: &mut Shell<'_, '_>, code: &Stream) -> Option<bearing_model::Text> {
    // A downloaded value inside a written-out command is data, unless it is the command.
    let written_out = matches!(&code.body, Body::Template(text) if !text.trim_start().starts_with(['$', '`']));
    if let Some(address) = downloaded_from(&code.origins).filter(|_| !written_out) {
        sh.flag(&rules::download::RUN, address);
        return None;
    }
    let text = code.code(&sh.world());
    sh.state.surprises |= text.is_none();
    text
}

fn script_in(sh: &Shell<'_, '_>, file: &Field) -> Stream {
    let code = sh.read(file);
    let on_disk = matches!(code.body, Body::Deferred(_));
    if on_disk && sh.path(file).is_some_and(|path| is_vendored(&sh.world(), &path)) { Stream::unknown() } else { code }
}

/// Whether a script belongs to a tool, and is no more the guard's business than a compiled program.
fn is_vendored(facts: &dyn Facts, path: &Path) -> bool {
    let places = facts.places();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let in_home = places.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
    listed(VENDORED, &name)
        || match (path.strip_prefix(&places.project), in_home) {
            (Ok(relative), _) => {
                relative.iter().any(|folder| listed("node_modules .venv venv", &folder.to_string_lossy()))
            }
            (_, Some(relative)) => relative.to_string_lossy().starts_with('.'),
            _ => ["/usr", "/bin", "/sbin", "/etc", "/opt", "/nix"].iter().any(|system| path.starts_with(system)),
        }
}

fn identity(sh: &Shell<'_, '_>, file: &Field) -> String {
    sh.path(file).map(|path| path.to_string_lossy().into_owned()).unwrap_or_default()
}

/// Runs a file by its path, as its first line says, and tells whether it could be read.
pub fn run_file(sh: &mut Shell<'_, '_>, file: &Field, args: &[Field]) -> bool {
    let code = script_in(sh, file);
    let Some(text) = source_code(sh, &code).filter(|text| !text.contains('\0')) else { return false };
    let first_line = text.trim_start_matches('\u{feff}').lines().next().and_then(|line| line.strip_prefix("#!"));
    let named =
        first_line.and_then(|line| line.split_whitespace().map(program_name).find(|word| !listed("env -S", word)));
    let arguments = [std::slice::from_ref(file), args].concat();
    match named.unwrap_or("sh") {
        "sh" | "bash" | "zsh" | "dash" | "ksh" => sh.child(&identity(sh, file), arguments, |sh| sh.script(&text)),
        other if interpreters::language(other).is_some() => drop(interpreters::interpret(sh, other, &arguments)),
        _ => return false,
    }
    true
}

/// `eval` and `source`, which run in the present shell.
pub fn in_place(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    match args.first() {
        _ if program == "eval" => sh.enter("", |sh| run(sh, &Field::join(args, " ").into())),
        Some(file) if paths::is_secret_file(&file.text) => load_settings(sh, file),
        Some(file) => {
            let (code, outer) = (script_in(sh, file), sh.state.scope.arguments.clone());
            let inherited = outer.get(1..).filter(|_| args.len() == 1).unwrap_or_default();
            sh.state.scope.arguments = [args, inherited].concat().into();
            sh.enter(&identity(sh, file), |sh| run(sh, &code));
            sh.state.jump = sh.state.jump.filter(|&jump| jump == Jump::Exit);
            sh.state.scope.arguments = outer;
        }
        None => {}
    }
    Stream::default()
}

/// Sources a dotenv file, keeping its secret values out of the model.
fn load_settings(sh: &mut Shell<'_, '_>, file: &Field) {
    let text = sh.path(file).and_then(|path| sh.world().read(&path)).unwrap_or_default();
    for line in text.lines().map(|line| line.trim().trim_start_matches("export ")) {
        match line.split_once('=') {
            Some((name, _)) if secrets::may_be_secret_line(line) => {
                let origins = [Origin::Variable(name.to_owned())].into();
                let values = vec![Field::unknown(&format!("${name}")).with_origins(origins)];
                sh.trace(&values);
                sh.state.scope.export(name, values);
            }
            _ => drop(variables::export_assignment(sh, &line.replace(['"', '\''], "").into())),
        }
    }
}

/// Shells whose language the guard does not read.
pub fn foreign(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let script = sh.read_or_stdin(args.iter().find(|arg| arg.ends_with(".ps1")));
    let fed = source_code(sh, &script).unwrap_or_default();
    sh.unclear(&format!("{} {fed}", Field::join(args, " ").text));
    Stream::unknown()
}

pub fn ssh(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    const VALUED: &str = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w";
    let options = Options::leading(args, VALUED);
    let (host, rest) = options.verb();
    let line = Field::join(&Options::leading(rest, VALUED).operands, " ");
    sh.disclose(&(&sh.state.stdin.origins | &line.origins), Destination::Network);
    let code = if line.is_empty() { std::mem::take(&mut sh.state.stdin) } else { line.into() };
    let code = source_code(sh, &code).unwrap_or_default();
    on_machine(sh, Machine::Remote(host.into()), "/home/user", |sh| sh.script(&code));
    Stream::default()
}

/// Runs something in a shell elsewhere, which shares nothing with this one but its input and output.
pub fn on_machine(sh: &mut Shell<'_, '_>, machine: Machine, cwd: &str, act: impl FnOnce(&mut Shell<'_, '_>)) {
    // Input is read here, before the files of this machine go out of sight.
    if let (Body::Deferred(_), Some(text)) = (&sh.state.stdin.body, sh.state.stdin.code(&sh.world())) {
        sh.state.stdin.body = Body::Literal(text);
    }
    sh.subshell(|sh| {
        sh.state.scope = Scope::fresh(machine, cwd.into());
        sh.enter("", act);
    });
}
