use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use bearing_app::Context;
use bearing_app::check::{Checked, check};
use bearing_model::{Action, Verdict};
use bearing_workspace::Dirs;
use clap::{ArgGroup, Args};

use crate::text::{FAINT, GOOD, STRONG, objection, one_line, verdict_style};
use crate::{Outcome, Output};

const MOST_EFFECTS: usize = 40;

/// Show what the guard would say to an action, and why, without running it
#[derive(Debug, Args)]
#[command(
    group = ArgGroup::new("action").required(true),
    after_help = "Examples:\n  bearing check -- git reset --hard\n  bearing check -- 'cd src && rm -rf *'\n  \
                  bearing check --read .env"
)]
pub struct Check {
    /// Judge a file tool writing this file
    #[arg(long, value_name = "PATH", group = "action")]
    write: Option<PathBuf>,
    /// Judge a file tool reading this file
    #[arg(long, value_name = "PATH", group = "action")]
    read: Option<PathBuf>,
    /// A shell command; quote it whole if it has pipes, globs or variables
    #[arg(group = "action", trailing_var_arg = true)]
    command: Vec<String>,
}

impl Check {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let checked = check(&Context::cwd()?, Dirs::from_env().ok().as_ref(), &self.action()?)?;
        out.report(&checked, || text(&checked))?;
        match checked.config_problems.into_iter().next() {
            Some(problem) => Err(problem.into()),
            None => Ok((!checked.verdict.stops()).into()),
        }
    }

    fn action(self) -> Result<Action> {
        Ok(match (self.write, self.read) {
            (Some(path), _) => Action::Write { path, content: "new text\n".to_owned().into(), append: false },
            (_, Some(path)) => Action::Read { path },
            _ => Action::Shell { command: command_line(&self.command)?, dir: None },
        })
    }
}

/// One argument is shell text. Of several, those that the user must have quoted are quoted again.
fn command_line(words: &[String]) -> Result<String> {
    let needs_quotes =
        |word: &str| words.len() > 1 && (word.is_empty() || word.contains([' ', '\t', '\n', '\'', '"', '(']));
    let words = words.iter().map(|word| if needs_quotes(word) { shlex::try_quote(word) } else { Ok(Cow::from(word)) });
    Ok(words.collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn text(checked: &Checked) -> String {
    let mut text = String::new();
    if checked.verdict == Verdict::Pass {
        text += &format!("{GOOD}pass{GOOD:#}  No rule stands in the way.\n");
        if !checked.activated
            && checked.effects.iter().any(|it| matches!(it.effect, "write" | "edit" | "append" | "delete"))
        {
            text += "Protected areas are off here until `bearing init`.\n";
        }
    }
    for finding in &checked.findings {
        let (style, verdict, safer) = (verdict_style(finding.verdict), finding.verdict, one_line(&finding.safer, 300));
        text += &format!("{style}{verdict}{style:#}  {}\n  {}\n  {safer}.\n", finding.rule, objection(finding));
    }
    for finding in &checked.approved {
        text += &format!("{GOOD}approved{GOOD:#}  {}\n  {}\n", finding.rule, objection(finding));
    }
    if !checked.effects.is_empty() {
        text += &format!("\n{STRONG}Effects{STRONG:#}\n");
    }
    let shown = || checked.effects.iter().take(MOST_EFFECTS);
    let width = shown().map(|it| it.effect.len()).max().unwrap_or_default();
    text.extend(shown().map(|it| format!("  {FAINT}{:width$}{FAINT:#}  {}\n", it.effect, one_line(&it.object, 100))));
    if checked.effects.len() > MOST_EFFECTS {
        text += &format!("  and {} more, which --json lists\n", checked.effects.len() - MOST_EFFECTS);
    }
    text.extend(
        checked
            .unapproved_config
            .iter()
            .map(|entry| format!("\n{entry} in bearing.toml is not in force until you run `bearing approve`.")),
    );
    text
}
