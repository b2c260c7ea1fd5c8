//! The rules that the owner wrote.

use std::path::Path;

use bearing_model::config::OwnRule;
use bearing_model::{Effect, Finding, Verdict, globs};

use super::Case;

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let broken = case.settings.rules.iter().filter_map(|rule| Some((rule, target(case, rule)?)));
    let (rule, target) = broken.max_by_key(|(rule, _)| rule.verdict.unwrap_or(Verdict::Ask))?;
    Some(Finding {
        rule: format!("own.{}", rule.name).into(),
        verdict: rule.verdict.unwrap_or(Verdict::Ask),
        fragment: String::new(),
        harm: format!("break the owner's rule \"{}\"", rule.name),
        safer: rule.reason.trim_end_matches('.').to_owned().into(),
        target,
    })
}

fn target(case: &Case<'_>, rule: &OwnRule) -> Option<String> {
    if let Effect::Run { program, args } = case.effect {
        let mut wanted = rule.command.as_deref()?.split_whitespace();
        let mut given = args.iter();
        let fits =
            wanted.next()?.rsplit('/').next() == Some(program) && wanted.all(|word| given.any(|arg| arg == word));
        return fits.then(|| rule.command.clone()).flatten();
    }
    let relative = case.in_project(case.changed()?)?;
    let removes_it = |glob: &String| case.removes() && Path::new(glob).starts_with(relative);
    rule.paths.iter().find(|glob| globs::matches(glob, relative) || removes_it(glob)).cloned()
}
