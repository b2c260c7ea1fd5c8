//! Bearing's own settings and state, which the probe does without and every host's hook depends on.

use bearing_catalogue::rules;
use bearing_workspace::{config, store};

use super::Check;
use crate::Context;

pub fn examine(context: &Context) -> Vec<Check> {
    let loaded = config::load(&context.project, Some(&context.dirs));
    let broken = loaded.problems.iter().map(|problem| Check::warning(problem.to_string(), "Correct that file"));
    let verdicts = loaded.settings.verdicts.iter();
    let loosened: Vec<_> = verdicts.filter(|(_, verdict)| !verdict.stops()).map(|(rule, _)| rule.as_str()).collect();
    let loosened = (!loosened.is_empty()).then(|| {
        let (list, file) = (loosened.join(", "), config::user_file(&context.dirs));
        let fix = format!("See `guard.allow` and `guard.advise` in {} and bearing.toml", file.display());
        let mut work = rules::ALL.iter().filter(|rule| rule.id.starts_with("work."));
        if work.all(|rule| loaded.settings.verdict_for(rule.id).is_some_and(|verdict| !verdict.stops())) {
            Check::fault(format!("Nothing stops a discard of your work, because these are switched off: {list}"), fix)
        } else {
            Check::warning(format!("These rules stop nothing here: {list}"), fix)
        }
    });
    let state = &context.dirs.state;
    let stateless = store::ensure_writable(&state.join("projects")).err().map(|error| {
        let finding = format!("Nothing can be approved or undone, and the stop gate is off: {error}");
        Check::fault(finding, format!("Make {} a folder that you can write to", state.display()))
    });
    broken.chain(loosened).chain(stateless).collect()
}
