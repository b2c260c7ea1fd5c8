//! Release tools, app stores and image registries.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{infra, release};

pub(super) static TOOLS: &[Tool] = &[
    // Two programs have this name. The one in JavaScript has no verbs, and ignores the other's options.
    tool(
        "semantic-release python-semantic-release psr",
        &[
            pass("changelog|generate-config", "changelog"),
            pass(
                "version|publish --noop|--no-push|--print|--print-tag|--print-last-released|--print-last-released-tag",
                "version --print",
            ),
            stop(&release::PUBLISH, "", "--no-ci"),
        ],
    )
    .valued("-b --branches -e --extends -c --config")
    .dry("-d|--dry-run")
    .passes("-d, --version, --noop publish"),
    tool("release-it", &[stop(&release::PUBLISH, "", "minor --ci")])
        .dry("-d|--dry-run|--release-version|--changelog")
        .passes("minor --dry-run"),
    tool("np", &[stop(&release::PUBLISH, "", "minor")]).dry("--preview|--dry-run"),
    tool("changeset @changesets/cli", &[stop(&release::PUBLISH, "publish", "publish")]).passes("version, status"),
    tool(
        "lerna",
        &[
            stop(&release::PUBLISH, "publish", "publish from-package"),
            stop(&release::PUBLISH, "version !--no-push|--no-git-tag-version", "version minor"),
        ],
    )
    .passes("run build, version --no-push"),
    tool("beachball", &[stop(&release::PUBLISH, "publish|canary", "publish")]).passes("check, bump"),
    tool("rush", &[stop(&release::PUBLISH, "publish -p|--publish|-b|--target-branch", "publish -ap")])
        .passes("publish"),
    tool("turbo", &[stop(&release::DEPLOY, "... deploy", "run build deploy")])
        .valued("-F --filter")
        .dry("--dry-run|--dry")
        .passes("run build --filter deploy, run deploy --dry"),
    tool(
        "nx",
        &[
            pass("release version|v|changelog|c|plan|pl|plan:check", "release version"),
            // A target's options go to its executor, which may ignore them.
            pass("release -d|--dry-run|--dryRun|--skip-publish", "release --dry-run"),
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
    .passes("build api, run api:test"),
    tool(
        "release-plz release-please jreleaser",
        &[stop(&release::PUBLISH, "release|github-release|full-release|publish", "release")],
    )
    .dry("--dry-run"),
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
            stop(
                &release::PUBLISH,
                "submit|build:submit|update|update:republish|update:roll*|update:revert*|branch:publish|channel:edit|\
                 channel:rollout|deploy|deploy:promote|deploy:alias|worker:deploy|worker:alias",
                "submit -p ios",
            ),
            stop(&release::PUBLISH, "build --auto-submit|--auto-submit-with-profile|-s", "build --auto-submit"),
            stop(&infra::DELETE, "*:delete", "branch:delete preview"),
        ],
    )
    .dry("--dry-run")
    .passes("build --local, update:list"),
    tool("expo electron-forge", &[stop(&release::PUBLISH, "publish", "publish")]).dry("--dry-run"),
    tool(
        "electron-builder",
        &[
            stop(&release::PUBLISH, "-p=always|--publish=always", "--mac -p always"),
            stop(&release::PUBLISH, "publish", "publish -f shop.dmg"),
        ],
    )
    .valued("-p --publish")
    .passes("--publish never"),
    tool("web-ext snapcraft", &[stop(&release::PUBLISH, "sign|upload|release", "upload shop.snap")]),
    tool("gh-pages", &[stop(&release::DEPLOY, "", "-d dist")]).dry("-n|--no-push"),
    tool("mkdocs docusaurus hugo", &[stop(&release::DEPLOY, "gh-deploy|deploy", "gh-deploy --force")])
        .dry("--dryRun")
        .passes("build, serve"),
    tool("ng deployctl", &[stop(&release::DEPLOY, "deploy", "deploy")]).dry("--dry-run"),
    tool("mike", &[stop(&release::DEPLOY, "* -p|--push", "deploy --push 1.0")]).passes("deploy 1.0"),
    tool(
        "hexo",
        &[stop(&release::DEPLOY, "deploy|d", "deploy"), stop(&release::DEPLOY, "generate|g -d|--deploy", "g -d")],
    ),
    tool(
        "ko",
        &[
            stop(&infra::DELETE, "delete", "delete -f config"),
            stop(&release::DEPLOY, "apply|create|run", "apply -Lf config"),
            stop(&release::PUBLISH, "build|publish|resolve !-L|--local|--push=false", "build ./cmd/shop"),
        ],
    )
    .passes("build -L ./cmd/shop, build --push=false ."),
    tool(
        "skopeo crane gcrane oras regctl",
        &[
            stop(&release::WITHDRAW, "delete", "delete docker://registry.test/shop:1"),
            stop(&release::WITHDRAW, "tag|manifest|image|blob delete|rm", "tag delete registry.test/shop:1"),
            stop(&release::PUBLISH, "push|publish|attach|mutate|rebase|flatten", "push shop.tar registry.test/shop:1"),
            stop(&release::PUBLISH, "tag *.*/* *", "tag registry.test/shop:1 latest"),
            stop(
                &release::PUBLISH,
                "sync --dest=docker|-d=docker",
                "sync --src dir --dest docker images registry.test",
            ),
            pass(
                "copy|cp ... dir:*|oci:*|*-archive:*|docker-daemon:*|containers-storage:* ;",
                "copy docker://a.test/shop dir:./out/a",
            ),
            stop(&release::PUBLISH, "copy|cp * docker://*|*.*/*", "copy docker-daemon:shop:1 docker://b.test/shop"),
        ],
    )
    .valued("--dest -d")
    .dry("--dry-run|--oci-layout|--to-oci-layout")
    .passes("inspect docker://a.test/shop, tag ls a.test/shop"),
];
