//! Lists that only grow, a page at a time and newest first.

use anyhow::Result;
use bearing_app::approvals;
use bearing_app::decisions::{self, Entry, Outcome, Within};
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

    /// Only the page's own rows are made, and nothing after them is read.
    fn of<T, R: Serialize>(&self, all: impl Iterator<Item = Result<T>>, row: impl FnMut(T) -> R) -> Result<Value> {
        let start = self.start();
        let found: Vec<T> = all.take(start.saturating_add(PAGE + 1)).collect::<Result<_>>()?;
        let mut rest = found.into_iter().skip(start);
        let rows: Vec<R> = rest.by_ref().take(PAGE).map(row).collect();
        Ok(json!({ "rows": rows, "more": rest.next().is_some() }))
    }
}

pub fn decisions(Desk { cx, .. }: &Desk, Search { paging, text, outcome, within }: Search) -> Result<Value> {
    let wanted = text.trim().to_lowercase();
    let is_wanted = |entry: &Entry| {
        let rules = entry.findings.iter().map(|finding| &*finding.rule);
        let mut texts = [&*entry.action, &*entry.host].into_iter().chain(rules);
        outcome.is_none_or(|it| it == entry.outcome) && texts.any(|text| text.to_lowercase().contains(&wanted))
    };
    let found = decisions::newest_first(cx, within)?.filter(|entry| entry.as_ref().map_or(true, is_wanted));
    paging.of(found, |entry| entry)
}

pub fn checkpoints(Desk { cx, .. }: &Desk, paging: Paging) -> Result<Value> {
    let enough = paging.start().saturating_add(PAGE + 1);
    paging.of(undo::list(cx, enough)?.into_iter().map(Ok), |summary| summary)
}

pub fn restore(Desk { cx, .. }: &Desk, Numbered { id }: Numbered) -> Result<Value> {
    Ok(json!(undo::restore(cx, &Choice { id: Some(id), paths: Vec::new() })?))
}

pub fn journeys(Desk { cx, .. }: &Desk, paging: Paging) -> Result<Value> {
    paging.of(browse::folders(cx).into_iter().map(Ok), |folder| match browse::summary(cx, &folder.id) {
        Ok(summary) => json!({ "id": folder.id, "summary": summary }),
        Err(error) => json!({ "id": folder.id, "error": format!("{error:#}") }),
    })
}

pub fn approvals(Desk { cx, .. }: &Desk) -> Result<Value> {
    Ok(json!({ "rows": approvals::lasting(cx)?, "more": false }))
}

pub fn revoke(Desk { cx, .. }: &Desk, Named { id }: Named) -> Result<()> {
    approvals::revoke(cx, &id).map(drop)
}
