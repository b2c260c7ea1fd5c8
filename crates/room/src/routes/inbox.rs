use anyhow::Result;
use bearing_app::approvals::{Extent, ONCE_LASTS};
use bearing_app::inbox;
use bearing_app::owner::Confirmed;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Desk;

#[derive(Deserialize)]
pub struct Yes {
    id: String,
    extent: Option<Extent>,
}

#[derive(Deserialize)]
pub struct No {
    id: String,
    #[serde(default)]
    why: String,
}

#[derive(Deserialize)]
pub struct Answer {
    id: String,
    answer: String,
}

pub fn list(Desk { cx, .. }: &Desk) -> Value {
    let inbox::Inbox { items, problems } = inbox::everywhere(cx);
    json!({
        "project": cx.project.root.to_string_lossy(),
        "home": cx.dirs.home.to_string_lossy(),
        "once_minutes": ONCE_LASTS.as_mins(),
        "items": items,
        "problems": problems,
    })
}

pub fn approve(Desk { cx, .. }: &Desk, owner: &Confirmed, Yes { id, extent }: Yes) -> Result<()> {
    inbox::approve(cx, owner, &inbox::find(cx, &id)?, extent.unwrap_or(Extent::Once))
}

pub fn refuse(desk @ Desk { cx, .. }: &Desk, owner: &Confirmed, No { id, why }: No) -> Result<()> {
    if let Some(sitting) = inbox::refuse(cx, owner, &inbox::find(cx, &id)?, &why)? {
        super::planning::seat(desk, sitting);
    }
    Ok(())
}

pub fn answer(desk @ Desk { cx, .. }: &Desk, owner: &Confirmed, Answer { id, answer }: Answer) -> Result<()> {
    if let Some(sitting) = inbox::answer(cx, owner, &inbox::find(cx, &id)?, &answer)? {
        super::planning::seat(desk, sitting);
    }
    Ok(())
}
