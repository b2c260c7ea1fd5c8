//! Secrets among the lines that a change adds.

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bearing_catalogue::paths::{is_secret_file, is_test};
use bearing_catalogue::secrets::{find, mask};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Serialize;

use crate::git::{Changed, State, children};
use crate::{Error, Project, Result, store};

/// Makes `diff` and `log` print bare added and removed lines, whatever the user has configured.
const PATCH: [&str; 11] = [
    "--patch",
    "--unified=0",
    "--inter-hunk-context=0",
    "--find-renames",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-prefix",
    "--ignore-submodules",
    "--output-indicator-new=>",
    "--output-indicator-old=<",
];
/// Larger new files are data, and are not read.
const LARGEST_FILE: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Leak {
    /// Relative to the root.
    pub path: String,
    pub line: usize,
    pub kind: &'static str,
    /// The value, masked.
    pub shown: String,
}

impl fmt::Display for Leak {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{} ({} {})", self.path, self.line, self.kind, self.shown)
    }
}

/// In the index. While it commits, git may name another index file to its hooks.
pub fn staged(project: &Project, index: Option<&Path>) -> Result<Vec<Leak>> {
    uncommitted(project, &["diff", "--cached"], None, index)
}

/// What a merge brings in was committed before, so only what is new to both sides counts.
fn uncommitted(project: &Project, diff: &[&str], base: Option<&str>, index: Option<&Path>) -> Result<Vec<Leak>> {
    const MERGED: &str = "MERGE_HEAD";
    let against = |base: Option<&str>| patch(project, &[diff, base.as_slice()].concat(), index);
    let mut leaks = against(base)?;
    if !leaks.is_empty() && project.git.as_ref().is_some_and(|git| git.own.join(MERGED).exists()) {
        let also = against(Some(MERGED))?;
        leaks.retain(|leak| also.iter().any(|other| other.path == leak.path && other.kind == leak.kind));
    }
    Ok(leaks)
}

/// What a commit takes from the working files, beside the index. Paths are absolute, and cover all below them.
#[derive(Clone, Debug, Default)]
pub struct Taken {
    pub tracked: Vec<PathBuf>,
    pub untracked: Vec<PathBuf>,
    ignored: Vec<Gitignore>,
}

impl Taken {
    pub fn new(tracked: &[PathBuf], untracked: &[PathBuf]) -> Self {
        Self { tracked: tracked.to_vec(), untracked: untracked.to_vec(), ignored: Vec::new() }
    }

    /// Applies lines that are yet to be written to the `.gitignore` in a folder.
    pub fn ignore(&mut self, folder: &Path, lines: &str) {
        let mut rules = GitignoreBuilder::new(folder);
        for line in lines.lines() {
            // Git too passes over a pattern that it cannot read.
            let _ = rules.add_line(None, line);
        }
        self.ignored.extend(rules.build());
    }

    pub fn has(&self, project: &Project, changed: &Changed) -> bool {
        let path = project.root.join(&changed.path);
        if changed.state == State::Untracked { self.has_new(&path) } else { is_below(&path, &self.tracked) }
    }

    pub fn has_new(&self, path: &Path) -> bool {
        let ignores = |rules: &Gitignore| {
            path.strip_prefix(rules.path())
                .is_ok_and(|below| rules.matched_path_or_any_parents(below, false).is_ignore())
        };
        is_below(path, &self.untracked) && !self.ignored.iter().any(ignores)
    }
}

pub fn is_below(path: &Path, any: &[PathBuf]) -> bool {
    any.iter().any(|above| path.starts_with(above))
}

pub fn to_be_committed(project: &Project, taken: &Taken) -> Result<Vec<Leak>> {
    // The same command creates the repository, so every file is new.
    if project.git.is_none() {
        let files = if taken.untracked.is_empty() { Vec::new() } else { project.files()? };
        let new = files.into_iter().filter(|path| taken.has_new(&project.root.join(path)));
        return Ok(new.map(|path| in_new_file(project, &path)).collect::<Result<Vec<_>>>()?.concat());
    }
    let mut leaks = staged(project, None)?;
    if taken.tracked.is_empty() {
        return Ok(leaks);
    }
    let status = project.git().status()?;
    let is_named = |path: &Path| is_below(&project.root.join(path), &taken.tracked);
    leaks.retain(|leak| !is_named(Path::new(&leak.path)));
    let named = || status.changed.iter().filter(|changed| taken.has(project, changed));
    if named().any(|changed| changed.state != State::Untracked) {
        let base = status.head.clone().map_or_else(|| empty_tree(project), Ok)?;
        let found = uncommitted(project, &["diff"], Some(&base), None)?;
        leaks.extend(found.into_iter().filter(|leak| is_named(Path::new(&leak.path))));
    }
    for new in named().filter(|changed| changed.state == State::Untracked) {
        leaks.extend(in_new_file(project, &new.path)?);
    }
    Ok(leaks)
}

