//! Whether a host that is started here gets as far as a project's hooks.

use std::env;
use std::path::Path;

use serde_json::Value;

use super::{Check, Patient, switches};
use crate::install::recipe::Trust;

/// It does not matter while the hooks are also installed for all projects.
pub fn obstacles(patient: &Patient<'_>) -> Vec<Check> {
    let Patient { context, site, sites } = patient;
    if !site.in_project || sites.len() > 1 {
        return Vec::new();
    }
    let (title, everywhere) = (site.target.title(), format!("Or run: bearing install {}", site.target.name));
    let is_below = site.layout.top_only && context.cwd.canonicalize().is_ok_and(|cwd| cwd != site.root);
    let below = is_below.then(|| {
        let fix = format!("Start it in {}. {everywhere}", site.root.display());
        Check::fault(format!("{title} does not load the project's hooks when it is started in this folder"), fix)
    });
    let untrusted = site.layout.trust.filter(|&trust| !is_trusted(patient, trust)).map(|_| {
        let fix = site.layout.todo.iter().map(|step| format!("{step}. ")).chain([everywhere]).collect::<String>();
        Check::fault(format!("{title} skips the project's hooks, because this folder is not trusted"), fix)
    });
    below.into_iter().chain(untrusted).collect()
}

fn is_trusted(patient: &Patient<'_>, trust: Trust) -> bool {
    let read = |file: &str| switches::read(&patient.locate(Path::new(file))).ok().flatten().unwrap_or_default();
    let is = |file: &str, key: &str, value: Value| read(file).pointer(key) == Some(&value);
    let mut folders = patient.site.root.ancestors().filter_map(Path::to_str);
    match trust {
        // A trusted folder does not cover the repositories below it.
        Trust::Grok => {
            let saved = read("~/trusted_folders.toml");
            folders.next().and_then(|top| saved.get("folders")?.get(top)?.get("trusted")).is_some_and(|it| it == true)
                || env::var("GROK_FOLDER_TRUST").is_ok_and(|value| value == "0")
                || is("~/config.toml", "/folder_trust/enabled", false.into())
        }
        Trust::Copilot => {
            let saved = read("~/config.json");
            let listed = saved.get("trustedFolders").and_then(Value::as_array);
            folders.any(|folder| listed.is_some_and(|listed| listed.iter().any(|it| it == folder)))
        }
        Trust::Pi => {
            let saved = read("~/trust.json");
            let nearest = folders.find_map(|folder| saved.get(folder)?.as_bool());
            nearest.unwrap_or_else(|| is("~/settings.json", "/defaultProjectTrust", "always".into()))
        }
        Trust::Gemini => {
            let saved = read("~/trustedFolders.json");
            let by_child = |folder: &str| {
                let mut entries = saved.as_object().into_iter().flatten();
                entries.any(|(child, it)| it == "TRUST_PARENT" && Path::new(child).parent() == Some(Path::new(folder)))
            };
            let decision =
                |folder| saved.get(folder).map(|it| it != "DO_NOT_TRUST").or(by_child(folder).then_some(true));
            env::var("GEMINI_CLI_TRUST_WORKSPACE").is_ok_and(|value| value == "true")
                || is("~/settings.json", "/security/folderTrust/enabled", false.into())
                || folders.find_map(decision).unwrap_or(false)
        }
    }
}
