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

/// The stored files that are not pages.
fn copies(scratch: &Scratch) -> usize {
    objects(scratch).lines().filter(|name| !name.ends_with(".json")).count()
}

fn objects(scratch: &Scratch) -> String {
    scratch.sh("ls -A ../.local/state/bearing/projects/*/checkpoints/objects")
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
fn a_branch_that_is_dropped_from_a_new_worktree_comes_back() {
    let shop = Scratch::shop("");
    let tip = shop.sh("git rev-parse old-unmerged");
    Agent::codex(&shop).runs_approved("git worktree add -q ../tree && cd ../tree && git branch -qD old-unmerged");
    undo_last(&shop);
    assert_eq!(shop.sh("git rev-parse old-unmerged"), tip);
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
fn commits_left_on_a_detached_head_come_back_as_a_branch() {
    let shop = Scratch::shop("");
    let tip = shop.sh("git switch -q --detach; git commit -qam idea; git rev-parse HEAD");
    Agent::codex(&shop).runs_approved("git switch -q main");
    shop.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    shop.bearing(&["undo", "--last"]).assert().success().stdout(contains("branch detached"));
    assert_eq!(shop.sh("git rev-parse detached"), tip);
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
    assert_eq!(copies(&repo), 2);
}

#[test]
fn among_many_files_a_checkpoint_stores_only_what_changed_and_restores_them_all() {
    let repo = Scratch::repo(&[]);
    let agent = Agent::codex(&repo);
    repo.sh("mkdir lib; for n in $(seq 600); do echo $n > lib/$n.js; done; sleep 0.05");
    agent.prompt();
    for change in ["echo edited > lib/300.js", "echo new > lib/0.js", "rm lib/450.js"] {
        let before = objects(&repo).lines().count();
        repo.sh(change);
        agent.prompt();
        assert!((1..=3).contains(&(objects(&repo).lines().count() - before)), "{change}");
    }
    let everything = repo.sh("grep -r . lib | sort");
    repo.sh("rm -r lib");
    undo_last(&repo);
    assert_eq!(repo.sh("grep -r . lib | sort"), everything);
}

#[test]
fn the_daily_sweep_has_a_copy_that_went_missing_made_again() {
    let repo = Scratch::repo(&[]);
    repo.sh("echo mine > a; sleep 0.05");
    Agent::codex(&repo).prompt();
    sweep_after(&repo, "rm $(grep -lx mine objects/*)");
    Agent::codex(&repo).prompt();
    repo.sh("rm a");
    undo_last(&repo);
    assert_eq!(repo.read("a"), "mine\n");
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

#[test]
fn work_that_has_lain_for_a_month_outlasts_its_first_checkpoint() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.prompt();
    let list = shop.sh("ls ../.local/state/bearing/projects/*/checkpoints/lists/1.json");
    let mut first: serde_json::Value = serde_json::from_str(&shop.read(list.trim())).unwrap();
    first["at"] = "2000-01-01T00:00:00Z".into();
    shop.write(list.trim(), first.to_string());
    shop.sh("find ../.local/state -exec touch -t 200001010000 {} +");
    agent.prompt();
    shop.sh("rm -r notes");
    shop.hook("codex", "session-start", &shop.event("SessionStart", serde_json::json!({})));
    undo_last(&shop);
    assert!(shop.read("notes/ideas.md").contains("Only copy"));
}

#[test]
fn a_deleted_repository_comes_back_and_a_living_one_is_never_wound_back() {
    let repo = Scratch::repo(&[("src/a", "1")]);
    repo.sh("git gc -q; find .git -type d -empty -name '[a-z]*' ! -name refs -delete");
    let agent = Agent::codex(&repo);
    agent.tries("rm -rf .git").is("deny");
    let tip = repo.sh("git commit -qm later --allow-empty; git gc -q; git rev-parse HEAD");
    repo.bearing(&["undo", "--last"]).assert().code(1);
    agent.runs_approved("rm -rf .git");
    repo.bearing(&["log"]).current_dir(repo.repo.join("src")).assert().stdout(contains("rm -rf .git"));
    repo.bearing(&["undo", "--last"]).current_dir(repo.repo.join("src")).assert().success();
    assert_eq!(repo.sh("git fsck; git status --short; git rev-parse HEAD"), tip);
}

#[test]
fn edits_that_git_was_told_not_to_watch_are_guarded_and_saved() {
    let repo = Scratch::repo(&[("assumed.js", "1"), ("skipped.js", "1")]);
    repo.sh("git update-index --assume-unchanged assumed.js; git update-index --skip-worktree skipped.js");
    repo.write("skipped.js", "local");
    let agent = Agent::codex(&repo);
    agent.tries("git reset --hard").passes();
    repo.write("assumed.js", "mine");
    for discard in ["git reset --hard", "rm assumed.js"] {
        assert!(agent.tries(discard).is("deny").contains("assumed.js"));
    }
    agent.prompt();
    repo.sh("rm assumed.js skipped.js");
    undo_last(&repo);
    assert_eq!(repo.read("assumed.js") + &repo.read("skipped.js"), "minelocal");
}

#[test]
fn an_unwatched_edit_is_seen_in_every_kind_of_index() {
    let sha256 = "rm -rf .git; git init -q --object-format=sha256; git add .; git commit -qm first";
    for (first, last) in [(":", ""), (sha256, ""), (":", "--index-version 4"), (":", "--split-index")] {
        let repo = Scratch::repo(&[("a", "1"), ("src/longer.js", "1"), ("z.js", "1")]);
        repo.sh(&format!("{first}; git update-index --assume-unchanged z.js; git update-index {last}"));
        Agent::codex(&repo).tries("git reset --hard").passes();
        repo.write("z.js", "mine");
        assert!(Agent::codex(&repo).tries("git reset --hard").is("deny").contains("z.js"), "{first} {last}");
    }
}

#[test]
fn the_next_checkpoint_does_not_rest_on_what_a_power_cut_emptied() {
    for damage in ["for copy in objects/*; do : > $copy; done", "rm -r objects", ": > lists/1.json"] {
        let repo = Scratch::repo(&[]);
        repo.sh("echo mine > a; sleep 0.05");
        Agent::codex(&repo).prompt();
        repo.sh(&format!("cd ../.local/state/bearing/projects/*/checkpoints; {damage}"));
        Agent::codex(&repo).prompt();
        repo.sh("rm a");
        undo_last(&repo);
        assert_eq!(repo.read("a"), "mine\n");
    }
}

/// Runs a script among the checkpoints, and returns those that the daily sweep then keeps.
fn sweep_after(repo: &Scratch, script: &str) -> Vec<u64> {
    repo.sh(&format!("cd ../.local/state/bearing/projects/*/checkpoints; {script}"));
    repo.hook("codex", "session-start", &repo.event("SessionStart", serde_json::json!({})));
    let lists = repo.sh("ls ../.local/state/bearing/projects/*/checkpoints/lists | sort -n");
    lists.lines().map(|name| name.trim_end_matches(".json").parse().unwrap()).collect()
}

#[test]
fn many_discards_push_out_one_another_and_not_the_prompts_checkpoint() {
    let repo = Scratch::repo(&[]);
    repo.write("mine.md", "owner");
    Agent::codex(&repo).prompt();
    repo.write("other.md", "other");
    Agent::codex(&repo).tries("rm other.md");
    let many = "list=$(cat lists/2.json); for id in $(seq 3 230); do printf %s \"$list\" > lists/$id.json; done";
    let kept = sweep_after(&repo, &format!("{many}; : > objects/.bearing-half-written"));
    assert_eq!(kept, [1].into_iter().chain(31..=230).collect::<Vec<_>>());
    assert_eq!(copies(&repo), 2);
    repo.sh("rm mine.md");
    undo_last(&repo);
    assert_eq!(repo.read("mine.md"), "owner");
}

#[test]
fn the_oldest_checkpoints_go_once_the_newer_fill_the_space() {
    let repo = Scratch::repo(&[]);
    for content in ["first", "second", "third", "fourth"] {
        repo.write("a", content);
        Agent::codex(&repo).prompt();
    }
    let grow = "for copy in $(grep -l -e third -e fourth objects/*); do dd of=$copy bs=1048576 seek=600 count=0; done";
    assert_eq!(sweep_after(&repo, grow), [3, 4]);
    assert_eq!(copies(&repo), 2);
}

#[test]
fn last_with_a_path_reaches_past_later_work_and_leaves_it_alone() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    agent.prompt();
    agent.runs_unseen("rm -r notes");
    agent.prompt();
    shop.write("src/app.js", "later");
    shop.bearing(&["undo", "--last", "docs"]).assert().code(1);
    shop.bearing(&["undo", "--last", "notes"]).assert().success();
    assert_eq!(shop.read("notes/ideas.md") + &shop.read("src/app.js"), "Only copy of an idea.\nlater");
}

#[test]
fn a_deleted_project_comes_back_in_an_empty_folder_of_its_name() {
    let shop = Scratch::shop("");
    let picture = || shop.sh("git rev-parse HEAD stash; cat notes/ideas.md src/app.js .env");
    let before = picture();
    Agent::codex(&shop).tries(&format!("rm -rf '{}'", shop.repo.display())).code();
    fs::remove_dir_all(&shop.repo).unwrap();
    fs::create_dir(&shop.repo).unwrap();
    undo_last(&shop);
    assert_eq!(picture(), before);
    assert!(!shop.repo.join("node_modules").exists());
}

#[test]
fn a_nested_repositorys_history_is_saved_though_its_files_are_clean() {
    for discard in ["rm -rf inner", "rm -rf inner/.git"] {
        let repo = Scratch::repo(&[("a", "1")]);
        let tip = repo.sh("git clone -q . inner; cd inner; git commit -qm mine --allow-empty; git rev-parse HEAD");
        Agent::codex(&repo).tries(discard);
        repo.sh(discard);
        undo_last(&repo);
        assert_eq!(repo.sh("git -C inner rev-parse HEAD"), tip);
    }
}
