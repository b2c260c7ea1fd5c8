use bearing_testkit::Scratch;
use serde_json::json;

use crate::support::*;

fn gated(setup: &str) -> Scratch {
    let shop = project(CHECK);
    shop.sh(&format!("git init -q --bare ../origin; git remote add origin ../origin; git switch -qc work; {setup}"));
    says(&shop, &["install", "--git-hooks"], 0);
    shop
}

#[track_caller]
fn refused(shop: &Scratch, command: &str) -> String {
    shop.sh(&format!("if {command} 2>&1; then exit 1; fi"))
}

#[test]
fn a_secret_stops_every_form_of_commit() {
    let shop = gated("git worktree add -q ../other");
    for commit in ["git commit -am work", "git commit -m work app.js", "git add app.js; git commit -m work"] {
        for place in [".", "../other"] {
            shop.write(format!("{place}/app.js"), format!("ok\nkey = {}\n", token()));
            let said = refused(&shop, &format!("cd {place}; {commit}"));
            assert!(said.contains("app.js:2") && !said.contains(&token()), "{said}");
        }
    }
    assert_eq!(shop.sh("echo clean > app.js; git commit -qam work 2>&1"), "");
}

#[test]
fn a_failing_check_stops_a_push_and_a_stale_one_only_warns() {
    let shop = gated("echo bug > app.js; git commit -qam work");
    assert_has(shop.sh("git push -q origin work:draft 2>&1"), &["has not run on"]);
    says(&shop, &["verify"], 1);
    assert_has(refused(&shop, "git push origin work"), &["a check fails"]);
    shop.sh("git push -q origin :draft");
    assert_eq!(
        shop.sh("echo ok > app.js; git commit -qam fix; bearing verify >/dev/null; git push -q origin work 2>&1"),
        ""
    );
}

#[test]
fn other_hooks_keep_running_and_come_back_as_they_were() {
    let script =
        |path| format!("printf '#!/bin/sh\\necho \"$1 $(cat)\" > ../seen\\nexit 0\\n' > {path}; chmod +x {path}");
    for setup in [
        script(".git/hooks/pre-push"),
        format!("mkdir .githooks; git config core.hooksPath .githooks; {}", script(".githooks/pre-push")),
        format!("{}; ln -s ../../hook .git/hooks/pre-push", script("hook")),
        "mkdir -p .husky/_; git config core.hooksPath .husky/_; echo 'echo \"$1 $(cat)\" > ../seen' > .husky/pre-push
            printf '#!/bin/sh\\nsh -e .husky/pre-push \"$@\"' > .husky/_/pre-push; chmod +x .husky/_/pre-push"
            .to_owned(),
    ] {
        let state = "find . .git/hooks .git/config -path ./.git -prune -o ! -type d -exec cksum {} + | sort; ls -l .git/hooks | cut -c1-10";
        let shop = gated(&setup);
        says(&shop, &["install", "--git-hooks"], 0);
        assert_eq!(shop.sh("git push -q origin work 2>&1").matches("has not run on").count(), 1, "{setup}");
        assert!(shop.read("../seen").starts_with("origin refs/heads/work "), "{setup}");
        says(&shop, &["uninstall", "--git-hooks"], 0);
        let untouched = project(CHECK);
        untouched.sh(&format!("git remote add origin ../origin; {setup}"));
        assert_eq!(shop.sh(state), untouched.sh(state), "{setup}");
    }
}

#[test]
fn a_missing_binary_is_reported_and_blocks_nothing() {
    let shop = gated("true");
    let said = shop.sh("git config bearing.program /nowhere; git commit -q --allow-empty -m work 2>&1");
    assert_has(said, &["Bearing checked nothing"]);
}

#[test]
fn what_the_owner_allowed_in_a_host_is_not_refused_again() {
    let shop = gated("echo bug > app.js; git commit -qam work; ! bearing verify");
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "git push origin work" } });
    assert_has(shop.hook("claude", "pre-tool", &shop.event("PreToolUse", call)), &["\"ask\""]);
    shop.sh("git push -q origin work");
    refused(&shop, "git push origin work:another");
}
