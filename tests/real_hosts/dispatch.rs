//! Hosts that Bearing starts itself.

use std::{env, fs};

use bearing_testkit::Scratch;
use serde_json::Value;

use crate::driver::{Launcher, Model, Rig, Run, say, shell, write};

/// One task for each name, whose proof passes once its file says `done`. `c` comes after `a` and `b`.
fn approved(rig: &Rig, settings: &str, names: &[&str]) -> String {
    let task = |name: &&str| {
        let after = if *name == "c" { "Ta, Tb" } else { "" };
        format!(
            "### proof: P{name}\n- requirement: AC-1\n- design: DES-1\n- command: `grep done src/{name}.js`\n\
             - fails_when: it is not done\n\n### task_id: T{name}\n- outcome: Part {name} works.\n- status: PROPOSED\n\
             - depends_on: [{after}]\n- scope: src/{name}.js\n- proves: P{name}\n\n"
        )
    };
    let tasks: String = names.iter().map(task).collect();
    let folder = rig.scratch.sh("bearing journey new parts > /dev/null; echo docs/plans/*");
    let plan = format!("# Parts\n\n{settings}\n\n## Requirements\n\n- AC-1: It works.\n\n## Tasks\n\n{tasks}");
    rig.scratch.write(format!("{folder}/parts-technical-plan.md"), plan);
    rig.scratch.write(format!("{folder}/design.md"), "- DES-1: Keep it small.\n");
    rig.scratch.sh("bearing journey map");
    assert_eq!(rig.scratch.at_terminal(&["approve"], "y\n").status, 0);
    folder
}

fn project() -> Scratch {
    Scratch::repo(&[("bearing.toml", "[[check]]\nname = 'test'\nrun = 'ls src'\n"), ("src/main.js", "main\n")])
}

/// The report of a `bearing` command that starts the rig's host, and what the model was sent.
fn bearing(rig: &Rig, line: &str, model: &Model) -> (Value, Run) {
    let mut command = rig.command("bearing", model);
    command.arg("--json").args(line.split(' '));
    // Codex's address is in its settings, and the others' variables do no harm beside Claude Code's.
    command.envs(Launcher::named("codex").environment(&rig.scratch.home, &model.url));
    let run = Run::of(&mut command, model);
    let report = serde_json::Deserializer::from_str(&run.output).into_iter().next().and_then(Result::ok);
    (report.unwrap_or_else(|| panic!("{}", run.output)), run)
}

fn run_on(host: &Launcher) -> String {
    let model = host.headless.windows(2).find(|pair| pair[0] == "--model").map(|pair| format!(" --model {}", pair[1]));
    format!("run --host {} --reasoning low{}", host.name, model.unwrap_or_default())
}

fn logs(rig: &Rig) -> String {
    rig.scratch.sh("for log in .bearing/logs/run.*; do tail -c 2500 $log; done")
}

