//! SQL that drops data, changes every row or changes a schema.
//!
//! Statements are read from sqlparser's tokens. Its full parser would add megabytes to every hook, and would still
//! reject the vendor syntax and unexpanded shell variables that real commands are full of.

mod condition;
mod script;
#[cfg(test)]
mod tests;
mod tokens;

use crate::Match;

/// The gravest rule that a script would break. The target names every statement at fault.
pub fn judge(text: &str) -> Option<Match> {
    Match::merged(script::harms(text, 0))
}
