//! Unified diffs, with or without git's headers.

use std::iter::Peekable;
use std::str::Lines;

use super::{Change, FilePatch};

const NO_FILE: &str = "/dev/null";

pub fn files(text: &str, strip: Option<usize>) -> Vec<FilePatch> {
    let mut files: Vec<FilePatch> = Vec::new();
    let mut lines = text.lines().peekable();
    // Whether the last file has had a `diff --git` line and nothing but headers since.
    let mut in_git_header = false;
    while let Some(line) = lines.next() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            let path = stripped(&first_of_two(names), strip);
            files.push(FilePatch { path, change: Change::Update(Vec::new()), moved_to: None });
            in_git_header = true;
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.peek().and_then(|line| line.strip_prefix("+++ "))
        {
            // A rename or a copy has already named its files.
            let named = files
                .pop_if(|_| in_git_header)
                .filter(|file| file.moved_to.is_some() || matches!(file.change, Change::Add(_)));
            files.push(named.unwrap_or_else(|| between(old, new, strip)));
            in_git_header = false;
        } else if let Some(file) = files.last_mut() {
            if line.starts_with("@@") {
                hunk(line, &mut lines, &mut file.change);
                in_git_header = false;
            } else if in_git_header {
                git_header(line, file, strip);
            }
        }
    }
    files
}

fn git_header(line: &str, file: &mut FilePatch, strip: Option<usize>) {
    // These names have no `a/` or `b/`.
    let name = |text| stripped(&name(text), Some(strip.unwrap_or(1).saturating_sub(1)));
    if line.starts_with("new file mode") {
        file.change = Change::Add(String::new());
    } else if line.starts_with("deleted file mode") {
        file.change = Change::Delete;
    } else if let Some(path) = line.strip_prefix("rename from ") {
        file.path = name(path);
    } else if let Some(path) = line.strip_prefix("rename to ") {
        file.moved_to = Some(name(path));
    } else if let Some(path) = line.strip_prefix("copy to ") {
        *file = FilePatch { path: name(path), change: Change::Add(String::new()), moved_to: None };
    }
}

fn between(old: &str, new: &str, strip: Option<usize>) -> FilePatch {
    // `diff -N` marks a missing file with the epoch.
    let missing = |side: &str| name(side) == NO_FILE || side.contains("\t1970-01-01 00:00:00");
    let (side, change) = match (missing(old), missing(new)) {
        (true, _) => (new, Change::Add(String::new())),
        (_, true) => (old, Change::Delete),
        // `diff file file.new` names the file first, and `diff file.orig file` last.
        _ if name(new).starts_with(&name(old)) => (old, Change::Update(Vec::new())),
        _ => (new, Change::Update(Vec::new())),
    };
    FilePatch { path: stripped(&name(side), strip), change, moved_to: None }
}

/// Within the header's counts every line is data. Hand-written counts are often short, so lines past them
/// still belong to the hunk unless they start another file.
fn hunk(header: &str, lines: &mut Peekable<Lines<'_>>, change: &mut Change) {
    let count = |sign| {
        let range = header.split(' ').find_map(|word| word.strip_prefix(sign))?;
        range.split_once(',').map_or(Some(1), |(_, count)| count.parse::<usize>().ok())
    };
    let (mut old, mut new) = (count('-').unwrap_or(0), count('+').unwrap_or(0));
    change.start_hunk();
    while let Some(&line) = lines.peek() {
        let counted = old > 0 || new > 0;
        match line.bytes().next() {
            Some(b'\\') => {}
            Some(b'-') if line.starts_with("--- ") && (old == 0 || starts_file(lines.clone())) => break,
            Some(b'-') if !counted && line == "-- " => break,
            None if !counted => break,
            None | Some(b' ' | b'+' | b'-') => {
                old = old.saturating_sub(usize::from(!line.starts_with('+')));
                new = new.saturating_sub(usize::from(!line.starts_with('-')));
                change.push_line(line);
            }
            Some(_) => break,
        }
        lines.next();
    }
}

/// Counts can be too long as well: both names followed by a hunk, with the same file name, start a file.
fn starts_file(mut lines: Peekable<Lines<'_>>) -> bool {
    let mut side = |mark| lines.next()?.strip_prefix(mark).map(name);
    let (Some(old), Some(new), Some(_)) = (side("--- "), side("+++ "), side("@@")) else { return false };
    old == NO_FILE || new == NO_FILE || old.rsplit('/').next() == new.rsplit('/').next()
}

/// The old name on a `diff --git` line. Unquoted names may hold spaces, but then they are equal or a rename follows.
fn first_of_two(names: &str) -> String {
    if names.starts_with('"') { name(names) } else { names.get(..names.len() / 2).unwrap_or(names).to_owned() }
}

/// Unquoted, and without its timestamp.
fn name(text: &str) -> String {
    let Some(quoted) = text.strip_prefix('"') else {
        let text = text.split('\t').next().unwrap_or(text);
        let is_date =
            |word: &str| word.len() == 10 && word.split('-').filter(|n| n.parse::<u16>().is_ok()).count() == 3;
        return text.split(' ').take_while(|word| !is_date(word)).collect::<Vec<_>>().join(" ").trim().to_owned();
    };
    let (mut bytes, mut name) = (quoted.bytes(), Vec::new());
    while let Some(byte) = bytes.next().filter(|byte| *byte != b'"') {
        name.push(match if byte == b'\\' { bytes.next() } else { None } {
            None => byte,
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            Some(first @ b'0'..=b'3') => {
                bytes.by_ref().take(2).fold(first - b'0', |code, digit| (code << 3) | (digit & 7))
            }
            Some(escaped) => escaped,
        });
    }
    String::from_utf8_lossy(&name).into_owned()
}

fn stripped(path: &str, strip: Option<usize>) -> String {
    match strip {
        None => path.strip_prefix("a/").or_else(|| path.strip_prefix("b/")).unwrap_or(path),
        Some(count) => path.splitn(count.saturating_add(1), '/').last().unwrap_or(path),
    }
    .to_owned()
}
