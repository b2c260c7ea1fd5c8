//! The coverage table in `docs/hosts.md`, and the versions that it names.

use bearing_hosts::{ALL, Compaction, Continuation, Dialog, Host};
use bearing_model::EventKind;
use bearing_testkit::assert_generated;
use serde_json::Value;

const PAGE: &str = include_str!("../../../../docs/hosts.md");
const START: &str = "<!-- Generated from crates/hosts. -->\n";
const END: &str = "<!-- End of the generated part. -->";

type Column = (&'static str, fn(&Host) -> &'static str);

fn either(yes: bool, if_yes: &'static str, if_no: &'static str) -> &'static str {
    if yes { if_yes } else { if_no }
}

const GUARD: &[Column] = &[
    ("Tested with", |host| host.verified.unwrap_or("never run")),
    ("Guard", |host| either(host.verified.is_some(), "enforced", "unverified")),
    ("The owner says yes by", |host| either(host.can.dialog != Dialog::None, "dialog, or code", "code")),
    ("Hook missing or crashed", |host| either(host.can.fails_closed, "call blocked", "call runs")),
    ("Advice arrives", |host| {
        let with_call = host.can.takes_context(EventKind::PreTool) || host.can.takes_context(EventKind::PostTool);
        either(with_call, "with the call's result", "with the next prompt")
    }),
];

const SESSION: &[Column] = &[
    ("Stop gate", |host| match host.can.continuation {
        _ if host.verified.is_none() => "unverified",
        Continuation::Always => "enforced",
        Continuation::Interactive => "interactive only",
    }),
    ("Context arrives", |host| {
        either(host.can.takes_context(EventKind::SessionStart), "at session start", "with the first call")
    }),
    ("After compaction", |host| match host.can.compaction {
        Compaction::Kept => "kept",
        Compaction::Restarts | Compaction::Signalled => "sent again",
        Compaction::SignalledIfManual => "sent again if you compacted",
    }),
    ("Subagents told apart", |host| either(host.can.identifies_subagents, "yes", "no")),
];

fn table(columns: &[Column]) -> String {
    let row = |first: &str, cells: Vec<&str>| format!("| {first} | {} |\n", cells.join(" | "));
    let head = row("Host", columns.iter().map(|(title, _)| *title).collect());
    let rows = ALL.map(|host| row(host.title, columns.iter().map(|(_, cell)| cell(host)).collect()));
    format!("{head}|{}\n{}", "---|".repeat(columns.len() + 1), rows.concat())
}

#[test]
fn the_page_has_the_hosts_capabilities() {
    let (before, after) = (PAGE.split_once(START).unwrap().0, PAGE.split_once(END).unwrap().1);
    assert_generated("docs/hosts.md", &format!("{before}{START}\n{}\n{}\n{END}{after}", table(GUARD), table(SESSION)));
}

#[test]
fn a_verified_version_is_one_that_the_tests_install() {
    let pins: Value = include_str!("../../../../tests/real_hosts/npm/package.json").parse().unwrap();
    for host in ALL.into_iter().filter(|host| host.verified.is_some()) {
        assert_eq!(pins["dependencies"][host.package.unwrap()].as_str(), host.verified, "{host:?}");
    }
}
