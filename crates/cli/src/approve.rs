use anyhow::Result;
use bearing_app::Context;
use bearing_app::approvals::{self, Extent, Lasting, ONCE_LASTS, Request};
use bearing_model::Finding;
use clap::Args;
use serde::Serialize;

use crate::owner::Owner;
use crate::text::{FAINT, GOOD, STRONG, WARN, indented, local_time, objection, one_line};
use crate::{Outcome, Output};

/// Say yes to a stopped action, or to whatever else waits for you in this project
///
/// It shows exactly what is asked. It needs a terminal, and refuses inside an agent's shell.
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  bearing approve 7k2m\n  bearing approve 7k2m --session\n  bearing approve --list")]
pub struct Approve {
    /// The code in the agent's message; without one, everything that waits is offered
    code: Option<String>,
    /// Also allow the same rule on the same target for the rest of that agent's session
    #[arg(long, conflicts_with = "always")]
    session: bool,
    /// Always allow the same rule on the same target in this project
    #[arg(long)]
    always: bool,
    /// Show what waits and the lasting approvals, and ask nothing
    #[arg(long, conflicts_with_all = ["code", "session", "always"])]
    list: bool,
    /// End a lasting approval
    #[arg(long, value_name = "ID", conflicts_with_all = ["code", "session", "always", "list"])]
    revoke: Option<String>,
}

/// What the owner said to one thing.
#[derive(Debug, Serialize)]
pub struct Answered {
    pub what: String,
    pub approved: bool,
}

impl Approve {
    pub fn run(self, out: &Output) -> Result<Outcome> {
        let context = Context::here()?;
        if self.list {
            return list(&context, out);
        }
        if let Some(id) = &self.revoke {
            let revoked = approvals::revoke(&context, id)?;
            out.report(&revoked, || format!("Revoked: {}", one_line(&revoked.what, 200)))?;
            return Ok(Outcome::Yes);
        }
        let owner = Owner::present()?;
        let answers = match &self.code {
            Some(code) => vec![offer(&context, &owner, &approvals::find(&context, code)?, self.extent())?],
            None => self.offer_everything(&context, &owner)?,
        };
        out.report(&answers, || summary(&answers))?;
        Ok(answers.iter().all(|answer| answer.approved).into())
    }

    fn offer_everything(&self, context: &Context, owner: &Owner) -> Result<Vec<Answered>> {
        let mut answers = Vec::new();
        answers.extend(offer_loosenings(context, owner)?);
        answers.extend(crate::journey::offer_all(context, owner)?);
        for request in approvals::waiting(context)? {
            answers.push(offer(context, owner, &request, self.extent())?);
        }
        Ok(answers)
    }

    fn extent(&self) -> Extent {
        match (self.session, self.always) {
            (_, true) => Extent::Always,
            (true, _) => Extent::Session,
            _ => Extent::Once,
        }
    }
}

fn offer(context: &Context, owner: &Owner, request: &Request, extent: Extent) -> Result<Answered> {
    let Request { code, host, cwd, action, findings, .. } = request;
    let (at, cwd) = (local_time(request.at), one_line(&cwd.to_string_lossy(), 200));
    let mut details =
        format!("\n{STRONG}{code}{STRONG:#}  stopped at {at} in {host}, in {cwd}\n\n{}\n", indented(action, "    "));
    details.extend(findings.iter().map(|it| format!("{WARN}{}{WARN:#}  {}\n", it.rule, objection(it))));
    let approved = owner.confirm(&details, &question(findings, extent))?;
    if approved {
        approvals::approve(&context.dirs, request, extent)?;
    } else {
        approvals::refuse(&context.dirs, request)?;
    }
    let next = if approved { ". The agent can try it again now" } else { "" };
    Ok(Answered { what: format!("{}{next}", one_line(action, 60)), approved })
}

fn question(findings: &[Finding], extent: Extent) -> String {
    let covered = |findings: Vec<&Finding>| {
        findings
            .iter()
            .map(|it| format!("{} on {}", it.rule, one_line(&it.target, 200)))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let areas = covered(findings.iter().filter(|finding| finding.is_about_an_area()).collect());
    let minutes = ONCE_LASTS.as_mins();
    match extent {
        Extent::Once if areas.is_empty() => format!("Allow this once, within {minutes} minutes?"),
        Extent::Once => format!("Allow this, and {areas} for the rest of that session?"),
        Extent::Session => format!("Allow {} for the rest of that session?", covered(findings.iter().collect())),
        Extent::Always => format!("Always allow {} in this project?", covered(findings.iter().collect())),
    }
}

fn offer_loosenings(context: &Context, owner: &Owner) -> Result<Option<Answered>> {
    let entries = approvals::waiting_loosenings(context);
    if entries.is_empty() {
        return Ok(None);
    }
    let file = one_line(&context.project.config_file().to_string_lossy(), 200);
    let listed: String = entries.iter().map(|entry| indented(&entry.to_string(), "    ")).collect();
    let approved = owner.confirm(&format!("\n{file} would loosen the guard:\n\n{listed}"), "Let it?")?;
    if approved {
        approvals::approve_loosenings(context, &entries)?;
    }
    Ok(Some(Answered { what: entries.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "), approved }))
}

fn summary(answers: &[Answered]) -> String {
    let line = |answer: &Answered| match answer.approved {
        true => format!("{GOOD}Approved:{GOOD:#} {}.\n", answer.what),
        false => format!("{WARN}Not approved:{WARN:#} {}.\n", answer.what),
    };
    if answers.is_empty() {
        "Nothing waits for you in this project.".to_owned()
    } else {
        answers.iter().map(line).collect()
    }
}

fn list(context: &Context, out: &Output) -> Result<Outcome> {
    let (waiting, config) = (approvals::waiting(context)?, approvals::waiting_loosenings(context));
    let (journey, lasting) = (bearing_app::journey::owner::waiting(context)?, approvals::lasting(context)?);
    let section = |title: &str, lines: String| {
        format!("{STRONG}{title}{STRONG:#}\n{}\n", if lines.is_empty() { "  none\n" } else { &lines })
    };
    let grant = |Lasting { id, what, extent, .. }: &Lasting| {
        let extent = if *extent == Extent::Session { "for one session" } else { "always" };
        format!("  {id}  {}  {FAINT}{extent}{FAINT:#}\n", one_line(what, 200))
    };
    out.report(&serde_json::json!({ "waiting": waiting, "waiting_config": config, "waiting_journey": journey, "lasting": lasting }), || {
        let actions = waiting.iter().map(|it| format!("  {}  {}\n", it.code, one_line(&it.action, 100)));
        let entries = config.iter().map(|entry| format!("        {entry} in bearing.toml\n"));
        let entries = entries.chain(journey.iter().map(|it| format!("        {}\n", crate::journey::headline(it))));
        section("Waiting", actions.chain(entries).collect()) + &section("Lasting", lasting.iter().map(grant).collect())
    })?;
    Ok(Outcome::Yes)
}
