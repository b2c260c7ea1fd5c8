use bearing_testkit::Scratch;
use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn sent_back(reply: Value) -> String {
    assert_eq!(reply["decision"], "block", "{reply}");
    reply["reason"].as_str().unwrap().to_owned()
}

#[track_caller]
fn let_go(reply: Value) -> String {
    assert!(reply["decision"].is_null() && reply["hookSpecificOutput"].is_null(), "{reply}");
    reply["systemMessage"].as_str().unwrap().to_owned()
}

fn after_edit(config: &str, text: &str) -> Scratch {
    let shop = project(config);
    prompt(&shop);
    shop.write("app.js", text);
    shop
}

#[test]
fn an_unverified_edit_is_sent_back_and_may_stop_once_verified() {
    let shop = after_edit(CHECK, "new");
    assert_has(sent_back(stop(&shop)), &["test was never run", "`bearing verify`"]);
    assert!(!shop.home.join("runs").exists() && !shop.repo.join(".bearing").exists(), "a hook ran or wrote something");
    shop.sh("bearing verify; git commit -qam work");
    assert_eq!(let_go(stop(&shop)), "Bearing: verified: test passed on these files.");
}

#[test]
fn a_cause_that_checks_share_is_told_once() {
    let shop = after_edit(&format!("{CHECK}[[check]]\nname = 'lint'\nrun = 'true'\n"), "new");
    assert_has(sent_back(stop(&shop)), &["test and lint were never run."]);
    shop.sh("bearing verify; echo more >> app.js");
    assert_has(sent_back(stop(&shop)), &["test and lint are stale (app.js changed)."]);
}

#[test]
fn questions_prose_and_the_owners_edits_need_no_proof() {
    let shop = project(CHECK);
    shop.write("app.js", "the owner's bug");
    for turn in ["true", "echo more >> README.md", "git commit -qam theirs", "bearing handoff", "touch x.js; rm x.js"] {
        prompt(&shop);
        shop.sh(turn);
        assert_eq!(stop(&shop), Value::Null, "{turn}");
    }
}

#[test]
fn committing_does_not_hide_an_edit() {
    let shop = after_edit(CHECK, "new");
    shop.sh("git commit -qam work");
    sent_back(stop(&shop));
}

#[test]
fn the_same_situation_is_let_go_and_shown_by_status() {
    let shop = after_edit(CHECK, "new");
    sent_back(stop(&shop));
    assert_has(let_go(stop(&shop)), &["not verified"]);
    prompt(&shop);
    assert_eq!(stop(&shop), Value::Null);
    assert_has(says(&shop, &["status"], 0), &["Last turn", "not verified"]);
    says(&shop, &["verify"], 0);
    assert_eq!(json_of(&shop, &["status"])["last_turn"], Value::Null);
}

#[test]
fn a_failure_is_sent_back_once_however_the_files_change() {
    let shop = after_edit(CHECK, "bug");
    says(&shop, &["verify"], 1);
    assert_has(sent_back(stop(&shop)), &["test failed", "tell the owner"]);
    shop.write("app.js", "another bug");
    says(&shop, &["verify"], 1);
    assert_has(let_go(stop(&shop)), &["failing"]);
}

#[test]
fn there_is_no_third_continuation_until_the_next_turn() {
    let shop = after_edit(CHECK, "");
    let round = |number: usize| {
        shop.write("app.js", number.to_string());
        stop(&shop)["decision"] == "block"
    };
    assert_eq!([1, 2, 3, 4].map(round), [true, true, false, false]);
    prompt(&shop);
    assert!(round(5));
}

#[test]
fn a_continuation_that_returns_as_a_prompt_resets_nothing() {
    for (host, prompt, stop) in [("gemini", "BeforeAgent", "AfterAgent"), ("copilot", "UserPromptSubmit", "Stop")] {
        let shop = project(CHECK);
        let round = |number: usize| {
            shop.hook(host, "prompt", &shop.event(prompt, json!({ "prompt": "text" })));
            shop.write("app.js", number.to_string());
            !shop.hook(host, "stop", &shop.event(stop, json!({ "stop_reason": "end_turn" })))["decision"].is_null()
        };
        assert_eq!([1, 2, 3, 4].map(round), [true, true, false, true], "{host}");
    }
}