/// In everything since a commit. A secret that a later commit removes is still in the history, so it counts.
pub fn since(project: &Project, base: &str) -> Result<Vec<Leak>> {
    let mut leaks = patch(project, &["diff", base], None)?;
    leaks.extend(patch(
        project,
        &["log", "--format=commit %H", "--no-show-signature", &format!("{base}..HEAD")],
        None,
    )?);
    let mut seen = HashSet::new();
    leaks.retain(|leak| seen.insert(leak.clone()));
    Ok(leaks)
}

/// In text that starts at `first_line` of a file. Values that `known` holds are not new.
pub fn in_text(path: &Path, first_line: usize, text: &str, known: &str) -> Vec<Leak> {
    let leak = |line, kind, shown| Leak { path: path.display().to_string(), line, kind, shown };
    let (mut line, mut counted) = (first_line, 0);
    let mut leaks = Vec::new();
    for found in find(text) {
        line += text.get(counted..found.range.start).unwrap_or_default().matches('\n').count();
        counted = found.range.start;
        let value = text.get(found.range).unwrap_or_default();
        if !known.contains(value) {
            leaks.push(leak(line, found.kind, masked(value)));
        }
    }
    // In a file made for secrets, a password needs no recognisable shape.
    if leaks.is_empty() && is_secret_file(path) && !is_test(path) {
        let mut lines = (first_line..).zip(text.lines());
        let secret = lines.find(|(_, line)| mask(line) != *line && !known.contains(line));
        leaks.extend(secret.map(|(line, _)| leak(line, "value in a secret file", masked(""))));
    }
    leaks
}

/// A long token's first characters name its provider and give nothing away.
fn masked(value: &str) -> String {
    let start = value.get(..4).filter(|start| value.len() >= 20 && start.is_ascii() && mask(value) != value);
    format!("{}****", start.unwrap_or_default())
}

fn in_new_file(project: &Project, path: &Path) -> Result<Vec<Leak>> {
    let file = project.root.join(path);
    let bytes = if is_text(&file) { store::read(&file)? } else { None };
    Ok(in_text(path, 1, &String::from_utf8_lossy(&bytes.unwrap_or_default()), ""))
}

/// Git's own test: no NUL near the start.
fn is_text(file: &Path) -> bool {
    let mut start = Vec::new();
    file.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_FILE)
        && File::open(file).and_then(|file| file.take(8000).read_to_end(&mut start)).is_ok()
        && !start.contains(&0)
}

fn empty_tree(project: &Project) -> Result<String> {
    project.git().text(&["hash-object", "-t", "tree", "--stdin"])
}

fn patch(project: &Project, args: &[&str], index: Option<&Path>) -> Result<Vec<Leak>> {
    let run = |last: &[&str], paths: &[PathBuf]| {
        let mut git = project.git().command();
        git.args(["-c", "core.quotePath=false"]).args(args).args(PATCH).args(last).args(paths);
        git.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        let output = children::output(git, &[], || ()).map_err(Error::NoGit)?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            return Err(Error::Git { verb: args.join(" "), message });
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let mut text = run(&["--"], &[])?;
    // Attributes such as `*.pem binary` keep text out of a diff.
    let hidden: Vec<_> = called_binary(&text).filter(|path| is_text(&project.root.join(path))).collect();
    if !hidden.is_empty() {
        text = format!("{text}\ncommit \n{}", run(&["--text", "--"], &hidden)?);
    }
    Ok(text.split("\ncommit ").flat_map(in_commit).collect())
}

/// Every way to read the new name in `Binary files OLD and NEW differ`.
fn called_binary(patch: &str) -> impl Iterator<Item = PathBuf> {
    let pairs = patch.lines().filter_map(|line| line.strip_prefix("Binary files ")?.strip_suffix(" differ"));
    pairs.flat_map(|pair| pair.match_indices(" and ").filter_map(|(at, and)| pair.get(at + and.len()..).map(unquoted)))
}

/// A value that the same change removes elsewhere has only moved.
fn in_commit(patch: &str) -> Vec<Leak> {
    let removed = side(patch, '<');
    patch.split("\ndiff --git ").flat_map(|file| in_file(file, &removed)).collect()
}

fn in_file(patch: &str, removed: &str) -> Vec<Leak> {
    let Some(name) = patch.lines().find_map(|line| line.strip_prefix("+++ ")) else { return Vec::new() };
    let path = unquoted(name.trim_end_matches('\t'));
    let hunks = patch.split("\n@@ ").skip(1).filter_map(|hunk| {
        let first_line = hunk.split_once('+')?.1.split([',', ' ']).next()?.parse().ok()?;
        Some(in_text(&path, first_line, &side(hunk, '>'), removed))
    });
    hunks.flatten().collect()
}

/// Every line of content starts with `>` or `<`, so none can pass for a header.
fn side(patch: &str, mark: char) -> String {
    patch.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>().join("\n")
}

/// Git quotes unusual names as C does, which for all that is typed into a name is also how JSON does.
fn unquoted(name: &str) -> PathBuf {
    serde_json::from_str::<String>(name).unwrap_or_else(|_| name.to_owned()).into()
}
