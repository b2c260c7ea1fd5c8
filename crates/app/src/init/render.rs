//! The text of a new `bearing.toml`.

use bearing_model::config::{Check, Config};
use toml::Value;

use super::Activation;

const MOST_AREAS: usize = 20;

const INTRO: &str = "\
# Work is done when every check passes: `bearing verify` runs them, from this folder.
# A check may also have `paths = [\"web/**\"]` (only changes there make it stale) and `timeout = \"20m\"`.
";

const NO_CHECKS: &str = "
# No check was found, so nothing counts as verified yet. Add one:
# [[check]]
# name = \"test\"
# run = ";

const SETTINGS: &str = "\
# [areas]
# add = [\"src/billing/**\"]   # protect more
# hot = [\"src/uploads/**\"]   # free to change, but reviewed before a push

# [guard]
# allow = [\"remote.default-branch\"]   # takes effect once the owner approves it
";

pub fn config(Activation { checks, areas, .. }: &Activation, example: &str) -> String {
    let checks = if checks.is_empty() {
        format!("{NO_CHECKS}{}\n", Value::from(example))
    } else {
        checks.iter().map(check).collect()
    };
    let mut found: String =
        areas.iter().take(MOST_AREAS).map(|area| format!("#   {} ({})\n", area.path, area.name)).collect();
    if areas.len() > MOST_AREAS {
        found += &format!("#   and {} more\n", areas.len() - MOST_AREAS);
    }
    let heading = if areas.is_empty() { "" } else { "# Agents ask before they change these protected areas:\n" };
    format!("version = {}\n\n{INTRO}{checks}\n{heading}{found}{SETTINGS}", Config::VERSION)
}

fn check(Check { name, run, paths, .. }: &Check) -> String {
    let paths = if paths.is_empty() { String::new() } else { format!("paths = {}\n", Value::from(paths.clone())) };
    format!("\n[[check]]\nname = {}\nrun = {}\n{paths}", Value::from(name.as_str()), Value::from(run.as_str()))
}
