//! `secret`: putting a secret's value into the transcript, a commit or a request.

use std::collections::HashSet;
use std::path::Path;

use bearing_catalogue::{paths, rules::secret, secrets};
use bearing_model::{Destination, Effect, Entry, Facts, Finding, Text};

use super::Case;

const TEMPLATES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

pub fn judge(case: &mut Case<'_>) -> Option<Finding> {
    let (name, to, when_shown) = match case.effect {
        Effect::Disclose { path, to } if holds_secret(case, path, *to) => {
            (case.facts.places().shown(path), to, &secret::READ)
        }
        Effect::DiscloseVariable { name, to } => (format!("${name}"), to, &secret::PRINT),
        _ => return None,
    };
    let (rule, harm) = match to {
        Destination::Transcript => (when_shown, format!("put the secret in {name} into the transcript")),
        Destination::Network => (&secret::SEND, format!("send the secret in {name} to another machine")),
        Destination::Repository => (&secret::COMMIT, format!("commit the secret in {name}")),
    };
    Some(Finding::new(rule, name).harming(harm))
}

fn holds_secret(case: &Case<'_>, path: &Path, to: Destination) -> bool {
    let facts = case.facts;
    if !paths::is_secret_file(path) {
        return to != Destination::Transcript && paths::is_secret_dir(path)
            || path.ends_with(".npmrc") && facts.read(path).is_some_and(|text| has_token(&text));
    }
    let is_fixture =
        case.in_project(path).and_then(Path::parent).is_some_and(|folder| paths::is_test(folder.join("x")));
    let is_dotenv = path.file_name().is_some_and(|name| name.to_string_lossy().contains(".env"));
    let harmless = match facts.entry(path) {
        // A virtual environment is often called `.env`.
        Some(Entry::Dir) => true,
        Some(_) => {
            is_dotenv && has_only_settings(facts, path, to)
                || to == Destination::Transcript && facts.is_agents_own(path) && !is_dotenv
        }
        None => false,
    };
    !is_fixture && !harmless
}

/// A line that still stands as in the committed template beside the file is public, and may be shown.
fn has_only_settings(facts: &dyn Facts, dotenv: &Path, to: Destination) -> bool {
    let Some(text) = facts.read(dotenv) else { return false };
    let suspects: Vec<_> = text.lines().filter(|line| secrets::may_be_secret_line(line)).collect();
    let names = TEMPLATES.iter().filter(|_| to == Destination::Transcript && !suspects.is_empty());
    let templates: Vec<_> = names.filter_map(|name| committed_text(facts, &dotenv.with_file_name(name))).collect();
    let public: HashSet<_> = templates.iter().flat_map(|template| template.lines()).map(str::trim).collect();
    suspects.iter().all(|line| public.contains(line.trim()))
}

/// A link to the real file, or a copy of it that has yet to be cleaned, is no template.
fn committed_text(facts: &dyn Facts, template: &Path) -> Option<Text> {
    let is_committed = matches!(facts.entry(template)?, Entry::File { .. })
        && facts.unsaved(&[template.to_owned()]).is_ok_and(|unsaved| unsaved.is_empty())
        && !facts.is_agents_own(template);
    is_committed.then(|| facts.read(template))?
}

/// Projects commit an `.npmrc` that takes its token from a variable.
fn has_token(npmrc: &str) -> bool {
    npmrc
        .lines()
        .filter_map(|line| line.split_once('='))
        .any(|(key, value)| key.contains("_auth") && !value.contains("${"))
}
