//! Infrastructure as code, and the servers that it talks to.

use crate::programs::table::{Tool, pass, stop, tool};
use crate::rules::{data, infra, outside, release, secret};

pub(super) static TOOLS: &[Tool] = &[
    tool(
        "terraform tofu opentofu tf terragrunt",
        &[
            stop(&infra::STATE, "init -force-copy", "init -migrate-state -force-copy"),
            pass("plan|validate|fmt|init|graph", "plan -destroy -out destroy"),
            pass("run|run-all|stack plan", "run-all plan -destroy"),
            stop(&infra::DESTROY, "... destroy|destroy-all !workspace|output", "run-all destroy"),
            stop(&infra::DESTROY, "... apply -destroy", "apply -destroy"),
            stop(&infra::APPLY, "... apply|apply-all !workspace|output", "apply -auto-approve plan"),
            pass("... state rm|mv -dry-run", "state rm -dry-run aws_s3_bucket.a"),
            stop(&infra::STATE, "... state rm|mv|push|replace-provider", "state rm aws_s3_bucket.a"),
            stop(&infra::STATE, "taint|untaint|force-unlock|import|refresh", "force-unlock 7"),
            stop(&infra::STATE, "workspace delete", "workspace delete prod"),
            stop(&infra::STATE, "backend delete|migrate", "backend delete"),
            stop(&secret::PRINT, "state pull", "state pull"),
            stop(
                &secret::PRINT,
                "output *password|*secret|*token|*private_key|*secret_key|*access_key|*api_key|*connection_string",
                "output -raw db_password",
            ),
        ],
    )
    .valued("-chdir -var -var-file -target -out -state --working-dir --terragrunt-working-dir")
    .passes("show destroy, state list, output -json, workspace select prod, run-all plan -destroy"),
    tool(
        "pulumi",
        &[
            stop(&infra::DESTROY, "destroy|down|dn", "destroy --yes"),
            stop(&infra::APPLY, "up|update|watch", "up -s prod"),
            stop(&infra::STATE, "stack|env rm|remove|import", "stack rm prod"),
            stop(&infra::STATE, "state delete|remove|rm|move|rename|unprotect|taint|edit|repair", "state delete urn"),
            stop(&infra::STATE, "cancel|import", "cancel --yes"),
            stop(&secret::PRINT, "env open", "env open shop/prod"),
            stop(&secret::PRINT, "--show-secrets", "stack output --show-secrets"),
        ],
    )
    .valued("-s --stack -C --cwd -m --message -t --target --color -v --verbose")
    .dry("--preview-only")
    .passes("preview, stack ls, destroy --preview-only"),
    tool(
        "cdk aws-cdk",
        &[
            pass(
                "deploy|bootstrap|import --no-execute|--method=prepare-change-set|--show-template",
                "deploy --no-execute",
            ),
            stop(&infra::DESTROY, "destroy", "destroy --all"),
            stop(&infra::DELETE, "gc !--action=print", "gc --unstable=gc"),
            stop(&infra::APPLY, "deploy|bootstrap|watch|rollback", "deploy Shop"),
            stop(&infra::STATE, "import|orphan", "import Shop"),
            stop(&infra::STATE, "refactor !--dry-run", "refactor"),
        ],
    )
    .valued("-a --app -c --context --profile --method --action")
    .passes("synth, diff, deploy --method prepare-change-set, bootstrap --show-template"),
    tool(
        "cdktf cdktf-cli azd terramate",
        &[
            stop(&infra::DESTROY, "destroy|down", "down --purge"),
            stop(&infra::APPLY, "deploy|apply|up|provision|watch", "deploy Shop"),
            stop(&secret::PRINT, "auth token", "auth token"),
        ],
    )
    .valued("-a --app -e")
    .dry("--preview")
    .passes("synth, provision --preview"),
    tool("ansible-playbook", &[stop(&infra::APPLY, "*", "-i prod site.yml")])
        .valued("-i --inventory -l --limit -e --extra-vars -t --tags -u -c")
        .dry("--check|-C|--syntax-check|--list-tasks|--list-hosts|--list-tags")
        .passes("site.yml --check --diff, site.yml -CD"),
    tool(
        "ansible",
        &[
            stop(
                &outside::REMOTE,
                "-a=*state=absent*|-a=rm*-*|--args=*state=absent*|--args=rm*-*",
                "all -m shell -a 'rm -rf /srv'",
            ),
            stop(
                &infra::APPLY,
                "-a=*state=*|-a=*reboot*|-a=*systemctl*restart*|-a=*systemctl*stop*|-m=reboot|-m=copy",
                "web -m service -a state=stopped",
            ),
        ],
    )
    .valued("-i --inventory -l --limit -m --module-name -a --args -e -u")
    .dry("--check|-C|--list-hosts")
    .passes("all -m ping, all -a uptime"),
    tool("ansible-vault", &[stop(&secret::PRINT, "view", "view vault.yml")]),
    tool(
        "salt salt-call",
        &[stop(&infra::APPLY, "... state.apply|state.highstate|state.sls !test=true", "web state.apply")],
    )
    .passes("web state.apply test=True"),
    tool("vagrant", &[stop(&infra::DESTROY, "destroy", "destroy -f")]).passes("up, halt"),
    tool(
        "nomad",
        &[
            stop(&infra::DELETE, "stop", "stop -purge shop"),
            stop(&infra::DELETE, "job|volume|namespace|var|node stop|delete|deregister|purge|drain", "job stop shop"),
            stop(&release::DEPLOY, "run", "run shop.nomad"),
            stop(&release::DEPLOY, "job run|revert|scale", "job run shop.nomad"),
        ],
    )
    .passes("job plan shop.nomad, job status"),
    tool(
        "consul",
        &[
            stop(&infra::DELETE, "kv|config|acl|services ... delete|deregister", "kv delete -recurse shop/"),
            stop(&data::RESTORE, "snapshot restore", "snapshot restore a.snap"),
        ],
    )
    .passes("kv get a"),
];
