//! One of the Router's turns. Bearing, not the Router, decides whether the plan is written.

use std::fs::File;

use anyhow::{Result, bail};
use bearing_catalogue::secrets::mask;
use bearing_journey::{Runner, Seat};
use bearing_workspace::log::excerpt;
use jiff::Timestamp;

use super::{Conversation, Record, Stage, packet};
use crate::Context;
use crate::dispatch::{self, Access, Ending, Order};
use crate::journey::{self, View, lineup};

const ATTEMPTS: usize = 3;
const LONGEST_NOTE: usize = 2000;

/// The Router's turn, which has been announced and has yet to be run.
#[derive(Debug)]
#[must_use]
pub struct Sitting {
    pub(super) cx: Context,
    pub(super) talk: Conversation,
    pub(super) seat: File,
}

impl Sitting {
    pub fn journey(&self) -> &str {
        &self.talk.journey
    }

    /// Takes as long as the host does. Whatever goes wrong with it ends up in the conversation.
    pub fn run(mut self, is_stopped: &dyn Fn() -> bool) -> Result<()> {
        let (stage, note) = self.attempts(is_stopped).unwrap_or_else(|error| (Stage::Stopped, format!("{error:#}")));
        let talk = Conversation { stage, note: excerpt(&note, LONGEST_NOTE), since: Timestamp::now(), ..self.talk };
        let record = Record::hold(&self.cx, &talk.journey)?;
        record.save(&talk)?;
        Ok(self.seat.unlock()?)
    }

    fn attempts(&mut self, is_stopped: &dyn Fn() -> bool) -> Result<(Stage, String)> {
        let (mut faults, mut answer) = (Vec::new(), String::new());
        for _ in 0..ATTEMPTS {
            let view = journey::view(&self.cx, Some(&self.talk.journey))?;
            answer = self.ask(&view, &packet::write(&self.talk, &view, &faults), is_stopped)?;
            self.talk.questions = packet::questions(&answer);
            if !self.talk.questions.is_empty() {
                return Ok((Stage::Asking, String::new()));
            }
            let problems = journey::map(&self.cx)?.problems;
            if problems.is_empty() {
                return Ok((Stage::Written, answer));
            }
            faults = problems.iter().map(packet::fault).collect();
        }
        bail!("The plan still had problems after {ATTEMPTS} attempts. The host's last words: {answer}")
    }

    fn ask(&self, view: &View, packet: &str, is_stopped: &dyn Fn() -> bool) -> Result<String> {
        let Self { cx, talk, .. } = self;
        let (runner, log) = (&self.runner(view)?, &Record::file(cx, &talk.journey).with_extension("log"));
        let order =
            Order { runner, packet, folder: &cx.project.root, access: Access::Write, limit: dispatch::LIMIT, log };
        let done = dispatch::dispatch(cx, &order, is_stopped)?;
        if done.ending != Ending::Answered {
            bail!("{} {}", dispatch::headless(&talk.host)?.0.title, mask(&done.ending.to_string()));
        }
        Ok(done.answer)
    }

    /// The host that the owner picked, with the model that their lineup gives the Router there, if it does.
    fn runner(&self, view: &View) -> Result<Runner> {
        let lineup = lineup::on_file(&self.cx, &view.plan, None)?;
        let rows = lineup.iter().flat_map(|lineup| lineup.rows(Seat::Router));
        let mut runners = rows.flat_map(|row| [Some(&row.primary), row.fallback.as_ref()]).flatten();
        let host = |name: &str| dispatch::headless(name).ok().map(|(host, _)| host.name);
        let listed = runners.find(|runner| host(&runner.host) == host(&self.talk.host)).cloned();
        Ok(listed.unwrap_or_else(|| Runner { host: self.talk.host.clone(), model: None, reasoning: None }))
    }
}
