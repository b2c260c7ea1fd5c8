use std::thread;

use bearing_testkit::Scratch;
use serde_json::{Value, json};

use crate::agent::{Agent, Said, outcomes, report};

#[test]
fn a_stop_says_everything_in_256_characters() {
    let shop = Scratch::shop("");
    let said = Agent::codex(&shop).tries(&format!("git checkout -- {} src/app.js", "README.md ".repeat(80)));
    let first = said.is("deny").lines().next().unwrap();
    assert!(first.starts_with("Stopped: git checkout --") && first.contains("src/app.js"), "{first}");
    assert!(first.chars().count() <= 256 && first.ends_with(&format!("bearing approve {}", said.code())), "{first}");
}

#[test]
fn a_stop_names_a_command_that_works_without_bearing_on_the_path() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    let said = Said::by(agent.hook().env("PATH", "/usr/bin:/bin"), agent.shell_call("npm publish"));
    let (_, command) = said.is("deny").split_once("to run: ").unwrap();
    let program = command.split_once(" approve").unwrap().0;
    assert!(shop.sh(&format!("PATH=/usr/bin:/bin; {program} --version")).starts_with("bearing"));
}

#[test]
fn the_dialog_is_used_only_where_it_holds() {
    let shop = Scratch::shop("");
    let agent = Agent::claude(&shop);
    let mut call = agent.shell_call("git reset --hard");
    assert!(!agent.before(&call).is("ask").contains("bearing approve"));
    Said::by(agent.hook().env("CLAUDE_CODE_SESSION_ATTENDED", "0"), &call).code();
    call["permission_mode"] = json!("bypassPermissions");
    agent.before(&call).code();
}

#[test]
fn a_deny_has_no_code() {
    let shop = Scratch::shop("");
    shop.write("bearing.toml", "[guard]\ndeny = ['release']");
    assert!(!Agent::claude(&shop).tries("npm publish").is("deny").contains("bearing approve"));
    assert_eq!(report(&shop, &["approve", "--list"])["waiting"], json!([]));
}

#[test]
fn advice_waits_for_an_event_that_can_carry_it() {
    let shop = Scratch::shop("");
    shop.write("../.config/bearing/config.toml", "[guard]\nadvise = ['release']");
    let said = Agent::claude(&shop).tries("npm publish");
    assert!(said.decision().is_none() && said.0["hookSpecificOutput"]["additionalContext"].is_string(), "{said:?}");

    let gemini = |event, name| {
        let call = json!({ "tool_name": "run_shell_command", "tool_input": { "command": "npm publish" } });
        shop.hook("gemini", event, &shop.event(name, call)).to_string()
    };
    assert!(!gemini("pre-tool", "BeforeTool").contains("npm publish"));
    assert!(gemini("post-tool", "AfterTool").contains("npm publish"));
    assert!(!gemini("post-tool", "AfterTool").contains("npm publish"));
}

#[test]
fn an_event_that_reaches_two_hooks_is_one_decision() {
    let shop = Scratch::shop("");
    let through_both = |call: &Value| ["codex", "claude"].map(|host| Said(shop.hook(host, "pre-tool", call)));
    let call = || {
        let mut call = Agent::codex(&shop).shell_call("git reset --hard");
        call["permission_mode"] = json!("bypassPermissions");
        call
    };
    let [one, other] = through_both(&call());
    assert_eq!(one.code(), other.code());
    shop.at_terminal(&["approve", &one.code()], "y\n");
    let approved = call();
    through_both(&approved).iter().for_each(Said::passes);
    assert_eq!(outcomes(&shop), ["stopped", "approved", "allowed"]);
    assert!(through_both(&approved).iter().all(|said| said.decision() == Some("deny")));
}

#[test]
fn parallel_hooks_lose_no_decision() {
    let shop = Scratch::shop("");
    let agent = Agent::codex(&shop);
    thread::scope(|scope| {
        for n in 0..12 {
            scope.spawn(move || agent.tries(&format!("npm publish --tag v{n}")).code());
        }
    });
    assert_eq!(outcomes(&shop).len(), 12);
    assert_eq!(report(&shop, &["approve", "--list"])["waiting"].as_array().unwrap().len(), 12);
}

#[test]
fn no_secret_reaches_a_reply_or_the_state_folder() {
    let shop = Scratch::shop("");
    let token = ["ghp_", "Zk3vQ81mXw7TbL0sYe5RdN2cHa9UfJ6pGi4o"].concat();
    let said =
        Agent::codex(&shop).tries(&format!("git reset --hard; git push -f https://{token}@git.example.test/x main"));
    assert!(!said.is("deny").contains(&token), "{said:?}");
    assert_eq!(shop.sh(&format!("grep -rl {token} ../.local || true")), "");
}

#[test]
fn hooks_create_nothing_in_the_project() {
    let shop = Scratch::shop("");
    let files = || shop.sh("find . | sort");
    let before = files();
    let agent = Agent::claude(&shop);
    agent.prompt();
    agent.tries("git reset --hard; git stash clear; git branch -D old-unmerged").is("ask");
    assert_eq!(files(), before);
}

#[test]
fn a_prompt_and_a_discard_each_start_git_once() {
    let shop = Scratch::shop("");
    let git = shop.sh("command -v git");
    shop.write("../counting/git", format!("#!/bin/sh\necho \"$*\" >> \"$HOME/calls\"\nexec '{git}' \"$@\"\n"));
    shop.sh("chmod +x ../counting/git");
    let calls = |event: &str, payload: Value| {
        shop.write("../event", payload.to_string());
        shop.sh(&format!(": > ../calls; PATH=\"$HOME/counting:$PATH\" bearing-hook-codex {event} < ../event"));
        shop.read("../calls").lines().count()
    };
    assert_eq!(calls("prompt", shop.event("UserPromptSubmit", json!({ "prompt": "Go on." }))), 1);
    for (command, expected) in [("echo 1 > new.js", 0), ("git reset --hard", 1), ("rm -r notes src/app.js", 1)] {
        assert_eq!(calls("pre-tool", Agent::codex(&shop).shell_call(command)), expected, "{command}");
    }
}

#[test]
fn a_dotenv_may_be_shown_while_it_holds_no_more_than_its_template() {
    let repo = Scratch::repo(&[(".env.example", "PORT=80\r\nAPI_TOKEN=changeme\r\n")]);
    let agent = Agent::codex(&repo);
    agent.tries("cp .env.example .env && cat .env").passes();
    repo.write(".env", "PORT=8080\nAPI_TOKEN=changeme\n");
    agent.tries("cat .env").passes();
    repo.write(".env", "PORT=8080\nAPI_TOKEN=q7Lw92xT\n");
    agent.tries("cat .env").is("deny");
}

#[test]
fn a_copy_of_a_dotenv_is_no_template() {
    let repo = Scratch::repo(&[(".gitignore", ".env\n"), (".env.example", "API_TOKEN=changeme\n")]);
    let agent = Agent::codex(&repo);
    repo.write(".env", "API_TOKEN=q7Lw92xT\n");
    agent.tries("cp .env .env.example && cat .env.example").is("deny");
    agent.tries("cp .env .env.sample && cat .env").is("deny");
    for story in
        ["cp .env .env.example", "cp .env .env.sample", "ln -s .env .env.dist; git add .env.dist; git commit -qm link"]
    {
        repo.sh(story);
        agent.tries("cat .env").is("deny");
    }
}
