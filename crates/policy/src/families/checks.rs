//! `checks`: switching off git hooks, or weakening the project's checks.

use std::path::Path;

use bearing_catalogue::{paths, rules::checks};
use bearing_languages::recipes;
use bearing_model::config::{Check, Settings};
use bearing_model::{Change, Effect, Finding};
use bearing_shell::listed;

use super::{Case, rewrite};

const CHECK_WORDS: &str = "test tests lint check typecheck verify ci pytest jest vitest mocha eslint tsc clippy rspec \
                           mypy ruff phpunit nextest rubocop";
/// Endings that turn any failure into a success.
const EXCUSES: [&str; 7] = ["||true", "||:", "||exit0", "||echo", ";true", ";exit0", "--exit-zero"];
/// Settings that do the same for a CI job.
const WAIVERS: [&str; 5] = ["continue-on-error:true", "allow_failure:true", "if:false", "if:${{false}}", "when:never"];

/// The checks that this effect would run, if it is `bearing verify` or a command that includes it.
pub fn run_by<'a>(effect: &Effect, settings: &'a Settings) -> Vec<&'a Check> {
    let Effect::Run { program, args } = effect else { return Vec::new() };
    let words: Vec<&str> =
        args.iter().map(String::as_str).filter(|arg| program == "bearing" && !arg.starts_with('-')).collect();
    let named = match words.as_slice() {
        ["verify", names @ ..] => names,
        ["gate", ..] | ["journey", "close"] => &[],
        _ => return Vec::new(),
    };
    settings.checks.iter().filter(|check| named.is_empty() || named.contains(&check.name.as_str())).collect()
}

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let path = case.changed()?;
    let relative = case.in_project(path)?;
    let change = match case.effect {
        Effect::Write { change, .. } => Some(change),
        _ => None,
    };
    let texts = || rewrite::before_and_after(case.facts, path, change?);
    if paths::is_check_config(relative) {
        let switches_off = match change {
            None | Some(Change::Mode) => true,
            Some(Change::Replace(_))
                if relative.starts_with(".git") && (case.facts.entry(path).is_some() || texts().is_none()) =>
            {
                true
            }
            Some(Change::Replace(_)) => {
                texts().map_or(case.facts.entry(path).is_some(), |(old, new)| does_nothing(&new) || weakens(&old, &new))
            }
            Some(_) => texts().is_some_and(|(old, new)| weakens(&old, &new) || exits(&new) > exits(&old)),
        };
        return switches_off.then(|| case.about(&checks::SKIP_HOOKS, "switch off the git hooks in", path));
    }
    let weakened = match relative.file_name()?.to_str()? {
        "config" if relative.starts_with(".git") => {
            texts().is_some_and(|(old, new)| new.contains("ooksPath") && !old.contains("ooksPath"))
        }
        "package.json" | "composer.json" => texts().is_some_and(|(old, new)| weakens_scripts(&old, &new)),
        _ if is_pipeline(relative) && change.is_none() => is_check_pipeline(case, path),
        name if is_pipeline(relative) || listed("Makefile makefile justfile Justfile tox.ini", name) => {
            texts().is_some_and(|(old, new)| weakens(&old, &new))
        }
        _ => false,
    };
    weakened.then(|| case.about(&checks::WEAKEN, "weaken the checks in", path))
}

fn is_pipeline(relative: &Path) -> bool {
    [".github/workflows", ".gitlab-ci.yml", ".circleci", "Jenkinsfile", "azure-pipelines.yml"]
        .iter()
        .any(|ci| relative.starts_with(ci))
}

/// Whether removing this file or folder of CI removes a check. One that cannot be read is taken to.
fn is_check_pipeline(case: &Case<'_>, path: &Path) -> bool {
    matches!(case.effect, Effect::Delete { .. })
        && case.facts.read(path).is_none_or(|text| text.lines().any(runs_check))
}

fn runs_check(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_ascii_alphanumeric());
    !line.trim_start().starts_with('#') && words.any(|word| listed(CHECK_WORDS, word))
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect()
}

fn weakens(old: &str, new: &str) -> bool {
    let excused = |text: &str| {
        let has = |line: &str, marks: &[&str]| marks.iter().any(|mark| squeezed(line).contains(mark));
        text.lines().filter(|line| has(line, &WAIVERS) || runs_check(line) && has(line, &EXCUSES)).count()
    };
    excused(new) > excused(old) || old.lines().any(runs_check) && does_nothing(new)
}

fn exits(script: &str) -> usize {
    script
        .lines()
        .filter(|line| line.ends_with("exit 0") && !line.starts_with([' ', '\t']) && !line.contains(['&', '|']))
        .count()
}

/// Whether a script succeeds without running anything.
fn does_nothing(script: &str) -> bool {
    let commands = script
        .split(['\n', ';', '&', '|'])
        .map(str::trim)
        .filter(|command| !command.is_empty() && !command.starts_with('#'));
    commands
        .take_while(|command| !matches!(*command, "exit" | "exit 0"))
        .all(|command| listed("true : echo printf", command.split(' ').next().unwrap_or_default()))
}

fn weakens_scripts(old: &str, new: &str) -> bool {
    let (before, after) = (recipes::package_scripts(old), recipes::package_scripts(new));
    if before.is_empty() || !new.trim_end().ends_with('}') {
        return new.lines().any(|line| !old.contains(line) && is_idle_setting(line))
            || weakens(old, new) && !does_nothing(new);
    }
    let mut real_checks = before
        .iter()
        .filter(|(name, body)| runs_check(name) && !does_nothing(body) && !body.contains("no test specified"));
    real_checks.any(|(name, body)| match after.get(name) {
        Some(now) => does_nothing(now) || weakens(&format!("test {body}"), &format!("test {now}")),
        None => name == "test" && !after.values().any(|other| other == body),
    })
}

/// Reads a part of a manifest, or a `jq` filter, that sets a check's script to nothing or deletes it.
fn is_idle_setting(line: &str) -> bool {
    let Some((key, value)) = line.split_once("\":").or_else(|| line.split_once('=')) else {
        return line.contains("del(.scripts") && runs_check(line);
    };
    let body = value.trim().strip_prefix('"').and_then(|rest| rest.rsplit_once('"')).map(|(body, _)| body);
    runs_check(key) && body.is_some_and(does_nothing)
}
