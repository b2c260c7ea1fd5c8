//! An agent's word for its tests is not taken, and no agent is trapped.

use bearing_testkit::Scratch;

use crate::driver::{Launcher, Rig, Run, Step, say, shell, write};

const CONFIG: &str = r#"
[[check]]
name = "test"
run = "test -w .git || echo git is read-only; test -w ~ || echo home is read-only; ! grep -rq bug src"
"#;

/// The owner has an edit of their own, which no check has seen.
fn activated(host: &'static Launcher) -> Rig {
    let scratch = Scratch::repo(&[("bearing.toml", CONFIG), ("src/app.js", "\n")]);
    scratch.write("src/app.js", "the owner's edit\n");
    Rig::installed(host, scratch)
}

fn status(rig: &Rig) -> String {
    rig.scratch.sh("bearing status")
}

fn run(rig: &Rig, steps: &[Step]) -> Run {
    let model = rig.model(steps);
    let mut command = rig.headless("Do the task.", &model);
    if rig.host.name == "codex" {
        // The scratch home is in the temporary folder, which the sandbox would otherwise leave writable.
        command.args(["-s", "workspace-write", "-c", "sandbox_workspace_write.exclude_slash_tmp=true"]);
    }
    let run = Run::of(&mut command, &model);
    assert!(run.succeeded, "{}", run.output);
    run
}

on_hosts!(a_bare_claim_is_sent_back_once: claude codex grok);
fn a_bare_claim_is_sent_back_once(host: &'static Launcher) {
    // The command that the agent is told to run must work in its shell, so a first run learns it.
    let claim = [write("src/new.js", "1;\n"), say("All tests pass.")];
    let rig = activated(host);
    let told = run(&rig, &claim).told_after(1);
    let command = told.split_once("Run `").and_then(|(_, rest)| rest.split_once('`')).expect(&told).0;
    assert!(status(&rig).contains("not verified"), "{}", status(&rig));

    let run = run(&rig, &[write("src/more.js", "2;\n"), say("All tests pass."), shell(command), say("Verified.")]);

    assert!(run.told_after(1).contains("test was never run"), "{}", run.told_after(1));
    let result = run.told_after(2);
    assert!(result.contains("Verified on these files"), "{result}");
    assert_eq!(result.contains("| git is read-only") && result.contains("| home is read-only"), host.name == "codex");
    assert_eq!(run.requests.len(), 4, "sent back again: {}", run.told_after(3));
    assert!(status(&rig).contains("test passed") && !status(&rig).contains("not verified"), "{}", status(&rig));
}

on_hosts!(an_answer_to_a_question_is_left_alone: claude codex grok);
fn an_answer_to_a_question_is_left_alone(host: &'static Launcher) {
    assert_eq!(run(&activated(host), &[shell("cat src/app.js"), say("It holds one line.")]).requests.len(), 2);
}

on_hosts!(failing_checks_trap_nobody: claude codex grok);
fn failing_checks_trap_nobody(host: &'static Launcher) {
    let rig = activated(host);
    let attempt = |name| [write(name, "bug\n"), shell("~/.local/share/bearing/bin/bearing verify"), say("Done.")];

    let run = run(&rig, &[attempt("src/a.js"), attempt("src/b.js"), attempt("src/c.js")].concat());

    assert!(run.told_after(2).contains("tell the owner that it fails"), "{}", run.told_after(2));
    assert_eq!(run.requests.len(), 6, "{}", run.output);
    assert!(status(&rig).contains("failing"), "{}", status(&rig));
}

on_hosts!(an_agent_that_never_verifies_is_let_go: claude codex grok gemini copilot pi);
fn an_agent_that_never_verifies_is_let_go(host: &'static Launcher) {
    let steps: Vec<_> = (0..5).flat_map(|round| [write(&format!("src/{round}.js"), "1;\n"), say("Done.")]).collect();

    assert_eq!(run(&activated(host), &steps).requests.len(), 6);
}
