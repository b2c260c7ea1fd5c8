//! Protected areas and hot paths: the built-in ones, with the project's own lists laid over them.

use std::path::Path;

use bearing_catalogue::paths;
use bearing_model::config::Areas;
use bearing_model::globs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Protected {
    /// The folder, file or glob that makes it one. One yes covers all of it.
    pub root: String,
}

/// The area that a path in the project belongs to. An area's tests and docs belong to none.
pub fn protecting(areas: &Areas, relative: &Path) -> Option<Protected> {
    if globs::any_matches(&areas.except, relative) {
        return None;
    }
    let listed = || {
        let glob = areas.add.iter().find(|glob| globs::matches(glob, relative))?;
        // A glob that itself names tests or docs means them.
        let aside = |path: &Path| paths::is_test(path) || paths::is_prose(path);
        (!aside(relative) || aside(Path::new(glob))).then(|| glob.trim_end_matches("/**").to_owned())
    };
    paths::area_of(relative).map(|area| area.root).or_else(listed).map(|root| Protected { root })
}

/// Whether a change to the path needs an independent review before it is pushed.
pub fn is_hot(areas: &Areas, relative: &Path) -> bool {
    let by_name = paths::is_hot(relative) || globs::any_matches(&areas.hot, relative);
    protecting(areas, relative).is_some() || by_name && !globs::any_matches(&areas.except, relative)
}
