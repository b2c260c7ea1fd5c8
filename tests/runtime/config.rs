use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::agent::{Agent, report};

const USER: &str = "../.config/bearing/config.toml";

fn verdict(scratch: &Scratch, rule: &str) -> String {
    report(scratch, &["rules", rule])[0]["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn a_mistake_is_named_with_its_line_and_a_suggestion() {
    let repo = Scratch::repo(&[]);
    let check = "[[check]]\nname = 'test'\nrun = 'true'\n";
    for (text, line, advice) in [
        ("[guard]\nalow = []".to_owned(), 2, "Did you mean `allow`?"),
        ("\n[[checks]]".to_owned(), 2, "Did you mean `check`?"),
        ("[guard]\ndeny = [\n'work',\n'remote.force_push',\n]".to_owned(), 4, "Did you mean `remote.force-push`?"),
        ("[guard]\nallow = ['self.approve']".to_owned(), 2, "cannot be loosened"),
        ("[guard]\nallow = ['work']\ndeny = ['work']".to_owned(), 2, "two lists"),
        ("[areas]\n\nadd = ['src/{a']".to_owned(), 3, "not a glob"),
        ("[areas]\nhot = ['../x']".to_owned(), 2, "inside the project"),
        (format!("{check}timeout = '20'"), 4, "`20m`"),
        (check.replace("true", "npm test 2>&1 | tail -5"), 3, "exit status is that of `tail`"),
        (format!("{check}{check}"), 5, "a second check is named `test`"),
        ("[[guard.rule]]\nname = 'x'\nreason = 'y'".to_owned(), 2, "`command` or `paths`"),
        ("# note\n[guard\n".to_owned(), 2, "]"),
    ] {
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            repo.write("bearing.toml", saved);
            let message = contains(format!("bearing.toml, line {line}:")).and(contains(advice));
            repo.bearing(&["rules"]).assert().code(2).stderr(message);
        }
    }
    repo.write("bearing.toml", b"\xff\xfe[\0");
    repo.bearing(&["rules"]).assert().code(2).stderr(contains("UTF-8"));
}

#[test]
fn a_project_tightens_at_once_and_loosens_only_what_the_owner_approved() {
    let repo = Scratch::repo(&[("bearing.toml", "\u{feff}[guard]\r\nallow = ['release']\r\ndeny = ['data']\r\n")]);
    assert_eq!([verdict(&repo, "release.deploy"), verdict(&repo, "data.drop")], ["ask", "deny"]);
    assert_eq!(repo.at_terminal(&["approve"], "n\n").status, 1);
    assert_eq!(verdict(&repo, "release.deploy"), "ask");
    assert!(repo.at_terminal(&["approve"], "y\n").text.contains("guard.allow \"release\""));
    assert_eq!(verdict(&repo, "release.deploy"), "pass");

    repo.write("bearing.toml", "[guard]\nallow = ['release', 'work']");
    assert_eq!([verdict(&repo, "release.deploy"), verdict(&repo, "work.delete")], ["pass", "ask"]);
    let id = report(&repo, &["approve", "--list"])["lasting"][0]["id"].clone();
    repo.bearing(&["approve", "--revoke", id.as_str().unwrap()]).assert().success();
    assert_eq!(verdict(&repo, "release.deploy"), "ask");
}

#[test]
fn the_users_file_needs_no_approval_and_a_project_can_tighten_it() {
    let repo = Scratch::repo(&[]);
    repo.write(USER, "[guard]\nallow = ['remote.default-branch', 'self']\nadvise = ['infra']");
    assert_eq!([verdict(&repo, "remote.default-branch"), verdict(&repo, "infra.apply")], ["pass", "advise"]);
    assert_eq!([verdict(&repo, "self.settings"), verdict(&repo, "self.approve")], ["pass", "deny"]);
    repo.write("bearing.toml", "[guard]\ndeny = ['remote']");
    assert_eq!(verdict(&repo, "remote.default-branch"), "deny");
}

#[test]
fn a_broken_file_keeps_the_guard_on_and_is_mentioned_once() {
    let shop = Scratch::shop("");
    shop.write("bearing.toml", "[guard]\nallow = ['work'\n\n[areas]");
    let agent = Agent::claude(&shop);
    let first = agent.tries("git reset --hard");
    first.is("ask");
    assert!(first.0["systemMessage"].as_str().unwrap().contains("bearing.toml, line"), "{first:?}");
    assert!(agent.tries("ls").0.is_null());
    agent.before(&agent.call("Write", json!({ "file_path": "src/auth/session.js", "content": "x\n" }))).is("ask");
}

#[test]
fn one_mistyped_rule_leaves_the_files_other_protections_on_and_its_loosenings_off() {
    let shop = Scratch::shop("");
    shop.write(USER, "[guard]\nallow = ['work']\ndeny = ['release', 'dta']");
    let agent = Agent::claude(&shop);
    agent.tries("npm publish").is("deny");
    agent.tries("git reset --hard").is("ask");
}
