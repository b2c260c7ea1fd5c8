//! A small project with a Journey in it. Each task's proof passes once its file says `done`.

use std::ops::Deref;

use bearing_testkit::Scratch;
use serde_json::{Value, json};

use crate::agent::{Agent, Said, report};

pub const PLAN: &str = "# Limits

- review_cadence: at-end
- required_assurance: park-ranger

## Requirements

- AC-1: Requests are counted.
- AC-2: The app asks the limiter.

### proof: SEIT-1
- requirement: AC-1
- design: DES-1
- command: `grep done src/limit.js`
- fails_when: nothing is counted

### proof: SEIT-2
- requirement: AC-2
- design: DES-1
- command: `grep done src/app.js`
- fails_when: it does not ask

## Tasks

### task_id: T1
- outcome: A limiter exists.
- status: PROPOSED
- depends_on: []
- scope: src/limit.js, lib
- proves: SEIT-1

### task_id: T2
- outcome: The app uses it.
- status: PROPOSED
- depends_on: [T1]
- scope: src/app.js
- proves: SEIT-2
";

pub const P1: &str = "- P1 src/limit.js:1: It never resets. Reproduce: wait a minute\n";
pub const P0: &str = "- P0 src/limit.js:1: It drops every request. Reproduce: send one\n";

pub const FILES: &[(&str, &str)] = &[
    ("bearing.toml", "[[check]]\nname = 'test'\nrun = '! grep -r bug src'\n"),
    (".gitignore", "scratch/\n"),
    ("src/app.js", "app\n"),
    ("src/util.js", "util\n"),
    ("src/auth/session.js", "session\n"),
    ("README.md", "# Shop\n"),
];

pub struct Trip {
    pub scratch: Scratch,
    /// Relative to the project.
    pub folder: String,
}

impl Deref for Trip {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Trip {
    /// A project with no Journey.
    pub fn unopened() -> Self {
        Self { scratch: Scratch::repo(FILES), folder: String::new() }
    }

    pub fn drafted(plan: &str) -> Self {
        let mut trip = Self::unopened();
        trip.folder = trip.json("journey new limits")["folder"].as_str().unwrap().to_owned();
        trip.write(trip.plan(), plan);
        trip.write(trip.file("design.md"), "- DES-1: Count in memory.\n");
        trip
    }

    pub fn approved(plan: &str) -> Self {
        let trip = Self::drafted(plan);
        trip.ok("journey map");
        trip.owner("approve");
        trip
    }

    pub fn working() -> Self {
        let trip = Self::approved(PLAN);
        trip.ok("task start T1");
        trip
    }

    /// Both tasks have their evidence.
    pub fn built(plan: &str) -> Self {
        let trip = Self::approved(plan);
        trip.finish("T1", "src/limit.js");
        trip.finish("T2", "src/app.js");
        trip
    }

    pub fn finish(&self, task: &str, file: &str) {
        self.ok(&format!("task start {task}"));
        self.write(file, "done\n");
        self.ok(&format!("task done {task}"));
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    pub fn plan(&self) -> String {
        self.file("limits-technical-plan.md")
    }

    #[track_caller]
    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in:\n{text}");
        self.write(file, text.replacen(old, new, 1));
    }

    /// Runs `bearing`, checks its exit status and returns all that it printed.
    #[track_caller]
    pub fn says(&self, command: &str, status: i32) -> String {
        let done = self.bearing(&command.split(' ').collect::<Vec<_>>()).assert().code(status);
        String::from_utf8_lossy(&[&done.get_output().stdout[..], &done.get_output().stderr].concat()).into_owned()
    }

    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        self.says(command, 0)
    }

    /// Also checks that the refusal changed none of the Journey's files.
    #[track_caller]
    pub fn refuses(&self, command: &str, parts: &[&str]) {
        let files = || self.sh("find docs/plans -type f -exec cksum {} + 2>/dev/null | sort");
        let before = files();
        has(self.says(command, 1), parts);
        assert_eq!(files(), before);
    }

    #[track_caller]
    pub fn json(&self, command: &str) -> Value {
        report(self, &command.split(' ').collect::<Vec<_>>())
    }

    /// The owner runs a command at a terminal, and says yes to its one question.
    #[track_caller]
    pub fn owner(&self, command: &str) -> String {
        let screen = self.at_terminal(&command.split(' ').collect::<Vec<_>>(), "y\n");
        assert!(screen.status == 0 && screen.text.contains("[y/N]"), "{}", screen.text);
        screen.text
    }

    /// The statuses that the plan shows.
    pub fn statuses(&self) -> Vec<String> {
        self.read(self.plan()).lines().filter_map(|line| line.strip_prefix("- status: ")).map(str::to_owned).collect()
    }

    pub fn record(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(self.file(name))).unwrap()
    }

    pub fn author(&self) -> Agent<'_> {
        Agent::claude(self)
    }

    pub fn tries_to_write(&self, file: &str, content: &str) -> Said {
        self.author()
            .before(&self.author().call("Write", json!({ "file_path": self.repo.join(file), "content": content })))
    }

    /// A subagent submits a verdict, between its two hook events.
    #[track_caller]
    pub fn submits(&self, subagent: &str, options: &str, findings: &str, status: i32) -> String {
        self.write("../findings.md", findings);
        let command = format!("review submit {options} --findings ../findings.md");
        let mut call = self.author().shell_call(&format!("bearing {command}"));
        call["agent_id"] = json!(subagent);
        self.author().before(&call).passes();
        let said = self.says(&command, status);
        self.author().after(&call);
        said
    }

    /// Closing is refused until the park-ranger has accepted the work.
    #[track_caller]
    pub fn closes_only_after_a_review(&self) {
        self.refuses("journey close", &["park-ranger is missing"]);
        self.ranger("accept", "");
        self.ok("journey close");
    }

    #[track_caller]
    pub fn ranger(&self, verdict: &str, findings: &str) -> String {
        self.submits("ranger", &format!("--role park-ranger --verdict {verdict}"), findings, 0)
    }
}

#[track_caller]
pub fn has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
