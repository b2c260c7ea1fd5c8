//! Package registries.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{data, release, remote, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "npm pnpm bun yarn yarnpkg",
        &[
            pass("--registry=*localhost*|--registry=*127.0.0.1*", "publish --registry http://localhost:4873"),
            stop(&release::PUBLISH, "publish|pub", "-w api publish --access public"),
            stop(&release::PUBLISH, "npm|recursive publish", "npm publish"),
            stop(&release::PUBLISH, "workspace * publish", "workspace api publish"),
            stop(&release::PUBLISH, "workspace|workspaces ... npm publish", "workspaces foreach -A npm publish"),
            stop(&release::WITHDRAW, "unpublish|deprecate|undeprecate", "unpublish shop@1.0.0"),
            stop(&release::WITHDRAW, "dist-tag|dist-tags|tag add|set|rm|remove|del", "dist-tag add shop@1.0.0 latest"),
            stop(&release::WITHDRAW, "npm tag add|remove", "npm tag remove shop next"),
            stop(
                &remote::SETTINGS,
                "owner|access|token|team|org add|rm|remove|set|grant|revoke|public|restricted|destroy",
                "owner rm me shop",
            ),
            stop(
                &secret::PRINT,
                "config get *_authToken|*_password|*_auth|npmAuthToken",
                "config get //registry.test/:_authToken",
            ),
            stop(&secret::PRINT, "token create", "token create"),
        ],
    )
    .valued(
        "--prefix -C --dir --cwd --workspace --filter -F --registry --tag --access --otp --userconfig \
         --loglevel --from --include --exclude",
    )
    .passes(
        "pack, view shop dist-tags, dist-tag ls, install publish, -w add publish, run publish, version \
         patch, owner ls, config get registry",
    ),
    tool(
        "cargo",
        &[
            stop(&release::PUBLISH, "publish", "publish -p shop"),
            stop(&release::PUBLISH, "release|smart-release -x|--execute", "release patch --execute"),
            stop(&release::PUBLISH, "workspaces|ws publish", "workspaces publish"),
            stop(&release::WITHDRAW, "yank", "yank --version 1.0.0"),
            stop(&remote::SETTINGS, "owner -a|--add|-r|--remove", "owner --remove me"),
            stop(&release::DEPLOY, "lambda|shuttle deploy", "lambda deploy"),
            stop(&data::DROP, "sqlx database|db drop|reset", "sqlx database reset"),
            stop(&data::MIGRATE, "sqlx migrate run|revert", "sqlx migrate run"),
        ],
    )
    .valued("-p --package --manifest-path --registry --config -Z -C --color --token --version")
    .dry("-n")
    .passes("build --release, package, publish -n, release patch, test publish, owner --list"),
    tool("twine", &[stop(&release::PUBLISH, "upload", "upload dist/a.whl")]).passes("check dist/a.whl"),
    tool(
        "uv poetry pdm hatch flit rye maturin pixi anaconda",
        &[stop(&release::PUBLISH, "publish|upload", "publish --build")],
    )
    .valued("--directory --project -C -P -p")
    .passes("build, add publish, run publish"),
    tool("setup.py", &[stop(&release::PUBLISH, "... upload|register", "sdist bdist_wheel upload")]).passes("sdist"),
    tool(
        "gem",
        &[stop(&release::PUBLISH, "push", "push shop-1.0.gem"), stop(&release::WITHDRAW, "yank", "yank shop -v 1.0")],
    )
    .passes("build shop.gemspec, install push"),
    tool(
        "mvn mvnw mvnd",
        &[
            stop(
                &release::PUBLISH,
                "... deploy|deploy:deploy*|release:perform|release:prepare|jib:build|nexus-staging:release|\
                 jreleaser:*release",
                "-B clean deploy",
            ),
            stop(&data::DROP, "... flyway:clean|liquibase:dropAll", "flyway:clean"),
            stop(
                &data::MIGRATE,
                "... flyway:migrate|flyway:undo|liquibase:update|liquibase:rollback",
                "flyway:migrate",
            ),
        ],
    )
    .valued("-f --file -pl --projects -P -s --settings -T -rf")
    .dry("-DdryRun")
    .passes("clean install, -pl deploy test, flyway:info, release:prepare -DdryRun=true"),
    tool(
        "gradle gradlew",
        &[
            stop(
                &release::PUBLISH,
                "... publish|*:publish|publish*Repository|*:publish*Repository|*publishPlugins|\
                 *publishTo*Central*|*publishToSonatype|*publishAndRelease*|publish*Bundle|publish*Apk|\
                 *uploadArchives|closeAndRelease*|jib|*:jib|artifactoryPublish !*MavenLocalRepository",
                "clean :api:publish",
            ),
            stop(&data::DROP, "... flywayClean|*:flywayClean", "flywayClean"),
            stop(&data::MIGRATE, "... flywayMigrate|*:flywayMigrate|flywayUndo|liquibaseUpdate", "flywayMigrate"),
        ],
    )
    .valued("-p --project-dir -x --exclude-task --tests --task --args -b -I -P -D")
    .dry("-m")
    .passes("publishToMavenLocal, build -x publish, assembleRelease, help --task publish, jibDockerBuild"),
    tool(
        "sbt",
        &[stop(
            &release::PUBLISH,
            "... publish|+publish|publishSigned|+publishSigned|ci-release|sonatype*Release",
            "clean publish",
        )],
    )
    .passes("publishLocal"),
    tool(
        "nuget choco",
        &[stop(&release::PUBLISH, "push", "push shop.nupkg"), stop(&release::WITHDRAW, "delete", "delete shop 1.0")],
    ),
    tool(
        "dart flutter melos",
        &[
            stop(&release::PUBLISH, "pub publish", "pub publish"),
            stop(&release::PUBLISH, "publish --no-dry-run", "publish --no-dry-run"),
        ],
    )
    .dry("-n")
    .passes("pub get, build apk --release"),
    tool(
        "pod",
        &[
            stop(&release::PUBLISH, "trunk|repo push", "trunk push Shop.podspec"),
            stop(&release::WITHDRAW, "trunk delete|deprecate", "trunk delete Shop 1.0"),
        ],
    ),
    tool(
        "deno jsr gleam wasm-pack elm vsce @vscode/vsce ovsx clasp @google/clasp",
        &[
            stop(&release::PUBLISH, "publish", "publish minor"),
            stop(&release::WITHDRAW, "unpublish", "unpublish shop.tools"),
            stop(&release::DEPLOY, "deploy", "deploy"),
        ],
    )
    .passes("package, run publish.ts"),
    tool("cabal stack luarocks conan", &[stop(&release::PUBLISH, "upload", "upload shop.tar.gz")]),
    tool("lein", &[stop(&release::PUBLISH, "deploy|release", "deploy clojars")]),
    tool(
        "hf huggingface-cli",
        &[
            stop(&release::PUBLISH, "upload|upload-large-folder", "upload me/model ."),
            stop(&remote::DELETE, "repo|repos|repo-files ... delete", "repo delete me/model"),
        ],
    )
    .passes("download me/model"),
];
