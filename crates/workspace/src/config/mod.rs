//! The user's `config.toml` and the project's `bearing.toml`, merged into the settings in force.

pub(crate) mod loosening;
mod problem;
mod validate;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bearing_model::Verdict;
use bearing_model::config::{Config, Settings};
use jiff::SignedDuration;

pub use loosening::{Loosening, approve, approved, revoke};
pub use problem::{Problem, did_you_mean};

use crate::{Dirs, Project, Result, store};

/// An agent that could loosen this rule could approve everything else.
pub const NEVER_LOOSENED: &str = "self.approve";

/// The settings, with what kept parts of the files out of them.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub settings: Settings,
    /// The first mistake in each broken file.
    pub problems: Vec<Problem>,
    /// What the project's file would loosen, and the owner has not approved.
    pub waiting: Vec<Loosening>,
}

#[derive(serde::Deserialize)]
struct Header {
    version: Option<u32>,
}

/// The settings in force, for commands: a broken file is an error.
pub fn settings(project: &Project, dirs: &Dirs) -> Result<Settings> {
    Ok(load(project, Some(dirs)).sound()?.settings)
}

/// The settings in force, for hooks: a broken file loosens nothing, and the guard goes on.
pub fn load(project: &Project, dirs: Option<&Dirs>) -> Loaded {
    let mut loaded = Loaded::default();
    if let Some(mut user) = dirs.and_then(|dirs| loaded.read(&user_file(dirs))) {
        // Checks belong to a project.
        user.checks.clear();
        loaded.add(Loosening::all_in(&user), user);
    }
    if let Some(config) = loaded.read(&project.config_file()) {
        let wanted = Loosening::all_in(&config);
        let approved = dirs.filter(|_| !wanted.is_empty()).and_then(|dirs| approved(project, dirs).ok());
        let (granted, waiting) = wanted.into_iter().partition(|item| approved.iter().flatten().any(|it| it == item));
        loaded.waiting = waiting;
        loaded.settings.activated = true;
        loaded.add(granted, config);
    }
    loaded
}

/// Parses and validates the text of a config file. `file` is for the error.
pub fn parse(file: &Path, text: &str) -> std::result::Result<Config, Problem> {
    let text = without_bom(text);
    let config = toml::from_str(text).map_err(|error| {
        // A newer file's unknown keys are no mistakes.
        let newer = toml::from_str(text).ok().and_then(|Header { version }| validate::newer(version));
        newer.map_or_else(|| Problem::from_toml(file, text, &error), |newer| newer.located(file, text))
    })?;
    validate::first_mistake(&config).map_or(Ok(config), |mistake| Err(mistake.located(file, text)))
}

/// A check's `timeout`, such as `90s` or `20m`.
pub fn timeout(text: &str) -> Option<Duration> {
    text.parse::<SignedDuration>().ok().filter(SignedDuration::is_positive)?.try_into().ok()
}

pub fn user_file(dirs: &Dirs) -> PathBuf {
    dirs.config.join("config.toml")
}

impl Loaded {
    /// Fails with the first problem.
    pub fn sound(self) -> Result<Self> {
        self.problems.first().cloned().map_or(Ok(self), |problem| Err(problem.into()))
    }

    fn read(&mut self, file: &Path) -> Option<Config> {
        let bytes = store::read(file).transpose()?.map_err(|error| Problem::unreadable(file, &error));
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).map_err(|error| Problem::not_utf8(file, &error)));
        let parsed = text.as_deref().map_err(Problem::clone).and_then(|text| parse(file, text));
        Some(parsed.unwrap_or_else(|problem| {
            self.problems.push(problem);
            text.ok().and_then(|text| tightening_only(&text)).unwrap_or_default()
        }))
    }

    fn add(&mut self, loosenings: Vec<Loosening>, config: Config) {
        let settings = &mut self.settings;
        for denied in config.guard.deny {
            // Denying a family also ends what an earlier file allowed inside it.
            settings.verdicts.retain(|rule, _| rule.split_once('.').is_none_or(|(family, _)| family != denied));
            settings.verdicts.insert(denied, Verdict::Deny);
        }
        for loosening in loosenings {
            loosening.apply(settings);
        }
        if settings.verdict_for(NEVER_LOOSENED).is_some() {
            settings.verdicts.insert(NEVER_LOOSENED.to_owned(), Verdict::Deny);
        }
        settings.checks.extend(config.checks);
        settings.areas.add.extend(config.areas.add);
        settings.areas.hot.extend(config.areas.hot);
        settings.rules.extend(config.guard.rules);
    }
}

/// One mistyped value must not switch off the owner's other protections.
fn tightening_only(text: &str) -> Option<Config> {
    let mut config: Config = toml::from_str(without_bom(text)).ok()?;
    config.checks.clear();
    config.areas.except.clear();
    config.guard.allow.clear();
    config.guard.advise.clear();
    config.guard.rules.retain(|rule| validate::own_rule(rule).is_none());
    Some(config)
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}
