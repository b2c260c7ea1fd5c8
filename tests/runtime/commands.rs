use bearing_testkit::Scratch;
use predicates::prelude::*;
use predicates::str::contains;

use crate::agent::{Agent, report, state};

#[test]
fn check_gives_the_verdict_and_its_effects_and_does_nothing() {
    let shop = Scratch::shop("");
    let shown = contains("work.delete").and(contains("delete  notes"));
    shop.bearing(&["check", "--", "rm", "-rf", "notes"]).assert().code(1).stdout(shown);
    assert_eq!(report(&shop, &["check", "--", "cd src && git restore ."])["findings"][0]["rule"], "work.discard");
    shop.bearing(&["check", "--", "git", "commit", "-m", "never; rm -rf notes"]).assert().success();
    shop.bearing(&["check", "--", "A=1", "git", "reset", "--hard"]).assert().code(1);
    shop.bearing(&["check", "--read", ".env"]).assert().code(1);
    shop.bearing(&["check", "--write", "src/new.js"]).assert().success();
    shop.bearing(&["check", "--write", "../Documents/taxes.txt"]).assert().code(1);
    shop.bearing(&["check"]).assert().code(2);
    assert!(shop.repo.join("notes").exists() && !shop.repo.join("src/new.js").exists() && !state(&shop).exists());
}

#[test]
fn rules_explains_a_rule_or_a_family_and_suggests_a_near_one() {
    let repo =
        Scratch::repo(&[("bearing.toml", "[[guard.rule]]\nname = 'ship'\ncommand = 'make ship'\nreason = 'Ask'")]);
    repo.bearing(&["rules"]).assert().success().stdout(contains("work.discard").and(contains("own.ship")));
    repo.bearing(&["rules", "remote"]).assert().stdout(contains("remote.delete").and(contains("work.").not()));
    repo.bearing(&["rules", "work.discrad"]).assert().code(1).stderr(contains("`work.discard`"));
}

#[test]
fn the_log_keeps_to_the_project_and_leaves_out_silent_passes() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.tries("ls");
    agent.tries("npm publish");
    shop.bearing(&["log"]).assert().success().stdout(contains("stopped   npm publish").and(contains(" ls ").not()));
    shop.bearing(&["log"]).current_dir(&shop.home).assert().stdout(contains("No decisions"));
    shop.bearing(&["log", "--all"]).current_dir(&shop.home).assert().stdout(contains("npm publish"));
}

#[test]
fn the_log_keeps_two_full_files_and_reads_past_a_damaged_line() {
    let shop = Scratch::shop("");
    let log = state(&shop).join("log.jsonl");
    for tag in ["first", "second", "third"] {
        Agent::codex(&shop).tries(&format!("npm publish --tag {tag}"));
        shop.write(&log, shop.read(&log) + &"x".repeat(5 << 20) + "\n");
    }
    let kept = contains("second").and(contains("third")).and(contains("first").not());
    shop.bearing(&["log"]).assert().success().stdout(kept);
}

#[test]
fn check_says_when_protected_areas_are_off() {
    let args = ["check", "--write", "src/auth/session.js"];
    Scratch::shop("").bearing(&args).assert().success().stdout(contains("until `bearing init`"));
    Scratch::shop("bearing init").bearing(&args).assert().code(1).stdout(contains("area.change"));
}
