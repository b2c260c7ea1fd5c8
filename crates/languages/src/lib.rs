//! Readers of the non-shell text that commands carry. They do no I/O and resolve no path.

pub mod code;
pub mod parameters;
pub mod patch;
pub mod recipes;

/// The text as one word of shell code.
fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
