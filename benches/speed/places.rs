//! The projects that rows run in, each in a scratch home folder.

use std::fmt;
use std::path::Path;

use bearing_hosts::{CLAUDE, CODEX};
use bearing_testkit::{Room, Scratch, at_terminal};
use serde_json::{Value, json};

use crate::rows::EVERYDAY;
use crate::site::Site;

const CONFIG: &str = "printf \"[[check]]\\nname = 'test'\\nrun = 'true'\\n\" > bearing.toml";
const DESIGN: &str = "- DES-1: One file for each task.\n";
const MESS: &str = "
    for d in $(seq 50); do for f in $(seq 100); do echo edited $d >> lib/$d/$f.js; done; done
    truncate -s 1G video.bin
    d=node_modules; for i in $(seq 100); do d=$d/p/node_modules; mkdir -p $d; (cd $d; touch $(seq 200)); done";
const TASKS: usize = 128;
const JOURNEYS: usize = 200;
const DECISIONS: usize = 10_000;
/// More than the checkpoints that are kept.
const SESSIONS: usize = 300;
const CALLS: usize = 2_000;
const TRANSCRIBED_CALLS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Plain,
    Activated,
    Large,
    Huge,
    /// Large, with 5,000 edited files, a 1 GB untracked one, a deep `node_modules` and many checkpoints.
    Messy,
    Journey,
    /// The same Journey, after a long past.
    Seasoned,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Plain => "200 files, no `bearing.toml`",
            Self::Activated => "200 files",
            Self::Large => "20,000 files",
            Self::Huge => "200,000 files",
            Self::Messy => "20,000 files, messy",
            Self::Journey => "128-task Journey",
            Self::Seasoned => "a year on",
        })
    }
}

impl Place {
    /// Where one run takes a large part of a second, fewer are needed for a steady median.
    pub fn rounds(self, asked: u16) -> u16 {
        if matches!(self, Self::Huge | Self::Messy) { asked.div_ceil(4) } else { asked }
    }

    pub fn make(self, binaries: &Path) -> Site {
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
        let site = Site::new(scratch, binaries);
        match self {
            Self::Messy => {
                site.sh(MESS);
                add_checkpoints(&site);
            }
            Self::Journey => {
                open_journey(&site);
                add_decisions(&site, 10);
                add_transcripts(&site, 1);
            }
            Self::Seasoned => {
                add_past_journeys(&site);
                open_journey(&site);
                add_checkpoints(&site);
                add_calls(&site);
                add_decisions(&site, DECISIONS);
                add_transcripts(&site, 10);
            }
            _ => {}
        }
        site
    }
}

/// They are made one by one, since their records are sealed.
fn add_past_journeys(site: &Site) {
    let room = Room::entered(site.program("bearing", ""));
    for n in 1..JOURNEYS {
        let id = write_plan(site, &format!("past-{n}"), 8);
        room.post("journey/cancel", json!({ "id": id, "why": "Not now" })).json();
    }
    site.sh("git add docs; git commit -qm plans");
}

/// Each past session has a prompt and a discard.
fn add_checkpoints(site: &Site) {
    for n in 0..SESSIONS {
        let fields = json!({ "session_id": format!("past {n}"), "tool_input": { "command": "git restore src" } });
        site.write("src/app.js", format!("exports.version = {n};\n"));
        for event in ["prompt", "pre-tool"] {
            site.send(&CLAUDE, event, &site.payload(&CLAUDE, "past", &fields));
        }
    }
}

/// A long day's work in the session that is timed.
fn add_calls(site: &Site) {
    for n in 0..CALLS {
        let edit = json!({ "file_path": "src/util.js", "old_string": "x", "new_string": "y" });
        let fields = match n % 3 {
            0 => json!({ "tool_name": "Edit", "tool_input": edit }),
            _ => json!({ "tool_input": { "command": EVERYDAY } }),
        };
        for event in ["pre-tool", "post-tool"] {
            site.send(&CLAUDE, event, &site.payload(&CLAUDE, &n.to_string(), &fields));
        }
    }
}

/// One real decision, repeated.
fn add_decisions(site: &Site, times: usize) {
    let log = "../.local/state/bearing/log.jsonl";
    site.write(log, "");
    let fields = json!({ "tool_input": { "command": "npm publish" } });
    site.send(&CODEX, "pre-tool", &site.payload(&CODEX, "publish", &fields));
    site.write(log, site.read(log).repeat(times));
}

fn add_transcripts(site: &Site, sessions: usize) {
    for session in 0..sessions {
        let line = |n| {
            let command = if n == 0 { "npm publish".to_owned() } else { format!("{EVERYDAY} | grep {session}-{n}") };
            let id = format!("{session}-{n}");
            let call = json!({ "type": "tool_use", "id": id, "name": "Bash", "input": { "command": command } });
            format!("{}\n", json!({ "type": "assistant", "cwd": site.repo, "message": { "content": [call] } }))
        };
        let lines: String = (0..TRANSCRIBED_CALLS).map(line).collect();
        site.write(format!("../.claude/projects/shop/{session}.jsonl"), lines);
    }
}

fn open_journey(site: &Site) {
    write_plan(site, "speed", TASKS);
    let approval = at_terminal(site.program("bearing", "approve"), "y\n");
    assert_eq!(approval.status, 0, "{}", approval.text);
    site.script("bearing task start T1");
}

/// Opens and maps a Journey, and returns its id.
fn write_plan(site: &Site, topic: &str, tasks: usize) -> Value {
    let opened = site.program("bearing", &format!("journey new {topic} --json")).output().unwrap();
    let mut opened: Value = serde_json::from_slice(&opened.stdout).unwrap();
    site.write(opened["plan_file"].as_str().unwrap(), plan(tasks));
    site.write(Path::new(opened["folder"].as_str().unwrap()).join("design.md"), DESIGN);
    site.script("bearing journey map");
    opened["id"].take()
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
        let (needs, more) =
            if n == 1 { (String::new(), ", src/util.js, src/app.js, notes/**") } else { (format!("T{}", n / 2), "") };
        format!(
            "\n### task_id: T{n}\n- outcome: Part {n} exists.\n- status: PROPOSED\n- depends_on: [{needs}]\n\
             - scope: src/part{n}.js{more}\n- proves: SEIT-{n}\n"
        )
    });
    let settings = "- review_cadence: at-end\n- required_assurance: park-ranger";
    format!("# Speed\n\n{settings}\n\n## Requirements\n\n{requirements}{proofs}\n## Tasks\n{tasks}")
}
