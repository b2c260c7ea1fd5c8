//! Reviews of a branch, with no Journey. The command writes them to `.bearing/`, and hooks copy them to the state
//! folder, which alone can say that the owner confirmed one or that its repair is spent.

use std::path::PathBuf;

use bearing_journey::{BranchReviews, Files};

use super::{Folder, Standing, Stored};
use crate::{Dirs, Project, Result, store};

const FILE: &str = "reviews.json";

impl store::Format for BranchReviews {
    const VERSION: u32 = 1;
}

pub fn load(project: &Project, dirs: &Dirs) -> Result<BranchReviews> {
    let mut reviews: BranchReviews = store::load(&state_file(project, dirs))?.unwrap_or_default();
    reviews.take_up(submitted(project)?);
    Ok(reviews)
}

/// For an agent's command.
pub fn save_in_project(project: &Project, reviews: &BranchReviews) -> Result<()> {
    store::save(&project.make_local_dir()?.join(FILE), reviews)
}

/// For a hook or the owner.
pub fn update<R>(project: &Project, dirs: &Dirs, change: impl FnOnce(&mut BranchReviews) -> R) -> Result<R> {
    let submitted = submitted(project)?;
    store::update(&state_file(project, dirs), |reviews: &mut BranchReviews| {
        reviews.take_up(submitted);
        change(reviews)
    })
}

/// Keeps the submitted reviews, whatever becomes of `.bearing/`.
pub fn witness(project: &Project, dirs: &Dirs) -> Result<()> {
    if project.local_dir().join(FILE).exists() { update(project, dirs, |_| ()) } else { Ok(()) }
}

/// The content that the reviews of this checkout's Journeys vouch for.
pub fn vouched_by_journeys(project: &Project, dirs: &Dirs) -> Vec<Files> {
    let approved_here = Folder::all(project).into_iter().filter(|folder| folder.witness_file(dirs).exists());
    let journeys = approved_here.filter_map(|folder| Stored::load(folder, dirs).ok()?);
    let trusted = journeys.filter(|journey| !matches!(journey.standing, Standing::Unwitnessed | Standing::Elsewhere));
    trusted.flat_map(|journey| journey.state.rounds).filter_map(|round| round.passed).collect()
}

fn submitted(project: &Project) -> Result<BranchReviews> {
    Ok(store::load(&project.local_dir().join(FILE))?.unwrap_or_default())
}

fn state_file(project: &Project, dirs: &Dirs) -> PathBuf {
    project.state_dir(dirs).join(FILE)
}
