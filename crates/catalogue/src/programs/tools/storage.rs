//! Object stores and backups.

use crate::programs::table::{Tool, stop, tool};
use crate::rules::{infra, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "rclone",
        &[
            stop(&infra::DELETE, "delete|deletefile|purge|cleanup", "purge remote:uploads"),
            stop(&infra::DELETE, "sync|bisync !/tmp/*", "sync dist remote:site"),
            stop(&infra::DELETE, "move *:*", "move remote:uploads ."),
            stop(&secret::PRINT, "config show|dump", "config dump"),
        ],
    )
    .dry("-n")
    .passes("copy dist remote:site, ls remote:, check a remote:b, sync -n a remote:b"),
    tool(
        "s3cmd s5cmd mc mcli azcopy b2",
        &[
            stop(&infra::DELETE, "rm|del|rb|remove|delete-*", "rb --force s3://uploads"),
            stop(&infra::DELETE, "bucket delete", "bucket delete uploads"),
            stop(
                &infra::DELETE,
                "sync|mirror --delete|--delete-removed|--remove|--delete-destination",
                "sync --delete-removed a s3://b",
            ),
        ],
    )
    .dry("-n|--fake")
    .passes("ls s3://a, mirror a store/b, alias remove old"),
    tool("restic borg", &[stop(&infra::DELETE, "forget|prune|delete", "-r /backups forget --keep-last 1")])
        .valued("-r --repo")
        .dry("-n")
        .passes("snapshots, backup ."),
];
