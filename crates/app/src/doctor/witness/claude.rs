//! What Claude Code says of Bearing's plugin, and of the file that holds a project's hooks.

use std::io;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::converse;
use crate::doctor::{Check, Patient};

#[derive(Deserialize)]
struct Plugin {
    id: String,
    enabled: bool,
}

pub fn plugins(patient: &Patient<'_>) -> Result<Check> {
    let read = |output| serde_json::Deserializer::from_reader(output).into_iter().next()?.ok();
    let mut command = Command::new("claude");
    command.args(["plugin", "list", "--json"]).current_dir(&patient.context.cwd);
    let plugins: Vec<Plugin> = converse(&mut command, "", read)?;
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

/// One invalid setting makes it discard the whole file, hooks included.
pub fn settings(patient: &Patient<'_>) -> Result<Check> {
    let mut command = Command::new("claude");
    // The variable keeps its doctor off the network.
    command.arg("doctor").current_dir(&patient.site.root).env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    let read = |output| io::read_to_string(output).ok().filter(|report| report.contains("Claude Code doctor"));
    let report = converse(&mut command, "", read)?;
    let file = patient.site.root.join(".claude/settings.json");
    let about_file = format!("- {} › ", file.display());
    let mut complaints = report.lines().filter_map(|line| line.strip_prefix(&about_file));
    let is_one_entry = |complaint: &str| ["ignored", "skipped", "removed"].iter().any(|word| complaint.contains(word));
    Ok(match complaints.find(|complaint| !is_one_entry(complaint)) {
        Some(complaint) => Check::fault(
            format!("Claude Code ignores all of {}, hooks included, because of {complaint}", file.display()),
            "Correct that setting",
        ),
        None => Check::good("Claude Code accepts the project's settings"),
    })
}