#[test]
fn compaction_and_subagents_leave_the_turn_alone() {
    let shop = after_edit(CHECK, "new");
    shop.hook("codex", "session-start", &shop.event("SessionStart", json!({ "source": "compact" })));
    shop.hook("codex", "prompt", &shop.event("UserPromptSubmit", json!({ "prompt": "task", "agent_id": "a" })));
    assert_eq!(
        shop.hook("codex", "subagent-stop", &shop.event("SubagentStop", json!({ "agent_id": "a" }))),
        Value::Null
    );
    sent_back(shop.hook("codex", "stop", &shop.event("Stop", json!({}))));
}

#[test]
fn background_work_puts_the_gate_off_until_it_has_reported() {
    let shop = after_edit(CHECK, "new");
    let pending =
        shop.event("Stop", json!({ "background_tasks": [{ "id": "a", "type": "shell", "status": "running" }] }));
    assert_has(let_go(shop.hook("claude", "stop", &pending)), &["not verified"]);
    shop.hook("claude", "prompt", &shop.event("UserPromptSubmit", json!({ "prompt": "<task-notification>\ndone" })));
    sent_back(stop(&shop));
}

#[test]
fn each_host_is_continued_in_its_own_words_and_never_at_an_interrupt() {
    let grok = |reason| json!({ "hookEventName": "stop", "sessionId": "session", "reason": reason });
    let cursor = |status| json!({ "conversation_id": "session", "hook_event_name": "stop", "status": status });
    for (host, fields, reason_at) in [
        ("grok", grok("end_turn"), Some("/reason")),
        ("grok", grok("shutdown"), None),
        ("cursor", cursor("completed"), Some("/followup_message")),
        ("cursor", cursor("aborted"), None),
        ("kimi", json!({ "agent_id": "main" }), Some("/hookSpecificOutput/permissionDecisionReason")),
        ("kimi", json!({ "agent_id": "agent-0" }), None),
    ] {
        let shop = after_edit(CHECK, "new");
        let mut event = shop.event("Stop", fields);
        event["workspace_roots"] = json!([shop.repo]);
        let reply = shop.hook(host, "stop", &event);
        match reason_at {
            Some(pointer) => assert_has(reply.pointer(pointer).unwrap_or(&Value::Null), &["bearing verify"]),
            None => assert!(!reply.to_string().contains("bearing verify"), "{reply}"),
        }
    }
}

#[test]
fn only_the_checks_that_cover_the_change_are_owed() {
    let shop =
        after_edit(&format!("{CHECK}paths = ['*.js']\n[[check]]\nname = 'web'\nrun = 'true'\npaths = ['web']"), "new");
    assert!(!sent_back(stop(&shop)).contains("web"));
    says(&shop, &["verify", "test"], 0);
    assert_has(let_go(stop(&shop)), &["Bearing: verified"]);
    prompt(&shop);
    shop.write("tool.py", "");
    assert_has(let_go(stop(&shop)), &["not verified: no check covers tool.py"]);
}

#[test]
fn the_user_hears_when_tests_or_checks_were_changed() {
    let shop = after_edit(CHECK, "new");
    shop.sh("rm app.test.js; echo x > new.test.js; sed -i.old s/bug/xyz/ bearing.toml; bearing verify");
    let line = let_go(stop(&shop));
    assert_has(&line, &["Bearing: verified", "Tests removed: app.test.js", "definitions changed or removed: test"]);
    assert!(!line.contains("new.test.js"));
    assert_has(says(&shop, &["closeout"], 0), &["Tests removed: app.test.js", "definitions changed", "Act only if"]);
}

#[test]
fn a_workflow_that_runs_the_tests_is_no_test() {
    let shop = after_edit(CHECK, "new");
    shop.sh(
        "mkdir -p .github/workflows; cd .github; touch workflows/test.yml label.test.js; git add .; git commit -qm ci
        echo x | tee workflows/test.yml > label.test.js; bearing verify",
    );
    assert_has(says(&shop, &["closeout"], 0), &["Tests changed: .github/label.test.js. Act only if"]);
}

