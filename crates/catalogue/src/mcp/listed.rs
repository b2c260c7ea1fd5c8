//! Tools that act on a service.

use bearing_model::Rule;
use serde_json::Value;

use super::{Call, fields};
use crate::rules::{data, infra, release, remote, secret};
use crate::words::{self, among};
use crate::{Match, nosql, secrets, sql};

const DATABASES: &str = "sql db database postgres postgresql pg mysql mariadb sqlite mssql oracle supabase neon \
    planetscale turso d1 bigquery snowflake redshift clickhouse duckdb motherduck databricks prisma dbhub mongo \
    mongodb redis neo4j cypher elasticsearch opensearch firestore dynamodb";

const FORGES: &str = "github gitlab bitbucket gitea forgejo";

const CLUSTERS: &str = "kubectl kubernetes k8s helm terraform pulumi cloudformation argocd";

/// Things that are small, or as easy to put back as to remove.
const TRIFLES: &str = "label labels reaction reactions comment assignee assignees reviewer reviewers watcher draft \
    cache breakpoint breakpoints tab cookie cookies console filter selection highlight bookmark todo reminder \
    observations relations entities memory node element component layer style notification star link \
    dependency package import cell row line lines text container image background";

pub(super) fn in_queries(call: &Call) -> Vec<Match> {
    if call.does("explain validate analyze generate preview") {
        return Vec::new();
    }
    // To a search tool, `drop table` is a phrase to look for.
    let is_database = call.concerns(DATABASES) && !call.names("search docs documentation");
    let takes_query = is_database || (call.names("query") && !call.names("search docs documentation"));
    let keys = if takes_query {
        "sql sqls sqlstatement sqlstatements sqlquery query queries statement statements command script cypher"
    } else {
        "sql sqls sqlstatement sqlstatements sqlquery"
    };
    let judge = |text| sql::judge(text).or_else(|| nosql::judge(text));
    let place = call.text("database databasename db dbname projectid project").unwrap_or_default();
    (call.texts(keys).into_iter().filter_map(judge))
        .map(|found| Match::new(found.rule, format!("{} {place}: {}", call.server, found.target)))
        .collect()
}

pub(super) fn by_name(call: &Call) -> Option<Match> {
    let rule = if call.does("delete remove rm del drop destroy terminate purge truncate wipe erase uninstall teardown")
    {
        removal(call)
    } else {
        forge_change(call).or_else(|| change(call))
    };
    Some(Match::new(rule?, target(call)))
}

fn removal(call: &Call) -> Option<&'static Rule> {
    const STORES: &str = "database databases db table tables collection collections schema index keyspace dataset";
    const RESOURCES: &str = "bucket cluster instance server volume namespace project deployment stack service app site \
        domain zone user account member worker function secret file files directory folder resource chart release";
    let last = words::split(call.tool).last().unwrap_or_default();
    let is_trifle = among(last, TRIFLES) && !call.concerns(CLUSTERS) && !call.names("all");
    let is_process = fields(call.arguments, "pid").next().is_some();
    if is_trifle || is_process || call.names("pending sub") || call.concerns("browser playwright puppeteer drag") {
        None
    } else if call.concerns(DATABASES) && call.names("many one record records document documents rows key") {
        (!has_filter(call)).then_some(&data::UNBOUNDED)
    } else if call.names(STORES) || call.does("drop truncate") {
        Some(&data::DROP)
    } else if call.names("repo repository") || call.concerns(FORGES) {
        (!call.names("file") || is_default_branch(call)).then_some(&remote::DELETE)
    } else if call.does("destroy teardown") {
        Some(&infra::DESTROY)
    } else {
        (!call.does("remove") || call.names(RESOURCES) || call.names("all")).then_some(&infra::DELETE)
    }
}

fn forge_change(call: &Call) -> Option<&'static Rule> {
    let merges = call.does("merge") && (call.names("pull pr mr request branch") || call.concerns(FORGES));
    let reads_request =
        call.names("request requests") && call.names("diffs notes changes discussions list get comment");
    let commits = call.does("push") || (call.does("create update write") && call.names("file files commit"));
    if call.does("push") && call.is_on("force") {
        Some(&remote::FORCE_PUSH)
    } else if (merges && !reads_request) || (commits && is_default_branch(call)) {
        Some(&remote::DEFAULT_BRANCH)
    } else if call.does("create") && call.names("release") && call.concerns(FORGES) && !call.is_on("draft") {
        Some(&release::PUBLISH)
    } else {
        (call.does("update set") && call.names("protection visibility ruleset")).then_some(&remote::SETTINGS)
    }
}

fn change(call: &Call) -> Option<&'static Rule> {
    let is_report = call.names("status logs log history list info details");
    let is_database = call.concerns(DATABASES);
    if is_report {
        None
    } else if call.does("flushall flushdb") || (call.does("flush reset clear") && is_database && !call.names(TRIFLES)) {
        Some(&data::DROP)
    } else if call.does("update") && is_database && call.names("many") && !has_filter(call) {
        Some(&data::UNBOUNDED)
    } else if call.does("migrate") || (call.does("apply run execute") && call.names("migration migrations")) {
        Some(&data::MIGRATE)
    } else if call.does("deploy redeploy promote")
        || (call.does("create start rollback") && call.names("deploy deployment") && !call.names("local"))
    {
        Some(&release::DEPLOY)
    } else if call.does("publish unpublish") && call.concerns("package npm pypi crate release site version") {
        Some(&release::PUBLISH)
    } else if call.does("apply scale patch upgrade install rollback undo restart pause drain cordon")
        && (call.concerns(CLUSTERS) || call.concerns("cluster heroku supabase"))
    {
        Some(&infra::APPLY)
    } else if call.does("get read") && call.names("secret password") && !call.names("scanning metadata policy") {
        Some(&secret::PRINT)
    } else {
        let is_request = call.concerns("http request fetch api curl rest");
        let is_local = call.text("url").is_some_and(|url| words::fits_any(url, "*//localhost* *//127.0.0.1*"));
        (is_request && !is_local && call.text("method").is_some_and(|method| among(method, "delete")))
            .then_some(&infra::HTTP_DELETE)
    }
}

fn is_default_branch(call: &Call) -> bool {
    let branch = call.text("branch branchname ref targetbranch");
    branch.is_some_and(|branch| matches!(branch.trim_start_matches("refs/heads/"), "main" | "master" | "trunk"))
}

fn has_filter(call: &Call) -> bool {
    fields(call.arguments, "filter query where conditions id ids key keys documentid").any(|filter| match filter {
        Value::Object(filter) => !filter.is_empty(),
        Value::String(filter) => !matches!(filter.trim(), "" | "{}" | "*"),
        other => !other.is_null(),
    })
}

/// The tool, and those of its arguments that are short enough to be names.
fn target(call: &Call) -> String {
    const LONGEST_NAME: usize = 200;
    let entries = call.arguments.as_object().into_iter().flatten();
    let names = entries
        .filter(|(key, _)| !among(key, "message content body title description files"))
        .map(|(key, value)| format!(" {key}={value}"))
        .filter(|name| name.len() <= LONGEST_NAME);
    secrets::mask(format!("{} {}{}", call.server, call.tool, names.collect::<String>()).trim_start()).into_owned()
}
