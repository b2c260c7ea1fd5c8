//! One target at one place: the files that belong there, and the changes that put them there or take them away.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use bearing_model::VERSION;
use bearing_workspace::{Dirs, store};
use serde_json::{Map, Value};

use super::ledger::{Ledger, Merged, Receipt, digest};
use super::recipe::Layout;
use super::settings::{Settings, own_entries};
use super::target::{Files, HookFolder, PRIVATE, Target};
use super::{Change, Scope, programs, traces};
use crate::{Context, Refusal};

pub struct Site<'a> {
    pub target: &'a Target,
    pub layout: &'a Layout,
    pub root: PathBuf,
    pub in_project: bool,
    /// The folder of the binaries that its hooks start.
    pub programs: PathBuf,
    /// How they name the hook binary to a shell.
    pub command: String,
    pub files: Files,
    pub entries: BTreeMap<PathBuf, Map<String, Value>>,
    dirs: &'a Dirs,
}

impl<'a> Site<'a> {
    pub fn new(context: &'a Context, target: &'a Target, scope: &Scope) -> Result<Self> {
        let (dirs, recipe, in_project) = (&context.dirs, &target.recipe, *scope == Scope::Project);
        let (layout, root) = match scope {
            Scope::User => (&recipe.user, target.home(dirs)),
            Scope::Project => (&recipe.project, Some(context.project.root.clone())),
            Scope::Folder(folder) => (&recipe.user, Some(context.cwd.join(folder).components().collect())),
        };
        let (layout, root) = layout.as_ref().zip(root).ok_or_else(|| unsupported(target))?;
        let programs = if in_project { dirs.home.join(programs::IN_HOME) } else { dirs.data.join("bin") };
        let hook = if in_project { HookFolder::InHome } else { HookFolder::Absolute(&programs) };
        let (plugin, (command, _)) = (target.files(hook, &root)?, hook.spell(target)?);
        let files = layout.copy.iter().flat_map(|(part, place)| placed(&plugin, part, root.join(place))).collect();
        let mut entries = BTreeMap::new();
        for (part, place) in &layout.merge {
            let json = plugin.get(part).with_context(|| format!("{} has no {}", target.name, part.display()))?;
            entries.insert(root.join(place), serde_json::from_slice(json)?);
        }
        Ok(Self { target, layout, root, in_project, programs, command, files, entries, dirs })
    }

    /// The file from which the host learns how to start the hook.
    pub fn hook_file(&self) -> Option<&Path> {
        let binary = self.target.host?.binary();
        let own = self.files.iter().filter(|(path, _)| path.extension().is_some_and(|extension| extension != "md"));
        let mut naming = own.filter(|(_, content)| String::from_utf8_lossy(content).contains(&binary));
        naming.next().map(|(path, _)| path).or(self.entries.keys().next()).map(PathBuf::as_path)
    }

    pub fn home(&self) -> Option<PathBuf> {
        self.target.home(self.dirs)
    }

    /// A sentence for each file of the user's that the host would discard, and Bearing's entries with it.
    pub fn discarded_files(&self) -> Vec<String> {
        let discarded = |path: &PathBuf| {
            let used = Settings::parse(&store::read(path).ok()??).ok()?.extensions();
            let cause = used.into_iter().find(|it| self.target.recipe.rejects.contains(it))?.name();
            Some(format!("{} ignores all of {} while it has {cause}", self.target.title(), path.display()))
        };
        self.entries.keys().filter_map(discarded).collect()
    }

    /// Empty if Bearing has not installed here.
    pub fn receipt(&self, ledger: &Ledger) -> Receipt {
        ledger.find(self.target.name, &self.root).cloned().unwrap_or_default()
    }

    pub fn is_installed(&self, ledger: &Ledger) -> bool {
        ledger.find(self.target.name, &self.root).is_some() || self.is_occupied()
    }

    /// Something of Bearing's is there, whoever put it there.
    pub fn is_occupied(&self) -> bool {
        let has_entries = |path: &PathBuf| {
            let settings = store::read(path).ok().flatten().and_then(|bytes| Settings::parse(&bytes).ok());
            settings.is_some_and(|settings| !own_entries(&settings.value()).is_empty())
        };
        self.hook_file().is_some_and(|path| self.files.contains_key(path) && path.exists())
            || self.entries.keys().any(has_entries)
    }

