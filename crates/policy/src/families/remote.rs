//! `remote`: pushes that overwrite, delete or bypass review.

use bearing_catalogue::rules::remote;
use bearing_model::{Effect, Finding, is_usual_default_branch};

use super::Case;

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let Effect::Push(push) = case.effect else { return None };
    let (name, target) = (&push.destination, format!("{}/{}", push.remote, push.destination));
    let is_default = || {
        is_usual_default_branch(name)
            || name == "*"
            || case.facts.history().default_branch(&push.repo, &push.remote).is_some_and(|default| default == *name)
    };
    let (rule, harm) = match push.source {
        None => (&remote::DELETE, format!("delete {target} for everyone")),
        Some(_) if push.forced => (&remote::FORCE_PUSH, format!("overwrite whatever others pushed to {target}")),
        Some(_) if is_default() => (&remote::DEFAULT_BRANCH, format!("push straight to the default branch, {target}")),
        Some(_) => return None,
    };
    Some(Finding::new(rule, target).harming(harm))
}
