//! What makes a scope acceptable, and when two scopes could name the same file.

use std::path::Path;

use bearing_model::globs;

const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// Why a pattern cannot be part of a scope, with the fix.
pub fn fault(pattern: &str) -> Option<(&'static str, &'static str)> {
    let branches: Vec<&str> = pattern.split(['{', ',', '}']).collect();
    let everything = |text: &str| text.chars().all(|letter| "*?./".contains(letter));
    if pattern.starts_with(['/', '~', '$']) || pattern.get(1..2) == Some(":") {
        Some(("is absolute", "Write it relative to the project's root"))
    } else if branches.iter().any(|branch| branch.split('/').any(|part| part == "..")) {
        Some(("escapes through `..`", "Name the path from the project's root, inside the project"))
    } else if pattern.split('/').any(|part| part == ".git") {
        Some(("is inside .git", "Name working files only"))
    } else if everything(pattern) || pattern.starts_with('{') && branches.iter().any(|b| *b == "*" || *b == "**") {
        Some(("is the whole repository", "Name the files or folders that this task changes"))
    } else if pattern.contains(WILDCARDS) && globs::compile(pattern).is_err() {
        Some(("is not a valid glob", "Close its brackets and braces"))
    } else {
        None
    }
}

pub fn overlap(one: &[String], other: &[String]) -> bool {
    one.iter().any(|a| other.iter().any(|b| patterns_overlap(normal(a), normal(b))))
}

fn normal(pattern: &str) -> &str {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    pattern.strip_suffix("/**").unwrap_or(pattern)
}

/// Errs towards yes, which only costs parallelism.
fn patterns_overlap(a: &str, b: &str) -> bool {
    let above = |upper: &str, lower: &str| lower.strip_prefix(upper).is_some_and(|rest| rest.starts_with('/'));
    let meets = |glob, start: &str, plain: &str| {
        let may_be_folder = Path::new(plain).extension().is_none();
        above(plain, start) || may_be_folder && plain.starts_with(start) || globs::matches(glob, Path::new(plain))
    };
    match (ends(a), ends(b)) {
        (None, None) => a == b || above(a, b) || above(b, a),
        (Some((start, _)), None) => meets(a, start, b),
        (None, Some((start, _))) => meets(b, start, a),
        (Some((start_a, end_a)), Some((start_b, end_b))) => {
            let other_files =
                end_a.contains('.') && end_b.contains('.') && !end_a.ends_with(end_b) && !end_b.ends_with(end_a);
            (start_a.starts_with(start_b) || start_b.starts_with(start_a)) && !other_files
        }
    }
}

/// A glob's literal start and end; `None` for a plain path.
fn ends(pattern: &str) -> Option<(&str, &str)> {
    Some((pattern.split_once(WILDCARDS)?.0, pattern.rsplit_once(WILDCARDS)?.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scopes_overlap_when_they_could_name_one_file() {
        for (a, b, expected) in [
            ("src/a.js", "./src/a.js", true),
            ("src", "src/a.js", true),
            ("src/a", "src/ab", false),
            ("src/*.js", "src/a.js", true),
            ("src/*.js", "src/a.css", false),
            ("src/*.js", "src", true),
            ("src/**/*.js", "src/deep", true),
            ("src/*.js", "src/*.css", false),
            ("src/*", "src/a/*.css", true),
            ("web/**", "api/**", false),
        ] {
            let (a, b) = ([a.to_owned()], [b.to_owned()]);
            assert_eq!((overlap(&a, &b), overlap(&b, &a)), (expected, expected), "{a:?} and {b:?}");
        }
    }
}
