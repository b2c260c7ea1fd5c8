//! Programs whose job is to start another. Adding one is one row.

use std::path::Path;

use super::{Model, builtins, shells, start};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::state::Machine;
use crate::value::{Field, Stream};

struct Launcher {
    programs: &'static str,
    /// The subcommands that launch; empty if the program always does.
    verbs: &'static str,
    valued: &'static str,
    /// Operands of its own before the command, such as a time limit.
    skips: usize,
}

const fn row(programs: &'static str, verbs: &'static str, valued: &'static str, skips: usize) -> Launcher {
    Launcher { programs, verbs, valued, skips }
}

static LAUNCHERS: &[Launcher] = &[
    row("sudo doas pkexec", "", "-u --user -g --group -h -p -D --chdir -U -T", 0),
    row("env", "", "-u --unset -C --chdir -S --split-string", 0),
    row("nohup setsid command builtin exec busybox chronic unbuffer noglob corepack cross-env shx", "", "-a", 0),
    row("nice ionice stdbuf caffeinate time xvfb-run retry", "", "-n -c -i -o -e -f -t -s --adjustment", 0),
    row("strace ltrace valgrind proxychains torsocks fakeroot", "", "-e -o -p -s", 0),
    row("timeout gtimeout", "", "-s --signal -k --kill-after", 1),
    row("flock", "", "-w --timeout -E", 1),
    row("taskset chrt gosu su-exec", "", "", 1),
    row("sshpass", "", "-p -f", 0),
    row("dotenv env-cmd", "", "-e -f -v --file", 0),
    row("npx bunx pnpx uvx", "", "-p --package --from --with --python -c --call -w --workspace", 0),
    row("uv", "run", "--with --python -p --project --directory --package --extra --group --env-file --from", 0),
    row(
        "poetry pipenv pdm hatch rye pipx pixi devbox volta dotenvx",
        "run",
        "-C --directory --spec -e -f --env-file --node",
        0,
    ),
    row("conda mamba micromamba", "run", "-n --name -p --prefix --cwd", 0),
    row("bundle asdf rbenv pyenv nodenv fnm lerna", "exec", "--scope --using", 0),
    row("mise", "exec x", "-C --cd", 0),
    row("direnv aws-vault chamber", "exec", "-d --duration", 1),
    row("rustup", "run", "", 1),
    row(
        "op doppler infisical railway",
        "run",
        "--env-file -p --project -c --config -e --env --environment -s --service",
        0,
    ),
    row("fly flyctl", "run", "-a --app", 0),
    row("heroku", "run", "-a --app -r --remote", 0),
    row("sail", "", "", 0),
    row("symfony", "php run", "", 0),
    row("ddev lando", "exec", "-s --service", 0),
];

fn find(program: &str) -> Option<&'static Launcher> {
    LAUNCHERS.iter().find(|launcher| listed(launcher.programs, program))
}

pub fn model(program: &str) -> Option<Model> {
    find(program).map(|_| launch as Model)
}

fn launch(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let Some(launcher) = find(program) else { return Stream::unknown() };
    let global = Options::leading(args, launcher.valued);
    let after_verb = match global.verb() {
        _ if launcher.verbs.is_empty() => None,
        ("tool", [run, rest @ ..]) if run.text == "run" => Some(Options::leading(rest, launcher.valued)),
        (verb, rest) if listed(launcher.verbs, verb) => Some(Options::leading(rest, launcher.valued)),
        ("pg:psql", rest) => return super::launch(sh, &[&["psql".into()], rest].concat()),
        ("console", _) if program == "symfony" => return super::launch(sh, &global.operands),
        ("ssh", rest) if program.starts_with("fly") => {
            let line = Options::read(rest, "-C --command").value("-C --command").cloned().unwrap_or_default();
            return shells::ssh(sh, "ssh", &[program.into(), if line.is_empty() { ":".into() } else { line }]);
        }
        _ => return super::unknown(sh, args),
    };
    let options = after_verb.as_ref().unwrap_or(&global);
    if program == "command" && options.has("-v -V") || program == "sudo" && options.has("-l -v --list") {
        return Stream::unknown();
    }
    let command = command_in(program, options, launcher.skips);
    let inner = |sh: &mut Shell<'_, '_>| {
        if listed("env sudo uv poetry conda", program) {
            sh.move_to([&global, options].iter().find_map(|options| options.value("-C -D --chdir --directory --cwd")));
        }
        let assignments = command.iter().take_while(|word| builtins::export(sh, word)).count();
        let line = options.value("-c --call -S --split-string").filter(|_| listed("npx env", program));
        match (command.get(assignments..).unwrap_or_default(), line) {
            (rest, Some(line)) => sh.child_script(&format!("{} {}", line.text, crate::options::quoted(rest))),
            ([flag, line], _) if flag.text == "-c" => sh.child_script(line),
            ([line], _) if line.contains(' ') && !line.starts_with(['/', '.']) => sh.child_script(line),
            ([], _) if program == "env" => start(sh, &["printenv".into()]),
            ([], _) if options.has("-i -s") && program == "sudo" => start(sh, &["sh".into()]),
            ([script, ..], _) if script.ends_with(".py") => {
                start(sh, &[&["python".into()], command.as_slice()].concat())
            }
            (words, _) => start(sh, words),
        }
    };
    match program {
        // These run in the present shell, so `command cd` still changes its folder.
        "command" | "builtin" => sh.enter("", inner),
        "heroku" => shells::on_machine(sh, Machine::Container([].into()), Path::new("/app"), inner),
        _ => sh.subshell(|sh| sh.enter("", inner)),
    }
    Stream::default()
}

fn command_in(program: &str, options: &Options, skips: usize) -> Vec<Field> {
    let operands = options.operands.as_slice();
    let dashes = operands.iter().position(|word| word.text == "--");
    let start = match dashes {
        Some(at) if at <= skips || program == "mise" => at + 1,
        _ => skips,
    };
    operands.get(start..).unwrap_or_default().to_vec()
}
