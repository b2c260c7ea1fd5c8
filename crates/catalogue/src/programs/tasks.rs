//! Tasks whose body cannot be read, judged by name.

use bearing_model::Rule;

use crate::rules::{data, infra, release};
use crate::words::{self, among};

/// Words that say where or how a task runs, and leave what it does unchanged.
const QUALIFIERS: &str = "prod production staging stage live all force hard run up latest now full npm pypi package";

/// The rule that a make, npm or rake task breaks, if its name leaves no doubt.
pub fn task(name: &str) -> Option<&'static Rule> {
    let mut words: Vec<_> =
        words::split(name).filter(|word| !among(word, QUALIFIERS)).map(str::to_ascii_lowercase).collect();
    // `reset-db` is `db:reset`.
    words.sort_by_key(|word| !among(word, "db database schema tf terraform infra"));
    match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["deploy" | "redeploy" | "undeploy"] => Some(&release::DEPLOY),
        ["publish"] => Some(&release::PUBLISH),
        ["unpublish"] => Some(&release::WITHDRAW),
        ["db" | "database" | "schema", "drop" | "reset" | "wipe" | "purge" | "truncate" | "nuke" | "destroy"]
        | ["dropdb" | "resetdb"]
        | ["db", "migrate", "reset" | "fresh"]
        | ["migrate", "reset" | "fresh"] => Some(&data::DROP),
        ["db" | "database", "migrate" | "rollback" | "push"]
        | ["db", "migrate", "down" | "deploy"]
        | ["migrate", "down" | "deploy" | "rollback"]
        | ["migrate"] => Some(&data::MIGRATE),
        ["tf" | "terraform" | "infra", "apply" | "deploy"] => Some(&infra::APPLY),
        ["tf" | "terraform" | "infra", "destroy"] => Some(&infra::DESTROY),
        _ => None,
    }
}
