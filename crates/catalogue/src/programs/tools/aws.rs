//! Amazon's command line, and the tools that deploy to it.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{data, infra, release, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "aws aws2",
        &[
            stop(&infra::DELETE, "s3 rm|rb", "s3 rm s3://uploads --recursive"),
            pass("s3 sync * /tmp/*", "s3 sync s3://uploads /tmp/copy --delete"),
            stop(&infra::DELETE, "s3 sync --delete", "s3 sync dist s3://site --delete"),
            stop(&infra::DELETE, "s3 mv s3://* --recursive", "s3 mv s3://uploads . --recursive"),
            pass(
                "* update-kubeconfig|put-object|put-item|update-item|put-metric-data|put-log-events|put-events|\
                 put-record*|delete-message|delete-change-set|stop-query*",
                "eks update-kubeconfig --name shop",
            ),
            stop(&data::DROP, "dynamodb|sqs delete-table|purge-queue", "dynamodb delete-table --table-name users"),
            stop(
                &infra::DELETE,
                "* delete*|batch-delete-*|admin-delete-*|force-delete-*|terminate-*|deregister-*|purge-*|\
                 remove-*|release-address|schedule-key-deletion|close-account",
                "ec2 terminate-instances --instance-ids i-1",
            ),
            stop(
                &release::DEPLOY,
                "* deploy|update-function-code|update-service|update-environment|create-deployment|\
                 start-deployment",
                "lambda update-function-code --function-name a",
            ),
            stop(
                &secret::PRINT,
                "* get-secret-value|batch-get-secret-value|get-login-password|get-login|get-authorization-token|\
                 get-session-token|get-federation-token|assume-role*|get-role-credentials|export-credentials|\
                 create-access-key|generate-db-auth-token|get-token !--query=ARN|--query=Name|--query=*Date|\
                 --query=Version*|--query=*Expiration",
                "secretsmanager get-secret-value --secret-id db",
            ),
            stop(
                &secret::PRINT,
                "ssm get-parameter* --with-decryption",
                "ssm get-parameter --name db --with-decryption",
            ),
            stop(
                &secret::PRINT,
                "configure get *secret_access_key|*session_token",
                "configure get aws_secret_access_key",
            ),
            stop(
                &infra::APPLY,
                "* update-*|modify-*|put-*|change-resource-record-sets|execute-change-set|create-stack*|\
                 create-db-instance|create-*cluster|run-instances|stop-instances|stop-db-*|reboot-*|failover-*|\
                 disable-*|revoke-*|authorize-*|attach-*|detach-*|set-desired-capacity|rotate-secret|stop-logging",
                "rds modify-db-instance --db-instance-identifier a",
            ),
        ],
    )
    .valued("*")
    .dry(
        "--generate-cli-skeleton|--no-execute-changeset|--endpoint-url=*localhost*|\
         --endpoint-url=*127.0.0.1*",
    )
    .passes(
        "s3 ls, s3 cp a s3://b/a, s3 sync dist s3://site, s3 rm s3://a --dryrun, sts \
         get-caller-identity, logs tail delete-user, secretsmanager list-secrets, ssm get-parameter \
         --name a, ec2 wait instance-terminated, deploy list-deployments, configure get region, rds \
         create-db-snapshot",
    ),
    tool(
        "sam serverless sls osls sst chalice zappa",
        &[
            pass("deploy list", "deploy list"),
            stop(&infra::DESTROY, "delete|remove|undeploy", "remove --stage prod"),
            stop(&release::DEPLOY, "deploy|sync|rollback|update|publish", "deploy --guided"),
        ],
    )
    .valued("-s --stage -r --region --profile -c --config")
    .dry("--no-execute-changeset|--noDeploy")
    .passes("build, package, local invoke, offline"),
    tool(
        "amplify ampx @aws-amplify/cli",
        &[
            stop(&infra::DESTROY, "delete", "delete"),
            stop(&infra::DESTROY, "env|sandbox remove|delete", "env remove prod"),
            stop(&release::DEPLOY, "push|publish|pipeline-deploy", "push --yes"),
        ],
    )
    .passes("status, pull"),
    tool(
        "eb",
        &[
            stop(&infra::DESTROY, "terminate", "terminate shop-prod"),
            stop(&release::DEPLOY, "deploy|create|swap|setenv|scale|restore", "deploy"),
            stop(&secret::PRINT, "printenv", "printenv"),
        ],
    ),
    tool(
        "aws-nuke cloud-nuke",
        &[
            pass("inspect-*|resource-types|explain-*", "inspect-aws"),
            stop(&infra::DESTROY, "--no-dry-run", "run --no-dry-run"),
            stop(&infra::DESTROY, "aws|gcp", "aws --force"),
        ],
    ),
];
