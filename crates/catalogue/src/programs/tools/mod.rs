//! The table, a file for each family of tools.

mod aws;
mod clouds;
mod clusters;
mod containers;
mod databases;
mod forges;
mod frameworks;
mod machine;
mod migrations;
mod platforms;
mod provisioning;
mod registries;
mod releases;
mod storage;
mod vaults;

use super::table::Tool;

pub(super) static FAMILIES: &[&[Tool]] = &[
    aws::TOOLS,
    clouds::TOOLS,
    clusters::TOOLS,
    containers::TOOLS,
    databases::TOOLS,
    forges::TOOLS,
    frameworks::TOOLS,
    machine::TOOLS,
    migrations::TOOLS,
    platforms::TOOLS,
    provisioning::TOOLS,
    registries::TOOLS,
    releases::TOOLS,
    storage::TOOLS,
    vaults::TOOLS,
];
