//! Regular expressions as `grep`, `sed` and `find` take them.

use std::cell::OnceCell;

use regex::bytes::{NoExpand, Regex, RegexBuilder};

/// An extended expression, compiled when it is first used. Most never are.
pub struct Pattern {
    pub text: String,
    ignore_case: bool,
    compiled: OnceCell<Option<Regex>>,
}

impl Pattern {
    pub fn new(text: String, ignore_case: bool) -> Self {
        Self { text, ignore_case, compiled: OnceCell::new() }
    }

    /// `None` if the expression cannot be read.
    pub fn is_match(&self, line: &str) -> Option<bool> {
        Some(self.regex()?.is_match(line.as_bytes()))
    }

    /// Replaces the first `most` matches, or all of them for 0.
    pub fn replace(&self, line: &str, most: usize, with: &str) -> Option<String> {
        let replaced = self.regex()?.replacen(line.as_bytes(), most, NoExpand(with.as_bytes()));
        Some(String::from_utf8_lossy(&replaced).into_owned())
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            RegexBuilder::new(&self.text)
                .unicode(false)
                .case_insensitive(self.ignore_case)
                .size_limit(1 << 20)
                .build()
                .ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// In a basic expression these characters are special only when escaped, and the other way round in an extended one.
pub fn extended(basic: &str) -> String {
    let (mut pattern, mut escaped) = (String::new(), false);
    for character in basic.chars() {
        if character == '\\' && !escaped {
            escaped = true;
            continue;
        }
        if escaped != "|(){}+?".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
        escaped = false;
    }
    pattern
}
