//! Styles, and other people's text made fit for a terminal.

use anstyle::{AnsiColor, Style};
use bearing_catalogue::secrets::mask;
use bearing_model::text::shortened;
use bearing_model::{Finding, Verdict};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::output::BAD;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass | Verdict::Advise => GOOD,
        Verdict::Ask => WARN,
        Verdict::Deny => BAD,
    }
}

/// Spells out the characters that could move the cursor or reorder a line, and so hide part of what is shown.
pub fn printable(text: &str) -> String {
    let hides = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|c| if hides(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Printable, on one line and of at most this many characters. It is masked first, as half a secret would not be.
pub fn one_line(text: &str, most: usize) -> String {
    shortened(&printable(&mask(text).split_whitespace().collect::<Vec<_>>().join(" ")), most)
}

pub fn indented(text: &str, indent: &str) -> String {
    printable(text).lines().map(|line| format!("{indent}{line}\n")).collect()
}

/// "`fragment` would `harm`."
pub fn objection(finding: &Finding) -> String {
    format!("{} would {}.", one_line(&finding.fragment, 100), one_line(&finding.harm, 300))
}

pub fn local_time(at: Timestamp) -> String {
    at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
