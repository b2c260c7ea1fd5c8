//! Text with its secrets hidden.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::names::names_secret;
use super::{assignments, key_blocks, tokens, urls};

const MASK: &str = "[masked]";

/// Hides what [`find`](super::find) finds, and the values of secret-looking assignments, options and headers.
///
/// JSON and JSON lines stay valid and keep their layout.
pub fn mask(text: &str) -> Cow<'_, str> {
    if is_json(text) { mask_json(text) } else { mask_plain(text) }
}

fn mask_plain(text: &str) -> Cow<'_, str> {
    let mut ranges: Vec<_> = (tokens::find(text).chain(key_blocks::find(text)).map(|found| found.range))
        .chain(urls::passwords(text).map(|password| password.range))
        .chain(assignments::values(text))
        .collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    splice(text, ranges.into_iter().map(|range| (range, MASK.to_owned())))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '"'])
        && Deserializer::from_str(text).into_iter::<&RawValue>().all(|value| value.is_ok())
}

/// Masks each string as the text that it stands for, so no quote or escape is ever cut.
fn mask_json(text: &str) -> Cow<'_, str> {
    let mut key = (String::new(), 0);
    let edits = string_literals(text).filter_map(|range| {
        let literal = text.get(range.clone())?;
        // Half a surrogate pair is valid JSON and yet no string.
        let string: String = serde_json::from_str(literal).unwrap_or_else(|_| literal.trim_matches('"').to_owned());
        let is_secret = text.get(key.1..range.start)?.trim() == ":"
            && (names_secret(&key.0) || key.0.eq_ignore_ascii_case("authorization"));
        let masked = if is_secret && !string.is_empty() { MASK.into() } else { mask_plain(&string) };
        let edit = (masked != string).then(|| (range.clone(), Value::from(masked).to_string()));
        key = (string, range.end);
        edit
    });
    splice(text, edits)
}

fn string_literals(json: &str) -> impl Iterator<Item = Range<usize>> {
    let mut bytes = json.bytes().enumerate();
    std::iter::from_fn(move || {
        let (start, _) = bytes.find(|&(_, byte)| byte == b'"')?;
        loop {
            match bytes.next()? {
                (end, b'"') => return Some(start..end + 1),
                (_, b'\\') => _ = bytes.next(),
                _ => {}
            }
        }
    })
}

fn splice(text: &str, edits: impl Iterator<Item = (Range<usize>, String)>) -> Cow<'_, str> {
    let (mut out, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        out.extend([text.get(done..range.start).unwrap_or_default(), &replacement]);
        done = range.end;
    }
    if done == 0 { text.into() } else { (out + text.get(done..).unwrap_or_default()).into() }
}
