//! The changed files as a diff against a commit, untracked ones included.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_journey::Files;
use bearing_workspace::Project;
use bearing_workspace::journey::ABSENT;
use serde::Serialize;

/// Keeps a command line far below every system's limit.
const PATHS_PER_CALL: usize = 500;
const LARGEST_FILE: u64 = 1 << 20;
const LARGEST_DIFF: usize = 200 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub path: String,
    pub removed: bool,
    /// Lines added and deleted; `None` for a binary or very large file.
    pub lines: Option<(usize, usize)>,
}

pub(super) fn changes(project: &Project, base: Option<&str>, files: &Files) -> Result<Vec<Change>> {
    let counted = counts(project, base, files)?;
    let change = |(path, content): (&String, &String)| {
        let whole = || Some((text(project, path)?.lines().count(), 0));
        Change {
            path: path.clone(),
            removed: content == ABSENT,
            lines: counted.get(path).copied().unwrap_or_else(whole),
        }
    };
    Ok(files.iter().map(change).collect())
}

/// Masked, and cut off with a note where it is too long to read.
pub(super) fn unified(project: &Project, base: Option<&str>, files: &Files) -> Result<String> {
    let mut diff = git_diff(project, base, files, &["--patch"])?;
    let tracked = counts(project, base, files)?;
    for (path, content) in files.iter().filter(|(path, _)| !tracked.contains_key(*path)) {
        if diff.len() > LARGEST_DIFF {
            break;
        }
        diff += &match text(project, path) {
            Some(text) => {
                let added: String = text.lines().flat_map(|line| ["+", line, "\n"]).collect();
                format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{} @@\n{added}", text.lines().count())
            }
            None if content == ABSENT => format!("Removed, and never committed: {path}\n"),
            None => format!("Added, and not shown: {path}\n"),
        };
    }
    let mut diff = mask(&diff).into_owned();
    if diff.len() > LARGEST_DIFF {
        diff.truncate(diff.floor_char_boundary(LARGEST_DIFF));
        diff += "\n[The diff is cut off here. Read the remaining files yourself.]";
    }
    Ok(diff)
}

fn counts(project: &Project, base: Option<&str>, files: &Files) -> Result<BTreeMap<String, Option<(usize, usize)>>> {
    let count = |record: &str| {
        let mut columns = record.splitn(3, '\t');
        let lines = columns.next()?.parse().ok().zip(columns.next()?.parse().ok());
        Some((columns.next()?.to_owned(), lines))
    };
    Ok(git_diff(project, base, files, &["--numstat", "-z"])?.split('\0').filter_map(count).collect())
}

fn git_diff(project: &Project, base: Option<&str>, files: &Files, format: &[&str]) -> Result<String> {
    let Some(base) = base else { return Ok(String::new()) };
    let paths: Vec<&str> = files.keys().map(String::as_str).collect();
    let plain = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames"];
    let mut output = String::new();
    for batch in paths.chunks(PATHS_PER_CALL) {
        output += &String::from_utf8_lossy(&project.git().bytes(&[&plain, format, &[base, "--"], batch].concat())?);
    }
    Ok(output)
}

/// A link is never followed, since it may lead out of the project.
fn text(project: &Project, path: &str) -> Option<String> {
    let file = project.root.join(path);
    file.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= LARGEST_FILE)?;
    fs::read_to_string(file).ok().filter(|text| !text.contains('\0'))
}
