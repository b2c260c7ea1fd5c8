use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use bearing_app::{Context, gate};
use bearing_workspace::IoContext;
use clap::Args;

use crate::{Outcome, Output, verify};

/// For CI: run every check afresh, and judge all changes since a base revision
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing gate --base origin/main --summary \"$GITHUB_STEP_SUMMARY\"")]
pub struct Gate {
    /// The branch or commit that the change will be merged into
    #[arg(long, value_name = "REF")]
    base: String,
    /// Append a Markdown summary to this file
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

impl Gate {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let gate = gate::gate(&Context::here()?, &self.base, &mut verify::progress(out))?;
        out.report(&gate, || text(&gate))?;
        if let Some(path) = self.summary {
            let file = File::options().create(true).append(true).open(&path);
            file.and_then(|mut file| file.write_all(gate.markdown().as_bytes())).at(&path)?;
        }
        Ok(gate.passed.into())
    }
}

fn text(gate: &gate::Gate) -> String {
    let word = |passed| if passed { "passed" } else { "failed" };
    let mut lines = Vec::new();
    for section in &gate.sections {
        lines.push(format!("{}: {}", section.title, word(section.passed)));
        for item in &section.items {
            lines.push(format!("  {}", item.text));
            lines.extend(item.output.iter().flat_map(|output| output.lines()).map(|line| format!("    | {line}")));
        }
    }
    lines.push(format!("The gate {}.", word(gate.passed)));
    lines.join("\n")
}
