//! Asks a host whether it would run the hooks, where its files alone cannot tell.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Check, Patient};
use crate::install::recipe::Witness;

const LIMIT: Duration = Duration::from_secs(30);

pub fn ask(patient: &Patient<'_>, witness: Witness) -> Option<Check> {
    let answer = match witness {
        Witness::ClaudePlugins if patient.site.in_project => return None,
        Witness::ClaudePlugins => claude(patient),
        Witness::CodexHooks => codex(patient).or_else(|error| codex_has_no_trust(patient).ok_or(error)),
    };
    Some(answer.unwrap_or_else(|error| {
        let finding =
            format!("{} could not be asked whether it loads the hooks: {error:#}", patient.site.target.title());
        Check::warning(finding, "Put it on the PATH, and look again")
    }))
}

#[derive(Deserialize)]
struct ClaudePlugin {
    id: String,
    enabled: bool,
}

fn claude(patient: &Patient<'_>) -> Result<Check> {
    let read = |output| serde_json::Deserializer::from_reader(output).into_iter().next()?.ok();
    let plugins: Vec<ClaudePlugin> = converse(patient, "claude", &["plugin", "list", "--json"], "", read)?;
    let on = plugins.iter().filter(|plugin| plugin.enabled && plugin.id.starts_with("bearing@"));
    Ok(match on.map(|plugin| plugin.id.as_str()).collect::<Vec<_>>().as_slice() {
        [] => Check::fault(
            "Claude Code does not load the plugin",
            "Run: claude plugin enable bearing@skills-dir. If it knows no such plugin, update Claude Code",
        ),
        [id] => Check::good(format!("Claude Code loads the plugin as {id}")),
        ids => Check::fault(
            format!("Claude Code loads the plugin twice, as {}", ids.join(" and ")),
            "Remove one with: claude plugin uninstall ID",
        ),
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CodexHook {
    command: Option<String>,
    source_path: PathBuf,
    enabled: bool,
    trust_status: String,
}

const TRUST: &str = "Start codex, and trust Bearing's hooks at \"Hooks need review\" or in /hooks";

fn codex(patient: &Patient<'_>) -> Result<Check> {
    let client = json!({ "clientInfo": { "name": "bearing", "version": bearing_model::VERSION } });
    let requests = [
        json!({ "id": 1, "method": "initialize", "params": client }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [patient.context.cwd.to_string_lossy()] } }),
    ];
    let read = |output: BufReader<ChildStdout>| {
        let mut replies = output.lines().map_while(Result::ok).filter_map(|line| line.parse::<Value>().ok());
        let reply = replies.find(|reply| reply.get("id").is_some_and(|id| id == 2))?;
        Vec::<CodexHook>::deserialize(reply.pointer("/result/data/0/hooks")?).ok()
    };
    let requests: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let mut hooks = converse(patient, "codex", &["app-server"], &requests, read)?;
    let file = patient.site.hook_file().and_then(|path| path.canonicalize().ok());
    hooks.retain(|hook| hook.command.as_ref().is_some_and(|command| command.contains("bearing-hook-codex")));
    hooks.retain(|hook| hook.source_path.canonicalize().ok() == file);
    let untrusted = hooks.iter().filter(|hook| hook.trust_status != "trusted").count();
    Ok(if hooks.is_empty() {
        let fix = "Start codex here: it asks to trust the project, or warns about its hooks file";
        Check::fault("Codex does not load the hooks", fix)
    } else if untrusted > 0 {
        Check::fault(
            format!("Codex skips {untrusted} of the {} hooks, because they are not trusted", hooks.len()),
            TRUST,
        )
    } else if hooks.iter().any(|hook| !hook.enabled) {
        Check::fault("Some of the hooks are disabled in Codex", "Start codex, and enable them in /hooks")
    } else {
        Check::good("Codex trusts the hooks")
    })
}

/// Only Codex can say that a trust is still valid, but its settings show that there never was one.
fn codex_has_no_trust(patient: &Patient<'_>) -> Option<Check> {
    let settings = fs::read_to_string(patient.locate(Path::new("~/config.toml"))).unwrap_or_default();
    (!settings.contains("hooks.json:pre_tool_use:"))
        .then(|| Check::fault("Codex skips the hooks, because they are not trusted", TRUST))
}

/// Keeps the program's input open until it has answered, because a server quits when that closes.
fn converse<T: Send + 'static>(
    patient: &Patient<'_>,
    program: &str,
    args: &[&str],
    input: &str,
    read: fn(BufReader<ChildStdout>) -> Option<T>,
) -> Result<T> {
    let mut command = Command::new(program);
    command.args(args).current_dir(&patient.context.cwd);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().with_context(|| format!("`{program}` did not start"))?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read(BufReader::new(stdout))));
    let answer = stdin.write_all(input.as_bytes()).ok().and_then(|()| receiver.recv_timeout(LIMIT).ok().flatten());
    drop(stdin);
    child.kill().and_then(|()| child.wait())?;
    answer.with_context(|| format!("`{program} {}` gave no answer", args.join(" ")))
}
