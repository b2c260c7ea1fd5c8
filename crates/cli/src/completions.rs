use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, Outcome, Output};

/// Print a completion script for your shell
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing completions zsh > ~/.zfunc/_bearing")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bearing", &mut script);
        let script = String::from_utf8(script)?;
        out.report(&script, || script.clone())?;
        Ok(Outcome::Yes)
    }
}
