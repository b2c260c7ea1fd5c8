//! Opens a Journey: activates the project, takes the lease and writes the two files for the agent to fill in.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_journey::{By, Event, Lease, LeaseState, records};
use bearing_policy::journey::risk_of;
use bearing_workspace::journey::{self, Folder, Stored, Watch};
use bearing_workspace::{IoContext, config};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Summary;
use super::turn::{Turn, put};
use crate::markdown::code;
use crate::{Context, Refusal, init};

const PLAN: &str = include_str!("../../../../skills/bearing-journey/references/plan-template.md");
const DESIGN: &str = include_str!("../../../../skills/bearing-journey/references/design-template.md");
const FOLDERS_SHOWN: usize = 25;

pub fn begin(cx: &Context, topic: &str) -> Result<Summary> {
    let Context { project, dirs, .. } = cx;
    if project.git.is_none() {
        return Err(Refusal::new("A Journey needs a git repository", "Run `git init` first").into());
    }
    let title = mask(topic).split_whitespace().collect::<Vec<_>>().join(" ");
    let slug =
        slug(&title).ok_or_else(|| Refusal::new("The topic has no letters or digits", "Name it in a few words"))?;
    // Lets a closing that was cut short finish.
    drop(Turn::find(cx)?);
    let lock = journey::lock(project)?;
    let bound = Watch::stored(project, dirs)?.filter(|watch| watch.binding.is_some()).map(|watch| watch.journey);
    if let Some(open) =
        Stored::current(project, dirs)?.filter(Stored::is_open_here).map(|open| open.folder.id).or(bound)
    {
        let next = "Go on with it (`bearing status`), use another worktree (`git worktree add`), or ask the owner to cancel it";
        return Err(Refusal::new(format!("The Journey {open} holds this checkout"), next).into());
    }
    if !config::settings(project, dirs)?.activated {
        init::init(cx)?;
    }
    let folder = free_folder(cx, &slug)?;
    // Fails before anything is made, if a link leads the folder out of the project.
    folder.read(records::JOURNEY)?;
    fs::create_dir_all(folder.path()).at(&folder.path())?;
    for (name, text) in
        [(folder.plan_name(), PLAN.replacen("TITLE", &title, 1)), (Folder::DESIGN.to_owned(), design(cx, &title)?)]
    {
        if !folder.file(&name).exists() {
            put(&folder, &name, &text)?;
        }
    }
    let lease = lease(&folder, "Router")?;
    let mut turn = Turn::holding(cx, Stored::blank(folder), lock);
    turn.stored.append(By::Agent, Event::Opened { topic: title, lease });
    turn.write(|_| Ok(()))
}

/// A lease on this checkout, as it stands.
pub(super) fn lease(folder: &Folder, controller: &str) -> Result<Lease> {
    let status = folder.project.git().status()?;
    Ok(Lease {
        journey: folder.id.clone(),
        controller: controller.to_owned(),
        repository: folder.repository(),
        checkout: folder.checkout(),
        branch: status.branch,
        revision: status.head,
        acquired: Timestamp::now(),
        generation: 1,
        state: LeaseState::Active,
    })
}

fn slug(topic: &str) -> Option<String> {
    let lower: String = topic.to_lowercase().chars().take(48).collect();
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join("-"))
}

/// A folder that holds a plan and no Journey yet is taken as it is.
fn free_folder(cx: &Context, slug: &str) -> Result<Folder> {
    let first = format!("{}-{slug}", Timestamp::now().to_zoned_datetime(TimeZone::system()).date());
    let ids = [first.clone()].into_iter().chain((2..1000).map(|n| format!("{first}-{n}")));
    let is_free = |folder: &Folder| !folder.file(records::JOURNEY).exists() && !folder.witness_file(&cx.dirs).exists();
    let free = ids.filter_map(|id| Folder::named(&cx.project, &id)).find(is_free);
    Ok(free.ok_or_else(|| Refusal::new("That topic is taken", "Choose another"))?)
}

fn design(cx: &Context, title: &str) -> Result<String> {
    let settings = config::settings(&cx.project, &cx.dirs)?;
    let mut folders: BTreeMap<String, (usize, Vec<String>)> = BTreeMap::new();
    for file in cx.project.files()? {
        let top =
            file.parent().and_then(|parent| parent.iter().next()).map_or(".".into(), |name| name.to_string_lossy());
        let (count, risks) = folders.entry(format!("{top}/")).or_default();
        *count += 1;
        risks.extend(risk_of(&settings.areas, &file).filter(|risk| !risks.contains(risk)));
    }
    let mut text = DESIGN.replacen("TITLE", title, 1) + "\n";
    for (name, (count, risks)) in folders.iter().take(FOLDERS_SHOWN) {
        let risks =
            if risks.is_empty() { String::new() } else { format!("; holds {}", bearing_journey::listed(risks)) };
        text += &format!("- {}: {count} file{}{risks}\n", code(name), if *count == 1 { "" } else { "s" });
    }
    text.extend(
        (folders.len() > FOLDERS_SHOWN).then(|| format!("- and {} more folders\n", folders.len() - FOLDERS_SHOWN)),
    );
    text.extend(
        settings.checks.iter().map(|check| format!("- The check {} runs {}\n", code(&check.name), code(&check.run))),
    );
    Ok(mask(&text).into_owned())
}
