//! The commit gate and the push gate, for an agent's tool calls and for git's own hooks.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use bearing_catalogue::paths::is_rebuildable;
use bearing_catalogue::rules::{secret, unclear};
use bearing_model::config::Check;
use bearing_model::proof::some_of;
use bearing_model::{Change, Content, Effect, Finding, Push, Step};
use bearing_policy::{Assessment, Progress, shipping};
use bearing_workspace::git::{Changed, State};
use bearing_workspace::journey::reviews;
use bearing_workspace::leaks::{self, Leak, Taken, is_below};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Project, Result, config, receipts};

use crate::Scene;
use crate::journey::push::Pushing;

pub(crate) fn gate(scene: Scene<'_>, assessment: &mut Assessment, watch: &mut dyn FnMut(Progress<'_>)) {
    for (at, step) in assessment.steps.iter().enumerate() {
        let earlier = assessment.steps.get(..at).unwrap_or_default();
        let findings = match &step.effect {
            Effect::Commit { repo, paths, added } => commit(repo, &taken(paths, added, earlier), earlier),
            Effect::Push(push) => self::push(push, scene.dirs, earlier),
            _ => continue,
        };
        let unchecked =
            |error| Finding::new(&unclear::FAULT, &step.fragment).harming(format!("run unchecked ({error})"));
        for finding in findings.unwrap_or_else(|error| vec![unchecked(error)]) {
            watch(Progress::Found(
                assessment.findings.push_mut(Finding { fragment: step.fragment.clone(), ..finding }),
            ));
        }
    }
}

/// One finding for each file, so that an approval covers no other.
pub fn leak_findings(leaks: &[Leak]) -> Vec<Finding> {
    let finding = |leaks: &[Leak]| {
        let harm = format!("commit a secret at {}", some_of(leaks));
        Some(Finding::new(&secret::COMMIT, &leaks.first()?.path).harming(harm))
    };
    leaks.chunk_by(|a, b| a.path == b.path).filter_map(finding).collect()
}

fn commit(repo: &Path, taken: &Taken, earlier: &[Step]) -> Result<Vec<Finding>> {
    let project = checkout_at(repo).unwrap_or_else(|| Project { root: repo.to_owned(), git: None });
    let mut leaks = leaks::to_be_committed(&project, taken)?;
    for step in earlier {
        leaks.extend(about_to_be_written(&project, taken, &step.effect));
    }
    Ok(leak_findings(&leaks))
}

/// What the same command writes into a `.gitignore` before it adds anything is left out.
fn taken(paths: &[PathBuf], added: &[PathBuf], earlier: &[Step]) -> Taken {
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
    let old = fs::read_to_string(path).unwrap_or_default();
    let leaks = leaks::in_text(relative, 1 + if appends { old.lines().count() } else { 0 }, text, &old);
    if leaks.is_empty() || project.is_ignored(relative) { Vec::new() } else { leaks }
}

/// `earlier` is what the same command does first, as in `git commit -am fix && git push`.
pub fn push(push: &Push, dirs: Option<&Dirs>, earlier: &[Step]) -> Result<Vec<Finding>> {
    let Some((source, project)) = push.source.as_deref().zip(checkout_at(&push.repo)) else { return Ok(Vec::new()) };
    let settings = config::load(&project, dirs).settings;
    let Some(dirs) = dirs.filter(|_| settings.activated) else { return Ok(Vec::new()) };
    let files = Snapshot::take_in_hook(&project, dirs)?;
    let Some(pushed) = pushed_content(&project, source, &files, earlier)? else { return Ok(Vec::new()) };
    let unreviewed = Pushing { project: &project, dirs, settings: &settings, push, content: &pushed }.unreviewed()?;
    let checks = settings.checks;
    let states = receipts::standings(&project, &checks, &files);
    let is_failing = states.iter().any(|state| state.standing.is_failed());
    if !is_failing
        && (earlier.iter().any(|step| runs(step, "bearing", &["verify"])) || is_verified(&project, &checks, &pushed))
    {
        return Ok(Vec::from_iter(unreviewed));
    }
    let mut unlike = pushed.changed_since(&files, &project)?;
    // Build output that the project does not ignore yet is no forgotten `git add`.
    unlike.retain(|path| !(files.is_new(path) && is_rebuildable(path)));
    Ok(shipping::push(push, &states, &unlike).into_iter().chain(unreviewed).collect())
}

/// A push that goes ahead may be a review's one repair, and then spends it. Judging a push never does.
pub fn note_push(push: &Push, dirs: &Dirs, earlier: &[Step]) -> Result<()> {
    let Some((source, project)) = push.source.as_deref().zip(checkout_at(&push.repo)) else { return Ok(()) };
    if !reviews::load(&project, dirs)?.awaits_repair() {
        return Ok(());
    }
    let files = Snapshot::take_in_hook(&project, dirs)?;
    let Some(pushed) = pushed_content(&project, source, &files, earlier)? else { return Ok(()) };
    let settings = config::load(&project, Some(dirs)).settings;
    Pushing { project: &project, dirs, settings: &settings, push, content: &pushed }.spend_repair()
}

pub(crate) fn note_pushes(dirs: &Dirs, steps: &[Step]) -> Result<()> {
    steps.iter().enumerate().try_for_each(|(at, step)| match &step.effect {
        Effect::Push(push) => note_push(push, dirs, steps.get(..at).unwrap_or_default()),
        _ => Ok(()),
    })
}

/// `None` if there is no commit to push.
fn pushed_content(project: &Project, source: &str, files: &Snapshot, earlier: &[Step]) -> Result<Option<Snapshot>> {
    let last_commit = earlier.iter().rev().find_map(|step| match &step.effect {
        Effect::Commit { repo, paths, added } if *repo == project.root => Some(taken(paths, added, earlier)),
        _ => None,
    });
    if let Some(taken) = last_commit {
        let is_left =
            |it: &Changed| !matches!(it.state, State::Tracked { unstaged: false, .. }) && !taken.has(project, it);
        let left: HashSet<_> = project.git().status()?.changed.into_iter().filter(is_left).map(|it| it.path).collect();
        return Ok(Some(files.without_edits(|path| left.contains(path))));
    }
    let resolve =
        |name: &str| project.git().text(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
    // A branch or tag that the same command creates starts at HEAD.
    let commit = resolve(source).ok().or_else(|| files.head().map(str::to_owned));
    Ok(commit.map(Snapshot::of_commit))
}

fn is_verified(project: &Project, checks: &[Check], content: &Snapshot) -> bool {
    receipts::standings(project, checks, content).iter().all(|state| state.standing.is_passed())
}

fn runs(step: &Step, name: &str, with_any: &[&str]) -> bool {
    let Effect::Run { program, args } = &step.effect else { return false };
    program == name && args.iter().any(|arg| with_any.contains(&arg.as_str()))
}

fn checkout_at(root: &Path) -> Option<Project> {
    Project::checkout_of(root).filter(|project| project.root == root)
}
