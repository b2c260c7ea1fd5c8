//! Everything that the command prints goes through here.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use bearing_app::Refusal;
use bearing_catalogue::secrets::mask;
use serde::Serialize;

pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// A command's answer, when it could give one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Yes,
    No,
}

impl From<bool> for Outcome {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

#[derive(Debug)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result: `value` under `--json`, and `text` otherwise.
    pub fn report(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        Self::print(&self.render(value, text)?)
    }

    /// The same for a result that quotes the user's files, such as a check's command or a handoff.
    pub fn report_masked(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        Self::print(&mask(&self.render(value, text)?))
    }

    fn render(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<String> {
        Ok(if self.json { serde_json::to_string_pretty(value)? } else { text() })
    }

    fn print(text: &str) -> Result<()> {
        match writeln!(anstream::stdout(), "{}", text.trim_end()) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    /// Prints progress or a warning, apart from the result.
    pub fn note(&self, text: impl Display) {
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn error(&self, error: &anyhow::Error) {
        let label = if error.is::<Refusal>() { "refused" } else { "error" };
        self.note(format_args!("{BAD}{label}:{BAD:#} {error:#}"));
    }
}
