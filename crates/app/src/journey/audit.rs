//! Journeys in the CI gate: their records, scope and review, against a diff. CI cannot prove who approved or reviewed,
//! so it calls both "recorded".

use std::path::Path;

use anyhow::Result;
use bearing_journey::records::{self, JOURNEY};
use bearing_journey::{Ending, Event, Files, TaskState, listed};
use bearing_workspace::journey::{self, Delivery, Folder, Stored};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Project, store};
use serde_json::Value;

use crate::Context;
use crate::gate::Section;

#[derive(Default)]
struct Audit {
    notes: Vec<String>,
    faults: Vec<String>,
}

/// `None` if no Journey's ledger has changed since the base.
pub fn section(cx: &Context, base: &str) -> Result<Option<Section>> {
    let (mut audit, mut complete) = (Audit::default(), Vec::new());
    for folder in Folder::all(&cx.project).into_iter().filter(|folder| has_moved(folder, base)) {
        let id = folder.id.clone();
        match Stored::recorded(folder) {
            Ok(Some(stored)) => {
                audit.journey(&stored)?;
                complete.extend((stored.state.ending == Some(Ending::Complete)).then_some(stored));
            }
            Ok(None) => {}
            Err(error) => audit.faults.push(format!("{id}: {error}")),
        }
    }
    if !complete.is_empty() {
        audit.diff(&cx.project, base, &complete)?;
    }
    let Audit { notes, faults } = audit;
    let passed = faults.is_empty();
    let items: Vec<_> = faults.into_iter().chain(notes).map(Into::into).collect();
    Ok((!items.is_empty()).then_some(Section { title: "Journeys", passed, items }))
}

fn has_moved(folder: &Folder, base: &str) -> bool {
    let (git, record) = (folder.project.git(), format!("{}/{JOURNEY}", folder.relative()));
    let at_base = git.text(&["rev-parse", "--verify", "--quiet", &format!("{base}:{record}")]).ok();
    folder.file(JOURNEY).exists() && at_base != git.text(&["hash-object", "--", &record]).ok()
}

impl Audit {
    fn journey(&mut self, stored: &Stored) -> Result<()> {
        let Stored { folder, state, plan, .. } = stored;
        let id = &folder.id;
        if state.ending == Some(Ending::Cancelled) {
            self.notes.push(format!("{id} was cancelled, and vouches for nothing"));
            return Ok(());
        }
        let mut faults = Vec::new();
        for name in records::RECORDS {
            let fault = match store::read(&folder.file(name))? {
                None => Some("is missing".to_owned()),
                Some(json) if !records::is_sealed(&json) => Some("was edited by hand".to_owned()),
                Some(json) if name != JOURNEY && !is_of(&json, &plan.digest) => {
                    Some("is of another version of the plan".to_owned())
                }
                Some(json) => validate(name, &json).err(),
            };
            faults.extend(fault.map(|fault| format!("{name} {fault}")));
        }
        if !stored.journey().is_approved() {
            faults.push("no approval of this plan is recorded".to_owned());
        }
        for task in &plan.tasks {
            let recorded = state.task(&task.id);
            if task.status != recorded {
                faults.push(format!("the plan shows {} as {}, and the ledger has {recorded}", task.id, task.status));
            } else if recorded == TaskState::Complete
                && !state.assurance().is_empty()
                && !state.has_passed_review(&task.id)
            {
                faults.push(format!("no review of {} is recorded", task.id));
            }
        }
        if state.ending.is_none() {
            faults.push(format!("it is still {}; run `bearing journey close`", state.phase()));
        }
        if faults.is_empty() {
            self.notes.push(format!(
                "{id}: approval recorded, {} tasks complete",
                stored.journey().tasks_in(TaskState::Complete).count()
            ));
            self.verdicts(stored);
        }
        self.faults.extend(faults.into_iter().map(|fault| format!("{id}: {fault}")));
        Ok(())
    }

    fn verdicts(&mut self, Stored { folder, state, ledger, .. }: &Stored) {
        for round in &state.rounds {
            let repair = if round.repaired == Some(true) { ", then repaired" } else { "" };
            self.notes.extend(round.reviews.iter().map(|review| {
                let (role, verdict) = (review.report.role, review.report.verdict);
                format!("{}: verdict recorded, {role} {verdict} ({}){repair}", folder.id, review.independence)
            }));
        }
        if ledger.entries().iter().any(|entry| matches!(entry.event, Event::Accepted { .. })) {
            self.notes.push(format!("{}: the owner's acceptance of the candidate is recorded", folder.id));
        }
    }

    /// Every changed file must be what a Journey closed with, apart from the base's own changes to it.
    fn diff(&mut self, project: &Project, base: &str, journeys: &[Stored]) -> Result<()> {
        let tasks = || journeys.iter().flat_map(|stored| stored.plan.tasks.iter().map(move |task| (stored, task)));
        let scopes: Vec<&String> = tasks().flat_map(|(_, task)| &task.writes.scope).collect();
        let mut files: Files =
            journey::changes(project, &Snapshot::of_commit(base), &Snapshot::take(project)?, &scopes)?.files;
        // `bearing journey new` writes it before there is a scope.
        if project.git().bytes(&["cat-file", "-e", &format!("{base}:{}", Project::CONFIG_FILE)]).is_err() {
            files.remove(Project::CONFIG_FILE);
        }
        let deliveries = journeys.iter().map(|stored| Delivery::of(stored, base)).collect::<Result<Vec<_>, _>>()?;
        for delivery in &deliveries {
            take(&mut files, |path, content| delivery.delivered(path, content))?;
        }
        for delivery in &deliveries {
            let early = take(&mut files, |path, content| delivery.inherited(path, content))?;
            let note = || format!("{} changed before approval, which no Journey's review covers", listed(&early));
            self.notes.extend((!early.is_empty()).then(note));
        }
        let is_covered = |path: &&String| tasks().any(|(stored, task)| stored.plan.covers(task, Path::new(path)));
        let (late, outside): (Vec<_>, Vec<_>) = files.keys().partition(is_covered);
        for (paths, what) in
            [(late, "changed after the Journey closed"), (outside, "changed outside every approved scope")]
        {
            self.faults.extend((!paths.is_empty()).then(|| format!("{} {what}", listed(paths))));
        }
        Ok(())
    }
}

/// Removes the files that fit, and returns their paths.
fn take(files: &mut Files, fits: impl Fn(&str, &str) -> bearing_workspace::Result<bool>) -> Result<Vec<String>> {
    let mut taken = Vec::new();
    for (path, content) in std::mem::take(files) {
        if fits(&path, &content)? {
            taken.push(path);
        } else {
            files.insert(path, content);
        }
    }
    Ok(taken)
}

fn is_of(json: &[u8], digest: &str) -> bool {
    serde_json::from_slice::<Value>(json).is_ok_and(|record| record.get("digest").is_some_and(|found| found == digest))
}

/// Checks a record against its schema.
pub(super) fn validate(name: &str, json: &[u8]) -> Result<(), String> {
    let schema = records::schema(name).ok_or("has no schema")?;
    let record: Value = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let validator = jsonschema::validator_for(schema.as_value()).map_err(|error| error.to_string())?;
    validator.validate(&record).map_err(|error| format!("does not fit its schema at {}", error.instance_path()))
}
