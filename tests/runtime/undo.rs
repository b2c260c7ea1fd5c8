use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;

use bearing_testkit::Scratch;
use predicates::str::contains;

use crate::agent::{Agent, report};

fn undo_last(scratch: &Scratch) {
    scratch.bearing(&["undo", "--last"]).assert().success();
}

fn checkpoints(scratch: &Scratch) -> usize {
    report(scratch, &["undo", "--all"]).as_array().unwrap().len()
}

#[test]
fn last_reaches_past_a_later_prompt_to_the_discarded_work() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.prompt();
    shop.write("src/app.js", "edited after the prompt\r\n");
    agent.runs_approved("git reset --hard");
    agent.prompt();
    undo_last(&shop);
    assert_eq!(shop.read("src/app.js"), "edited after the prompt\r\n");
}

#[test]
fn work_that_an_unreadable_program_destroyed_comes_back_exactly() {
    let shop = Scratch::shop("");
    let odd = OsStr::from_bytes(b"notes/caf\xe9 \n.bin");
    shop.write(odd, b"\0\xff\r\n");
    shop.sh("chmod 750 notes/ideas.md; chmod 600 .env; ln -s ../absent notes/link; : > notes/empty");
    let picture =
        || shop.sh("ls -ld .env notes/ideas.md | cut -c1-10; readlink notes/link; cksum .env src/app.js notes/[cei]*");
    let before = picture();
    let agent = Agent::codex(&shop);
    agent.prompt();
    agent.runs_unseen("git reset -q --hard; git clean -qfdx");
    undo_last(&shop);
    assert_eq!(picture(), before);
    assert!(!shop.repo.join("node_modules").exists());
    shop.bearing(&["undo", "--last"]).assert().code(1).stderr(contains("No checkpoint"));
}

#[test]
fn a_restore_first_saves_what_it_replaces_and_keeps_to_the_named_paths() {
    let shop = Scratch::shop("");
    let original = shop.read("src/app.js");
    Agent::codex(&shop).prompt();
    shop.write("src/app.js", "newer");
    shop.sh("rm -r notes");
    shop.bearing(&["undo", "1", "--dry-run"]).assert().success().stdout(contains("notes/ideas.md"));
    shop.bearing(&["undo", "1", "docs"]).assert().code(1).stderr(contains("does not hold docs"));
    shop.bearing(&["undo", "9"]).assert().code(1);
    shop.bearing(&["undo", "1", "app.js"])
        .current_dir(shop.repo.join("src"))
        .assert()
        .stdout(contains("bearing undo 2"));
    assert!(shop.read("src/app.js") == original && !shop.repo.join("notes").exists());
    shop.bearing(&["undo", "2"]).assert().success();
    assert_eq!(shop.read("src/app.js"), "newer");
}

#[test]
fn a_restore_never_writes_through_a_link_or_from_a_damaged_copy() {
    let shop = Scratch::shop("");
    Agent::codex(&shop).prompt();
    shop.sh("rm -r notes .env; ln -s ../Documents notes; ln -s ../Documents/taxes.txt .env");
    shop.bearing(&["undo", "1"]).assert().code(1).stderr(contains("notes is in the way"));
    shop.bearing(&["undo", "1", ".env"]).assert().success();
    assert_eq!(shop.sh("ls ../Documents; cat ../Documents/*"), "taxes.txt\nplaceholder");
    shop.sh(
        "rm notes; for copy in ../.local/state/bearing/projects/*/checkpoints/objects/*; do echo x > \"$copy\"; done",
    );
    shop.bearing(&["undo", "1"]).assert().code(2).stderr(contains("damaged"));
    assert!(!shop.repo.join("notes").exists());
}

