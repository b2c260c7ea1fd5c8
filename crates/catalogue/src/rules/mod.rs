//! Every rule, a module for each family. The examples assume the test kit's shop project, activated.

pub mod area;
pub mod checks;
pub mod data;
pub mod download;
pub mod infra;
pub mod journey;
pub mod outside;
pub mod own;
pub mod release;
pub mod remote;
pub mod secret;
pub mod unclear;
pub mod work;

use bearing_model::Rule;

/// In the order of the manual.
pub static ALL: &[&Rule] = &[
    &work::DISCARD,
    &work::DELETE,
    &work::OVERWRITE,
    &work::STASH,
    &work::BRANCH,
    &work::HISTORY,
    &work::UNKNOWN_TARGET,
    &outside::DELETE,
    &outside::OVERWRITE,
    &outside::REMOTE,
    &outside::SYSTEM,
    &outside::WIPE,
    &remote::FORCE_PUSH,
    &remote::DEFAULT_BRANCH,
    &remote::DELETE,
    &remote::SETTINGS,
    &release::PUBLISH,
    &release::WITHDRAW,
    &release::DEPLOY,
    &data::DROP,
    &data::UNBOUNDED,
    &data::SCHEMA,
    &data::MIGRATE,
    &data::RESTORE,
    &infra::APPLY,
    &infra::DESTROY,
    &infra::DELETE,
    &infra::STATE,
    &infra::VOLUME,
    &infra::HTTP_DELETE,
    &secret::READ,
    &secret::PRINT,
    &secret::COMMIT,
    &secret::SEND,
    &checks::SKIP_HOOKS,
    &checks::WEAKEN,
    &checks::PUSH_FAILING,
    &checks::PUSH_UNVERIFIED,
    &download::RUN,
    &own::SETTINGS,
    &own::HOOKS_OFF,
    &own::APPROVE,
    &area::CHANGE,
    &journey::SCOPE,
    &journey::RECORDS,
    &journey::STATUS,
    &journey::AUTHOR,
    &journey::OWNER,
    &journey::HOT_PATH,
    &unclear::TEXT,
    &unclear::OPEN_SHELL,
    &unclear::LIMIT,
    &unclear::FAULT,
];

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// A rule that is not listed would stop things and yet be unknown to the config and the manual.
    #[test]
    fn every_rule_is_listed() {
        for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/rules")).unwrap() {
            let source = fs::read_to_string(file.unwrap().path()).unwrap();
            for id in source.lines().filter_map(|line| line.strip_prefix("    id: \"")?.strip_suffix("\",")) {
                assert!(find(id).is_some(), "{id} is not in ALL");
            }
        }
    }

    #[test]
    fn ids_are_unique_and_words_fit_a_stop_message() {
        for &rule in ALL {
            assert_eq!(find(rule.id), Some(rule));
            assert!(rule.harm.len() < 70 && rule.safer.len() < 70, "{}", rule.id);
        }
    }
}
