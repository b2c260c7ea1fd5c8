use bearing_testkit::Scratch;

use crate::support::*;

const GATE: [&str; 5] = ["gate", "--base", "main", "--summary", "../summary.md"];

fn branch(work: &str) -> Scratch {
    let shop = project(CHECK);
    shop.sh(&format!("git switch -qc work; {work}; git add -A; git commit -qm work"));
    shop
}

#[test]
fn it_runs_the_checks_whatever_the_receipts_say() {
    let shop = branch("echo new > app.js");
    says(&shop, &["verify"], 0);
    assert_has(says(&shop, &GATE, 0), &["The gate passed"]);
    assert_eq!(shop.read("../runs"), "run\nrun\n");
    assert_has(shop.read("../summary.md"), &["## Bearing gate: passed", "- `test passed`"]);
}

#[test]
fn a_failing_check_fails_it_and_its_output_stays_text() {
    let shop = running("printf '```\\n<b>loud</b>'; exit 1");
    says(&shop, &GATE, 1);
    assert_has(shop.read("../summary.md"), &["### Checks: failed", "````text\n```\n<b>loud</b>\n````"]);
}

#[test]
fn a_secret_fails_it_even_if_a_later_commit_removed_it() {
    let shop =
        branch(&format!("printf 'a\\nkey = {}\\n' > 'my key.js'; git add -A; git commit -qm oops; rm my*", token()));
    let printed = says(&shop, &GATE, 1) + &shop.read("../summary.md");
    assert_has(&printed, &["Secrets: failed", "my key.js:2 (GitHub token"]);
    assert!(!printed.contains(&token()));
}

#[test]
fn a_secret_that_the_base_already_had_does_not() {
    let shop = project(CHECK);
    shop.sh(&format!("echo 'a = {}' > old.js; git add -A; git commit -qm old; git switch -qc work", token()));
    shop.sh("sed 's/a =/b =/' old.js > ../new; mv ../new old.js; git commit -qam edit; git mv old.js moved.js; git commit -qm move");
    says(&shop, &GATE, 0);
}

#[test]
fn it_says_when_the_change_redefines_a_check() {
    let shop = branch("printf \"[[check]]\\nname = 'test'\\nrun = 'true'\" > bearing.toml");
    assert_has(says(&shop, &GATE, 0), &["redefines or removes test"]);
}

#[test]
fn an_unknown_base_or_no_checks_is_never_a_pass() {
    assert_has(says(&project(CHECK), &["gate", "--base", "origin/none"], 2), &["origin/none", "whole history"]);
    assert_has(says(&project(""), &GATE, 2), &["not verified"]);
}