    pub fn install(&self, old: &Receipt) -> Result<(Vec<Change>, Receipt)> {
        let mut changes = self.own_files(old, &self.files)?;
        let mut merged = BTreeMap::new();
        for (path, wanted) in &self.entries {
            let now = store::read(path)?;
            let after = edited(path, now.as_deref(), |settings| settings.merge(wanted))?;
            let before = without_entries(path, now.as_deref(), old)?.map(String::from_utf8).transpose()?;
            merged.insert(path.clone(), Merged { before, after: digest(&after) });
            changes.extend(Change::shared(path, now.as_deref(), Some(&after)));
        }
        changes.iter().try_for_each(Change::ensure_possible)?;
        let receipt = Receipt {
            target: self.target.name.to_owned(),
            root: self.root.clone(),
            in_project: self.in_project,
            by: VERSION.to_owned(),
            files: self.files.iter().map(|(path, content)| (path.clone(), digest(content))).collect(),
            merged,
        };
        Ok((changes, receipt))
    }

    pub fn uninstall(&self, old: &Receipt) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for path in self.entries.keys() {
            let now = store::read(path)?;
            changes.extend(Change::shared(
                path,
                now.as_deref(),
                without_entries(path, now.as_deref(), old)?.as_deref(),
            ));
        }
        // A teammate's install came with the repository and has no receipt here.
        let (mut written, hook_file) = (old.clone(), self.hook_file());
        for (path, content) in &self.files {
            if hook_file == Some(path) || store::read(path)?.as_ref() == Some(content) {
                written.files.entry(path.clone()).or_insert_with(|| digest(content));
            }
        }
        changes.extend(self.own_files(&written, &Files::new())?);
        changes.iter().try_for_each(Change::ensure_possible)?;
        changes.extend(traces::removals(self, &changes));
        Ok(changes)
    }

    /// Writes `wanted`, and removes what an earlier install wrote beside it.
    fn own_files(&self, old: &Receipt, wanted: &Files) -> Result<Vec<Change>> {
        let paths = wanted.keys().chain(old.files.keys().filter(|path| !wanted.contains_key(*path)));
        let change = |path: &PathBuf| {
            Change::own(path, wanted.get(path).map(Vec::as_slice), old.files.get(path).map(String::as_str), self.dirs)
        };
        paths.filter_map(|path| change(path).transpose()).collect()
    }
}

fn unsupported(target: &Target) -> Refusal {
    let (title, name) = (target.title(), target.name);
    match target.recipe.user {
        Some(_) => {
            Refusal::new(format!("{title} reads no hooks from a project"), format!("Run: bearing install {name}"))
        }
        None => Refusal::new(format!("`{name}` is no host"), format!("Write it with: bearing plugin {name} --out DIR")),
    }
}

/// The files at or below `part`, moved to `place`.
pub fn placed<'a>(plugin: &'a Files, part: &'a Path, place: PathBuf) -> impl Iterator<Item = (PathBuf, Vec<u8>)> + 'a {
    plugin.iter().filter(|(path, _)| !path.starts_with(PRIVATE)).filter_map(move |(path, content)| {
        let inner = if part == Path::new(".") { path } else { path.strip_prefix(part).ok()? };
        Some((place.join(inner).components().collect(), content.clone()))
    })
}

fn edited(path: &Path, now: Option<&[u8]>, edit: impl FnOnce(&Settings) -> Result<()>) -> Result<Vec<u8>> {
    let edited =
        Settings::parse(now.unwrap_or_default()).and_then(|settings| edit(&settings).map(|()| settings.bytes()));
    edited.with_context(|| format!("{} was left as it is", path.display()))
}

/// The user's file as it would be had Bearing never touched it.
fn without_entries(path: &Path, now: Option<&[u8]>, old: &Receipt) -> Result<Option<Vec<u8>>> {
    let Some(now) = now else { return Ok(None) };
    if let Some(merged) = old.merged.get(path).filter(|merged| merged.after == digest(now)) {
        return Ok(merged.before.clone().map(String::into_bytes));
    }
    if !String::from_utf8_lossy(now).contains("bearing") {
        return Ok(Some(now.to_vec()));
    }
    let remove = |settings: &Settings| {
        settings.remove_own();
        Ok(())
    };
    edited(path, Some(now), remove).map(Some)
}
