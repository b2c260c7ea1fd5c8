//! The commit and push gates on an agent's shell commands. The commands are judged and never run.

use bearing_testkit::Scratch;
use serde_json::json;

use crate::support::*;

/// The verdict and its words.
fn judged(shop: &Scratch, command: &str) -> (String, String) {
    let call = shop.event("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": command } }));
    let reply = &shop.hook("claude", "pre-tool", &call)["hookSpecificOutput"];
    let advice = reply["additionalContext"].as_str();
    let verdict = reply["permissionDecision"].as_str().or(advice.map(|_| "advise")).unwrap_or("pass");
    (verdict.to_owned(), reply["permissionDecisionReason"].as_str().or(advice).unwrap_or_default().to_owned())
}

#[test]
fn a_commit_is_stopped_exactly_when_it_would_hold_a_secret() {
    const MERGING: &str = "git switch -qc other; LEAK > app.js; git commit -qam old; git switch -q main; git merge --no-ff --no-commit other";
    let leak = format!("printf 'ok\\nconst key = \"{}\";\\n'", token());
    for (setup, command, place) in [
        ("LEAK > app.js; git add app.js", "git commit -m work", Some("app.js:2")),
        ("LEAK > app.js; git add app.js; echo clean > app.js", "git commit -m work", Some("app.js:2")),
        ("LEAK > app.js", "git commit -am work", Some("app.js:2")),
        ("LEAK > app.js", "git commit -m work app.js", Some("app.js:2")),
        ("LEAK > new.js", "git add -A && git commit -m work", Some("new.js:2")),
        ("mkdir sub; LEAK > sub/é.js; git add sub", "cd sub && git commit -m work", Some("sub/é.js:2")),
        (
            "rm -rf .git; git init -q; LEAK > app.js; git add app.js",
            "git add . && git commit -m first",
            Some("app.js:2"),
        ),
        ("echo DB_PASSWORD=x8Tq2mZp41 > .env; git add .env", "git commit -m work", Some(".env:1")),
        ("true", &format!("echo 'key = {}' >> app.js && git commit -am work", token()), Some("app.js:2")),
        ("echo local.js > .gitignore", &format!("echo {} > local.js && git add . && git commit -m a", token()), None),
        ("echo '*.pem binary' > .gitattributes; LEAK > 'a and b.pem'; git add .", "git commit -m a", Some("b.pem:2")),
        ("rm -rf .git; LEAK > app.js", "git init && git add . && git commit -m first", Some("app.js:2")),
        ("rm -rf .git; LEAK > k.js; echo k.js > .gitignore", "git init && git add . && git commit -m first", None),
        ("rm -rf .git; LEAK > k.js", "git init && echo k.js > .gitignore && git add . && git commit -m first", None),
        ("LEAK > k.js", "echo k.js >> .gitignore && git add . && git commit -m work", None),
        ("LEAK > k.js", "git add . && echo k.js >> .gitignore && git commit -m work", Some("k.js:2")),
        (MERGING, "git commit -am merge", None),
        (&format!("{MERGING}; LEAK > new.js; git add new.js"), "git commit -m merge", Some("new.js:2")),
        ("LEAK > app.js", "git commit --allow-empty -m work", None),
        ("LEAK > new.js; echo x >> app.js", "git commit -am work", None),
        ("LEAK > new.js; echo x > other.js", "git add other.js && git commit -am work", None),
        ("LEAK > new.js; echo x >> app.js", "git add app.js && git commit -m work", None),
        ("LEAK > app.js; git add app.js; echo clean > app.js", "git add app.js && git commit -m work", None),
        ("LEAK > app.js; git commit -qam old; echo more >> app.js", "git commit -am work", None),
    ] {
        let shop = Scratch::repo(&[("app.js", "ok\n")]);
        shop.sh(&setup.replace("LEAK", &leak));
        let (verdict, words) = judged(&shop, command);
        assert_eq!(verdict, if place.is_some() { "ask" } else { "pass" }, "{setup}; {command}: {words}");
        assert!(words.contains(place.unwrap_or_default()) && !words.contains(&token()), "{words}");
    }
}

#[test]
fn a_push_is_asked_about_while_failing_and_advised_while_unverified() {
    const PUSH: &str = "git push origin work";
    for (setup, command, expected, words) in [
        ("bearing verify", PUSH, "pass", ""),
        ("echo new > app.js; bearing verify; git commit -qam work", PUSH, "pass", ""),
        ("echo new > app.js; bearing verify", "git commit -am work && git push origin work", "pass", ""),
        ("bearing verify; echo later > app.js", PUSH, "pass", ""),
        ("echo idea > notes.md; bearing verify", PUSH, "pass", ""),
        ("mkdir target; touch target/out; bearing verify", PUSH, "pass", ""),
        ("true", "bearing verify && git push origin work", "pass", ""),
        ("git rm -q bearing.toml", PUSH, "pass", ""),
        ("true", PUSH, "advise", "has not run on (test)"),
        ("bearing verify; echo new > app.js; git commit -qam work", PUSH, "advise", "has not run on"),
        ("touch new.js; bearing verify", PUSH, "advise", "verified files in new.js"),
        (
            "touch new.js; echo x >> app.js; bearing verify",
            "git commit -am a && git push origin work",
            "advise",
            "in new.js",
        ),
        ("echo bug > app.js; git commit -qam work; ! bearing verify", PUSH, "ask", "a check fails (test)"),
    ] {
        let shop = project(CHECK);
        shop.sh(&format!("git switch -qc work; git remote add origin https://git.example.test/shop.git; {setup}"));
        let (verdict, said) = judged(&shop, command);
        assert!(verdict == expected && said.contains(words), "{setup}; {command}: {verdict} {said}");
    }
}

#[test]
fn checking_a_push_writes_nothing() {
    let shop = project(CHECK);
    shop.write("data.bin", vec![b'x'; 4 << 20]);
    shop.sh("git switch -qc work; git remote add origin https://git.example.test/shop.git");
    let listing = || shop.sh("find .. -type f | sort");
    let before = listing();
    // A file is remembered only once its times have settled, which a hook's first write shows.
    eventually("a hook remember the hashes", || {
        assert_has(says(&shop, &["check", "--", "git push origin work"], 0), &["has not run on"]);
        assert_eq!(listing(), before);
        judged(&shop, "git push origin work");
        let is_remembered = listing().contains("hashes.json");
        shop.sh("rm -r ../.local");
        is_remembered
    });
    says(&shop, &["check", "--", "git push origin work"], 0);
    assert_eq!(listing(), before);
}
