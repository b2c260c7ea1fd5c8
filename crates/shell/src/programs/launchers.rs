//! Programs whose job is to start another. Adding one is one row.

use super::{Model, shells, start, variables};
use crate::options::{Options, listed, quoted};
use crate::scope::Machine;
use crate::shell::Shell;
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
    row("sudo doas pkexec", "", "-u --user -g --group -h --host -p --prompt -D --chdir -C -R -r -t -T -U", 0),
    row("env", "", "-u --unset -C --chdir -S --split-string -P", 0),
    row("nohup setsid command builtin busybox chronic unbuffer noglob corepack cross-env shx", "", "", 0),
    row("valgrind torsocks fakeroot", "", "", 0),
    row("exec", "", "-a", 0),
    row("nice", "", "-n --adjustment", 0),
    row("ionice", "", "-c --class -n --classdata", 0),
    row("stdbuf", "", "-i --input -o --output -e --error", 0),
    row("caffeinate", "", "-t -w", 0),
    row("time gtime proxychains", "", "-f --format -o --output", 0),
    row("xvfb-run", "", "-e -f -n -p -s -w --server-args --server-num", 0),
    row("retry", "", "-t --times -d --delay", 0),
    row("strace ltrace", "", "-a -e -E -o -p -P -s -u", 0),
    row("timeout gtimeout", "", "-s --signal -k --kill-after", 1),
    row("flock", "", "-w --timeout -E", 1),
    row("taskset chrt gosu su-exec", "", "", 1),
    row("sshpass", "", "-p -f", 0),
    row("dotenv env-cmd", "", "-e -f -v --file", 0),
    row("npx bunx pnpx uvx", "", "-p --package --from --with --python -c --call -w --workspace", 0),
    row(
        "uv",
        "run",
        "--with -w --with-requirements --with-editable --python -p --project --directory --package --extra --group \
         --only-group --no-group --env-file --from --index --index-url",
        0,
    ),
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
    let after_verb = match (program, global.verb()) {
        // The Python program of this name has a verb, and the Node one has none.
        ("dotenv", ("run", rest)) => Some(rest),
        _ if launcher.verbs.is_empty() => None,
        (_, ("tool", [run, rest @ ..])) if run.text == "run" => Some(rest),
        (_, (verb, rest)) if listed(launcher.verbs, verb) => Some(rest),
        _ => return other_verb(sh, program, &global.operands),
    };
    let own = after_verb.map(|rest| Options::leading(rest, launcher.valued));
    let options = own.as_ref().unwrap_or(&global);
    if program == "command" && options.has("-v -V") || program == "sudo" && options.has("-l -v --list") {
        return Stream::unknown();
    }
    let dir = [&global, options].into_iter().find_map(|options| options.value("-C -D --chdir --directory --cwd"));
    let inner = |sh: &mut Shell<'_, '_>| {
        sh.move_to(dir.filter(|_| listed("env sudo uv poetry conda", program)));
        run(sh, program, options, command_in(program, options, launcher.skips));
    };
    match program {
        // These run in the present shell, so `command cd` still changes its folder.
        "command" | "builtin" => sh.enter("", inner),
        "heroku" => shells::on_machine(sh, Machine::Container([].into()), "/app", inner),
        _ => sh.subshell(|sh| sh.enter("", inner)),
    }
    Stream::default()
}

/// Verbs that start one particular program, and those that start none.
fn other_verb(sh: &mut Shell<'_, '_>, program: &str, words: &[Field]) -> Stream {
    let Some((verb, rest)) = words.split_first() else { return super::unknown(sh, &[]) };
    match (program, verb.text.as_str()) {
        ("heroku", "pg:psql") => super::launch(sh, &[&["psql".into()], rest].concat()),
        ("symfony", "console") => super::launch(sh, words),
        _ => super::unknown(sh, words),
    }
}

fn run(sh: &mut Shell<'_, '_>, program: &str, options: &Options, command: &[Field]) {
    let settings = command.iter().take_while(|word| word.text == "-" || variables::export_assignment(sh, word)).count();
    let line = options.value("-c --call -S --split-string").filter(|_| listed("npx env", program));
    let python = |sh: &mut Shell<'_, '_>, own: &[Field]| start(sh, &[&["python".into()], own, command].concat());
    match (command.get(settings..).unwrap_or_default(), line) {
        (rest, Some(line)) => sh.child_script(&format!("{} {}", line.text, quoted(rest))),
        ([flag, line], _) if listed("-c --command", flag) => sh.child_script(line),
        ([line], _) if line.contains(' ') && !line.starts_with(['/', '.']) => sh.child_script(line),
        ([], _) if program == "env" => start(sh, &["printenv".into()]),
        ([], _) if program == "sudo" && options.has("-i -s") => start(sh, &["sh".into()]),
        _ if program == "uv" && options.has("-m --module") => python(sh, &["-m".into()]),
        ([script, ..], _) if script.ends_with(".py") && settings == 0 => python(sh, &[]),
        (words, _) => start(sh, words),
    }
}

fn command_in<'a>(program: &str, options: &'a Options, skips: usize) -> &'a [Field] {
    let operands = options.operands.as_slice();
    let dashes = operands.iter().position(|word| word.text == "--");
    let start = match dashes {
        Some(at) if at <= skips || program == "mise" => at + 1,
        _ => skips,
    };
    operands.get(start..).unwrap_or_default()
}

pub fn watch(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    run_lines(sh, [&Field::join(&Options::leading(args, "-n --interval -q --equexit").operands, " ")])
}

/// Programs whose every operand is a command line.
pub fn several(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-p --prepare -s --setup --cleanup -w --warmup -r --runs -n --names -c");
    run_lines(sh, options.values("-p --prepare -s --setup --cleanup").chain(&options.operands))
}

/// `tmux` and `screen`, which start a command or have one typed in.
pub fn terminal(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-t -s -n -c -S -L -x -y -p");
    let words = options.operands.iter().skip(usize::from(program == "tmux"));
    let typed: Vec<Field> = words.filter(|word| !listed("Enter C-m stuff", word)).cloned().collect();
    if typed.len() > 1 && !listed("send-keys send", options.verb().0) {
        return super::launch(sh, &typed);
    }
    run_lines(sh, [&Field::join(&typed, " ")])
}

/// Programs that take a command line as the value of an option, or a command after `--`.
pub fn with_command(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-c --command --run -u -s -p");
    match options.after_dashes() {
        Some(command) => super::launch(sh, command),
        None => run_lines(sh, options.values("-c --command --run")),
    }
}

fn run_lines<'a>(sh: &mut Shell<'_, '_>, lines: impl IntoIterator<Item = &'a Field>) -> Stream {
    lines.into_iter().for_each(|line| sh.child_script(line));
    Stream::default()
}