#[test]
fn staged_content_stashes_and_branches_survive_garbage_collection() {
    let shop = Scratch::shop("");
    shop.sh("echo staged > src/util.js; git add src/util.js; echo working > src/util.js");
    let picture = || shop.sh("git show :src/util.js; cat src/util.js; git rev-parse old-unmerged; git stash list -p");
    let before = picture();
    Agent::codex(&shop).runs_approved("git reset -q --hard; git stash clear; git branch -qD old-unmerged");
    shop.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    undo_last(&shop);
    assert_eq!(picture(), before);
    shop.sh("git fsck");
}

#[test]
fn a_branch_comes_back_beside_one_that_has_its_name() {
    let shop = Scratch::shop("");
    let tip = shop.sh("git rev-parse old-unmerged");
    Agent::codex(&shop).runs_approved("git branch -f old-unmerged main");
    shop.bearing(&["undo", "--last"]).assert().success().stdout(contains("branch old-unmerged-"));
    assert_eq!(shop.sh("git rev-parse old-unmerged"), shop.sh("git rev-parse main"));
    assert_ne!(shop.sh(&format!("git branch --contains {tip}")), "");
}

#[test]
fn the_agents_own_discards_are_saved_too() {
    let repo = Scratch::repo(&[]);
    let agent = Agent::codex(&repo);
    agent.runs("echo draft > draft.js");
    agent.runs("rm draft.js");
    undo_last(&repo);
    assert_eq!(repo.read("draft.js"), "draft\n");
}

#[test]
fn checkpoints_outlive_the_repository_and_reach_into_submodules() {
    let repo = Scratch::repo(&[("a", "1")]);
    repo.sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; echo 2 > lib/a");
    Agent::codex(&repo).prompt();
    repo.sh("rm -rf .git lib");
    undo_last(&repo);
    assert_eq!(repo.read("lib/a"), "2\n");
}

#[test]
fn unchanged_work_is_not_saved_twice_and_a_same_sized_change_is_seen() {
    let repo = Scratch::repo(&[]);
    let agent = Agent::codex(&repo);
    agent.prompt();
    assert_eq!(checkpoints(&repo), 0);
    repo.sh("echo 1 > a; echo 1 > twin; sleep 0.05");
    agent.prompt();
    agent.prompt();
    assert_eq!(checkpoints(&repo), 1);
    repo.sh("echo 2 > a; touch -r twin a");
    agent.prompt();
    assert_eq!(checkpoints(&repo), 2);
    assert_eq!(repo.sh("ls ../.local/state/bearing/projects/*/checkpoints/objects").lines().count(), 2);
}

#[test]
fn content_too_large_to_save_is_named_and_never_replaced() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.prompt();
    File::options().write(true).open(shop.repo.join("notes/ideas.md")).unwrap().set_len(1 << 30).unwrap();
    assert!(agent.tries("rm -r notes").is("deny").contains("too large"));
    assert!(agent.prompt()["systemMessage"].as_str().unwrap().contains("notes/ideas.md"));
    assert!(agent.prompt().is_null());
    shop.bearing(&["undo", "1"]).assert().code(1).stderr(contains("no copy"));
    assert_eq!(fs::metadata(shop.repo.join("notes/ideas.md")).unwrap().len(), 1 << 30);
}

#[test]
fn old_checkpoints_and_journals_are_swept_away() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.prompt();
    shop.sh("find ../.local/state -exec touch -t 200001010000 {} +; echo newer > notes/ideas.md");
    agent.in_session("second").prompt();
    shop.hook("codex", "session-start", &shop.event("SessionStart", serde_json::json!({ "session_id": "second" })));
    assert_eq!(checkpoints(&shop), 1);
    assert_eq!(shop.sh("ls ../.local/state/bearing/projects/*/sessions").lines().count(), 1);
    assert_eq!(shop.sh("grep -rl 'Only copy' ../.local || true"), "");
    shop.sh("rm -r notes .env");
    undo_last(&shop);
    assert_eq!(shop.read(".env") + &shop.read("notes/ideas.md"), "API_KEY=placeholder\nnewer\n");
}
