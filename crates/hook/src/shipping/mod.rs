//! The commit gate and the push gate, for an agent's tool calls and for git's own hooks.

mod commit;
mod push;

use std::path::Path;

use bearing_catalogue::rules::unclear;
use bearing_model::{Effect, Finding, Step};
use bearing_policy::{Assessment, Progress};
use bearing_workspace::Project;

pub use commit::leak_findings;
pub(crate) use push::note_pushes;
pub use push::{note_push, push};

use crate::Scene;

pub(crate) fn gate(scene: Scene<'_>, assessment: &mut Assessment, watch: &mut dyn FnMut(Progress<'_>)) {
    for (at, step) in assessment.steps.iter().enumerate() {
        let earlier = assessment.steps.get(..at).unwrap_or_default();
        let findings = match &step.effect {
            Effect::Commit { repo, paths, added } => {
                commit::commit(repo, &commit::taken(paths, added, earlier), earlier)
            }
            Effect::Push(push) => self::push(push, scene.dirs, scene.look, earlier),
            _ => continue,
        };
        let unchecked =
            |error| Finding::new(&unclear::FAULT, &step.fragment).harming(format!("run unchecked ({error})"));
        for finding in findings.unwrap_or_else(|error| vec![unchecked(error)]) {
            watch(Progress::Found(
                assessment.findings.push_mut(Finding { fragment: step.fragment.clone(), ..finding }),
            ));
        }
    }
}

fn runs(step: &Step, name: &str, with_any: &[&str]) -> bool {
    let Effect::Run { program, args } = &step.effect else { return false };
    program == name && args.iter().any(|arg| with_any.contains(&arg.as_str()))
}

fn checkout_at(root: &Path) -> Option<Project> {
    Project::checkout_of(root).filter(|project| project.root == root)
}
