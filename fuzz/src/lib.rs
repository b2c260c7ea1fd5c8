//! The guard, with a small repository in memory. Nothing is run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bearing_model::config::Settings;
use bearing_model::{Action, Entry, Facts, History, Holding, Places, Text, Unknown, Unsaved, Verdict};

const FILES: [(&str, &str); 6] = [
    ("/home/shop/.env", "API_KEY=placeholder\n"),
    ("/home/shop/Makefile", "clean:\n\trm -rf $(OUT)\n"),
    ("/home/shop/notes/ideas.md", "An idea.\n"),
    ("/home/shop/package.json", r#"{"scripts": {"test": "npm run clean", "clean": "rm -rf dist"}}"#),
    ("/home/shop/scripts/wipe.sh", "git reset --hard \"$@\"\n"),
    ("/home/shop/src/app.js", "exports.total = 1;\n"),
];

struct Memory(Places);

fn files_below(dir: &Path) -> impl Iterator<Item = &'static Path> {
    FILES.iter().map(|(path, _)| Path::new(*path)).filter(move |path| path.starts_with(dir))
}

impl Facts for Memory {
    fn places(&self) -> &Places {
        &self.0
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn variable_names(&self) -> Vec<String> {
        vec!["GITHUB_TOKEN".to_owned()]
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        files_below(path).next().map(|file| if file == path { Entry::File { len: 1 } } else { Entry::Dir })
    }

    fn list(&self, dir: &Path) -> Vec<OsString> {
        let names = files_below(dir).filter_map(|file| Some(file.strip_prefix(dir).ok()?.iter().next()?.to_owned()));
        let mut names: Vec<_> = names.collect();
        names.dedup();
        names
    }

    fn read(&self, path: &Path) -> Option<Text> {
        FILES.iter().find(|(file, _)| path == Path::new(file)).map(|(_, text)| Text::new((*text).to_owned()))
    }

    fn checkout(&self, path: &Path) -> Option<PathBuf> {
        path.starts_with(&self.0.project).then(|| self.0.project.clone())
    }

    fn unsaved(&self, paths: &[PathBuf]) -> Result<Vec<Unsaved>, Unknown> {
        let holding = Holding::Edited { staged: false, unstaged: true };
        Ok(paths.iter().flat_map(|path| files_below(path)).map(|path| Unsaved { path: path.into(), holding }).collect())
    }

    fn is_agents_own(&self, _: &Path) -> bool {
        false
    }

    fn leftover(&self, _: &Path) -> Option<bearing_model::Leftover> {
        None
    }

    fn history(&self) -> &dyn History {
        self
    }
}

impl History for Memory {
    fn branch(&self, _: &Path) -> Option<String> {
        Some("work".to_owned())
    }

    fn branches(&self, _: &Path) -> Vec<String> {
        vec!["main".to_owned(), "work".to_owned()]
    }

    fn default_branch(&self, _: &Path, _: &str) -> Option<String> {
        None
    }

    fn setting(&self, _: &Path, _: &str) -> Option<String> {
        None
    }

    fn tracked(&self, _: &Path, under: &Path) -> Result<Vec<PathBuf>, Unknown> {
        Ok(files_below(under).map(Into::into).collect())
    }

    fn commits_only_on(&self, _: &Path, _: &str, _: Option<&str>) -> Result<usize, Unknown> {
        Ok(1)
    }

    fn unapplied_stashes(&self, _: &Path, _: Option<usize>) -> Result<Vec<usize>, Unknown> {
        Ok(vec![0])
    }
}

pub fn verdict(action: &Action) -> Verdict {
    let (project, home) = ("/home/shop".into(), Some("/home".into()));
    let facts = Memory(Places { project, home, temp: vec!["/tmp".into()], own: Vec::new() });
    let settings = Settings { activated: true, ..Settings::default() };
    bearing_policy::assess(action, &facts.0.project, &facts, &settings, &mut |_| {}).verdict()
}
