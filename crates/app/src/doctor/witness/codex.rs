//! Whether Codex trusts the hooks.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::converse;
use crate::doctor::{Check, Patient};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hook {
    command: Option<String>,
    source_path: PathBuf,
    enabled: bool,
    trust_status: String,
}

const TRUST: &str = "Start codex, and trust Bearing's hooks at \"Hooks need review\" or in /hooks";

/// Every hook that Codex would load here.
fn listed(cwd: &Path) -> Result<Vec<Hook>> {
    let client = json!({ "clientInfo": { "name": "bearing", "version": bearing_model::VERSION } });
    let requests = [
        json!({ "id": 1, "method": "initialize", "params": client }),
        json!({ "method": "initialized" }),
        json!({ "id": 2, "method": "hooks/list", "params": { "cwds": [cwd.to_string_lossy()] } }),
    ];
    let read = |output: BufReader<ChildStdout>| {
        let mut replies = output.lines().map_while(Result::ok).filter_map(|line| line.parse::<Value>().ok());
        let reply = replies.find(|reply| reply.get("id").is_some_and(|id| id == 2))?;
        Vec::<Hook>::deserialize(reply.pointer("/result/data/0/hooks")?).ok()
    };
    let requests: String = requests.iter().map(|request| format!("{request}\n")).collect();
    converse(Command::new("codex").arg("app-server").current_dir(cwd), &requests, read)
}

pub fn hooks(patient: &Patient<'_>) -> Result<Check> {
    let mut hooks = listed(&patient.context.cwd)?;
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
pub fn never_trusted(patient: &Patient<'_>) -> Option<Check> {
    let settings = fs::read_to_string(patient.locate(Path::new("~/config.toml"))).unwrap_or_default();
    (!settings.contains("hooks.json:pre_tool_use:"))
        .then(|| Check::fault("Codex skips the hooks, because they are not trusted", TRUST))
}
