//! Private keys in PEM or PGP armour, also inside a string literal.

use super::{Found, run};

const BEGIN: &str = "-----BEGIN ";

pub(super) fn find(text: &str) -> impl Iterator<Item = Found> {
    text.match_indices(BEGIN).filter_map(|(start, _)| {
        let label_start = start + BEGIN.len();
        let label_end = label_start + run(text, label_start, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        if !text.get(label_start..label_end)?.contains("PRIVATE KEY") {
            return None;
        }
        let rest = text.get(label_end..)?.strip_prefix("-----")?;
        let body_start = text.len() - rest.len();
        // The next dashes end the search, so no byte is read for two blocks.
        let body = rest.split("-----").next()?;
        Some(Found { kind: "private key", range: start..body_start + key_material_end(body)? })
    })
}

/// Where the last line of key material ends. Code that only names the armour has none.
fn key_material_end(body: &str) -> Option<usize> {
    const FULL_LINE: usize = 40;
    const LONGEST_HEADERS: usize = 160;
    const LONGEST_LINE_BREAK: usize = 32;
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=');
    let (mut at, mut end, mut after_full_line) = (0, None, false);
    while at < body.len() && at <= end.map_or(LONGEST_HEADERS, |end| end + LONGEST_LINE_BREAK) {
        let length = run(body, at, is_base64);
        let line = body.get(at..at + length).unwrap_or_default();
        let is_full = length >= FULL_LINE && line.bytes().any(|byte| Some(byte) != line.bytes().last());
        if is_full || (after_full_line && length > 3) {
            end = Some(at + length);
            after_full_line = is_full;
        }
        at += length.max(1);
    }
    end
}
