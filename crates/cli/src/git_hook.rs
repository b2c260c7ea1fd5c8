use std::path::PathBuf;
use std::{env, io};

use anyhow::Result;
use bearing_app::{Context, git_hooks};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::{Outcome, Output};

/// What the hooks from `bearing install --git-hooks` run; call it yourself from a hook manager
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  bearing git-hook pre-commit")]
pub struct GitHook {
    #[command(subcommand)]
    hook: Hook,
}

#[derive(Debug, Subcommand)]
enum Hook {
    /// Refuse a commit that holds a secret
    #[command(after_help = "Example:\n  bearing git-hook pre-commit")]
    PreCommit,
    /// Refuse a push while a check fails; reads git's list of refs from standard input
    #[command(after_help = "Example:\n  bearing git-hook pre-push origin")]
    PrePush { remote: String },
}

impl GitHook {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let cx = Context::here()?;
        let ruling = match self.hook {
            Hook::PreCommit => git_hooks::pre_commit(&cx, env::var_os("GIT_INDEX_FILE").map(PathBuf::from).as_deref())?,
            Hook::PrePush { remote } => git_hooks::pre_push(&cx, &remote, &io::read_to_string(io::stdin())?)?,
        };
        for finding in &ruling.findings {
            let label = if finding.verdict.stops() { "Stopped" } else { "Bearing" };
            out.note(format_args!("{label}: {} would {}. {}.", finding.fragment, finding.harm, finding.safer));
        }
        if ruling.stopped {
            out.note("Only the owner may overrule this, with --no-verify.");
        }
        if out.json {
            out.report(&ruling, String::new)?;
        }
        Ok((!ruling.stopped).into())
    }
}

pub fn install(out: &Output) -> Result<Outcome> {
    report(out, "Bearing now runs first in", &git_hooks::install(&Context::here()?.project, &env::current_exe()?)?)
}

pub fn uninstall(out: &Output) -> Result<Outcome> {
    report(out, "Took Bearing out of", &git_hooks::uninstall(&Context::here()?.project)?)
}

fn report(out: &Output, done: &str, scripts: &[PathBuf]) -> Result<Outcome> {
    out.report(&json!({ "hooks": scripts.iter().map(|script| script.to_string_lossy()).collect::<Vec<_>>() }), || {
        match scripts {
            [] => "No git hook here runs Bearing.".to_owned(),
            _ => scripts.iter().map(|script| format!("{done} {}\n", script.display())).collect(),
        }
    })?;
    Ok(Outcome::Yes)
}
