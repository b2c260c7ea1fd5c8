//! Finds and reads the notes in `docs/handoff/`, which people and agents edit freely.

use std::path::{Path, PathBuf};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::snapshot::HANDOFF_DIR;
use crate::{Project, Result, store};

pub const NEXT_STEP: &str = "Next step";
const RECORD_STARTS: &str = "<!-- bearing ";
const COMMENT_ENDS: &str = "-->";

/// Where git stood when a handoff was written. It is kept in a comment at the end of the note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub fingerprint: String,
}

impl store::Format for Record {
    const VERSION: u32 = 1;
}

impl Record {
    pub fn to_comment(&self, path: &Path) -> Result<String> {
        // A branch's name must not end the comment.
        let json = String::from_utf8_lossy(&store::encode(path, self)?).trim_end().replace('>', "\\u003e");
        Ok(format!("{RECORD_STARTS}{json} {COMMENT_ENDS}"))
    }
}

#[derive(Clone, Debug)]
pub struct Handoff {
    /// Relative to the root.
    pub path: PathBuf,
    text: String,
}

impl Handoff {
    /// The path of a day's first note, its second, and so on.
    pub fn path_for(date: Date, number: u32) -> PathBuf {
        Path::new(HANDOFF_DIR).join(if number == 1 { format!("{date}.md") } else { format!("{date}-{number}.md") })
    }

    /// The date and number of the newest note. Names decide, because a clone gives all files the same time.
    pub fn newest_name(project: &Project) -> Option<(Date, u32, PathBuf)> {
        let dated = |file: PathBuf| {
            let name = file.file_name()?.to_str()?;
            let (date, rest) = name.strip_suffix(".md")?.split_at_checked(10)?;
            Some((
                date.parse().ok()?,
                rest.trim_start_matches('-').parse().unwrap_or(1),
                Path::new(HANDOFF_DIR).join(name),
            ))
        };
        store::children(&project.root.join(HANDOFF_DIR)).into_iter().filter_map(dated).max()
    }

    pub fn newest(project: &Project) -> Result<Option<Self>> {
        let Some((.., path)) = Self::newest_name(project) else { return Ok(None) };
        let bytes = store::read(&project.root.join(&path))?.unwrap_or_default();
        Ok(Some(Self { path, text: String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned() }))
    }

    /// `None` for a note that was written by hand.
    pub fn record(&self) -> Result<Option<Record>> {
        let json = self
            .text
            .lines()
            .rev()
            .find_map(|line| line.trim().strip_prefix(RECORD_STARTS)?.strip_suffix(COMMENT_ENDS));
        json.map(|json| store::decode(&self.path, json.as_bytes())).transpose()
    }

    /// The first paragraph or list item under the heading, on one line.
    pub fn next_step(&self) -> Option<String> {
        let is_heading = |line: &&str| line.starts_with('#');
        let is_ours = |line: &&str| {
            is_heading(line)
                && line.trim_matches(['#', '*', ' ', ':']).to_lowercase().starts_with(&NEXT_STEP.to_lowercase())
        };
        let visible = without_comments(&self.text);
        let section = visible.lines().map(str::trim).skip_while(|line| !is_ours(line)).skip(1);
        let mut lines = section.take_while(|line| !is_heading(line)).skip_while(|line| line.is_empty());
        let first = lines.next()?;
        let rest = lines.take_while(|line| !line.is_empty() && item_text(line).is_none());
        let step = [item_text(first).unwrap_or(first)].into_iter().chain(rest).collect::<Vec<_>>().join(" ");
        Some(step.replace("&lt;!--", "<!--"))
    }
}

fn item_text(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok());
    (is_number || ["-", "*", "+"].contains(&marker)).then_some(text.trim_start())
}

fn without_comments(text: &str) -> String {
    let mut parts = text.split("<!--");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once(COMMENT_ENDS).map_or(part, |(_, after)| after))).collect()
}
