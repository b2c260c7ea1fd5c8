//! A project with an approved Journey, on a PATH that holds scripted hosts and no real one.

use std::ops::Deref;
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use bearing_testkit::{Scratch, binaries};
use serde_json::Value;

const TOOLS: &str = "sh git cat grep sed sleep setsid touch mkdir rm mv ln chmod yes";

pub const LINEUP: &str = "| Crewmate | claude | | | | | |\n| Park Ranger | codex | | | | | |";
pub const ACCEPT: &str = "answer='Verdict: accept'";
pub const REPAIR: &str =
    r"answer='## Findings\n- P1 src/a.js:1: It never resets. Reproduce: wait a minute\n\nVerdict: repair-required'";

/// T1 and T2 can run side by side, and T3 needs both. A proof passes once its task's file says `done`.
pub fn plan(route: &str) -> String {
    let task = |(n, name, after): (u8, &str, &str)| {
        format!(
            "### proof: SEIT-{n}\n- requirement: AC-1\n- design: DES-1\n- command: `grep done src/{name}.js`\n\
             - fails_when: it is not done\n\n### task_id: T{n}\n- outcome: Part {name} works.\n- status: PROPOSED\n\
             - depends_on: [{after}]\n- scope: src/{name}.js, lib/{name}\n- proves: SEIT-{n}\n\n"
        )
    };
    let tasks = [(1, "a", ""), (2, "b", ""), (3, "c", "T1, T2")].map(task).concat();
    format!(
        "# Limits\n\n- journey: {route}\n- required_assurance: park-ranger\n\n## Requirements\n\n- AC-1: Requests are counted.\n\n## Tasks\n\n{tasks}"
    )
}

pub struct Site {
    pub scratch: Scratch,
    pub id: String,
}

impl Deref for Site {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.scratch
    }
}

impl Site {
    /// Every agent does its job well until [`Site::act`] says otherwise.
    pub fn bare(lineup: &str) -> Self {
        let scratch = Scratch::repo(&[
            ("bearing.toml", "[[check]]\nname = 'test'\nrun = '! grep -r bug src'\n"),
            ("src/a.js", "a\n"),
            ("src/b.js", "b\n"),
            ("lib/a/old.js", "old\n"),
            ("README.md", "# Shop\n"),
        ]);
        let site = Self { scratch, id: String::new() };
        site.write("../bin/host.sh", include_str!("host.sh"));
        site.sh("mkdir ../seen; touch ../calls; cd ../bin; ln -s host.sh claude; ln -s host.sh codex");
        for tool in TOOLS.split(' ') {
            let found =
                env::split_paths(&env::var_os("PATH").unwrap()).map(|dir| dir.join(tool)).find(|it| it.is_file());
            symlink(found.expect(tool), site.home.join("bin").join(tool)).unwrap();
        }
        for (task, file) in [("T1", "a"), ("T2", "b"), ("T3", "c")] {
            site.act(task, &format!("echo done > src/{file}.js"));
        }
        site.act("review", ACCEPT);
        if !lineup.is_empty() {
            let header = "| Role | Host | Model | Reasoning | Fallback host | Fallback model | Fallback reasoning |";
            site.write("../.agents/bearing/default-role-lineup.md", format!("{header}\n|-|-|-|-|-|-|-|\n{lineup}\n"));
        }
        site
    }

    pub fn mapped(mut self, topic: &str, plan: &str) -> Self {
        self.id = self.json(&format!("journey new {topic}"), 0)["id"].as_str().unwrap().to_owned();
        self.write(format!("docs/plans/{}/{topic}-technical-plan.md", self.id), plan);
        self.write(format!("docs/plans/{}/design.md", self.id), "- DES-1: Count in memory.\n");
        self.says("journey map", 0);
        self
    }

    pub fn approved(self) -> Self {
        let screen = self.at_terminal(&["approve"], "y\n");
        assert_eq!(screen.status, 0, "{}", screen.text);
        self
    }

    pub fn explorer(lineup: &str) -> Self {
        Self::bare(lineup).mapped("limits", &plan("Explorer Journey")).approved()
    }

    pub fn expedition() -> Self {
        Self::bare(LINEUP).mapped("limits", &plan("Expedition")).approved()
    }

    /// What the agent for `T1`, `review` or `repair` does; `T1.2` is only its second call.
    pub fn act(&self, subject: &str, script: &str) {
        self.write(format!("../acts/{subject}"), format!("{script}\n"));
    }

    /// The packet of a call such as `T1.2`.
    pub fn seen(&self, call: &str) -> String {
        self.read(format!("../seen/{call}"))
    }

    /// Sorted, because lanes start in any order.
    pub fn calls(&self) -> String {
        self.sh("LC_ALL=C sort ../calls").replace('\n', ", ")
    }

    pub fn lane(&self, task: &str) -> String {
        format!(".bearing/lanes/{}/{task}", self.id)
    }

    pub fn states(&self) -> String {
        let journey = self.json(&format!("journey show {}", self.id), 0);
        journey["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["state"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn program(&self, line: &str) -> Command {
        let mut command = self.command(binaries().join("bearing"));
        command.args(line.split(' ')).env("PATH", env::join_paths([self.home.join("bin"), binaries()]).unwrap());
        command.env("TMPDIR", &self.home);
        command
    }

    /// Runs `bearing`, checks its exit status and returns all that it printed.
    #[track_caller]
    pub fn says(&self, line: &str, status: i32) -> String {
        let done =
            assert_cmd::Command::from(self.program(line)).timeout(Duration::from_secs(200)).assert().code(status);
        String::from_utf8_lossy(&[&done.get_output().stderr[..], &done.get_output().stdout].concat()).into_owned()
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        let mut command = assert_cmd::Command::from(self.program(&format!("--json {line}")));
        serde_json::from_slice(&command.timeout(Duration::from_secs(200)).assert().code(status).get_output().stdout)
            .unwrap()
    }

    /// Runs `bearing`, which must stop for this kind of reason, with these words.
    #[track_caller]
    pub fn stops(&self, line: &str, kind: &str, parts: &[&str]) {
        let stop = &self.json(line, 1)["stop"];
        assert_eq!(stop["kind"], kind, "{stop}");
        has(stop.as_object().unwrap().values().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"), parts);
    }

    pub fn start(&self, line: &str) -> Child {
        self.program(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    #[track_caller]
    pub fn await_file(&self, in_home: &str) {
        eventually(in_home, || self.home.join(in_home).exists());
    }

    /// The processes that `hang` left must go.
    #[track_caller]
    pub fn has_no_strays(&self) {
        let is_alive = |pid| fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|line| !line.is_empty());
        self.read("../pids").split_whitespace().for_each(|pid| eventually("a process's end", || !is_alive(pid)));
    }
}

#[track_caller]
pub fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
