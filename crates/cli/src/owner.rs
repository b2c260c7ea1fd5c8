//! The owner's yes, which an agent must not be able to give.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use bearing_app::Refusal;
use bearing_app::owner::agent_shell;

use crate::output::masked;
use crate::text::STRONG;

/// Proof that a person is at the terminal.
#[derive(Debug)]
pub struct Owner(());

impl Owner {
    /// Refuses inside an agent's shell, and without a terminal.
    pub fn present() -> Result<Self> {
        let next = "The owner must run it in a terminal of their own";
        if let Some((host, marker)) = agent_shell() {
            return Err(
                Refusal::new(format!("This is an agent's shell in {} ({marker} is set)", host.title), next).into()
            );
        }
        if !io::stdin().is_terminal() {
            return Err(Refusal::new("This command needs a terminal to ask in", next).into());
        }
        Ok(Self(()))
    }

    /// Shows `details` and asks `question`. Only `y` and `yes` are a yes.
    pub fn confirm(&self, details: &str, question: &str) -> Result<bool> {
        let prompt = format!("{}\n\n{STRONG}{question}{STRONG:#} [y/N] ", details.trim_end());
        write!(anstream::stderr(), "{}", masked(prompt))?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
    }
}
