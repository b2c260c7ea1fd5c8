//! From git's pathspecs to paths.

use std::path::{Path, PathBuf};

use bearing_model::Facts;

use super::Git;
use crate::options::Options;
use crate::value::Field;
use crate::wildcard::{self, Matcher};

impl Git<'_, '_, '_> {
    pub(super) fn whole_checkout(&self) -> Vec<PathBuf> {
        self.repo.iter().cloned().collect()
    }

    /// Whether a word that could also be a revision is a pathspec.
    pub(super) fn names_files(&self, word: &Field) -> bool {
        wildcard::is_pattern(word) || word.starts_with(':') || self.sh.entry(word).is_some()
    }

    /// The paths that pathspecs name. One that cannot be worked out stands for the whole checkout.
    pub(super) fn pathspecs(&self, specs: &[Field]) -> Vec<PathBuf> {
        let excludes: Vec<&str> = specs
            .iter()
            .filter_map(|spec| [":!", ":^", ":(exclude)"].iter().find_map(|mark| spec.strip_prefix(mark)))
            .collect();
        let resolve = |spec: &Field| match (spec.strip_prefix(":/").or(spec.strip_prefix(":(top)")), &self.repo) {
            (Some(from_root), Some(repo)) => vec![repo.join(from_root).components().collect()],
            _ if spec.starts_with(':') => Vec::new(),
            _ if spec.guess.is_some() || wildcard::is_pattern(spec) => {
                self.unsaved_matching(spec.guess.as_ref().unwrap_or(&spec.text))
            }
            _ => self.sh.entry_path(spec).into_iter().collect(),
        };
        let named: Vec<PathBuf> = specs.iter().flat_map(resolve).collect();
        if excludes.is_empty() {
            return named;
        }
        let excluded: Vec<PathBuf> = excludes.iter().flat_map(|&spec| resolve(&spec.into())).collect();
        let within = |paths: &[PathBuf], path: &Path| paths.iter().any(|each| path.starts_with(each));
        let wanted = |path: &PathBuf| (named.is_empty() || within(&named, path)) && !within(&excluded, path);
        self.unsaved_matching("*").into_iter().filter(wanted).collect()
    }

    /// Git matches a wildcard across folders. Only unsaved files can matter, so only those are listed.
    fn unsaved_matching(&self, pattern: &str) -> Vec<PathBuf> {
        let Some(here) = self.sh.here() else { return Vec::new() };
        let Ok(items) = self.sh.world().unsaved(std::slice::from_ref(&here)) else { return vec![here] };
        let pattern = Matcher::new(&pattern.trim_start_matches("./").replace("**/", "*"));
        let named = |path: &PathBuf| {
            pattern.fits(&path.strip_prefix(&here).unwrap_or(path).to_string_lossy())
                || pattern.fits(&path.to_string_lossy())
        };
        items.into_iter().map(|item| item.path).filter(named).collect()
    }

    /// The options, with what `--pathspec-from-file` lists as operands after `--`.
    pub(super) fn with_pathspec_file(&self, mut options: Options) -> Options {
        if let Some(specs) = options.value("--pathspec-from-file").map(|file| self.sh.listed_in(file)) {
            options.before_dashes = Some(options.operands.len());
            options.operands.extend(specs);
        }
        options
    }
}
