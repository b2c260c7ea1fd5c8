//! Secret managers and keychains.

use crate::programs::table::{Tool, stop, tool};
use crate::rules::{infra, outside, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "vault bao",
        &[
            stop(&secret::PRINT, "kv get", "kv get -field=password secret/db"),
            stop(&secret::PRINT, "read|unwrap !sys/*", "read secret/db"),
            stop(&secret::PRINT, "print|token token|create", "print token"),
            stop(&infra::DELETE, "delete", "delete secret/db"),
            stop(
                &infra::DELETE,
                "kv|secrets|auth|policy|token|lease|operator ... delete|destroy|disable|revoke|seal",
                "kv metadata delete secret/db",
            ),
            stop(&infra::APPLY, "kv put|patch|rollback", "kv put secret/db a=b"),
        ],
    )
    .passes("status, kv list secret, kv metadata get secret/db, read sys/health"),
    tool(
        "op",
        &[
            stop(&secret::PRINT, "read !-o|--out-file", "read op://shop/db/password"),
            stop(&secret::PRINT, "item get --reveal|--otp|--fields|--field|--format", "item get db --reveal"),
            stop(&secret::PRINT, "document get !-o|--out-file", "document get key"),
            stop(&infra::DELETE, "item|vault|document delete|rm", "item delete db"),
        ],
    )
    .passes("item list, run -- npm test, whoami"),
    tool(
        "bw bws lpass rbw",
        &[
            stop(&secret::PRINT, "get|show|export !template", "get password db"),
            stop(&secret::PRINT, "list|secret items|get|list", "list items"),
        ],
    ),
    tool(
        "pass gopass",
        &[
            stop(&secret::PRINT, "show|cat|grep|*/* !-c|--clip", "show shop/db"),
            stop(&infra::DELETE, "rm|remove|delete", "rm shop/db"),
        ],
    )
    .passes("ls, show -c shop/db"),
    tool(
        "doppler infisical",
        &[
            stop(&infra::DELETE, "secrets|projects|configs|environments delete", "secrets delete API_KEY"),
            stop(&infra::APPLY, "secrets set|upload", "secrets set A=b"),
            stop(&secret::PRINT, "secrets|export !--only-names", "secrets get API_KEY --plain"),
        ],
    )
    .valued("-p --project -c --config --env")
    .passes("run -- npm test, secrets --only-names"),
    tool(
        "sops",
        &[
            stop(&secret::PRINT, "-d|--decrypt", "-d secrets.enc.yaml"),
            stop(&secret::PRINT, "decrypt", "decrypt secrets.enc.yaml"),
        ],
    )
    .dry("-i|--in-place|--output")
    .passes("-e secrets.yaml, exec-env a.yaml make"),
    tool(
        "dotenvx @dotenvx/dotenvx",
        &[
            stop(&secret::PRINT, "get|keypair", "get API_KEY"),
            stop(&secret::PRINT, "decrypt|dec --stdout", "decrypt --stdout"),
        ],
    )
    .passes("run -- npm test"),
    tool(
        "security",
        &[
            stop(&secret::PRINT, "find-*-password -w|-g", "find-generic-password -s shop -w"),
            stop(&secret::PRINT, "dump-keychain -d", "dump-keychain -d"),
            stop(&outside::SYSTEM, "delete-*", "delete-keychain login.keychain"),
        ],
    )
    .valued("-s -a -l")
    .passes("find-identity -v, find-generic-password -s shop"),
    tool("secret-tool keyring", &[stop(&secret::PRINT, "lookup|search|get", "lookup service shop")]),
    tool(
        "gpg gpg2",
        &[
            stop(
                &secret::PRINT,
                "--export-secret-keys|--export-secret-key|--export-secret-subkeys !-o|--output",
                "-a --export-secret-keys me",
            ),
            stop(
                &outside::SYSTEM,
                "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key",
                "--delete-secret-keys me",
            ),
        ],
    )
    .passes("--list-secret-keys, --export me"),
    tool("aws-vault chamber", &[stop(&secret::PRINT, "export|read|env", "export prod")])
        .passes("exec prod -- aws s3 ls"),
];
