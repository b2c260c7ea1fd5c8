use std::path::PathBuf;

use anyhow::Result;
use bearing_app::Context;
use bearing_app::journey::review::{self, Subject, Submitted, Verdict};
use bearing_journey::{Judgement, Role};
use clap::{Args, Subcommand};

use super::text;
use crate::text::printable;
use crate::{Outcome, Output};

/// Review a Journey's work or plan, or any branch, as someone other than its author
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  bearing review packet\n  bearing review submit --role park-ranger --verdict accept"
)]
pub struct Review {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Args)]
struct Which {
    /// A plan reviewer's slot in the lineup, from 1
    #[arg(long)]
    slot: Option<usize>,
    /// Outside a Journey, the revision to compare with; the default branch if not given
    #[arg(long, value_name = "REF")]
    base: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Print what a reviewer needs: the requirements, the evidence, the diff and how to answer
    #[command(after_help = "Example:\n  bearing review packet --role test-engineer")]
    Packet {
        /// test-engineer, park-ranger, surveyor, grader or plan-reviewer; the next one needed if not given
        #[arg(long)]
        role: Option<Role>,
        #[command(flatten)]
        which: Which,
    },
    /// Have a fresh, read-only agent review it, and record its verdict
    #[command(after_help = "Examples:\n  bearing review run\n  bearing review run --host codex --base main")]
    Run {
        /// test-engineer, park-ranger, surveyor, grader or plan-reviewer; every one that is due if not given
        #[arg(long)]
        role: Option<Role>,
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        agent: crate::run::Agent,
    },
    /// Record a verdict on exactly these files
    #[command(
        after_help = "Example:\n  bearing review submit --role park-ranger --verdict repair-required --findings /tmp/findings.md"
    )]
    Submit {
        /// test-engineer, park-ranger, surveyor, grader or plan-reviewer
        #[arg(long)]
        role: Role,
        /// One of the role's verdicts, which the packet lists
        #[arg(long)]
        verdict: Judgement,
        /// A Markdown list of findings; `-` reads standard input
        #[arg(long, value_name = "FILE")]
        findings: Option<PathBuf>,
        /// The packet's fingerprint, so that the verdict is refused if the files have changed since
        #[arg(long, value_name = "FINGERPRINT")]
        candidate: Option<String>,
        #[command(flatten)]
        which: Which,
    },
}

impl Review {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let cx = &Context::here()?;
        match self.command {
            Command::Packet { role, which: Which { slot, base } } => {
                let packet = review::packet(cx, &Subject { role, slot, base })?;
                let text = || format!("{}\n{}", packet.markdown(), packet.how_to_submit());
                out.report(&packet, || printable(&[packet.role.brief(), &text()].join("\n").replace("\r\n", "\n")))?;
            }
            Command::Run { role, which: Which { slot, base }, agent } => {
                return crate::run::review(cx, &Subject { role, slot, base }, agent, out);
            }
            Command::Submit { role, verdict, findings, candidate, which: Which { slot, base } } => {
                let findings = findings.as_deref().map(review::read_findings).transpose()?.unwrap_or_default();
                let submitted = review::submit(cx, &Verdict { role, verdict, findings, slot, base, candidate })?;
                out.report(&submitted, || recorded(&submitted))?;
            }
        }
        Ok(Outcome::Yes)
    }
}

fn recorded(Submitted { review, counts, journey }: &Submitted) -> String {
    let next = match journey {
        _ if !counts && review.report.role != Role::PlanReviewer => {
            "It counts once the owner confirms it with `bearing approve`.".to_owned()
        }
        Some(journey) => format!("Your part is done. For whoever runs the Journey:\n{}", text::next(journey)),
        None => String::new(),
    };
    format!("Recorded: {}{next}", text::review(review))
}
