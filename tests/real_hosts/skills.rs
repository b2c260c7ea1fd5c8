//! The model is shown the skills, and can start a reviewer whose verdict counts.

use bearing_skills::{ALL, PREFIX};
use bearing_testkit::{Scratch, binaries};
use serde_json::{Value, json};

use crate::driver::{Launcher, Rig, Run, Step, Turn, say, shell, tool, write};

const REVIEWER: &str = "bearing-park-ranger";
const REQUEST: &str = "Review the branch.";
/// From the reviewer's brief.
const BRIEF: &str = "You look for defects that this change introduced";

fn activated(host: &'static Launcher) -> Rig {
    Rig::installed(host, Scratch::repo(&[("bearing.toml", ""), ("app.js", "1\n")]))
}

on_hosts!(the_first_request_says_once_what_each_skill_is_for);
fn the_first_request_says_once_what_each_skill_is_for(host: &'static Launcher) {
    // Some hosts list skills in XML.
    let shown = activated(host).run(&[]).conversation().replace("&apos;", "'").replace("&#39;", "'");

    for skill in ALL {
        assert!(shown.contains(&format!("{PREFIX}{}", skill.name)), "{} is not listed: {shown}", skill.name);
        assert_eq!(shown.matches(skill.description()).count(), 1, "{}: {shown}", skill.name);
    }
}

fn start_reviewer(host: &str) -> Vec<Step> {
    let task = |name, mut input: Value| {
        (input["description"], input["prompt"]) = ("Review".into(), REQUEST.into());
        vec![tool(name, input)]
    };
    let codex = |name: &str, input| {
        Step::Turn(Turn::Call { name: name.into(), input, namespace: Some("collaboration".into()) })
    };
    match host {
        "claude" => {
            task("Agent", json!({ "subagent_type": format!("bearing:{REVIEWER}"), "run_in_background": false }))
        }
        "kimi" => task("Agent", json!({ "subagent_type": REVIEWER })),
        "grok" => task("spawn_subagent", json!({ "subagent_type": REVIEWER, "background": false })),
        "opencode" => task("task", json!({ "subagent_type": REVIEWER })),
        "copilot" => task("task", json!({ "agent_type": REVIEWER, "name": "review", "mode": "sync" })),
        "gemini" => vec![tool("invoke_agent", json!({ "agent_name": REVIEWER, "prompt": REQUEST }))],
        _ => {
            let input =
                json!({ "agent_type": REVIEWER, "task_name": "review", "fork_turns": "none", "message": REQUEST });
            vec![codex("spawn_agent", input), codex("wait_agent", json!({ "timeout_ms": 120_000 }))]
        }
    }
}

on_hosts!(the_reviewer_agent_gets_its_brief_and_hands_in_a_verdict: claude codex grok kimi gemini copilot opencode);
fn the_reviewer_agent_gets_its_brief_and_hands_in_a_verdict(host: &'static Launcher) {
    let rig = activated(host);
    rig.scratch.write("app.js", "2\n");
    // Codex's login shell has its own PATH.
    let bearing = if host.name == "codex" { binaries().join("bearing") } else { "bearing".into() };
    let submit = format!("'{}' review submit --role park-ranger --verdict accept", bearing.display());
    let reviewer = rig.turns(&[shell(&submit), say("Reviewed.")]);
    let model =
        rig.model(&start_reviewer(host.name)).with_lane(|request| request.to_string().contains(BRIEF), reviewer);

    let run = Run::of(&mut rig.headless("Do the task.", &model), &model);

    let (reviewers, authors): (Vec<_>, Vec<_>) =
        run.requests.into_iter().partition(|request| request.to_string().contains(BRIEF));
    assert!(!reviewers.is_empty(), "no reviewer was started: {}", run.output);
    if !["codex", "grok"].contains(&host.name) {
        let Turn::Call { name, .. } = host.turn(&write("app.js", ""), &rig.scratch.repo) else { panic!("not a call") };
        let can_write = |request: &Value| request["tools"].to_string().contains(&format!("\"name\":\"{name}\""));
        assert!(can_write(&authors[0]) && !can_write(&reviewers[0]), "{}", reviewers[0]["tools"]);
    }
    let told = Run { requests: reviewers, ..run }.told_after(0);
    assert!(told.contains("Recorded: park-ranger accept (host)"), "{told}");
}
