//! The `bearing` command: it parses arguments, calls one use case and prints the result.

mod approve;
mod check;
mod closeout;
mod completions;
mod doctor;
mod gate;
mod git_hook;
mod handoff;
mod improve;
mod init;
mod install;
mod journey;
mod log;
mod next;
mod output;
mod owner;
mod replay;
mod rules;
mod run;
mod start;
mod status;
mod text;
mod undo;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use bearing_app::Refusal;
use clap::{Parser, Subcommand};

use output::{Outcome, Output};

/// Guard rails for AI coding agents, enforced in native code.
#[derive(Debug, Parser)]
#[command(
    name = "bearing",
    version,
    after_help = "Exit status: 0 yes; 1 stopped, failed or refused; 2 could not tell."
)]
pub struct Cli {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Install(install::Install),
    Uninstall(install::Uninstall),
    Doctor(doctor::Doctor),
    Plugin(install::Plugin),
    Check(check::Check),
    Replay(replay::Replay),
    Approve(approve::Approve),
    Undo(undo::Undo),
    Log(log::Log),
    Rules(rules::Rules),
    Init(init::Init),
    Verify(verify::Verify),
    Closeout(closeout::Closeout),
    Status(status::Status),
    Gate(gate::Gate),
    Handoff(handoff::Handoff),
    Next(next::Next),
    Journey(journey::Journey),
    Task(journey::task::Task),
    Review(journey::review::Review),
    Run(run::Run),
    Start(start::Start),
    Improve(improve::Improve),
    GitHook(git_hook::GitHook),
    Completions(completions::Completions),
}

impl Command {
    fn run(self, out: &Output) -> Result<Outcome> {
        match self {
            Self::Install(command) => command.run(out),
            Self::Uninstall(command) => command.run(out),
            Self::Doctor(command) => command.run(out),
            Self::Plugin(command) => command.run(out),
            Self::Check(command) => command.run(out),
            Self::Replay(command) => command.run(out),
            Self::Approve(command) => command.run(out),
            Self::Undo(command) => command.run(out),
            Self::Log(command) => command.run(out),
            Self::Rules(command) => command.run(out),
            Self::Init(command) => command.run(out),
            Self::Verify(command) => command.run(out),
            Self::Closeout(command) => command.run(out),
            Self::Status(command) => command.run(out),
            Self::Gate(command) => command.run(out),
            Self::Handoff(command) => command.run(out),
            Self::Next(command) => command.run(out),
            Self::Journey(command) => command.run(out),
            Self::Task(command) => command.run(out),
            Self::Review(command) => command.run(out),
            Self::Run(command) => command.run(out),
            Self::Start(command) => command.run(out),
            Self::Improve(command) => command.run(out),
            Self::GitHook(command) => command.run(out),
            Self::Completions(command) => command.run(out),
        }
    }
}

/// The one place where results and errors become exit codes.
pub fn main() -> ExitCode {
    let Cli { json, command } = Cli::parse();
    let out = Output { json };
    match command.run(&out) {
        Ok(Outcome::Yes) => ExitCode::SUCCESS,
        Ok(Outcome::No) => ExitCode::from(1),
        Err(error) => {
            out.error(&error);
            ExitCode::from(if error.is::<Refusal>() { 1 } else { 2 })
        }
    }
}
