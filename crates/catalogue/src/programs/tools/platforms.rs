//! App platforms.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{data, infra, release, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "vercel vc",
        &[
            stop(&infra::DELETE, "rm|remove", "rm shop --yes"),
            stop(
                &infra::DELETE,
                "env|domains|domain|dns|alias|aliases|ln|project|projects|certs|cert|blob|integration-resource|ir|\
                 edge-config|global-config rm|remove|del|delete|delete-store",
                "env rm API_KEY production",
            ),
            pass("promote|rollback status", "rollback status"),
            stop(
                &release::DEPLOY,
                "deploy|promote|rollback|redeploy|.|./*|../*|/*|dist|out|public",
                "deploy --prebuilt",
            ),
            stop(&release::DEPLOY, "alias|aliases|ln set", "alias set a.test b.test"),
            stop(&release::DEPLOY, "rolling-release|rr start|approve|abort|complete", "rolling-release complete"),
            stop(&infra::APPLY, "env add|update|set", "env add API_KEY production"),
            stop(&release::DEPLOY, ";", "--prod --token $TOKEN"),
        ],
    )
    .valued(
        "-t --token -S --scope --cwd -A --local-config -e --env -b --build-env -m --meta --target \
         --regions --archive -Q --global-config",
    )
    .dry("--dry")
    .passes("deploy --dry, build --prod, dev, ls, env ls, env pull, logs a.test, whoami, --version"),
    tool(
        "netlify ntl netlify-cli",
        &[
            stop(&release::DEPLOY, "deploy", "deploy --prod"),
            stop(&infra::DELETE, "sites:delete|env:unset|env:delete|env:remove|blobs:delete", "sites:delete 7"),
            stop(&infra::APPLY, "env:set|env:import|env:clone", "env:set A b"),
            stop(&secret::PRINT, "env:get", "env:get API_KEY"),
            stop(&secret::PRINT, "env:list --plain|--json", "env:list --plain"),
        ],
    )
    .passes("build, dev, status"),
    tool(
        "fly flyctl",
        &[
            stop(&release::DEPLOY, "deploy|launch", "deploy --remote-only"),
            stop(&infra::VOLUME, "volumes|volume|vol|v destroy|delete|rm", "volumes destroy vol_1"),
            stop(&infra::DESTROY, "destroy|destroy-pipeline", "destroy shop"),
            stop(&infra::DELETE, "* destroy|delete|remove|rm|release|detach|unset", "apps destroy shop"),
            stop(
                &infra::APPLY,
                "secrets|scale|machine|machines|m|apps|app set|import|deploy|count|vm|memory|stop|kill|restart|update|\
                 move",
                "scale count 0",
            ),
            stop(&secret::PRINT, "auth|tokens token|create", "auth token"),
        ],
    )
    .valued("-a --app -c --config -t --access-token -C --command")
    .dry("--build-only|--no-deploy")
    .passes("status, logs, secrets list, scale show, deploy --build-only"),
    tool(
        "heroku dokku",
        &[
            pass("accounts:*|apps:favorites:*|plugins:*", "accounts:remove work"),
            stop(&data::DROP, "pg:reset|*:flush", "pg:reset DATABASE_URL"),
            stop(&data::RESTORE, "pg:backups:restore|pg:copy|pg:push", "pg:backups:restore b1"),
            stop(
                &infra::DELETE,
                "destroy|*:destroy|*:delete|*:remove|*:clear|*:detach|config:unset|container:rm|\
                 authorizations:revoke",
                "apps:destroy shop",
            ),
            stop(
                &release::DEPLOY,
                "container:release|container:push|pipelines:promote|rollback|releases:rollback|builds:create",
                "rollback v7",
            ),
            stop(
                &infra::APPLY,
                "config:set|config:add|maintenance:on|restart|stop|kill|ps:restart|ps:stop|ps:kill|dyno:restart|\
                 dyno:stop|dyno:kill|pg:kill|pg:killall|*:rotate|pg:promote|redis:promote|*pg:upgrade:run|\
                 pg:unfollow|apps:rename|rename|apps:transfer",
                "config:set A=b",
            ),
            stop(&infra::APPLY, "scale|resize|*:scale|*:resize|ps:type|dyno:type *=*", "ps:scale web=0"),
            stop(
                &secret::PRINT,
                "config|config:show|auth:token|authorizations:create|*pg:credentials:url|redis:credentials|ci:config",
                "config -a shop",
            ),
            stop(
                &secret::PRINT,
                "config:get *KEY*|*SECRET*|*TOKEN*|*PASS*|DATABASE_URL|REDIS*_URL|*_URI",
                "config:get DATABASE_URL",
            ),
        ],
    )
    .valued("-a --app -r --remote --confirm")
    .passes("logs --tail, ps, ps:scale, releases, pg:info, pg:backups:capture, config:get NODE_ENV"),
    tool(
        "railway @railway/cli",
        &[
            stop(&release::DEPLOY, "up|redeploy|deploy", "up --detach"),
            stop(&infra::DELETE, "down|delete", "down -y"),
            stop(
                &infra::DELETE,
                "volume|environment|service|project|variable|variables delete|remove|rm",
                "volume delete",
            ),
            stop(&infra::APPLY, "variables|variable|vars --set", "variables --set A=b"),
            stop(&infra::APPLY, "variables|variable|vars set", "variable set A=b"),
            stop(&secret::PRINT, "variables|variable|vars", "variables --kv"),
        ],
    )
    .valued("-s --service -e --environment")
    .passes("status, logs, run npm test"),
    tool(
        "render koyeb",
        &[
            stop(&release::DEPLOY, "deploys create", "deploys create srv-1"),
            stop(&release::DEPLOY, "deploy|restart", "restart srv-1"),
            stop(&infra::DELETE, "services|service|apps|app|databases delete", "services delete srv-1"),
        ],
    ),
    tool(
        "wrangler",
        &[
            stop(&data::MIGRATE, "d1 migrations apply", "d1 migrations apply shop --remote"),
            stop(&data::RESTORE, "d1 time-travel restore", "d1 time-travel restore shop"),
            stop(&release::DEPLOY, "deploy|publish|rollback", "deploy --env production"),
            stop(&release::DEPLOY, "pages|versions|triggers ... deploy|publish", "pages deploy dist"),
            stop(&release::DEPLOY, "pages deployment create", "pages deployment create dist"),
            stop(&secret::PRINT, "auth token", "auth token"),
            stop(
                &infra::DELETE,
                "... delete|delete-*|purge|terminate* !--local !create|execute",
                "kv namespace delete --namespace-id 7",
            ),
            stop(&infra::APPLY, "... secret put|bulk", "secret put API_KEY"),
        ],
    )
    .valued("-e --env -c --config --name --cwd --command --file")
    .dry("--dry-run")
    .passes(
        "dev, tail, deployments list, d1 migrations list shop, secret list, deploy --dry-run --outdir \
         dist",
    ),
    tool(
        "firebase firebase-tools",
        &[
            stop(
                &release::DEPLOY,
                "deploy|hosting:channel:deploy|hosting:clone|hosting:disable|appdistribution:distribute|\
                 apphosting:rollouts:create|remoteconfig:rollback|database:rules:release",
                "deploy --only hosting",
            ),
            stop(
                &data::DROP,
                "firestore:delete|firestore:bulkdelete|database:remove|database:set",
                "firestore:delete --all-collections",
            ),
            stop(&data::RESTORE, "database:import|database:update|auth:import", "database:import / a.json"),
            stop(&data::MIGRATE, "dataconnect:sql:migrate", "dataconnect:sql:migrate"),
            stop(&infra::DELETE, "*:delete|*:destroy|*:uninstall|*:prune|*:config:unset", "functions:delete api"),
            stop(&infra::APPLY, "*:secrets:set|functions:config:set", "functions:secrets:set API_KEY"),
            stop(&secret::PRINT, "*:secrets:access|functions:config:get|login:ci", "functions:secrets:access API_KEY"),
        ],
    )
    .valued("-P --project --account --token --only -c --config")
    .dry("--dry-run")
    .passes("emulators:start, projects:list"),
    tool(
        "supabase",
        &[
            stop(&data::DROP, "db reset", "db reset --linked"),
            stop(&data::MIGRATE, "db push", "db push"),
            stop(&data::MIGRATE, "migration|migrations up|down|repair", "migration up"),
            stop(&infra::VOLUME, "stop --no-backup", "stop --no-backup"),
            stop(&release::DEPLOY, "functions|config deploy|push", "functions deploy api"),
            stop(&infra::DELETE, "* delete|rm|unset !new", "projects delete shop"),
            stop(&infra::APPLY, "secrets set", "secrets set A=b"),
            stop(&secret::PRINT, "projects api-keys", "projects api-keys"),
        ],
    )
    .valued("--workdir --project-ref --db-url --profile -o --output --network-id --dns-resolver")
    .dry("--dry-run")
    .passes("start, stop, db diff, migration new a, migration list, gen types typescript"),
    tool(
        "convex",
        &[
            stop(&release::DEPLOY, "deploy", "deploy"),
            stop(&data::RESTORE, "import --replace|--replace-all", "import --replace a.zip"),
            stop(&infra::APPLY, "env set|remove|rm|unset", "env set API_KEY a"),
            stop(&secret::PRINT, "env get|list !--names-only", "env get API_KEY"),
        ],
    )
    .dry("--dry-run")
    .passes("dev"),
    tool(
        "kamal mina dep",
        &[
            stop(&release::DEPLOY, "deploy|redeploy|rollback|setup", "deploy -d production -h web1"),
            stop(&infra::DELETE, "remove", "remove -y"),
            stop(&infra::DELETE, "app|accessory|proxy remove|stop|reboot", "accessory remove db"),
            stop(&secret::PRINT, "secrets print", "secrets print"),
        ],
    )
    .valued("-d --destination -c --config-file -h --hosts -r --roles")
    .dry("--simulate|--plan")
    .passes("app logs, config"),
    tool("cap", &[stop(&release::DEPLOY, "* deploy|deploy:rollback|deploy:restart", "production deploy")])
        .dry("--dry-run|-n|-T")
        .passes("production deploy:check, sync ios"),
    tool(
        "cf",
        &[
            stop(&release::DEPLOY, "push|restage", "push shop"),
            stop(&infra::DELETE, "delete|delete-*", "delete-service db"),
        ],
    ),
    tool(
        "modal shuttle caprover vapor trigger.dev",
        &[
            stop(&release::DEPLOY, "deploy", "deploy app.py"),
            stop(
                &infra::DELETE,
                "app|volume|project|secret|dict|queue|environment delete|stop|rm|clear",
                "volume delete data",
            ),
        ],
    )
    .dry("--dry-run"),
    tool(
        "shopify",
        &[
            stop(
                &release::DEPLOY,
                "app|theme|hydrogen deploy|release|publish|push !-u|--unpublished|-d|--development|--no-release",
                "app deploy",
            ),
            stop(&infra::DELETE, "theme delete", "theme delete"),
            stop(&release::DEPLOY, "theme push -p|--publish", "theme push --unpublished --publish"),
            stop(&secret::PRINT, "app env show", "app env show"),
        ],
    ),
    tool(
        "stripe",
        &[
            stop(&infra::DELETE, "... delete|cancel|refunds --live !list|retrieve", "customers delete cus_1 --live"),
            stop(&secret::PRINT, "config --list", "config --list"),
        ],
    )
    .dry("--dry-run")
    .passes("listen, customers list --live"),
];
