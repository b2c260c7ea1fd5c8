//! The one meaning of a path pattern in `bearing.toml` and in a plan.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobMatcher};

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// Whether a pattern names a path, or a folder above it. Both are relative to the project's root.
///
/// `*` stays within one folder and `**` crosses them. A pattern also matches its own text, because frameworks name
/// files like `app/[id]/page.tsx`.
pub fn matches(pattern: &str, path: &Path) -> bool {
    let pattern = trimmed(pattern);
    let plain = pattern.strip_suffix("/**").unwrap_or(pattern);
    if path.starts_with(plain) {
        return !plain.is_empty();
    }
    // Compiling a glob costs more than the rest of a hook's work, so the literal ends are tested first.
    let text = path.to_string_lossy();
    let Some((start, _)) = plain.split_once(WILDCARDS) else { return false };
    let end = plain.rsplit(['*', '?', ']', '}', '\\', '/']).next().unwrap_or_default();
    text.starts_with(start) && text.contains(end) && glob_matches(pattern, path)
}

/// Compiles each pattern once, since one scope may be tested against thousands of changed files.
fn glob_matches(pattern: &str, path: &Path) -> bool {
    thread_local!(static COMPILED: RefCell<BTreeMap<String, Option<GlobMatcher>>> = RefCell::default());
    COMPILED.with_borrow_mut(|known| {
        let glob = known.entry(pattern.to_owned()).or_insert_with(|| Some(compile(pattern).ok()?.compile_matcher()));
        let is_match =
            |above: &Path| !above.as_os_str().is_empty() && glob.as_ref().is_some_and(|it| it.is_match(above));
        path.ancestors().any(is_match)
    })
}

pub fn any_matches(patterns: &[String], path: &Path) -> bool {
    patterns.iter().any(|pattern| matches(pattern, path))
}

/// A path at or above everything that the pattern matches.
pub fn base(pattern: &str) -> PathBuf {
    trimmed(pattern).split('/').take_while(|name| !name.contains(WILDCARDS)).collect()
}

/// Compiles a pattern, for callers that validate it or test many paths against it.
pub fn compile(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(trimmed(pattern)).literal_separator(true).build()
}

fn trimmed(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_matches('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_it_names_and_everything_below() {
        for (pattern, path, expected) in [
            ("src", "src/a/b.js", true),
            ("./src/", "src/b.js", true),
            ("src", "srcs/b.js", false),
            ("src/**", "src/a/b.js", true),
            ("src/*.js", "src/b.js", true),
            ("src/*.js", "src/a/b.js", false),
            ("**/auth", "auth/a.rs", true),
            ("**/auth/**", "web/auth/a.rs", true),
            ("src/*.{js,ts}", "src/b.ts", true),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
            ("", "a", false),
        ] {
            assert_eq!(matches(pattern, Path::new(path)), expected, "{pattern} on {path}");
            assert!(!expected || Path::new(path).starts_with(base(pattern)), "{pattern} on {path}");
        }
    }
}
