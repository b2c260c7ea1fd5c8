//! Journeys in the CI gate: their records, scope and review, against a diff. CI cannot prove who approved or reviewed,
//! so it calls both "recorded".

use anyhow::Result;
use bearing_journey::records::{self, JOURNEY};
use bearing_journey::{Ending, Event, Files, TaskState, listed};
use bearing_workspace::journey::Stored;
use bearing_workspace::{Project, store};
use serde_json::Value;

use super::remainder::{Remainder, moved_since};
use crate::Context;
use crate::gate::Section;

const WAY_ON: &str = "If that is wanted, as after a merge conflict, the owner runs `bearing journey accept` on the \
    branch, and its record is committed";

#[derive(Default)]
struct Audit {
    notes: Vec<String>,
    faults: Vec<String>,
}

/// `None` if no Journey's ledger has changed since the base.
pub fn section(cx: &Context, base: &str) -> Result<Option<Section>> {
    let (mut audit, mut complete) = (Audit::default(), Vec::new());
    for folder in moved_since(&cx.project, base) {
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

impl Audit {
    fn journey(&mut self, stored: &Stored) -> Result<()> {
        let id = &stored.folder.id;
        if stored.state.ending == Some(Ending::Cancelled) {
            self.notes.push(format!("{id} was cancelled, and vouches for nothing"));
            return Ok(());
        }
        let faults = [faults_in_records(stored)?, faults_in_ledger(stored)].concat();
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

    fn diff(&mut self, project: &Project, base: &str, journeys: &[Stored]) -> Result<()> {
        let Remainder { accepted, early, late, outside } = Remainder::of(project, base, journeys)?;
        let line = |files: &Files, what: &str| (!files.is_empty()).then(|| format!("{} {what}", listed(files.keys())));
        self.notes.extend(line(&accepted, "changed after the close, and the owner's acceptance is recorded"));
        self.notes.extend(line(&early, "changed before approval, which no Journey's review covers"));
        self.faults.extend(line(&late, "changed after the Journey closed"));
        self.faults.extend(line(&outside, "changed outside every approved scope"));
        if !late.is_empty() || !outside.is_empty() {
            self.faults.push(WAY_ON.to_owned());
        }
        Ok(())
    }
}

fn faults_in_records(Stored { folder, plan, .. }: &Stored) -> Result<Vec<String>> {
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
    Ok(faults)
}

fn faults_in_ledger(stored @ Stored { state, plan, .. }: &Stored) -> Vec<String> {
    let mut faults = Vec::new();
    if !stored.journey().is_approved() {
        faults.push("no approval of this plan is recorded".to_owned());
    }
    for task in &plan.tasks {
        let recorded = state.task(&task.id);
        if task.status != recorded {
            faults.push(format!("the plan shows {} as {}, and the ledger has {recorded}", task.id, task.status));
        } else if recorded == TaskState::Complete && !state.assurance().is_empty() && !state.has_passed_review(&task.id)
        {
            faults.push(format!("no review of {} is recorded", task.id));
        }
    }
    if state.ending.is_none() {
        faults.push(format!("it is still {}. Next: {}", state.phase(), stored.journey().next()));
    }
    faults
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
