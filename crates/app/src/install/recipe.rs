//! `plugin-manifests/<name>/install/recipe.toml`: how one host is set up, as data.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::settings::Extension;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// These two are only for hosts that run no hooks; `bearing_hosts` knows them for the others.
    pub title: Option<String>,
    #[serde(default)]
    pub programs: Vec<String>,
    pub home: Option<Home>,
    /// The host runs JavaScript that starts the hook.
    #[serde(default)]
    pub script: bool,
    /// Into the host's home, for every project.
    pub user: Option<Layout>,
    /// Into a repository.
    pub project: Option<Layout>,
    pub plugin: Option<Plugin>,
    /// The host discards a file that Bearing merges into if it has one of these.
    #[serde(default)]
    pub rejects: Vec<Extension>,
    /// The file in the host's home that trusts hooks by their position.
    pub trust_by_position: Option<PathBuf>,
    /// The rest is for `bearing doctor`. In its paths, `~/` is the host's home and a relative path is in the project.
    pub witness: Option<Witness>,
    /// Files and folders from which the host also loads hooks.
    #[serde(default)]
    pub other_hook_files: Vec<PathBuf>,
    #[serde(default)]
    pub off: Vec<OffSwitch>,
}

/// The host's own folder: `$variable`, or `folder` in `$parent_variable`, or `~/parent/folder`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Home {
    variable: Option<String>,
    parent_variable: Option<String>,
    #[serde(default)]
    parent: PathBuf,
    folder: PathBuf,
}

impl Home {
    pub fn find(&self, user_home: &Path) -> PathBuf {
        let set = |name: &Option<String>| {
            let dir = PathBuf::from(env::var_os(name.as_ref()?)?);
            dir.strip_prefix("~").map(|inner| user_home.join(inner)).or_else(|_| path::absolute(&dir)).ok()
        };
        let parent = || set(&self.parent_variable).unwrap_or_else(|| user_home.join(&self.parent));
        set(&self.variable).unwrap_or_else(|| parent().join(&self.folder))
    }
}

/// Each map leads from a part of the plugin to its place.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// Files or folders that are Bearing's alone.
    #[serde(default)]
    pub copy: BTreeMap<PathBuf, PathBuf>,
    /// JSON whose entries are added to a file of the user's.
    #[serde(default)]
    pub merge: BTreeMap<PathBuf, PathBuf>,
    /// Empty folders that the host makes for Bearing, and that go when it does.
    #[serde(default)]
    pub leftovers: Vec<PathBuf>,
    /// JSON files of the host's, each with the objects in which it makes notes under Bearing's name.
    #[serde(default)]
    pub notes: BTreeMap<PathBuf, Vec<String>>,
    /// The host finds these files only when it is started in the project's top folder.
    #[serde(default)]
    pub top_only: bool,
    /// The host loads these files only in a folder that it trusts.
    pub trust: Option<Trust>,
    /// What the owner still has to do, as a sentence without its full stop.
    pub todo: Option<String>,
}

/// Whose way of recording trusted folders it is.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Trust {
    Copilot,
    Gemini,
    Grok,
    Pi,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plugin {
    /// How a hook names the plugin's folder.
    #[serde(default)]
    pub root: String,
    /// How to install the folder `DIR` by hand.
    pub install: String,
}

/// A way to make the host itself say whether it would run the hooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Witness {
    Claude,
    Codex,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OffSwitch {
    #[serde(default)]
    pub files: Vec<PathBuf>,
    #[serde(default)]
    pub when: Vec<Setting>,
    /// Switches that the host has been seen to ignore.
    #[serde(default)]
    pub doubtful: Vec<Setting>,
    /// Each is a switch in the environment, and under `env` in these files.
    #[serde(default)]
    pub variables: Vec<String>,
}

/// Holds when the key is there, with the value or the text that is given. No key means the whole file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub key: Vec<String>,
    pub is: Option<Value>,
    pub mentions: Option<String>,
}
