//! The projects that rows run in, each in a scratch home folder.

use std::fmt;
use std::path::Path;

use bearing_testkit::{Room, Scratch, at_terminal};
use serde_json::{Value, json};

const CONFIG: &str = "printf \"[[check]]\\nname = 'test'\\nrun = 'true'\\n\" > bearing.toml";
const DESIGN: &str = "- DES-1: One file for each task.\n";
const MESS: &str = "
    for d in $(seq 50); do for f in $(seq 100); do echo edited $d >> lib/$d/$f.js; done; done
    truncate -s 1G video.bin
    d=node_modules; for i in $(seq 100); do d=$d/p/node_modules; mkdir -p $d; (cd $d; touch $(seq 200)); done";
const TASKS: usize = 128;
const JOURNEYS: usize = 200;
const DECISIONS: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Plain,
    Activated,
    Large,
    Huge,
    /// Large, with 5,000 edited files, a 1 GB untracked one and a deep `node_modules`.
    Messy,
    Journey,
    /// The same Journey, after a long past.
    Seasoned,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Plain => "200 files",
            Self::Activated => "activated, 200 files",
            Self::Large => "activated, 20,000 files",
            Self::Huge => "activated, 200,000 files",
            Self::Messy => "activated, 20,000 files, messy",
            Self::Journey => "128-task Journey",
            Self::Seasoned => "10,000 decisions, 200 Journeys",
        })
    }
}

impl Place {
    /// Where one run takes a large part of a second, fewer are needed for a steady median.
    pub fn rounds(self, asked: u16) -> u16 {
        if matches!(self, Self::Huge | Self::Messy) { asked.div_ceil(4) } else { asked }
    }

    pub fn make(self, binaries: &Path) -> Scratch {
        let folders = match self {
            Self::Large | Self::Messy => 200,
            Self::Huge => 2_000,
            _ => 2,
        };
        // Git reads a file again for as long as it is no older than the index, so these are dated back.
        let files = format!(
            "for d in $(seq {folders}); do mkdir -p lib/$d; for f in $(seq 100); do echo $f > lib/$d/$f.js; done; done
             find lib -type f -exec touch -t 202001010000 {{}} +; git config gc.auto 0; git config maintenance.auto false"
        );
        let scratch = Scratch::shop(&format!("{files}\n{}", if self == Self::Plain { "" } else { CONFIG }));
        if self == Self::Messy {
            scratch.sh(MESS);
        }
        if self == Self::Seasoned {
            add_past_journeys(&scratch, binaries);
        }
        if matches!(self, Self::Journey | Self::Seasoned) {
            open_journey(&scratch, binaries);
        }
        if self == Self::Seasoned {
            add_decisions(&scratch, binaries);
        }
        scratch
    }
}

/// They are made one by one, since their records are sealed.
fn add_past_journeys(scratch: &Scratch, binaries: &Path) {
    let room = Room::entered(scratch.command(binaries.join("bearing")));
    let bearing = |args: &[&str]| scratch.command(binaries.join("bearing")).args(args).output().unwrap().stdout;
    for n in 1..JOURNEYS {
        let opened: Value =
            serde_json::from_slice(&bearing(&["journey", "new", &format!("past {n}"), "--json"])).unwrap();
        scratch.write(opened["plan_file"].as_str().unwrap(), plan(8));
        scratch.write(Path::new(opened["folder"].as_str().unwrap()).join("design.md"), DESIGN);
        bearing(&["journey", "map"]);
        room.post("journey/cancel", json!({ "id": opened["id"], "why": "Not now" })).json();
    }
    scratch.sh("git add docs; git commit -qm plans");
}

/// One real decision, repeated.
fn add_decisions(scratch: &Scratch, binaries: &Path) {
    let call = scratch.event("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": "npm publish" } }));
    let mut hook = assert_cmd::Command::from_std(scratch.command(binaries.join("bearing-hook-codex")));
    hook.arg("pre-tool").write_stdin(call.to_string()).assert().success();
    let log = "../.local/state/bearing/log.jsonl";
    scratch.write(log, scratch.read(log).repeat(DECISIONS));
}

fn open_journey(scratch: &Scratch, binaries: &Path) {
    let bearing = |args: &str| {
        let mut command = scratch.command(binaries.join("bearing"));
        command.args(args.split(' '));
        command
    };
    let run = |args| assert_cmd::Command::from_std(bearing(args)).assert().success().get_output().stdout.clone();
    let opened: Value = serde_json::from_slice(&run("journey new speed --json")).unwrap();
    let folder = Path::new(opened["folder"].as_str().unwrap());
    scratch.write(folder.join("speed-technical-plan.md"), plan(TASKS));
    scratch.write(folder.join("design.md"), DESIGN);
    run("journey map");
    let approval = at_terminal(bearing("approve"), "y\n");
    assert_eq!(approval.status, 0, "{}", approval.text);
    run("task start T1");
}

fn plan(tasks: usize) -> String {
    let each = |part: &dyn Fn(usize) -> String| (1..=tasks).map(part).collect::<String>();
    let requirements = each(&|n| format!("- AC-{n}: Part {n} works.\n"));
    let proofs = each(&|n| {
        format!(
            "\n### proof: SEIT-{n}\n- requirement: AC-{n}\n- design: DES-1\n- command: `grep done src/part{n}.js`\n\
             - fails_when: part {n} is missing\n"
        )
    });
    let tasks = each(&|n| {
        let (needs, more) = if n == 1 { (String::new(), ", src/util.js") } else { (format!("T{}", n / 2), "") };
        format!(
            "\n### task_id: T{n}\n- outcome: Part {n} exists.\n- status: PROPOSED\n- depends_on: [{needs}]\n\
             - scope: src/part{n}.js{more}\n- proves: SEIT-{n}\n"
        )
    });
    let settings = "- review_cadence: at-end\n- required_assurance: park-ranger";
    format!("# Speed\n\n{settings}\n\n## Requirements\n\n{requirements}{proofs}\n## Tasks\n{tasks}")
}
