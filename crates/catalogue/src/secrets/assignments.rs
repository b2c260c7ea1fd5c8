//! Values that only their surroundings give away: `TOKEN=…`, `--password …`, `Authorization: …`.

use std::ops::Range;

use super::names::names_secret;
use super::{is_word, run, words};
use crate::words::among;

pub(super) fn values(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut done, mut program) = (0, "");
    words(text).filter_map(move |word| {
        if word.start < done {
            return None;
        }
        let name = text.get(word.clone())?;
        if among(name, "curl mysql mysqldump mysqladmin mariadb sshpass redis-cli login mongosh") {
            program = name;
        }
        let value = short_option(text, program, &word)
            .or_else(|| signed_token(text, &word))
            .or_else(|| named_value(text, name, word.end))?;
        done = value.end;
        is_literal(text.get(value.clone())?).then_some(value)
    })
}

/// The one-letter password options of common clients.
fn short_option(text: &str, program: &str, word: &Range<usize>) -> Option<Range<usize>> {
    let option = text.get(word.clone())?;
    let next = || value_at(text, word.end + blanks(text, word.end));
    match (program, option) {
        ("curl", "-u" | "--user") => {
            let login = next();
            Some(login.start + text.get(login.clone())?.find(':').map_or(login.len(), |colon| colon + 1)..login.end)
        }
        ("sshpass" | "login" | "mongosh", "-p") | ("redis-cli", "-a") => Some(next()),
        ("mysql" | "mysqldump" | "mysqladmin" | "mariadb", _) if option.starts_with("-p") => {
            Some(value_at(text, word.start + 2))
        }
        _ => None,
    }
}

/// A JSON web token. Many are public or made up, so `find` leaves them alone.
fn signed_token(text: &str, word: &Range<usize>) -> Option<Range<usize>> {
    (text.get(word.clone())?.starts_with("eyJ") && text.get(word.end..)?.starts_with(".eyJ"))
        .then(|| word.start..word.end + run(text, word.end, |byte| is_word(byte) || byte == b'.'))
}

fn named_value(text: &str, name: &str, end: usize) -> Option<Range<usize>> {
    let after_name = end + quote_at(text, end).len();
    let sign = after_name + blanks(text, after_name);
    let start = sign + 1 + blanks(text, sign + 1);
    let is_quoted = !quote_at(text, start).is_empty();
    match text.as_bytes().get(sign)? {
        b':' if among(name, "authorization proxy-authorization") => Some(credentials_at(text, start)),
        b':' if among(name, "cookie set-cookie") && !is_quoted => {
            Some(start..start + run(text, start, |byte| !b"\"'\\\r\n".contains(&byte)))
        }
        b'=' if sign == end && names_secret(name) => Some(value_at(text, sign + 1)),
        b'=' | b':' if names_secret(name) => {
            // Prose and code have these shapes too: `token: expired`, `token = next()`.
            let value = value_at(text, start);
            let written = text.get(value.clone())?;
            let is_opaque = written.len() >= 6 && written.bytes().any(|byte| byte.is_ascii_digit());
            Some(if is_quoted || is_opaque { value } else { value.end..value.end })
        }
        b'-' => None,
        _ if sign == end || after_name != end => None,
        _ if name.starts_with("--") && names_secret(name) => Some(value_at(text, sign)),
        _ if name == "Bearer" => Some(value_at(text, sign)).filter(|value| value.len() >= 16),
        _ => None,
    }
}

/// What follows the scheme of an authorization header.
fn credentials_at(text: &str, start: usize) -> Range<usize> {
    let first = value_at(text, start + quote_at(text, start).len());
    if text.get(first.clone()).is_some_and(|scheme| among(scheme, "bearer basic token bot apikey digest key")) {
        value_at(text, first.end + blanks(text, first.end))
    } else if first.len() >= 16 {
        first
    } else {
        first.end..first.end
    }
}

/// The inside of a quoted value, or a bare one up to whatever ends a shell word.
fn value_at(text: &str, at: usize) -> Range<usize> {
    let quote = quote_at(text, at);
    let start = at + quote.len();
    let length = match quote.as_bytes() {
        [] => run(text, start, |byte| !byte.is_ascii_whitespace() && !b"\"'`\\;&|,)".contains(&byte)),
        [.., mark] => run(text, start, |byte| byte != *mark && byte != b'\n'),
    };
    let inside = text.get(start..start + length).unwrap_or_default();
    start..start + inside.trim_end_matches('\\').len()
}

fn quote_at(text: &str, at: usize) -> &'static str {
    let rest = text.get(at..).unwrap_or_default();
    ["\"", "'", "\\\""].into_iter().find(|quote| rest.starts_with(quote)).unwrap_or_default()
}

fn blanks(text: &str, at: usize) -> usize {
    run(text, at, |byte| matches!(byte, b' ' | b'\t'))
}

/// A reference to a secret is not one, and whoever approves a command needs to see it.
fn is_literal(value: &str) -> bool {
    !value.is_empty()
        && !value.starts_with(['$', '<', '{', '=', '`'])
        && !value.contains("$(")
        && !among(value, "true false null none 0 1")
}