#[test]
fn no_checks_or_a_broken_config_trap_nobody() {
    assert_has(let_go(stop(&after_edit("", "new"))), &["not verified", "no checks"]);
    assert_has(let_go(stop(&after_edit("[[check", "new"))), &["not verified", "line 1"]);
}

#[test]
fn a_turn_whose_start_was_missed_is_judged_by_its_own_calls() {
    let shop = project(CHECK);
    shop.write("app.js", "the owner's");
    assert_eq!(stop(&shop), Value::Null);
    let event = |name, fields: Value| {
        let mut event = shop.event(name, fields);
        event["session_id"] = "second".into();
        event
    };
    let input = json!({ "file_path": shop.repo.join("new.js"), "content": "x" });
    let write = json!({ "tool_name": "Write", "tool_use_id": "1", "tool_input": input });
    shop.hook("claude", "pre-tool", &event("PreToolUse", write.clone()));
    shop.write("new.js", "x");
    shop.hook("claude", "post-tool", &event("PostToolUse", write));
    sent_back(shop.hook("claude", "stop", &event("Stop", json!({}))));
}

#[test]
fn moving_to_what_a_commit_already_held_is_not_work() {
    const OLD: &str = "git switch -qc other; echo theirs > app.js; echo x > more.js; git add -A
        GIT_COMMITTER_DATE='2020-01-01 00:00' git commit -qm theirs; git switch -q main";
    for (before, turn, is_work) in [
        (OLD, "git switch -q other", false),
        (OLD, "git pull -q --ff-only . other", false),
        ("echo mine > app.js; touch loose.js", "git stash -q", false),
        ("echo mine > app.js; touch loose.js", "git stash -qu", false),
        ("true", "mkdir __pycache__; touch __pycache__/a.pyc npm-debug.log", false),
        ("true", "mkdir build; touch build/release.js", true),
        (OLD, "git switch -q other; echo mine >> more.js", true),
        (OLD, "git switch -q other; echo mine >> more.js; git commit -qam mine", true),
        (OLD, "git merge -q --no-ff other -m merge", true),
        ("echo a > app.js; echo b > app.test.js", "git checkout -q app.js", true),
        ("touch one.js two.js", "rm one.js", true),
    ] {
        let shop = project(CHECK);
        shop.sh(before);
        prompt(&shop);
        shop.sh(turn);
        let reply = stop(&shop);
        assert!(if is_work { reply["decision"] == "block" } else { reply.is_null() }, "{turn}: {reply}");
    }
}

#[test]
fn removing_the_config_does_not_silence_the_turn_that_did_it() {
    let shop = after_edit(CHECK, "bug");
    shop.sh("rm bearing.toml");
    assert_has(let_go(stop(&shop)), &["not verified", "changed or removed: test"]);
    prompt(&shop);
    shop.write("app.js", "more");
    assert_eq!(stop(&shop), Value::Null);
}

#[test]
fn a_damaged_turn_is_replaced_and_an_unreadable_one_names_its_cause() {
    const TURN: &str = "turn=$(echo ../.local/state/bearing/projects/*/sessions/*/turn-*.json)";
    let shop = after_edit(CHECK, "new");
    shop.sh(&format!("{TURN}; echo '{{' > $turn"));
    sent_back(stop(&shop));
    shop.sh("echo '{' > $(echo ../.local/state/bearing/projects/*/sessions/*/baseline-*.json)");
    assert_eq!([stop(&shop), prompt(&shop)], [Value::Null, Value::Null]);
    shop.write("app.js", "newer");
    sent_back(stop(&shop));
    shop.sh(&format!("{TURN}; rm $turn; mkdir $turn"));
    assert_has(let_go(stop(&shop)), &["not a regular file"]);
}

#[test]
fn a_prompt_among_many_uncommitted_files_both_marks_the_turn_and_copies_them() {
    let shop = project(CHECK);
    shop.sh("for n in $(seq 300); do echo $n > $n.js; done");
    prompt(&shop);
    shop.sh("rm 7.js");
    sent_back(stop(&shop));
    says(&shop, &["undo", "1"], 0);
    assert_eq!(shop.read("7.js"), "7\n");
}
