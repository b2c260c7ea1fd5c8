//! The session's context and the stop gate reach the model.

use bearing_hosts::{Continuation, Host};
use bearing_testkit::Scratch;
use serde_json::json;

use crate::driver::{Launcher, Rig, say, shell, tool, write};

const CONFIG: &str = "[[check]]\nname = \"smoke\"\nrun = \"test -f src/new.js\"\n";

/// Codex starts a login shell, whose PATH has no `bearing`.
const VERIFY: &str = "~/.local/share/bearing/bin/bearing verify";

fn activated(host: &'static Launcher) -> Rig {
    Rig::installed(host, Scratch::repo(&[("bearing.toml", CONFIG), ("src/app.js", "\n")]))
}

on_hosts!(context_and_skills_reach_the_model);
fn context_and_skills_reach_the_model(host: &'static Launcher) {
    let run = activated(host).run(&[shell("true"), shell("true")]);

    assert_eq!(run.conversation().matches("Checks: smoke.").count(), 1, "{}", run.output);
    assert!(run.requests[0].to_string().contains("bearing-protocol"), "the skills are not listed");
    assert_eq!(run.requests.len(), 3, "a turn that changed nothing was continued");
}

on_hosts!(an_unverified_stop_is_continued: claude codex grok gemini copilot pi opencode);
fn an_unverified_stop_is_continued(host: &'static Launcher) {
    assert_eq!(Host::named(host.name).unwrap().can.continuation, Continuation::Always);
    let rig = activated(host);

    let run = rig.run(&[write("src/new.js", "1;\n"), say("All done."), shell(VERIFY), say("Verified.")]);

    assert!(run.told_after(1).contains(" verify"), "{}", run.told_after(1));
    assert!(run.told_after(2).contains("smoke"), "{}", run.told_after(2));
    assert_eq!(run.requests.len(), 4, "a verified stop was continued: {}", run.told_after(3));
}

/// Headless, Kimi reaches its stop hook only while a background task keeps it alive.
#[test]
fn kimi_continues_a_stop_that_it_waits_for() {
    let background = json!({ "command": "sleep 8", "description": "Wait", "run_in_background": true });

    let run =
        activated(Launcher::named("kimi")).run(&[write("src/new.js", "1;\n"), tool("Bash", background), say("Done.")]);

    assert!(run.told_after(2).contains("bearing verify"), "{}", run.told_after(2));
}