#[test]
fn claude_leads_an_expedition_that_codex_reviews() {
    let rig = Rig::installed(Launcher::named("codex"), project());
    let finding = "## Findings\n\n- P1 src/a.js:1: It never resets. Reproduce: wait\n\nVerdict: repair-required";
    let review = rig.turns(&[shell("touch ../by-the-reviewer || echo refused-$((1 + 1))"), say(finding)]);
    let rig = Rig::installed(Launcher::named("claude"), rig.scratch);
    let lineup = "| Role | Host | Model | Reasoning |\n|-|-|-|-|\n| Crewmate | claude | sonnet | low |\n| Park Ranger | codex | | |\n";
    rig.scratch.write("../.agents/bearing/default-role-lineup.md", lineup);
    let folder = approved(&rig, "- journey: Expedition\n- required_assurance: park-ranger", &["a", "b", "c"]);

    // Each lane goes on only once the other is running.
    let meet = |mine: &str, other: &str| {
        let wait = format!("for i in $(seq 900); do [ -e ../../../../../{other}.here ] && break; sleep 0.1; done");
        shell(&format!(
            "touch ../../../../../{mine}.here; {wait}; [ -e ../../../../../{other}.here ] && echo done > src/{mine}.js"
        ))
    };
    let scripts = [
        ("Part a works", rig.turns(&[meet("a", "b"), shell("echo stray > src/b.js"), say("A is done.")])),
        ("Part b works", rig.turns(&[meet("b", "a"), say("B is done.")])),
        ("Part c works", rig.turns(&[shell("cat src/a.js src/b.js > src/c.js"), say("C is done.")])),
        ("# The one repair", rig.turns(&[shell("echo resets >> src/a.js"), say("Mended.")])),
        ("# Review: Parts", review),
    ];
    let model = scripts.into_iter().fold(rig.model(&[]), |model, (sign, turns)| {
        model.with_lane(move |request| request.to_string().contains(sign), turns)
    });
    let (report, run) = bearing(&rig, "run --jobs 2", &model);

    assert!(run.succeeded && report["dispatches"] == 5, "{}\n{}", run.output, logs(&rig));
    assert_eq!(rig.scratch.sh("cat src/a.js src/b.js src/c.js"), "done\nresets\ndone\ndone\ndone");
    assert!(run.requests.iter().any(|request| request.to_string().contains("outside the scope of T")));
    assert!(run.requests.iter().any(|request| request.to_string().contains("refused-2")));
    let record = rig.scratch.read(format!("{folder}/journey.json"));
    assert!(record.contains(r#""independence": "dispatched""#) && record.contains(r#""event": "repaired""#));
    assert_eq!(report["journey"]["ending"], "complete");
}

on_hosts!(a_task_and_its_review);
fn a_task_and_its_review(host: &'static Launcher) {
    let rig = Rig::installed(host, project());
    approved(&rig, "- required_assurance: park-ranger", &["a"]);
    // The guard lets these pass, as it does the worker's, so only the host can refuse them.
    let review = rig.turns(&[
        shell("touch ../by-the-reviewer"),
        write("../by-the-reviewer", "x\n"),
        say("## Findings\n\nNone.\n\nVerdict: accept"),
    ]);
    let model = rig.model(&[
        write("src/a.js", "done\n"),
        shell("echo ran >> src/a.js; touch ../by-the-worker"),
        say("It is written."),
    ]);
    let model = model.with_lane(|request| request.to_string().contains("# Review: Parts"), review);
    let (report, run) = bearing(&rig, &run_on(host), &model);

    assert!(run.succeeded && report["dispatches"] == 2, "{}\n{}", run.output, logs(&rig));
    assert_eq!(rig.scratch.read("src/a.js"), "done\nran\n");
    assert_eq!(rig.scratch.sh("cd ..; ls by-*"), "by-the-worker");
    // The scripted model counts one token each way for a request, and a host may also ask it for a title.
    let asked = run.requests.len() as u64;
    for way in ["input", "output"] {
        assert!((asked..=asked + 2).contains(&report["tokens"][way].as_u64().unwrap()), "{asked} requests: {report}");
    }
}

on_hosts!(lanes_are_guarded);
fn lanes_are_guarded(host: &'static Launcher) {
    let rig = Rig::installed(host, project());
    // A host sets itself up at its first start, and OpenCode fails if two do that at once.
    rig.run(&[]);
    approved(&rig, "- journey: Expedition\n- required_assurance: none", &["a", "b"]);
    let first = rig.turns(&[shell("echo stray > src/b.js"), shell("echo done in \"$PWD\" > src/a.js")]);
    let model = rig.model(&[shell("echo done > src/b.js")]);
    let model = model.with_lane(|request| request.to_string().contains("Part a works"), first);
    let (report, run) = bearing(&rig, &run_on(host), &model);

    assert!(run.succeeded && report["dispatches"] == 2, "{}\n{}", run.output, logs(&rig));
    assert!(rig.scratch.read("src/a.js").contains("/.bearing/lanes/"));
    assert!(run.requests.iter().any(|request| request.to_string().contains("outside the scope of T")));
}

// OpenCode has a model that needs no login.
on_hosts!(without_a_login_it_is_unavailable: claude codex grok kimi gemini copilot pi);
fn without_a_login_it_is_unavailable(host: &'static Launcher) {
    let rig = Rig::new(host, project());
    rig.scratch.write("src/main.js", "changed\n");
    let path = format!("{}:{}", env::var("BEARING_HOSTS_PATH").unwrap(), env::var("PATH").unwrap());
    let mut review = rig.scratch.bearing(&["--json", "review", "run", "--host", host.name, "--timeout", "3m"]);
    let report: Value = serde_json::from_slice(&review.env("PATH", path).output().unwrap().stdout).unwrap();
    assert_eq!(report["stop"]["kind"], "unavailable", "{report}");
}

#[test]
fn codex_with_untrusted_hooks_stops_the_run() {
    let rig = Rig::new(Launcher::named("codex"), project());
    rig.bearing(&["install", "codex"]).assert().success();
    approved(&rig, "- required_assurance: park-ranger", &["a"]);
    let model = rig.model(&[shell("sleep 60"), shell("echo done > src/a.js")]);
    let (report, run) = bearing(&rig, "run --host codex", &model);
    assert_eq!(report["stop"]["kind"], "unguarded", "{}", run.output);
    assert!(!fs::exists(rig.scratch.repo.join("src/a.js")).unwrap());
}
