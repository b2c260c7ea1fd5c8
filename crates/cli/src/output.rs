//! Everything that the command prints goes through here, and has its secrets masked.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstream::adapter::strip_str;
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
        let text = if self.json { serde_json::to_string_pretty(value)? } else { text() };
        match writeln!(anstream::stdout(), "{}", masked(text).trim_end()) {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }

    /// Prints progress or a warning, apart from the result.
    pub fn note(&self, text: impl Display) {
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(anstream::stderr(), "{}", masked(text.to_string()));
    }

    pub fn error(&self, error: &anyhow::Error) {
        let label = if error.is::<Refusal>() { "refused" } else { "error" };
        self.note(format_args!("{BAD}{label}:{BAD:#} {error:#}"));
    }
}

/// A style's codes would hide where a secret starts or ends, so text that holds one loses its styles.
pub fn masked(styled: String) -> String {
    let plain = strip_str(&styled).to_string();
    let masked = mask(&plain);
    if masked == plain { styled } else { masked.into_owned() }
}
