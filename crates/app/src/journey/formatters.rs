//! Formatters that reach the whole project, and so would reject a Journey's generated records at the close.

use std::path::Path;

use bearing_journey::Plan;
use bearing_model::Effect;
use bearing_workspace::snapshot::PLANS_DIR;
use bearing_workspace::{Project, store};

/// The file that must exempt the records from this run of a formatter, if it does not yet and no task can make it.
pub(super) fn lacking_exemption(project: &Project, plan: &Plan, effect: &Effect) -> Option<&'static str> {
    let Effect::Run { program, args } = effect else { return None };
    let words: Vec<&str> = args.iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect();
    let is_everything = |word: &&str| matches!(*word, "." | "./") || word.starts_with("**") && word.contains("json");
    let files: &[&str] = match (program.as_str(), words.as_slice()) {
        ("prettier", paths) if paths.iter().any(is_everything) => &[".prettierignore"],
        ("biome", ["check" | "ci" | "format", paths @ ..]) if paths.is_empty() || paths.iter().any(is_everything) => {
            &["biome.json", "biome.jsonc"]
        }
        _ => return None,
    };
    let is_exempting = |file: &&str| {
        plan.tasks.iter().any(|task| plan.covers(task, Path::new(file)))
            || names_the_records(&store::text_or_nothing(&project.root.join(file)))
    };
    files.first().copied().filter(|_| !files.iter().any(is_exempting))
}

fn names_the_records(patterns: &str) -> bool {
    let mut folders = patterns.split(['\n', '"']).map(|pattern| pattern.trim_matches(['!', '.', '/', '*', ' ', '\r']));
    folders.any(|folder| !folder.is_empty() && Path::new(PLANS_DIR).starts_with(folder))
}
