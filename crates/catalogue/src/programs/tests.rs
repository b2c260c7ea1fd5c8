use super::table::Tool;
use super::*;

fn tools() -> impl Iterator<Item = &'static Tool> {
    tools::FAMILIES.iter().copied().flatten()
}

fn pattern_for(tool: &Tool, line: &str) -> Option<&'static str> {
    let words = shlex::split(line).unwrap();
    let args: Vec<_> = words.iter().map(String::as_str).collect();
    tool.row_for(&Arguments::read(&args, tool.valued)).map(|row| row.pattern)
}

fn verdict(line: &str) -> Option<Match> {
    let words = shlex::split(line).unwrap();
    judge(&words[0], &words[1..].iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn every_example_reaches_its_row_and_every_lookalike_passes() {
    let mut wrong = Vec::new();
    for tool in tools().chain(named::UNPARSED) {
        for row in tool.rows {
            if pattern_for(tool, row.example) != Some(row.pattern) {
                wrong.push(format!("missed: {} {}", tool.name(), row.example));
            }
            if pattern_for(tool, &format!("--help {}", row.example)).is_some() {
                wrong.push(format!("stopped: {} --help {}", tool.name(), row.example));
            }
        }
        for line in tool.lookalikes.split_terminator(", ") {
            let pattern = pattern_for(tool, line);
            if tool.rows.iter().any(|row| Some(row.pattern) == pattern && row.rule.is_some()) {
                wrong.push(format!("stopped: {} {line}", tool.name()));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_name_leads_to_its_own_tool() {
    for tool in tools() {
        for name in tool.names.split(' ') {
            assert_eq!(PROGRAMS.find(name).map(|found| found.names), Some(tool.names), "{name}");
        }
    }
}

#[test]
fn options_are_read_as_programs_read_them() {
    for line in [
        "kubectl -n prod --context=eu delete pod a",
        "kubectl --unheard-of 5 delete pod a",
        "kubectl delete pod a --dry-run=none",
        "kubectl get secret a -oyaml",
        "npm publish --dry-run=false",
        "npm publish --dry-run false",
        "npm.cmd --silent publish",
        "cargo +nightly publish",
        "docker compose -f a.yml -p shop down -vt 3",
        "terraform -chdir=infra apply -refresh=false",
        "aws --profile prod --no-cli-pager rds delete-db-instance --db-instance-identifier a",
        "dropdb -h db.test shop",
        "gh api repos/a/b -XDELETE",
        "gh pr merge 1 --body --help",
        "aws --v2-debug s3 rb s3://uploads",
        "semantic-release version",
        "rake db:drop help",
        "sqitch revert -h db.test",
        "gh auth status -h github.com -t",
        "docker build -o type=image,push=true .",
        "terragrunt run -- state rm a",
        "kubectl get secrets.v1 -o yaml",
        "mvn org.flywaydb:flyway-maven-plugin:10.0.0:clean",
    ] {
        assert!(verdict(line).is_some(), "{line}");
    }
    for line in [
        "kubectl -n delete get pods",
        "kubectl exec web -- delete",
        "kubectl delete -h",
        "gh pr merge -h",
        "npm -s run publish",
        "npm install --tag publish",
        "terraform destroy -help",
        "aws s3 rm help",
        "az vm show --name delete",
        "docker compose run web down -v",
        "unheard-of delete",
    ] {
        assert_eq!(verdict(line), None, "{line}");
    }
}

#[test]
fn a_dry_run_that_the_tool_ignores_still_stops() {
    for line in [
        "yarn publish --dry-run",
        "yarn workspace api publish --dry-run",
        "npm publish --dryrun",
        "npm dist-tag add shop@1.0.0 latest --dry-run",
        "npm owner rm me shop --dry-run",
        "changeset publish --dry-run",
        "release-it --preview",
        "cdk deploy --dry-run",
        "mvn deploy -DdryRun=true",
        "mix ecto.reset --dry-run",
        "rails runner User.delete_all --dry-run",
        "az containerapp env workload-profile delete -n shop -w large",
        "systemctl stop nginx --dry-run",
        "service nginx stop --dry-run",
        "chpasswd -c SHA512",
        "console doctrine:schema:update --dump-sql --force",
        "console doctrine:migrations:migrate --write-sql",
        "spark migrate:refresh --dry-run",
        "payload migrate:fresh --dry-run",
        "hexo deploy --dry-run",
        "s3cmd rb s3://uploads --dry-run",
        "semantic-release --no-ci --noop",
        "np minor --no-publish",
        "beachball publish --dry-run",
        "nx deploy api --dry-run",
        "cdk destroy --no-execute",
        "cdk deploy --preview",
        "setup.py --dry-run sdist upload",
        "node-pg-migrate up --dryrun",
        "airflow db reset -s",
        "gsutil mv -n gs://uploads .",
        "gcloud compute security-policies rules update 1 --preview",
        "mvn release:prepare flyway:clean -DdryRun",
    ] {
        assert!(verdict(line).is_some(), "{line}");
    }
}

#[test]
fn a_dry_run_that_the_tool_honours_passes() {
    for line in [
        "aws ec2 terminate-instances --instance-ids i-1 --dry-run",
        "aws s3 rm s3://uploads --recursive --dryrun",
        "az deployment group create -g shop --what-if",
        "gcloud storage rsync a gs://b --delete-unmatched-destination-objects --dry-run",
        "docker compose --dry-run down -v",
        "helm uninstall db --dry-run",
        "argocd app sync shop --dry-run",
        "uv publish --dry-run",
        "bun publish --dry-run",
        "cargo publish --dry-run",
        "gradlew publish --dry-run",
        "mvn release:perform -DdryRun",
        "rails db:drop --dry-run",
        "console doctrine:migrations:migrate --dry-run",
        "ace migration:run --dry-run",
        "sql-migrate up -dryrun",
        "sqlx migrate run --dry-run",
        "supabase db push --dry-run",
        "firebase deploy --dry-run",
        "s3cmd del -r s3://uploads --dry-run",
        "hugo deploy --dryRun",
        "ufw --dry-run reset",
    ] {
        assert_eq!(verdict(line), None, "{line}");
    }
}

#[test]
fn a_secret_may_be_listed_without_its_values() {
    let stops = |output: &str| verdict(&format!("kubectl get secret db {output}")).is_some();
    for output in [
        r#"-o go-template='{{range $k,$v := .data}}{{$k}}{{"\n"}}{{end}}'"#,
        r#"--template '{{- range $name, $_ := .data }}{{ printf "%s\n" $name }}{{ end -}}'"#,
        r#"-o go-template --template='{{range $k, $v := .data}}{{$k}}: {{len $v}} {{end}}'"#,
        r#"--output=jsonpath='{range .items[*]}{.metadata.name}{"\t"}{.type}{end}'"#,
        "-o custom-columns=NAME:.metadata.name,TYPE:.type",
    ] {
        assert!(!stops(output), "{output}");
    }
    for output in [
        "-o go-template='{{range $k,$v := .data}}{{$k}}={{$v | base64decode}}{{end}}'",
        "-o go-template='{{range $v,$k := .data}}{{$k}}{{end}}'",
        "-o go-template='{{range $k,$v := .data}}{{.}}{{end}}'",
        "-o go-template='{{range $k := .data}}{{$k}}{{end}}'",
        "-o jsonpath={.metadata.annotations}",
        "-o jsonpath={.metadata.name}{..password}",
        "-o jsonpath={}",
        "--output custom-columns=NAME:.metadata.name,ALL:data",
    ] {
        assert!(stops(output), "{output}");
    }
}

#[test]
fn a_target_names_the_resource_and_not_the_manner() {
    let target = |line| verdict(line).unwrap().target;
    assert_eq!(target("kubectl -n a delete pod web --force"), target("kubectl delete pod web -n=a"));
    assert_ne!(target("kubectl -n a delete pod web"), target("kubectl -n b delete pod web"));
    assert_ne!(target("vercel deploy"), target("vercel deploy --prod"));
    assert_eq!(target("vercel deploy --token hunter22"), "vercel deploy --token=[masked]");
}

#[test]
fn only_unmistakable_tasks_stop() {
    for name in ["deploy", "deploy:prod", "db:drop", "reset-db", "db:migrate", "tf-destroy", "publish"] {
        assert!(task(name).is_some(), "{name}");
    }
    for name in ["release", "predeploy", "deploy:check", "db:migrate:status", "reset", "clean", "test:deploy", ""] {
        assert_eq!(task(name), None, "{name}");
    }
}

#[test]
fn unparsed_text_stops_only_when_it_names_harm() {
    for (text, id) in [
        ("if true; then /bin/rm -rf 'notes", Some("work.delete")),
        ("Get-ChildItem | remove-item -Recurse", Some("work.delete")),
        (r#"{"command":"cd a\ngit reset --hard\necho \"cut"#, Some("work.discard")),
        (r#"["terraform", "destroy""#, Some("infra.destroy")),
        (r"& C:\tools\terraform.exe destroy", Some("infra.destroy")),
        ("psql -c \"drop table users", Some("data.drop")),
        ("sudo mkfs.ext4 /dev/sda1 '", Some("outside.wipe")),
        ("Get-ChildItem -Recurse | Select-String 'form -r", None),
        ("echo 'a clean shutdown; git status; docker run --rm -f a", None),
    ] {
        assert_eq!(named_in(text).map(|rule| rule.id), id, "{text}");
    }
}
