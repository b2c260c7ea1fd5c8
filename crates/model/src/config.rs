//! The shape of `bearing.toml` and of the user's own config file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Verdict;

/// In a project's root. Having it activates the project.
pub const CONFIG_FILE: &str = "bearing.toml";
/// In a project's root, for what can be made again.
pub const LOCAL_DIR: &str = ".bearing";

/// Bearing's settings for a project.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The version of this file's format. Without one, it is 1.
    pub version: Option<u32>,
    /// The commands that must pass before work counts as done.
    #[serde(rename = "check")]
    pub checks: Vec<Check>,
    pub areas: Areas,
    pub guard: Guard,
}

impl Config {
    pub const VERSION: u32 = 1;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub name: String,
    /// A shell command, run in the project's root.
    pub run: String,
    /// Globs. Only changes here make the check stale; with none, any change does.
    #[serde(default)]
    pub paths: Vec<String>,
    /// Such as `90s` or `20m`.
    pub timeout: Option<String>,
}

/// Code that an agent may change only after the owner says yes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Areas {
    /// Globs to protect, beside the built-in areas.
    pub add: Vec<String>,
    /// Globs that are neither protected nor hot, whatever their names suggest.
    pub except: Vec<String>,
    /// Globs that may be changed freely but need an independent review before a push.
    pub hot: Vec<String>,
}

/// Changes to the rules. Each list holds rule ids, such as `remote.default-branch`, or whole families.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    /// Rules that pass in silence.
    pub allow: Vec<String>,
    /// Rules that only advise the agent.
    pub advise: Vec<String>,
    /// Rules that refuse outright instead of asking.
    pub deny: Vec<String>,
    /// The owner's own rules.
    #[serde(rename = "rule")]
    pub rules: Vec<OwnRule>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnRule {
    /// The rule's id is `own.<name>`.
    pub name: String,
    /// A program and arguments that must all be present, in order: `make deploy`.
    pub command: Option<String>,
    /// Globs of files that must not change.
    #[serde(default)]
    pub paths: Vec<String>,
    /// What the agent is told.
    pub reason: String,
    /// `ask` unless given.
    pub verdict: Option<Verdict>,
}

/// The settings in force: the user's file, and as much of the project's as the owner has approved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Whether the project has a `bearing.toml`.
    pub activated: bool,
    pub checks: Vec<Check>,
    pub areas: Areas,
    /// Verdicts by rule id or family.
    pub verdicts: BTreeMap<String, Verdict>,
    pub rules: Vec<OwnRule>,
}

impl Settings {
    /// The verdict that the owner set for a rule, or else for its family.
    pub fn verdict_for(&self, rule: &str) -> Option<Verdict> {
        let family = || self.verdicts.get(rule.split_once('.')?.0);
        self.verdicts.get(rule).or_else(family).copied()
    }
}
