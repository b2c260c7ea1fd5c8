use std::env;
use std::io::Read;
use std::os::unix::process::CommandExt;
use std::process::{self, Command, Stdio};

use anyhow::{Context as _, Result, bail};
use bearing_app::owner::agent_shell;
use bearing_app::{Context, Refusal};
use bearing_room::Room;
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::text::STRONG;
use crate::{Outcome, Output};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

/// Open the control room: approve what waits, plan and watch a Journey, restore lost work
///
/// It listens on 127.0.0.1 only, and its link lets one browser in, once. In an agent's shell the link goes to the
/// browser and is never printed.
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing start\n  bearing start --no-open --detach")]
pub struct Start {
    /// Print the link, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Return at once, and leave the control room running until you quit it from its page
    #[arg(long)]
    detach: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Started {
    /// Opens nothing by itself.
    address: String,
    /// `None` in an agent's shell.
    link: Option<String>,
    pid: u32,
}

impl Start {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        if self.no_open && agent_shell().is_some() {
            return Err(for_the_owner("In an agent's shell the link is never printed, so nobody could get in").into());
        }
        if self.detach {
            let started = self.in_background()?;
            let ending = format!("It runs until you choose Quit on its page, or run: kill {}", started.pid);
            out.report(&started, || describe(&started, &ending))?;
            return Ok(Outcome::Yes);
        }
        let room = Room::open(Context::here()?)?;
        let link = agent_shell().is_none().then(|| room.link.clone());
        if !self.no_open
            && let Err(error) = open_browser(&room.link)
        {
            let cause = format!("No browser could be opened with `{OPENER}`: {error}");
            link.as_ref().ok_or_else(|| for_the_owner(&cause))?;
            out.note(cause);
        }
        let started = Started { address: room.address(), link, pid: process::id() };
        out.report(&started, || describe(&started, "Ctrl-C closes it."))?;
        room.serve()?;
        Ok(Outcome::Yes)
    }

    /// The same command in a process group of its own, which outlives the terminal.
    fn in_background(&self) -> Result<Started> {
        let mut command = Command::new(env::current_exe()?);
        command.args(["start", "--json"]).args(self.no_open.then_some("--no-open")).process_group(0);
        let mut room = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (report, mut errors) = room.stdout.take().zip(room.stderr.take()).context("it has no pipes")?;
        if let Some(Ok(started)) = serde_json::Deserializer::from_reader(report).into_iter().next() {
            return Ok(started);
        }
        let mut said = String::new();
        errors.read_to_string(&mut said)?;
        if room.wait()?.code() == Some(1) {
            return Err(for_the_owner("No browser could be opened").into());
        }
        bail!("the control room did not start: {}", said.trim())
    }
}

/// Whatever the opener prints is dropped, since it may repeat the link.
fn open_browser(link: &str) -> std::io::Result<()> {
    let mut opener = Command::new(OPENER);
    opener.arg(link).process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    opener.spawn().map(drop)
}

fn for_the_owner(cause: &str) -> Refusal {
    Refusal::new(cause, "The owner can run `bearing start` in a terminal of their own")
}

fn describe(Started { address, link, .. }: &Started, ending: &str) -> String {
    match link {
        Some(link) => {
            format!("The control room is open. This link works once:\n\n  {STRONG}{link}{STRONG:#}\n\n{ending}")
        }
        None => format!(
            "The control room is at {address}, and its link was sent to the owner's browser. If none opened, the owner can run `bearing start`.\n{ending}"
        ),
    }
}
