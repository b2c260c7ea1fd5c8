//! One host's process, from its command line to its answer.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Add;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_hosts::{Headless, Host, Request, Start, Tokens};
use bearing_journey::{Keyword, Reasoning};
use bearing_workspace::process::{End, Job};
use bearing_workspace::{IoContext, fired, store};

use super::vigil::Vigil;
use super::{Dispatched, Ending, Order, ready};
use crate::install::target::Target;
use crate::{Context, Refusal};

const MOST_LOGGED: usize = 4 << 20;

/// Runs a packet to its end. `is_stopped` is asked many times a second.
///
/// Nothing that the host started outlives this call. An error is Bearing's own, or a runner that names no such host.
pub fn dispatch(cx: &Context, order: &Order<'_>, is_stopped: &dyn Fn() -> bool) -> Result<Dispatched> {
    let (host, headless) = headless(&order.runner.host)?;
    let unstarted = |ending| Ok(Dispatched { ending, answer: String::new(), tokens: None, millis: 0 });
    let Some(program) = ready::program(host) else { return unstarted(Ending::Missing) };
    let level = match level(headless, order.runner.reasoning) {
        Ok(level) => level,
        Err(why) => return unstarted(Ending::Unavailable { why }),
    };

    // The output is unmasked, so its file has no name, and goes with Bearing however that ends.
    let scratch = tempfile::Builder::new().prefix("bearing-dispatch-").tempdir()?;
    let (prompt, output) = (scratch.path().join("prompt.md"), scratch.path().join("output"));
    fs::write(&prompt, mask(order.packet).as_bytes()).at(&prompt)?;
    let (stdout, printed) = (File::create(&output).at(&output)?, File::open(&output).at(&output)?);
    fs::remove_file(&output).at(&output)?;

    let home = Target::named(host.name)?.home(&cx.dirs).unwrap_or_default();
    let [prompt_file, folder, home] = [&prompt, scratch.path(), &home].map(Path::to_string_lossy);
    let (model, access) = (order.runner.model.as_deref(), order.access);
    let request = Request { model, level, access, prompt_file: &prompt_file, scratch: &folder, home: &home };
    let mut command = command(&program, order.folder, (headless.start)(&request))?;
    command.env(fired::DISPATCH, scratch.path());

    let report = fired::report_of(&cx.dirs, scratch.path().as_os_str());
    let mut vigil = Vigil::new(headless, &report, printed);
    let job =
        Job { stdin: File::open(&prompt)?.into(), stdout: Some(stdout), ..Job::new(command, order.limit, order.log) };
    let finished = job.run_until(&mut || vigil.must_cut() || is_stopped())?;

    vigil.catch_up();
    let hook_reported = report.exists();
    let _ = fs::remove_file(&report);
    let output = String::from_utf8_lossy(&vigil.output);
    store::open_to_append(order.log)?.write_all(mask(end_of(&output)).as_bytes()).at(order.log)?;
    let said = (headless.read)(&output);
    let cut = vigil.cut.filter(|_| finished.end == End::Interrupted);
    let ending = cut.unwrap_or_else(|| Ending::of(&finished, &said, &output, hook_reported));
    Ok(Dispatched {
        answer: said.answer.filter(|_| ending == Ending::Answered).map(|it| mask(&it).into_owned()).unwrap_or_default(),
        tokens: said.tokens.or_else(|| tokens_on_file(headless, &request, &output)),
        millis: finished.millis,
        ending,
    })
}

/// A host by its name or its title.
pub(crate) fn headless(name: &str) -> Result<(&'static Host, &'static Headless), Refusal> {
    let all = || bearing_hosts::ALL.into_iter().filter_map(|host| Some((host, host.headless?)));
    all().find(|(host, _)| [host.name, host.title].iter().any(|known| known.eq_ignore_ascii_case(name))).ok_or_else(
        || {
            let names: Vec<&str> = all().map(|(host, _)| host.name).collect();
            Refusal::new(
                format!("Bearing cannot start a host named `{name}`"),
                format!("Use one of {}", names.join(", ")),
            )
        },
    )
}

/// The host's highest level that is not above the wanted one.
fn level(headless: &Headless, wanted: Option<Reasoning>) -> Result<Option<&'static str>, String> {
    let Some(wanted) = wanted.filter(|_| !headless.levels.is_empty()) else { return Ok(None) };
    let fits = |level: &&str| Reasoning::named(level).is_some_and(|level| level <= wanted);
    let found = headless.levels.iter().copied().rfind(fits);
    found.map(Some).ok_or_else(|| format!("it has no reasoning level as low as `{wanted}`"))
}

fn command(program: &Path, folder: &Path, start: Start) -> Result<Command> {
    for (path, content) in &start.files {
        fs::write(path, content).at(Path::new(path))?;
    }
    let mut command = Command::new(program);
    // A host may believe PWD rather than its real folder.
    command.args(start.args).envs(start.variables).current_dir(folder).env("PWD", folder);
    // It is a fresh session, also when another agent's shell started Bearing.
    for name in bearing_hosts::ALL.iter().flat_map(|host| host.shell_markers).chain(&["CLAUDE_PROJECT_DIR"]) {
        command.env_remove(name);
    }
    Ok(command)
}

/// Whole lines only, because half a secret cannot be recognised.
fn end_of(output: &str) -> &str {
    match output.split_at(output.ceil_char_boundary(output.len().saturating_sub(MOST_LOGGED))) {
        ("", all) => all,
        (_, end) => end.split_once('\n').map_or("", |(_, lines)| lines),
    }
}

fn tokens_on_file(headless: &Headless, request: &Request<'_>, output: &str) -> Option<Tokens> {
    let usage = headless.usage.as_ref()?;
    let (folder, pattern) = (usage.find)(request, output)?;
    let files = glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(&folder))).ok()?;
    files.flatten().filter_map(|file| (usage.read)(&fs::read_to_string(file).ok()?)).reduce(Add::add)
}
