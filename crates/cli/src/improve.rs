use anyhow::Result;
use bearing_app::Context;
use bearing_app::improve::{self, Cost, Failing, Habit, Journeys, LEAST_APPROVALS, LEAST_JOURNEYS, Report, Share};
use clap::Args;

use crate::text::{STRONG, WARN, one_line};
use crate::{Outcome, Output};

/// Show where approvals, retries and tokens go in this project. It changes nothing
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing improve")]
pub struct Improve;

impl Improve {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let report = improve::report(&Context::here()?)?;
        out.report(&report, || text(&report))?;
        Ok(Outcome::Yes)
    }
}

fn text(Report { answers, always_approved, finished_journeys, journeys, unreadable }: &Report) -> String {
    let habit = |Habit { rule, approvals, config }: &Habit| {
        let [rule, config] = [rule, config].map(|text| one_line(text, 200));
        format!("  {rule}: approved {approvals} times. To quiet it, under [guard] in bearing.toml: {config}\n")
    };
    let rules = match always_approved.as_slice() {
        [] if *answers < LEAST_APPROVALS => {
            format!(
                "  Too little data: it takes {LEAST_APPROVALS} answers to stopped actions, and the log has {answers}.\n"
            )
        }
        [] => format!("  None, in {answers} answers.\n"),
        habits => habits.iter().map(habit).collect(),
    };
    let too_few = || format!("  Too little data: it takes {LEAST_JOURNEYS} finished Journeys.\n");
    let journeys = journeys.as_ref().map_or_else(too_few, measures);
    let left_out: String =
        unreadable.iter().map(|error| format!("  {WARN}Left out:{WARN:#} {}\n", one_line(error, 300))).collect();
    format!(
        "{STRONG}Rules that you always approve{STRONG:#}\n{rules}\n{STRONG}Journeys{STRONG:#} ({finished_journeys} finished)\n{journeys}{left_out}"
    )
}

fn measures(Journeys { first_pass, repairs, failing_most, cost }: &Journeys) -> String {
    let share = |Share { count, of }: &Share| format!("{count} of {of}");
    let cost = cost.map_or_else(
        || "unknown until `bearing run` completes a Journey".to_owned(),
        |Cost { tokens, requirements, tokens_per_requirement, .. }| {
            format!("{tokens_per_requirement} ({tokens} for {requirements})")
        },
    );
    let line =
        |Failing { command, failures }: &Failing| format!("\n    {} runs: {}", share(failures), one_line(command, 120));
    let failing =
        if failing_most.is_empty() { " none has failed".to_owned() } else { failing_most.iter().map(line).collect() };
    format!(
        "  Tasks that passed at the first attempt: {}\n  Reviews that led to a repair: {}\n  \
         Tokens for each accepted requirement: {cost}\n  Proofs and checks that fail most:{failing}\n",
        share(first_pass),
        share(repairs)
    )
}
