use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use bearing_app::Context;
use bearing_app::dispatch::{self, Runner};
use bearing_app::journey::review::Subject;
use bearing_app::run::{self, Entry, Event, Options, Report, Reviewed, Spent, Stop};
use bearing_journey::Reasoning;
use bearing_workspace::config;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::journey::text;
use crate::output::BAD;
use crate::text::{FAINT, GOOD, STRONG, indented, one_line, printable};
use crate::{Outcome, Output};

/// Run the approved Journey to its end with no chat open: tasks, review, repair and close
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing run\n  bearing run --jobs 2 --budget 2000000\n  bearing run --host codex")]
pub struct Run {
    /// The most tasks that an Expedition runs at once
    #[arg(long, value_name = "N", default_value_t = Options::default().jobs)]
    jobs: NonZeroUsize,
    /// Start no more agents once this run has used this many tokens
    #[arg(long, value_name = "TOKENS")]
    budget: Option<NonZeroU64>,
    #[command(flatten)]
    agent: Agent,
    /// Stop the run that is going on in this checkout, as Ctrl-C would
    #[arg(long, conflicts_with_all = ["jobs", "budget", "host", "timeout"])]
    stop: bool,
}

#[derive(Debug, Args)]
pub struct Agent {
    /// The host for roles that the Journey's lineup does not fill
    #[arg(long)]
    host: Option<String>,
    /// That host's model; its own default if not given
    #[arg(long, requires = "host")]
    model: Option<String>,
    /// none, minimal, low, medium, high, xhigh or max; rounded down to what that host has
    #[arg(long, value_name = "LEVEL", requires = "host")]
    reasoning: Option<Reasoning>,
    /// How long one agent may take, such as 90s or 20m; an hour if not given
    #[arg(long, value_name = "TIME", value_parser = |text: &str| config::timeout(text).ok_or("write it as 90s or 20m"))]
    timeout: Option<Duration>,
}

impl Agent {
    fn options(self) -> Options {
        let Self { host, model, reasoning, timeout } = self;
        let runner = host.map(|host| Runner { host: host.to_lowercase(), model, reasoning });
        Options { runner, limit: timeout.unwrap_or(dispatch::LIMIT), ..Options::default() }
    }
}

impl Run {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let cx = &Context::here()?;
        if self.stop {
            run::stop(cx)?;
            out.report(&json!({ "stopping": true }), || "The run is stopping. `bearing run` resumes it.".to_owned())?;
            return Ok(Outcome::Yes);
        }
        let options = Options { jobs: self.jobs, budget: self.budget.map(NonZeroU64::get), ..self.agent.options() };
        let report = run::run(cx, &options, &progress(out))?;
        let Report { stop, spent, journey } = &report;
        out.report(&report, || {
            let end = stop.as_ref().map_or_else(
                || format!("{GOOD}Complete.{GOOD:#} The evidence is in {}/review.html", journey.folder),
                stopped,
            );
            format!("{}\n{}\n{}{end}", text::headline(journey), cost(spent), text::minor_findings(journey))
        })?;
        Ok(stop.is_none().into())
    }
}

/// `bearing review run`.
pub fn review(cx: &Context, subject: &Subject, agent: Agent, out: &Output) -> Result<Outcome> {
    let reviewed = run::review(cx, subject, &agent.options(), &progress(out))?;
    let Reviewed { passed, reviews, stop, spent, journey } = &reviewed;
    out.report(&reviewed, || {
        let end = stop.as_ref().map(stopped).or(journey.as_ref().map(text::next)).unwrap_or_default();
        format!("{}{}\n{end}", reviews.iter().map(text::review).collect::<String>(), cost(spent))
    })?;
    Ok((*passed).into())
}

fn stopped(Stop { what, why, decision, detail, .. }: &Stop) -> String {
    let [what, why, decision] = [what, why, decision].map(|text| printable(text));
    format!(
        "{BAD}Stopped:{BAD:#} {what}\n{STRONG}Why:{STRONG:#} {why}.\n{}{STRONG}Next:{STRONG:#} {decision}.",
        indented(detail, "  | ")
    )
}

fn cost(spent: &Spent) -> String {
    let uncounted = if spent.uncounted == 0 { String::new() } else { format!(" ({} reported none)", spent.uncounted) };
    let agents = if spent.dispatches == 1 { "agent" } else { "agents" };
    format!("{} {agents}, {} tokens{uncounted}, {}", spent.dispatches, spent.tokens.total(), clock(spent.millis / 1000))
}

fn clock(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// A line for each event. A terminal also gets a running clock, with who is at work and the tokens so far.
fn progress(out: &Output) -> impl Fn(&Entry) + Sync {
    let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {wide_msg}");
    let bar = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    let so_far = Mutex::new((Vec::<String>::new(), 0));
    move |Entry { event, .. }| {
        let (at_work, tokens) = &mut *so_far.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Began => return bar.enable_steady_tick(Duration::from_millis(120)),
            Event::Ended { .. } => return bar.finish_and_clear(),
            Event::Sent { subject, .. } => at_work.push(subject.clone()),
            Event::Returned { subject, result, .. } => {
                at_work.retain(|other| other != subject);
                *tokens += result.tokens.unwrap_or_default().total();
            }
            _ => {}
        }
        bar.set_message(format!("{tokens} tokens  {}", one_line(&at_work.join(", "), 300)));
        let (time, line) = (clock(bar.elapsed().as_secs()), one_line(&event.to_string(), 300));
        bar.suspend(|| out.note(format_args!("{FAINT}{time}{FAINT:#} {line}")));
    }
}
