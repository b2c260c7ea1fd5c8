//! Settings that switch a host's hooks off, and other files that register the hook a second time.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use bearing_hosts::Host;
use bearing_workspace::store;
use serde_json::Value;

use super::{Check, Patient, State};
use crate::install::recipe::Setting;
use crate::install::settings::{Settings, own_entries};

pub fn thrown(patient: &Patient<'_>) -> Vec<Check> {
    let mut checks = Vec::new();
    for switch in &patient.site.target.recipe.off {
        let set = switch.variables.iter().filter(|name| env::var(name).is_ok_and(|value| is_on(&value.into())));
        checks.extend(set.map(|name| Check::fault(format!("{name} is set, so the hooks do not run"), "Unset it")));
        for path in switch.files.iter().flat_map(|path| patient.locate_all(path)).flat_map(within) {
            match read(&path) {
                Ok(None) => {}
                Ok(Some(settings)) => {
                    checks.extend(switch.when.iter().filter_map(|when| found(when, &settings, &path)));
                    checks.extend(switch.doubtful.iter().filter_map(|when| doubted(when, &settings, &path)));
                    checks.extend(switch.variables.iter().filter_map(|name| variable(name, &settings, &path)));
                }
                Err(error) => {
                    let finding = format!("{} could switch the hooks off, and {error:#}", path.display());
                    checks.push(Check::fault(finding, "Correct that file"));
                }
            }
        }
    }
    checks
}

fn is_on(value: &Value) -> bool {
    ["1", "true", "yes", "on"].contains(&value.to_string().trim_matches('"').trim().to_lowercase().as_str())
}

fn variable(name: &str, settings: &Value, path: &Path) -> Option<Check> {
    settings.get("env")?.get(name).filter(|value| is_on(value))?;
    found(&Setting { key: vec!["env".into(), name.into()], is: None, mentions: None }, settings, path)
}

fn doubted(setting: &Setting, settings: &Value, path: &Path) -> Option<Check> {
    let finding = format!("`{}` in {} may switch the hooks off", setting.key.join("."), path.display());
    found(setting, settings, path).map(|check| Check { state: State::Warning, finding, ..check })
}

fn found(setting: &Setting, settings: &Value, path: &Path) -> Option<Check> {
    let value = setting.key.iter().try_fold(settings, |value, key| value.get(key))?;
    let holds = setting.is.as_ref().is_none_or(|is| is == value)
        && setting.mentions.as_ref().is_none_or(|text| value.to_string().contains(text));
    let (path, key) = (path.display(), setting.key.join("."));
    holds.then(|| match key.as_str() {
        "" => {
            Check::fault(format!("{path} switches Bearing's hooks off"), "Remove that file, or Bearing's lines in it")
        }
        _ => Check::fault(format!("`{key}` is {value} in {path}, so the hooks do not run"), "Remove that setting"),
    })
}

/// Any settings file as JSON. One in another format is a single string.
pub fn read(path: &Path) -> Result<Option<Value>> {
    let Some(bytes) = store::read(path)? else { return Ok(None) };
    let text = String::from_utf8_lossy(&bytes);
    Ok(Some(match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Settings::parse(&bytes)?.value(),
        Some("toml") => {
            toml::from_str(&text).map_err(|error| anyhow::anyhow!("it is not TOML: {}", error.message()))?
        }
        _ => text.into(),
    }))
}

pub fn second_registrations(patient: &Patient<'_>, host: &Host) -> Vec<Check> {
    let known: Vec<_> = patient.sites.iter().filter_map(|site| site.hook_file()).collect();
    let files = patient.site.target.recipe.other_hook_files.iter().flat_map(|path| within(patient.locate(path)));
    let registers = |path: &PathBuf| {
        let starts_hook = |entry: &&Value| entry.to_string().contains(&host.binary());
        read(path).ok().flatten().is_some_and(|settings| own_entries(&settings).iter().any(starts_hook))
    };
    let strays = files.filter(|path| !known.contains(&path.as_path())).filter(registers).map(|path| {
        let finding = format!("{} registers the hook a second time, so each event is judged twice", path.display());
        Check::fault(finding, "Remove Bearing's entries from that file")
    });
    let both = (patient.site.in_project && patient.sites.len() > 1).then(|| {
        let fix = format!("Keep both, or run: bearing uninstall {}", host.name);
        Check::warning("It is also installed for all projects, so each event here is judged twice", fix)
    });
    strays.chain(both).collect()
}

/// A file, or the files in a folder.
fn within(path: PathBuf) -> Vec<PathBuf> {
    fs::read_dir(&path).map_or_else(|_| vec![path], |entries| entries.flatten().map(|entry| entry.path()).collect())
}
