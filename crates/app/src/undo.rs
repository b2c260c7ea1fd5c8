//! Lists checkpoints and brings work back from them.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use bearing_catalogue::secrets::mask;
use bearing_model::Facts;
pub use bearing_workspace::checkpoint::Cause;
use bearing_workspace::checkpoint::{Checkpoint, Checkpoints, Item, Kind, Standing, Wanted};
use bearing_workspace::{Disk, IoContext, resolved};
use jiff::Timestamp;
use serde::Serialize;

use crate::check::shown;
use crate::{Context, Refusal};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub id: u64,
    pub at: Timestamp,
    pub cause: Cause,
    /// How many files, branches and stashes it holds.
    pub holds: usize,
    /// Those that are now missing or different.
    pub restores: Vec<String>,
    /// What was too large to save, or could not be read.
    pub left_out: Vec<String>,
}

/// What to restore.
#[derive(Clone, Debug)]
pub struct Choice {
    /// `None` for the newest checkpoint that would bring something back.
    pub id: Option<u64>,
    /// If there are any, only the files at or below them.
    pub paths: Vec<PathBuf>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Restored {
    #[serde(flatten)]
    pub from: Summary,
    /// The checkpoint that holds the unsaved content that was replaced, if there was any.
    pub replaced_saved_as: Option<u64>,
}

/// Newest first.
pub fn list(context: &Context, most: usize) -> Result<Vec<Summary>> {
    let checkpoints = checkpoints(context)?;
    let mut comparison = checkpoints.comparison();
    let summaries = checkpoints.list().take(most).map(|checkpoint| {
        let checkpoint = checkpoint?;
        Ok(summary(context, &checkpoint, &comparison.of(&checkpoint)?))
    });
    summaries.collect()
}

/// What `restore` would do.
pub fn preview(context: &Context, choice: &Choice) -> Result<Summary> {
    let (checkpoint, standing) = choose(context, choice)?;
    Ok(summary(context, &checkpoint, &standing))
}

pub fn restore(context: &Context, choice: &Choice) -> Result<Restored> {
    let (checkpoint, Standing { holds, missing }) = choose(context, choice)?;
    if let Some(obstacle) = missing.iter().find_map(Item::obstacle) {
        let cause = format!("{} is in the way of a saved file", shown(&obstacle, &context.project.root));
        return Err(Refusal::new(cause, "Move it aside and run this again").into());
    }
    let contents = checkpoints(context)?.contents(missing)?;
    let replaced_saved_as = save_replaced(context, checkpoint.id, contents.items())?;
    let restored = Standing { holds, missing: contents.restore()? };
    Ok(Restored { from: summary(context, &checkpoint, &restored), replaced_saved_as })
}

fn choose(context: &Context, choice: &Choice) -> Result<(Checkpoint, Standing)> {
    let checkpoints = checkpoints(context)?;
    let places: Vec<PathBuf> = choice.paths.iter().map(|path| place(context, path)).collect::<Result<_>>()?;
    let is_below = |item: &Item, place: &PathBuf| item.is_file() && item.path.starts_with(place);
    let mut comparison = checkpoints.comparison();
    let mut wanted_of = |checkpoint: Checkpoint| {
        let mut standing = comparison.of(&checkpoint)?;
        standing.missing.retain(|item| places.is_empty() || places.iter().any(|place| is_below(item, place)));
        anyhow::Ok((checkpoint, standing))
    };
    let Some(id) = choice.id else {
        for checkpoint in checkpoints.list() {
            let (checkpoint, standing) = wanted_of(checkpoint?)?;
            if !standing.missing.is_empty() {
                return Ok((checkpoint, standing));
            }
        }
        let there = if places.is_empty() { "" } else { " there" };
        let cause = format!("No checkpoint holds anything{there} that is missing or different now");
        return Err(Refusal::new(cause, LIST).into());
    };
    let checkpoint = checkpoints.get(id)?.ok_or_else(|| Refusal::new(format!("There is no checkpoint {id}"), LIST))?;
    let items = checkpoints.items(&checkpoint)?;
    if let Some(place) = places.iter().find(|place| !items.iter().any(|item| is_below(item, place))) {
        let cause = format!("Checkpoint {id} does not hold {}", shown(place, &context.project.root));
        return Err(Refusal::new(cause, format!("`bearing undo {id} --dry-run` shows what it would restore")).into());
    }
    wanted_of(checkpoint)
}

const LIST: &str = "`bearing undo` lists this project's checkpoints";

/// A path as checkpoints name it: its folder is resolved, and a final link is not.
fn place(context: &Context, path: &Path) -> Result<PathBuf> {
    let path = path::absolute(context.cwd.join(path))?;
    Ok(path
        .parent()
        .zip(path.file_name())
        .map_or_else(|| resolved(&path), |(folder, name)| resolved(folder).join(name)))
}

fn save_replaced<'a>(context: &Context, of: u64, items: impl Iterator<Item = &'a Item>) -> Result<Option<u64>> {
    let disk = Disk::new(&context.project, Some(&context.dirs));
    let is_unsaved = |path: &PathBuf| {
        let is_committed = disk.checkout(path).is_some() && disk.state(path).is_ok_and(|state| state.is_none());
        !is_committed
    };
    let paths: Vec<_> =
        items.filter(|item| item.is_file()).map(|item| item.path.0.clone()).filter(is_unsaved).collect();
    let saved = checkpoints(context)?.save(Cause::Undo { of }, Wanted::these(&paths, Vec::new(), &disk))?;
    let Some(path) = saved.left_out.first() else { return Ok(saved.id) };
    let cause = format!("{} would be replaced, and no copy of it can be saved", shown(path, &context.project.root));
    Err(Refusal::new(cause, "Move it aside and run this again").into())
}

fn checkpoints(context: &Context) -> Result<Checkpoints> {
    // Checkpoints that cannot be reached must not pass for none.
    let state = context.project.state_dir(&context.dirs);
    state.try_exists().at(&state)?;
    Ok(Checkpoints::nearest(&context.project, &context.dirs))
}

fn summary(context: &Context, checkpoint: &Checkpoint, standing: &Standing) -> Summary {
    let root = &context.project.root;
    let name = |item: &Item| match &item.kind {
        Kind::File { .. } | Kind::Link => shown(&item.path, root),
        Kind::Staged { .. } => format!("{} (staged)", shown(&item.path, root)),
        Kind::Branch { name, .. } => format!("branch {name}"),
        Kind::Stash { message, .. } => format!("stash \"{}\"", mask(message)),
    };
    Summary {
        id: checkpoint.id,
        at: checkpoint.at,
        cause: checkpoint.cause.clone(),
        holds: standing.holds,
        restores: standing.missing.iter().map(name).collect(),
        left_out: checkpoint.left_out.iter().map(|path| shown(path, root)).collect(),
    }
}
