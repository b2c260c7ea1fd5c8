//! Finding secrets in text, and hiding them.
//!
//! [`find`] is precise enough to refuse a commit. [`mask`] hides more, since hiding too much costs little.

mod assignments;
mod key_blocks;
mod mask;
mod names;
#[cfg(test)]
mod tests;
mod tokens;
mod urls;

use std::ops::Range;

pub use mask::mask;
pub use names::is_secret_variable;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// A noun phrase without its article: `GitHub token`.
    pub kind: &'static str,
    /// In bytes, on character boundaries.
    pub range: Range<usize>,
}

/// Providers' tokens, private keys and passwords in URLs, in order and without overlap. Placeholders are left out.
pub fn find(text: &str) -> Vec<Found> {
    let passwords = urls::passwords(text).filter(urls::Password::looks_real).map(urls::Password::found);
    let mut found: Vec<_> = tokens::find(text).chain(key_blocks::find(text)).chain(passwords).collect();
    found.sort_by_key(|found| found.range.start);
    found.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    found
}

/// Whether a line of a file that exists to hold secrets is anything but a comment, a blank or a plain setting.
pub fn may_be_secret_line(line: &str) -> bool {
    let line = line.trim().trim_start_matches("export ");
    match line.split_once('=').map(|(name, value)| (name.trim(), value.trim().trim_matches(['"', '\'']))) {
        _ if line.is_empty() || line.starts_with('#') => !find(line).is_empty(),
        Some((name, value)) if name.bytes().all(is_word) && name.len() < 48 => {
            !value.is_empty() && is_secret_variable(name) || !find(value).is_empty()
        }
        _ => true,
    }
}

/// Whether a value was typed as a stand-in. The marks are long enough that random text seldom holds one.
fn is_placeholder(value: &str) -> bool {
    const MARKS: &str = "example xxxxx 000000 123456 abcdef your_ your- yourt yourk youra placeholder changeme \
        change_me change-me redacted dummy sample replace insert _here -here fake_ fake- _fake -fake fakek faket \
        notreal not-a- not_a_ deadbeef";
    let value = value.to_ascii_lowercase();
    MARKS.split_ascii_whitespace().any(|mark| value.contains(mark))
}

/// The length of the run of bytes of a class that starts at `from`.
fn run(text: &str, from: usize, class: impl Fn(u8) -> bool) -> usize {
    text.as_bytes().get(from..).unwrap_or_default().iter().take_while(|&&byte| class(byte)).count()
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Runs of letters, digits, `_` and `-`. The letter of an escape such as `\n` belongs to no word.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += run(text, at, |byte| !is_word(byte));
        let escaped = matches!(text.as_bytes().get(at.saturating_sub(1)..=at), Some([b'\\', b'n' | b'r' | b't']));
        let start = at + usize::from(escaped);
        at += run(text, at, is_word);
        (start < text.len()).then_some(start..at)
    })
}
