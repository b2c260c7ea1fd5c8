//! Release tools, app stores and image registries.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{infra, release};

pub(super) static TOOLS: &[Tool] = &[
    tool("semantic-release", &[pass("changelog|generate-config", "changelog"), stop(&release::PUBLISH, "", "--no-ci")])
        .valued("-b --branches -e --extends")
        .dry("-d|--noop|--print|--no-push")
        .passes("-d, --version, --noop publish"),
    tool("release-it", &[stop(&release::PUBLISH, "", "minor --ci")])
        .lax()
        .dry("-d|--dry-run|--release-version|--changelog")
        .passes("minor --dry-run"),
    tool("np", &[stop(&release::PUBLISH, "", "minor")]).lax().dry("--preview|--dry-run|--no-publish"),
    tool("changeset @changesets/cli", &[stop(&release::PUBLISH, "publish", "publish")]).lax().passes("version, status"),
    tool("lerna rush beachball", &[stop(&release::PUBLISH, "publish", "publish from-package")]).passes("run build"),
    tool("turbo", &[stop(&release::DEPLOY, "... deploy", "run build deploy")])
        .valued("-F --filter")
        .dry("--dry")
        .passes("run build --filter deploy, run deploy --dry"),
    tool(
        "nx",
        &[
            pass("release version|changelog|plan|plan:check", "release version"),
            stop(&release::PUBLISH, "release", "release publish"),
            stop(&release::DEPLOY, "deploy", "deploy api"),
            stop(
                &release::DEPLOY,
                "run-many|affected -t=deploy|--target=deploy|--targets=deploy",
                "run-many -t deploy",
            ),
            stop(&release::DEPLOY, "run *:deploy|*:deploy:*", "run api:deploy"),
        ],
    )
    .valued("-t --target --targets")
    .dry("-d|--skip-publish")
    .passes("build api, run api:test"),
    tool(
        "release-plz release-please jreleaser",
        &[stop(&release::PUBLISH, "release|github-release|full-release|publish", "release")],
    ),
    tool(
        "goreleaser",
        &[stop(&release::PUBLISH, "release|publish", "release --clean"), stop(&release::PUBLISH, ";", "--clean")],
    )
    .valued("-f --config -p --parallelism --timeout --skip")
    .dry("--snapshot|--skip-publish|--skip=*publish*")
    .passes("build, check, release --snapshot, release --skip=publish"),
    tool(
        "fastlane",
        &[
            stop(
                &release::PUBLISH,
                "... release|deploy|beta|deliver|supply|pilot|appstore|testflight|upload_to_* !init|download*|\
                 builds",
                "ios release",
            ),
            stop(&infra::DELETE, "match nuke", "match nuke distribution"),
        ],
    )
    .passes("ios test, lanes, deliver init"),
    tool(
        "eas eas-cli",
        &[
            stop(&release::PUBLISH, "submit|update|update:republish|update:roll*|deploy", "submit -p ios"),
            stop(&release::PUBLISH, "build --auto-submit|-s", "build --auto-submit"),
            stop(&infra::DELETE, "*:delete", "branch:delete preview"),
        ],
    )
    .passes("build --local, update:list"),
    tool("expo electron-forge", &[stop(&release::PUBLISH, "publish", "publish")]),
    tool("electron-builder", &[stop(&release::PUBLISH, "-p=always|--publish=always", "--mac -p always")])
        .valued("-p --publish")
        .passes("--publish never"),
    tool("web-ext snapcraft", &[stop(&release::PUBLISH, "sign|upload|release", "upload shop.snap")]),
    tool("gh-pages", &[stop(&release::DEPLOY, "", "-d dist")]).dry("-n|--no-push"),
    tool(
        "mkdocs mike docusaurus hugo hexo ng deployctl",
        &[stop(&release::DEPLOY, "gh-deploy|deploy", "gh-deploy --force")],
    )
    .passes("build, serve"),
    tool(
        "skopeo crane gcrane oras regctl ko",
        &[
            stop(&release::WITHDRAW, "delete", "delete docker://registry.test/shop:1"),
            stop(&release::WITHDRAW, "tag|manifest|image delete|rm", "tag delete registry.test/shop:1"),
            stop(&release::PUBLISH, "push|publish", "push shop.tar registry.test/shop:1"),
            stop(
                &release::PUBLISH,
                "copy|cp * docker://*|*.*/* !dir:*|oci:*|*-archive:*|docker-daemon:*",
                "copy docker://a.test/shop docker://b.test/shop",
            ),
        ],
    )
    .dry("--local|-L")
    .passes("inspect docker://a.test/shop, copy docker://a.test/shop dir:./out/a"),
];
