//! Passwords in URLs.

use std::ops::Range;

use super::{Found, is_placeholder, run};
use crate::words::{self, among};

pub(super) struct Password<'a> {
    pub range: Range<usize>,
    user: &'a str,
    value: &'a str,
    host: &'a str,
}

/// Every literal password, real or not.
pub(super) fn passwords(text: &str) -> impl Iterator<Item = Password<'_>> {
    text.match_indices("://").filter_map(|(at, mark)| {
        let start = at + mark.len();
        let length = run(text, start, |byte| byte.is_ascii_graphic() && !b"/\"'`\\".contains(&byte));
        let (login, host) = text.get(start..start + length)?.rsplit_once('@')?;
        let (user, value) = login.split_once(':')?;
        let is_template = value.starts_with(['$', '<', '[', '*']) || value.contains(['{', '(']) || value == "%s";
        let range = start + user.len() + 1..start + login.len();
        let host = host.split([':', '?', ',', ')', ';']).next()?;
        (!value.is_empty() && !is_template).then_some(Password { range, user, value, host })
    })
}

impl Password<'_> {
    pub(super) fn looks_real(&self) -> bool {
        const STOCK: &str = "password passwd pass pwd secret token test testing postgres mysql root admin guest user";
        let is_stock = words::split(self.value)
            .any(|word| among(word.trim_end_matches(|c: char| c.is_ascii_digit()), STOCK))
            || self.value.bytes().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b'_' | b'-' | b'.'));
        self.value.len() >= 6 && self.value != self.user && !is_stock && !is_placeholder(self.value) && self.is_remote()
    }

    /// A name with no dot is a container or a placeholder.
    fn is_remote(&self) -> bool {
        let reserved = self.host.rsplit('.').next().is_some_and(|top| among(top, "localhost local invalid"));
        self.host.contains('.') && !reserved && !among(self.host, "127.0.0.1 0.0.0.0 host.docker.internal")
    }

    pub(super) fn found(self) -> Found {
        Found { kind: "password in a URL", range: self.range }
    }
}
