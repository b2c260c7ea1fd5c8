//! Something that Bearing can be installed into, with the files of its plugin.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use bearing_hook::SCOPE;
use bearing_hosts::Host;
use bearing_model::VERSION;
use bearing_workspace::Dirs;
use include_dir::{Dir, include_dir};

use super::programs::IN_HOME;
use super::recipe::Recipe;

static MANIFESTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../plugin-manifests");
pub(crate) static SKILLS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../skills");

/// The part of a manifest folder that is no part of the plugin.
pub const PRIVATE: &str = "install";

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Debug)]
pub struct Target {
    pub name: &'static str,
    /// `None` where only the skills are installed.
    pub host: Option<&'static Host>,
    pub recipe: Recipe,
    folder: &'static Dir<'static>,
}

/// How a host's files name the hook binary.
#[derive(Clone, Copy)]
pub enum HookFolder<'a> {
    Absolute(&'a Path),
    /// The same text works on every teammate's machine.
    InHome,
    /// `bin` under this spelling of the plugin's root.
    InPlugin(&'a str),
}

impl Target {
    /// Hosts with hooks come first, in the order of `bearing_hosts::ALL`.
    pub fn all() -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for folder in MANIFESTS.dirs() {
            let path = folder.path().join(PRIVATE).join("recipe.toml");
            let (Some(name), Some(recipe)) = (folder.path().to_str(), folder.get_file(&path)) else { continue };
            let recipe = toml::from_slice(recipe.contents()).with_context(|| path.display().to_string())?;
            all.push(Self { name, host: Host::named(name), recipe, folder });
        }
        let rank = |target: &Self| bearing_hosts::ALL.iter().position(|host| host.name == target.name);
        all.sort_by_key(|target| (rank(target).unwrap_or(usize::MAX), target.name));
        Ok(all)
    }

    pub fn named(name: &str) -> Result<Self> {
        let all = Self::all()?;
        let names = all.iter().map(|target| target.name).collect::<Vec<_>>().join(", ");
        let wanted = all.into_iter().find(|target| target.name.eq_ignore_ascii_case(name));
        wanted.ok_or_else(|| anyhow!("there is no host named `{name}`. The names are: {names}"))
    }

    pub fn title(&self) -> &str {
        self.host.map(|host| host.title).or(self.recipe.title.as_deref()).unwrap_or(self.name)
    }

    pub fn home(&self, dirs: &Dirs) -> Option<PathBuf> {
        Some(self.recipe.home.as_ref()?.find(&dirs.home))
    }

    /// Its program is on the PATH, or it has been run here, as an editor that is on no PATH has.
    pub fn is_present(&self, dirs: &Dirs) -> bool {
        let own = self.recipe.programs.iter().map(String::as_str);
        let programs: Vec<&str> = own.chain(self.host.iter().flat_map(|host| host.programs).copied()).collect();
        let has_home = || self.home(dirs).is_some_and(|home| home.is_dir());
        !programs.is_empty() && (programs.iter().any(|program| which::which(program).is_ok()) || has_home())
    }

    /// The manifest folder with its placeholders filled in, and the skills. Paths are relative to the plugin's root.
    pub fn files(&self, hook: HookFolder<'_>, root: &Path) -> Result<Files> {
        let mut files = Files::new();
        gather(self.folder, self.folder.path(), &mut files);
        if let Some(script) = MANIFESTS.get_dir("_script").filter(|_| self.recipe.script) {
            gather(script, script.path(), &mut files);
        }
        let (command, path) = hook.spell(self)?;
        let values = [("hook", command.as_str()), ("hook_path", &path), ("root", text(root)?), ("version", VERSION)];
        for (path, content) in &mut files {
            if path.extension().is_some_and(|extension| ["json", "js", "mjs"].iter().any(|known| extension == *known)) {
                *content = fill(std::str::from_utf8(content)?, &values)?.into_bytes();
            }
        }
        files.extend(super::agents::definitions(&files)?);
        let mut skills = Files::new();
        SKILLS.dirs().for_each(|skill| gather(skill, Path::new(""), &mut skills));
        files.extend(skills.into_iter().map(|(path, content)| (Path::new("skills").join(path), content)));
        Ok(files)
    }
}

impl HookFolder<'_> {
    /// The binary as the start of a shell command, and as a plain path.
    pub fn spell(self, target: &Target) -> Result<(String, String)> {
        let binary = target.host.map(Host::binary).unwrap_or_default();
        Ok(match self {
            Self::Absolute(folder) => {
                let path = text(&folder.join(binary))?.to_owned();
                (quoted(&path)?, path)
            }
            // Not `$HOME`: Grok pastes in its value as text, which a quote or a `$` in it breaks.
            Self::InHome => (format!("{SCOPE}=project ~/{IN_HOME}/{binary}"), format!("~/{IN_HOME}/{binary}")),
            Self::InPlugin(root) => (format!("{SCOPE}=plugin \"{root}/bin/{binary}\""), format!("{root}/bin/{binary}")),
        })
    }
}

/// Grok skips a hook whose text names an unset `$VARIABLE`, even inside quotes, so no name may follow a `$`.
fn quoted(path: &str) -> Result<String> {
    let parts = path.split('$').map(shlex::try_quote).collect::<Result<Vec<_>, _>>()?;
    Ok(parts.join("'$'"))
}

fn gather(folder: &Dir<'_>, base: &Path, files: &mut Files) {
    for file in folder.files() {
        files.insert(file.path().strip_prefix(base).unwrap_or(file.path()).to_owned(), file.contents().to_vec());
    }
    folder.dirs().for_each(|inner| gather(inner, base, files));
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| anyhow!("{} is not UTF-8, so no host's settings can name it", path.display()))
}

/// One pass, so that a path which looks like a placeholder stays as it is.
pub fn fill(template: &str, values: &[(&str, &str)]) -> Result<String> {
    let mut parts = template.split("{{");
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once("}}").and_then(|(name, rest)| Some((values.iter().find(|v| v.0 == name)?.1, rest)));
        let Some((value, rest)) = known else {
            filled.extend(["{{", part]);
            continue;
        };
        let quoted = serde_json::to_string(value)?;
        filled.extend([quoted.get(1..quoted.len() - 1).unwrap_or_default(), rest]);
    }
    Ok(filled)
}
