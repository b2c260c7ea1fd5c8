use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bearing_app::Context;
use bearing_app::install::{self, Action, Change, HostPlan, Plan, Scope};
use clap::Args;

use crate::{Outcome, Output, git_hook};

/// Set Bearing up in the named hosts, or in all that are found
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  bearing install
  bearing install claude codex --dry-run
  bearing install --git-hooks
  bearing install skills --dir ~/my-agent/skills")]
pub struct Install {
    #[command(flatten)]
    request: Request,
}

/// Take Bearing out of the named hosts, or out of all that have it
#[derive(Debug, Args)]
#[command(after_help = "Checkpoints, approvals and the log are kept.\n\nExample:\n  bearing uninstall codex")]
pub struct Uninstall {
    #[command(flatten)]
    request: Request,
}

#[derive(Debug, Args)]
struct Request {
    #[arg(value_name = "HOST", help = host_names())]
    hosts: Vec<String>,
    /// Show the changes and make none
    #[arg(long)]
    dry_run: bool,
    /// This repository only, in files that the team commits
    #[arg(long)]
    project: bool,
    /// With `skills`: the folder that holds them
    #[arg(long, conflicts_with = "project")]
    dir: Option<PathBuf>,
    /// This repository's pre-commit and pre-push hooks, instead of a host's
    #[arg(long, conflicts_with_all = ["hosts", "dry_run", "project", "dir"])]
    git_hooks: bool,
}

fn host_names() -> String {
    let guarded = bearing_hosts::ALL.map(|host| host.name).join(", ");
    format!("{guarded}. Skills only: antigravity, deepcode, droid, or `skills` for ~/.agents/skills")
}

/// Write a plugin folder, to install by hand or to publish
#[derive(Debug, Args)]
#[command(
    after_help = "A host's plugin holds this platform's binaries.\n\nExample:\n  bearing plugin claude --out dist/claude"
)]
pub struct Plugin {
    /// A host, or `portable` for an Agent Plugins package of the skills
    host: String,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Install {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        if self.request.git_hooks {
            return git_hook::install(out);
        }
        self.request.run(out, install::plan_install, installed)
    }
}

impl Uninstall {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        if self.request.git_hooks {
            return git_hook::uninstall(out);
        }
        self.request.run(out, install::plan_uninstall, uninstalled)
    }
}

impl Plugin {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let plugin = install::plugin(&Context::here()?, &self.host, &self.out)?;
        out.report(&plugin, || {
            let (count, folder) = (plugin.files.len(), plugin.folder.display());
            format!("{}: wrote {count} files to {folder}\nTo install it: {}", plugin.title, plugin.install)
        })?;
        Ok(Outcome::Yes)
    }
}

type Planner = fn(&Context, &[String], &Scope) -> Result<Plan>;

impl Request {
    fn run(self, out: &Output, planner: Planner, done: fn(&HostPlan) -> String) -> Result<Outcome> {
        let context = Context::here()?;
        let scope = self.dir.map_or(if self.project { Scope::Project } else { Scope::User }, Scope::Folder);
        let plan = planner(&context, &self.hosts, &scope)?;
        if !self.dry_run {
            plan.apply(&context)?;
        }
        if out.json || plan.failures.is_empty() || !plan.hosts.is_empty() {
            out.report(&plan, || if self.dry_run { preview(&plan) } else { summary(&plan, done) })?;
        }
        if !plan.failures.is_empty() {
            bail!("{}\nCorrect that, and run this again.", plan.failures.join("\n"));
        }
        Ok(Outcome::Yes)
    }
}

fn installed(host: &HostPlan) -> String {
    let state = if host.changes.is_empty() { "up to date" } else { "installed" };
    match &host.hook_file {
        Some(file) => format!("{state}, with its hooks in {}", file.display()),
        None => format!("{state} in {}", host.root.display()),
    }
}

fn uninstalled(host: &HostPlan) -> String {
    let state = if host.changes.is_empty() { "nothing to remove" } else { "removed" };
    format!("{state} from {}", host.root.display())
}

fn summary(plan: &Plan, done: fn(&HostPlan) -> String) -> String {
    if plan.hosts.is_empty() && plan.elsewhere.is_empty() {
        return "No host has Bearing installed.".to_owned();
    }
    let mut text = String::new();
    for host in &plan.hosts {
        let _ = writeln!(text, "{}: {}", host.title, done(host));
        for (change, kept_at) in host.changes.iter().filter_map(|change| Some((change, change.kept_at.as_ref()?))) {
            let _ = writeln!(text, "  Your version of {} is kept at {}", change.path.display(), kept_at.display());
        }
        text.extend(host.todo.iter().map(|step| format!("  {step}.\n")));
    }
    for root in &plan.elsewhere {
        let _ = writeln!(text, "Still installed in {}", root.display());
    }
    if !plan.elsewhere.is_empty() {
        text.push_str(
            "  Uninstall with --project there, or with the variable that names the folder, such as CODEX_HOME.\n",
        );
    }
    match plan.programs.first().map(|change| (change.action, change.path.parent().unwrap_or(Path::new("")).display())) {
        Some((Action::Remove, folder)) => text + &format!("Removed the binaries from {folder}"),
        Some((_, folder)) => {
            text + &format!("The binaries are in {folder}\nTo see the guard work, run: bearing doctor")
        }
        None => text,
    }
}

fn preview(plan: &Plan) -> String {
    let mut text = String::new();
    for host in &plan.hosts {
        let _ = writeln!(text, "{}:{}", host.title, if host.changes.is_empty() { " no change" } else { "" });
        text.extend(host.changes.iter().map(line));
        text.extend(host.todo.iter().map(|step| format!("  Afterwards: {step}.\n")));
    }
    if !plan.programs.is_empty() {
        text.push_str("Binaries:\n");
        text.extend(plan.programs.iter().map(line));
    }
    text + "This was a dry run: nothing was changed."
}

fn line(change: &Change) -> String {
    let action = match change.action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Remove => "remove",
    };
    let kept = if change.kept_at.is_some() { " (your version would be kept)" } else { "" };
    let diff: String = change.diff.iter().flat_map(|diff| diff.lines()).map(|line| format!("    {line}\n")).collect();
    format!("  {action} {}{kept}\n{diff}", change.path.display())
}
