//! A subagent for each assurance role, made from its brief and the host's `install/agent.md` or `install/agent.toml`.

use std::path::Path;

use anyhow::Result;
use bearing_journey::{Keyword, Role};

use super::target::{Files, PRIVATE, fill};

/// Empty for a host that has no template.
pub fn definitions(plugin: &Files) -> Result<Files> {
    let mut agents = Files::new();
    for extension in ["md", "toml"] {
        let Some(template) = plugin.get(&Path::new(PRIVATE).join("agent").with_extension(extension)) else { continue };
        for role in Role::ALL.iter().filter(|role| **role != Role::PlanReviewer) {
            let (name, description) = (format!("bearing-{role}"), format!("Judges {}.", role.judges()));
            let prompt = format!(
                "{}\n\nRun `bearing review packet --role {role}`, judge what it prints, and hand in your verdict with \
                 the command at its end. Then report the verdict and the findings.\n",
                role.brief().trim_end()
            );
            let values = [("name", name.as_str()), ("description", &description), ("prompt", &prompt)];
            let mut text = fill(std::str::from_utf8(template)?, &values)?;
            if extension == "md" {
                text.extend(["\n", &prompt]);
            }
            agents.insert(Path::new("agents").join(name).with_extension(extension), text.into_bytes());
        }
    }
    Ok(agents)
}
