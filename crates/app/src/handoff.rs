//! Ends a day's work with a note, and resumes from the newest one.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_model::proof::some_of;
use bearing_workspace::git::Status;
use bearing_workspace::handoff::{Handoff, NEXT_STEP, Record};
use bearing_workspace::snapshot::{HANDOFF_DIR, Snapshot};
use bearing_workspace::{IoContext, Project, config, receipts, store};
use jiff::ZonedDateTime;
use serde::Serialize;

use crate::markdown::{code, item};
use crate::{Context, Refusal};

const MOST_FILES: usize = 30;
/// The files at the last handoff that was written in this checkout.
const FILES: &str = "handoff.json";

/// What only the agent knows. Whatever is left empty gets a prompt in the note.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub decisions: Vec<String>,
    pub open: Vec<String>,
    pub bypasses: Vec<String>,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Written {
    /// Relative to the root.
    pub path: PathBuf,
    pub has_next_step: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Resumption {
    pub path: PathBuf,
    /// Each way in which the checkout differs from what the note describes.
    pub moved: Vec<String>,
    pub next: Option<String>,
}

pub fn write(cx: &Context, notes: &Notes) -> Result<Written> {
    let project = &cx.project;
    let (files, status) = Snapshot::take_with_status(project)?;
    let checks = receipts::standings(project, &config::settings(project, &cx.dirs)?.checks, &files);
    let next: Vec<_> = notes.next.iter().filter(|step| !step.trim().is_empty()).cloned().collect();
    let sections = [
        section("Git", &git_lines(project, &status), "This folder is not in git."),
        section("Uncommitted files", &file_lines(project, &files), "None."),
        section("Checks", &checks.iter().map(|it| code(&it.to_string())).collect::<Vec<_>>(), "None are defined."),
        section("Decisions", &notes.decisions, "<!-- What was decided, and why. -->"),
        section("Open threads", &notes.open, "<!-- What is unfinished or unanswered. -->"),
        section("Temporary bypasses", &notes.bypasses, "<!-- Skipped tests, stubs, loosened rules. -->"),
        section(NEXT_STEP, &next, "<!-- The one thing to do first. -->"),
    ];
    let record = Record { fingerprint: files.fingerprint(project, &[])?, branch: status.branch, commit: status.head };

    let today = ZonedDateTime::now().date();
    let earlier = Handoff::newest_name(project).filter(|(date, ..)| *date == today).map_or(0, |(_, number, _)| number);
    let is_free = |path: &PathBuf| project.root.join(path).symlink_metadata().is_err();
    let path =
        (earlier.saturating_add(1)..).map(|number| Handoff::path_for(today, number)).find(is_free).unwrap_or_default();
    let text = format!("# Handoff, {today}\n\n{}{}\n", mask(&sections.concat()), record.to_comment(&path)?);
    let (folder, file) = (project.root.join(HANDOFF_DIR), project.root.join(&path));
    fs::create_dir_all(&folder).at(&folder)?;
    store::save(&project.make_local_dir()?.join(FILES), &files)?;
    store::create_atomically(&file, text.as_bytes())?;
    Ok(Written { path, has_next_step: !next.is_empty() })
}

pub fn next(cx: &Context) -> Result<Resumption> {
    let Some(handoff) = Handoff::newest(&cx.project)? else {
        let way_on = match crate::journey::current(cx)? {
            Some(_) => "A Journey is open, and `bearing status` names its next step",
            None => "Write one with `bearing handoff` when you stop",
        };
        return Err(Refusal::new(format!("{HANDOFF_DIR} holds no handoff"), way_on).into());
    };
    let moved = match handoff.record()? {
        Some(record) => moved(&cx.project, &record)?,
        None => vec!["The note does not say where git stood, so it may be out of date".to_owned()],
    };
    Ok(Resumption { next: handoff.next_step(), moved, path: handoff.path })
}

fn section(title: &str, items: &[String], otherwise: &str) -> String {
    let list = items.iter().map(|text| item(text)).collect::<Vec<_>>().join("\n");
    format!("## {title}\n\n{}\n\n", if items.is_empty() { otherwise } else { &list })
}

fn git_lines(project: &Project, status: &Status) -> Vec<String> {
    if project.git.is_none() {
        return Vec::new();
    }
    let branch =
        status.branch.as_deref().map_or_else(|| "A detached HEAD".to_owned(), |name| format!("Branch {}", code(name)));
    let Ok(commit) = project.git().text(&["log", "-1", "--no-show-signature", "--format=%h %s"]) else {
        return vec![format!("{branch}, with no commit yet")];
    };
    let pushed = status.upstream.as_deref().and_then(|upstream| {
        let (behind, ahead) = apart(project, "@{upstream}")?;
        Some(match (ahead, behind) {
            (0, 0) => format!("Level with {}", code(upstream)),
            _ => format!("{} not pushed to {}, and {behind} behind it", commits(ahead), code(upstream)),
        })
    });
    vec![
        format!("{branch} at {}", code(&commit)),
        pushed.unwrap_or_else(|| "Not pushed: there is no upstream branch".to_owned()),
    ]
}

fn file_lines(project: &Project, files: &Snapshot) -> Vec<String> {
    let mut paths = files.uncommitted().filter(|_| project.git.is_some());
    let mut lines: Vec<_> = paths.by_ref().take(MOST_FILES).map(|path| code(&path.to_string_lossy())).collect();
    lines.extend(Some(paths.count()).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    lines
}

fn moved(project: &Project, record: &Record) -> Result<Vec<String>> {
    let (files, status) = Snapshot::take_with_status(project)?;
    let mut moved = Vec::new();
    if status.branch != record.branch {
        let [was, is] = [&record.branch, &status.branch].map(|name| name.as_deref().unwrap_or("a detached HEAD"));
        moved.push(format!("It was written on {was}, and this is {is}"));
    }
    if let Some(commit) = record.commit.as_ref().filter(|_| status.head != record.commit) {
        moved.push(match apart(project, commit) {
            Some((0, ahead)) => format!("HEAD is {} further on", commits(ahead)),
            Some((behind, ahead)) => format!("HEAD lacks {} of that time, and has {ahead} of its own", commits(behind)),
            None => format!("Its commit {commit:.10} is not in this repository"),
        });
    }
    if files.fingerprint(project, &[])? != record.fingerprint {
        let changed = files_then(project, record).and_then(|then| files.changed_since(&then, project).ok());
        moved.push(changed.map_or_else(
            || "The files differ: the work that was uncommitted then may be missing here".to_owned(),
            |paths| format!("Changed since: {}", some_of(paths.iter().map(|path| path.display()))),
        ));
    }
    Ok(moved)
}

/// Another clone knows them only if they were all committed.
fn files_then(project: &Project, record: &Record) -> Option<Snapshot> {
    let kept = store::load(&project.local_dir().join(FILES)).ok().flatten();
    let mut candidates = kept.into_iter().chain(record.commit.clone().map(Snapshot::of_commit));
    candidates.find(|files| files.fingerprint(project, &[]).is_ok_and(|print| print == record.fingerprint))
}

/// How many commits only `other` has, and how many only HEAD has.
fn apart(project: &Project, other: &str) -> Option<(usize, usize)> {
    let range = format!("{other}...HEAD");
    let counts = project.git().text(&["rev-list", "--left-right", "--count", "--end-of-options", &range, "--"]).ok()?;
    let (theirs, ours) = counts.split_once('\t')?;
    theirs.parse().ok().zip(ours.parse().ok())
}

fn commits(count: usize) -> String {
    format!("{count} commit{}", if count == 1 { "" } else { "s" })
}
