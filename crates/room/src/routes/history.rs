//! Lists that only grow, a page at a time and newest first.

use anyhow::Result;
use bearing_app::approvals;
use bearing_app::decisions::{self, Entry, Outcome};
use bearing_app::journey::browse;
use bearing_app::undo::{self, Choice};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::{Desk, Named};

const PAGE: usize = 25;

#[derive(Deserialize)]
pub struct Paging {
    /// Counted from 0.
    #[serde(default, deserialize_with = "number")]
    page: u32,
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(flatten)]
    paging: Paging,
    #[serde(default)]
    text: String,
    outcome: Option<Outcome>,
    #[serde(default)]
    within: Within,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Within {
    #[default]
    Project,
    All,
}

#[derive(Deserialize)]
pub struct Numbered {
    id: u64,
}

fn number<'de, D: Deserializer<'de>>(text: D) -> Result<u32, D::Error> {
    String::deserialize(text)?.parse().map_err(D::Error::custom)
}

impl Paging {
    fn start(&self) -> usize {
        (self.page as usize).saturating_mul(PAGE)
    }

    /// Only the page's own rows are made.
    fn of<T, R: Serialize>(&self, all: impl Iterator<Item = T>, row: impl FnMut(T) -> R) -> Value {
        let mut rest = all.skip(self.start());
        let rows: Vec<R> = rest.by_ref().take(PAGE).map(row).collect();
        json!({ "rows": rows, "more": rest.next().is_some() })
    }
}

pub fn decisions(Desk { cx, .. }: &Desk, Search { paging, text, outcome, within }: Search) -> Result<Value> {
    let entries = match within {
        Within::Project => decisions::here(cx)?,
        Within::All => decisions::everywhere(&cx.dirs)?,
    };
    let wanted = text.trim().to_lowercase();
    let names_it = |entry: &Entry| {
        let rules = entry.findings.iter().map(|finding| &*finding.rule);
        [&*entry.action, &*entry.host].into_iter().chain(rules).any(|text| text.to_lowercase().contains(&wanted))
    };
    let found = entries.iter().rev().filter(|entry| outcome.is_none_or(|it| it == entry.outcome) && names_it(entry));
    Ok(paging.of(found, |entry| entry))
}

pub fn checkpoints(Desk { cx, .. }: &Desk, paging: Paging) -> Result<Value> {
    let enough = paging.start().saturating_add(PAGE + 1);
    Ok(paging.of(undo::list(cx, enough)?.into_iter(), |summary| summary))
}

pub fn restore(Desk { cx, .. }: &Desk, Numbered { id }: Numbered) -> Result<Value> {
    Ok(json!(undo::restore(cx, &Choice { id: Some(id), paths: Vec::new() })?))
}

pub fn journeys(desk: &Desk, paging: Paging) -> Result<Value> {
    let files = desk.files()?;
    Ok(paging.of(browse::folders(&desk.cx).into_iter(), |folder| {
        let inside = files.require_all_inside(&folder.relative()).map_err(anyhow::Error::from);
        match inside.and_then(|()| browse::summary(&desk.cx, &folder.id)) {
            Ok(summary) => json!({ "id": folder.id, "summary": summary }),
            Err(error) => json!({ "id": folder.id, "error": format!("{error:#}") }),
        }
    }))
}

pub fn approvals(Desk { cx, .. }: &Desk) -> Result<Value> {
    Ok(json!({ "rows": approvals::lasting(cx)?, "more": false }))
}

pub fn revoke(Desk { cx, .. }: &Desk, Named { id }: Named) -> Result<()> {
    approvals::revoke(cx, &id).map(drop)
}
