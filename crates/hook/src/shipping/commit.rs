//! The secrets that a commit would add.

use std::path::{Path, PathBuf};

use bearing_catalogue::rules::secret;
use bearing_model::proof::some_of;
use bearing_model::{Change, Content, Effect, Finding, Step};
use bearing_workspace::leaks::{self, Leak, Taken, is_below};
use bearing_workspace::{Project, Result, store};

use super::{checkout_at, runs};

/// One finding for each file, so that an approval covers no other.
pub fn leak_findings(leaks: &[Leak]) -> Vec<Finding> {
    let finding = |leaks: &[Leak]| {
        let harm = format!("commit a secret at {}", some_of(leaks));
        Some(Finding::new(&secret::COMMIT, &leaks.first()?.path).harming(harm))
    };
    leaks.chunk_by(|a, b| a.path == b.path).filter_map(finding).collect()
}

pub fn commit(repo: &Path, taken: &Taken, earlier: &[Step]) -> Result<Vec<Finding>> {
    let project = checkout_at(repo).unwrap_or_else(|| Project { root: repo.to_owned(), git: None });
    let mut leaks = leaks::to_be_committed(&project, taken)?;
    for step in earlier {
        leaks.extend(about_to_be_written(&project, taken, &step.effect));
    }
    Ok(leak_findings(&leaks))
}

/// What the same command writes into a `.gitignore` before it adds anything is left out.
pub fn taken(paths: &[PathBuf], added: &[PathBuf], earlier: &[Step]) -> Taken {
    let mut taken = Taken::new(paths, added);
    let before_adding = earlier.iter().take_while(|step| !runs(step, "git", &["add", "stage"]));
    for (path, text, _) in before_adding.filter_map(|step| written(&step.effect)) {
        if let Some(folder) = path.parent().filter(|_| path.ends_with(".gitignore")) {
            taken.ignore(folder, text);
        }
    }
    taken
}

/// The file, the text, and whether it is appended.
fn written(effect: &Effect) -> Option<(&Path, &str, bool)> {
    match effect {
        Effect::Write { path, change: Change::Replace(Content::Literal(text)) } => Some((path, text, false)),
        Effect::Write { path, change: Change::Append(Content::Literal(text)) } => Some((path, text, true)),
        _ => None,
    }
}

/// Secrets that the same command writes into a file before it commits that file.
fn about_to_be_written(project: &Project, taken: &Taken, effect: &Effect) -> Vec<Leak> {
    let Some((path, text, appends)) = written(effect) else { return Vec::new() };
    let is_committed = if path.exists() { is_below(path, &taken.tracked) } else { taken.has_new(path) };
    let Some(relative) = path.strip_prefix(&project.root).ok().filter(|_| is_committed) else { return Vec::new() };
    let old = store::text_or_nothing(path);
    let leaks = leaks::in_text(relative, 1 + if appends { old.lines().count() } else { 0 }, text, &old);
    if leaks.is_empty() || project.is_ignored(relative) { Vec::new() } else { leaks }
}
