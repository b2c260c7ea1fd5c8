//! Recording a decision, and listing, resuming and exporting Journeys.

use std::collections::BTreeMap;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_journey::records::{self, GENERATED};
use bearing_journey::rules::Command;
use bearing_workspace::Dirs;
use bearing_workspace::journey::{self, Folder, Stored, Watch};
use serde::Serialize;

use super::Summary;
use super::shareable::shareable;
use super::turn::Turn;
use crate::Context;

/// One Journey in one document.
#[derive(Clone, Debug, Serialize)]
pub struct Export {
    pub version: u32,
    pub journey: Summary,
    /// The plan, the design and the records, by file name.
    pub files: BTreeMap<String, String>,
}

pub fn decide(cx: &Context, decision: &str) -> Result<Summary> {
    let mut turn = Turn::sound(cx)?;
    turn.run(Command::Decide { text: shareable(&cx.project, decision) })?;
    turn.save()
}

/// Oldest first, and then the errors of those that cannot be read.
pub fn list(cx: &Context) -> Result<(Vec<Summary>, Vec<String>)> {
    let _lock = journey::lock(&cx.project)?;
    let mut folders = Folder::all(&cx.project);
    let open = Stored::current(&cx.project, &cx.dirs).ok().flatten().map(|open| open.folder);
    folders.extend(open.filter(|open| !folders.contains(open)));
    let (mut found, mut unreadable) = (Vec::new(), Vec::new());
    for folder in folders {
        match Stored::load(folder, &cx.dirs) {
            Ok(stored) => found.extend(stored.as_ref().map(Summary::of)),
            Err(error) => unreadable.push(error.to_string()),
        }
    }
    Ok((found, unreadable))
}

/// A context for each checkout, in any project, where a Journey may be open.
pub fn everywhere(dirs: &Dirs) -> Vec<Context> {
    Watch::checkouts(dirs)
        .into_iter()
        .filter(|root| root.is_dir())
        .map(|root| Context::at(root, dirs.clone()))
        .collect()
}

/// Goes on under the same lease. Where that is lost, only [`super::owner::recovery`] helps.
pub fn resume(cx: &Context, name: Option<&str>) -> Result<Summary> {
    let mut turn = Turn::named(cx, name)?.checked()?;
    turn.run(Command::Resume)?;
    turn.save()
}

pub fn export(cx: &Context, name: Option<&str>) -> Result<Export> {
    let Turn { stored, .. } = &Turn::named(cx, name)?;
    let mut files = BTreeMap::new();
    for name in GENERATED.into_iter().chain([Folder::DESIGN, &stored.folder.plan_name()]) {
        let text = stored.folder.read(name)?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        // Generated files were masked when they were made.
        let masked = |text: String| if GENERATED.contains(&name) { text } else { mask(&text).into_owned() };
        files.extend(text.map(|text| (name.to_owned(), masked(text))));
    }
    Ok(Export { version: records::VERSION, journey: Summary::of(stored), files })
}
