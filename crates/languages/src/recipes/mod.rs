//! The shell lines behind `npm run`, `make` and `just`.
//!
//! Each line runs in a shell of its own, starting in the folder of the file that defines it.

mod just;
mod make;
mod scripts;

pub use just::just;
pub use make::make;
pub use scripts::package_scripts;

/// Stands in a line for what cannot be worked out.
pub const UNKNOWN: &str = "${UNKNOWN_VALUE}";

/// How deep variables and prerequisites are followed.
const MAX_DEPTH: usize = 48;

/// Keeps the work linear in the size of the file, however its definitions refer to each other.
struct Fuel(usize);

impl Fuel {
    fn for_text(text: &str) -> Self {
        Self(text.len().saturating_mul(16).saturating_add(1 << 20))
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.0 = self.0.saturating_sub(bytes.saturating_add(16));
        self.0 > 0
    }
}

/// Lines without their endings, with those that end in a backslash joined to the next.
fn joined_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        match lines.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => {
                last.pop();
                last.push_str(if line.starts_with([' ', '\t']) { " " } else { "" });
                last.push_str(line.trim_start());
            }
            None => lines.push(line.to_owned()),
        }
    }
    lines
}

/// A line without the marks that silence it or excuse its failure.
fn command(line: &str) -> &str {
    line.trim_start_matches(['@', '-', '+', ' ', '\t']).trim_end()
}
