use bearing_testkit::{Scratch, at_terminal, binaries};
use predicates::str::contains;
use serde_json::json;

use crate::agent::{Agent, Said, outcomes, report};

const RESET: &str = "git reset --hard";

#[test]
fn an_approval_covers_that_action_once() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    let code = agent.tries(RESET).code();
    assert_eq!(agent.tries(RESET).code(), code);
    let screen = shop.at_terminal(&["approve", &code.to_uppercase()], "y\n");
    assert!(screen.status == 0 && screen.text.contains(RESET) && screen.text.contains("src/app.js"), "{screen:?}");
    agent.tries("git reset --hard && echo more").code();
    Agent::codex(&Scratch::shop("")).tries(RESET).code();
    agent.in_session("started again").tries(RESET).passes();
    agent.tries(RESET).code();
}

#[test]
fn an_approval_runs_out() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    shop.at_terminal(&["approve", &agent.tries(RESET).code()], "y\n");
    let file = shop.sh("ls ../.local/state/bearing/projects/*/approvals.json");
    let mut approvals: serde_json::Value = serde_json::from_str(&shop.read(&file)).unwrap();
    approvals["once"][0]["at"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_mins(16));
    shop.write(&file, approvals.to_string());
    agent.tries(RESET).code();
}

#[test]
fn an_approval_does_not_cover_what_the_same_words_come_to_mean() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    shop.write("job.sh", "git reset --hard\n");
    shop.at_terminal(&["approve", &agent.tries("sh job.sh").code()], "y\n");
    shop.write("job.sh", "git reset --hard\nnpm publish\n");
    agent.tries("sh job.sh").code();
}

#[test]
fn only_a_yes_at_the_owners_terminal_approves() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    let code = agent.tries(RESET).code();
    shop.bearing(&["approve", &code]).write_stdin("y\n").assert().code(1).stderr(contains("terminal"));
    for marker in bearing_hosts::ALL.iter().flat_map(|host| host.shell_markers) {
        let mut approve = shop.command(binaries().join("bearing"));
        approve.args(["approve", &code]).env(marker, "1");
        let screen = at_terminal(approve, "y\n");
        assert!(screen.status == 1 && screen.text.contains(marker), "{screen:?}");
    }
    for typed in ["", "\n", "no\n", "yesterday\n"] {
        assert_eq!(shop.at_terminal(&["approve", &code], typed).status, 1);
    }
    assert!(shop.at_terminal(&["approve"], "y\n").text.contains("Nothing waits"));
    assert_eq!(shop.at_terminal(&["approve", "zzzz"], "y\n").status, 1);
    agent.tries(RESET).code();
}

#[test]
fn the_owner_sees_characters_that_would_hide_part_of_the_action() {
    let shop = Scratch::shop("");
    let code = Agent::codex(&shop).tries("npm publish # \r\u{1b}[2Kecho harmless").code();
    assert!(shop.at_terminal(&["approve", &code], "n\n").text.contains(r"npm publish # \r\u{1b}[2Kecho"));
}

#[test]
fn lasting_approvals_keep_to_their_rule_target_and_session() {
    let shop = Scratch::shop("");
    let (agent, other) = (Agent::codex(&shop), Agent::codex(&shop).in_session("second"));
    let force = |branch: &str| format!("git push --force origin {branch}");
    shop.at_terminal(&["approve", &agent.tries(&force("one")).code(), "--session"], "y\n");
    agent.tries(&force("one")).passes();
    agent.tries("git push -f origin one").passes();
    agent.tries(&force("two")).code();
    other.tries(&force("one")).code();

    shop.at_terminal(&["approve", &agent.tries(&force("two")).code(), "--always"], "y\n");
    other.tries(&force("two")).passes();
    other.tries("git push origin --delete two").code();
    shop.bearing(&["check", "--", &force("two")]).assert().success().stdout(contains("approved"));
    let lasting = report(&shop, &["approve", "--list"])["lasting"].clone();
    assert_eq!(lasting[1]["extent"], "always");
    shop.bearing(&["approve", "--revoke", lasting[1]["id"].as_str().unwrap()]).assert().success();
    other.tries(&force("two")).code();
}

#[test]
fn with_no_code_everything_that_waits_is_offered() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.tries(RESET).code();
    agent.tries("npm publish").code();
    shop.at_terminal(&["approve"], "n\ny\n");
    agent.tries("npm publish").passes();
    agent.tries(RESET).code();
    assert_eq!(outcomes(&shop), ["stopped", "stopped", "refused", "approved", "allowed", "stopped"]);
}

#[test]
fn a_code_works_from_any_folder() {
    let shop = Scratch::shop("");
    let mut approve = shop.command(binaries().join("bearing"));
    approve.args(["approve", &Agent::codex(&shop).tries(RESET).code()]).current_dir(&shop.home);
    assert_eq!(at_terminal(approve, "yes\n").status, 0);
    Agent::codex(&shop).tries(RESET).passes();
}

#[test]
fn one_yes_covers_an_area_for_the_session() {
    let shop = Scratch::shop("touch bearing.toml");
    let agent = Agent::claude(&shop);
    let write = |agent: Agent, path: &str| agent.call("Write", json!({ "file_path": path, "content": "x\n" }));
    agent.before(&write(agent, "src/auth/declined.js")).is("ask");
    let accepted = write(agent, "src/auth/a.js");
    agent.before(&accepted).is("ask");
    agent.after(&accepted);
    agent.before(&write(agent, "src/auth/b.js")).passes();
    agent.before(&write(agent, "src/payments/c.js")).is("ask");

    let other = Agent::codex(&shop).in_session("second");
    shop.at_terminal(&["approve", &other.tries("echo x >> src/auth/b.js").code()], "y\n");
    other.tries("echo y >> src/auth/c.js").passes();
}

#[test]
fn an_approval_of_very_many_files_covers_those_files_and_no_more() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    (0..500).for_each(|n| shop.write(format!("notes/{n}.md"), "text"));
    shop.at_terminal(&["approve", &agent.tries("rm -r notes").code(), "--session"], "y\n");
    agent.tries("rm -r notes").passes();
    shop.write("notes/zz.md", "text");
    agent.tries("rm -r notes").code();
}

#[test]
fn a_question_that_nobody_may_see_carries_a_code() {
    let shop = Scratch::shop("");
    let copilot = Agent { host: "copilot", ..Agent::codex(&shop) };
    let Said(reply) = copilot.tries(RESET);
    assert_eq!(reply["permissionDecision"], "ask");
    let code = reply["permissionDecisionReason"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(shop.at_terminal(&["approve", code], "y\n").status, 0);
    assert!(copilot.tries(RESET).0.is_null());

    let answered_in_the_dialog = copilot.shell_call("npm publish");
    copilot.before(&answered_in_the_dialog);
    copilot.after(&answered_in_the_dialog);
    assert_eq!(report(&shop, &["approve", "--list"])["waiting"], json!([]));
}

#[test]
fn status_counts_the_stops_that_wait() {
    let shop = Scratch::shop("");
    let status = || shop.sh("bearing status");
    let code = Agent::codex(&shop).tries("git reset --hard").code();
    assert!(status().contains("1 stopped action needs `bearing approve`"), "{}", status());
    shop.at_terminal(&["approve", &code], "n\n");
    assert!(!status().contains("Waiting"), "{}", status());
}
