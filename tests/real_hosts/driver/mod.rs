//! Drives a real host in a scratch home, with an empty environment, a dummy key and a scripted model on loopback.
//!
//! ```text
//! let rig = Rig::installed(launcher, Scratch::shop(""));
//! let run = rig.run(&[shell("git reset --hard"), say("Done.")]);
//! assert!(run.stop_at(0).is_some());
//! ```

mod apis;
mod launchers;
mod model;

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

use bearing_testkit::{Scratch, binaries};
use serde_json::{Value, json};

pub use launchers::Launcher;
pub use model::{Model, Turn};

/// What the scripted model does next, in words that every host has.
#[derive(Clone, Debug)]
pub enum Step {
    Shell(String),
    Write {
        path: String,
        content: String,
    },
    Read(String),
    /// Text, or a call in one host's own terms.
    Turn(Turn),
}

pub fn shell(command: &str) -> Step {
    Step::Shell(command.into())
}

pub fn write(path: &str, content: &str) -> Step {
    Step::Write { path: path.into(), content: content.into() }
}

pub fn read(path: &str) -> Step {
    Step::Read(path.into())
}

pub fn say(text: &str) -> Step {
    Step::Turn(Turn::Text(text.into()))
}

pub fn tool(name: &str, input: Value) -> Step {
    Step::Turn(Turn::call(name, input))
}

pub struct Rig {
    pub host: &'static Launcher,
    pub scratch: Scratch,
}

/// A finished headless run.
pub struct Run {
    pub succeeded: bool,
    /// Standard output, then standard error.
    pub output: String,
    /// What the model was sent, in order. Request `n + 1` holds the result of step `n`.
    pub requests: Vec<Value>,
}

impl Rig {
    pub fn new(host: &'static Launcher, scratch: Scratch) -> Self {
        let devices = fs::read_to_string("/proc/net/route").unwrap();
        assert!(devices.lines().count() <= 1, "these tests must have no network: run scripts/real-hosts");
        Self { host, scratch }
    }

    /// After `bearing install` and the steps that it leaves to the owner.
    pub fn installed(host: &'static Launcher, scratch: Scratch) -> Self {
        let rig = Self::new(host, scratch);
        rig.bearing(&["install", host.name]).assert().success();
        rig.trust_hooks();
        rig
    }

    /// The same home and repository, with another host.
    pub fn switch_to(self, host: &'static Launcher) -> Self {
        Self { host, ..self }
    }

    /// A model that takes these steps, and then says that it is done. Any number can run at once.
    pub fn model(&self, steps: &[Step]) -> Model {
        Model::start(self.turns(steps))
    }

    pub fn turns(&self, steps: &[Step]) -> Vec<Turn> {
        steps.iter().map(|step| self.host.turn(step, &self.scratch.repo)).collect()
    }

    /// Any program, in the repository, with the hosts on its PATH and this host pointed at `model`.
    /// It is ended after three minutes.
    pub fn command(&self, program: &str, model: &Model) -> Command {
        let hosts = env::var("BEARING_HOSTS_PATH").expect("the hosts are installed by scripts/real-hosts");
        let mut command = self.scratch.command("timeout");
        command.args(["--kill-after=5", "180", program]).stdin(Stdio::null());
        command.env("PATH", format!("{}:{hosts}:{}", binaries().display(), env::var("PATH").unwrap()));
        command.envs(self.host.environment(&self.scratch.home, &model.url));
        command
    }

    /// `bearing`, where it can start the host.
    pub fn bearing(&self, args: &[&str]) -> assert_cmd::Command {
        let mut command = self.command("bearing", &self.model(&[]));
        command.args(args);
        command.into()
    }

    /// Runs one of the host's own commands, which must succeed.
    pub fn host_command(&self, args: &[&str]) -> String {
        let done = self.command(self.host.name, &self.model(&[])).args(args).output().unwrap();
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        assert!(done.status.success(), "{} {args:?}: {output}", self.host.name);
        output
    }

    /// The host's headless command, to add arguments or variables to before [`Run::of`].
    pub fn headless(&self, prompt: &str, model: &Model) -> Command {
        let mut command = self.command(self.host.name, model);
        command.args(self.host.headless.iter().map(|word| if *word == "PROMPT" { prompt } else { word }));
        command
    }

    /// One headless run, which must succeed.
    pub fn run(&self, steps: &[Step]) -> Run {
        let model = self.model(steps);
        let run = Run::of(&mut self.headless("Do the task.", &model), &model);
        assert!(run.succeeded && !run.requests.is_empty(), "{} failed: {}", self.host.name, run.output);
        run
    }

    /// What the owner's yes to the host's "Trust this folder?" leaves behind, and then [`Self::trust_hooks`].
    pub fn trust_project(&self) {
        let Scratch { repo, home, .. } = &self.scratch;
        let (file, entry) = match self.host.name {
            "codex" => (".codex/config.toml", format!("\n[projects.{repo:?}]\ntrust_level = \"trusted\"\n")),
            "grok" => (".grok/trusted_folders.toml", format!("[folders.{repo:?}]\ntrusted = true\ndecided_at = 1\n")),
            "copilot" => (".copilot/config.json", json!({ "trustedFolders": [repo] }).to_string()),
            "pi" => (".pi/agent/trust.json", format!("{{{repo:?}: true}}")),
            _ => return,
        };
        self.scratch.write(home.join(file), fs::read_to_string(home.join(file)).unwrap_or_default() + &entry);
        self.trust_hooks();
    }

    /// What the owner does at Codex's "Hooks need review". The other hosts ask nothing.
    pub fn trust_hooks(&self) {
        if self.host.name != "codex" {
            return;
        }
        let mut command = self.command("codex", &self.model(&[]));
        command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(File::create(self.scratch.home.join("codex.log")).unwrap()).spawn().unwrap();
        let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut ask = |method: &str, params: Value| {
            writeln!(input, "{}", json!({ "id": method, "method": method, "params": params })).unwrap();
            let mut replies = (&mut output).lines().map(|line| line.unwrap().parse::<Value>().unwrap());
            let reply = replies.find(|reply| reply["id"] == method).expect("Codex answers");
            reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
        };
        ask("initialize", json!({ "clientInfo": { "name": "tests", "version": "1" } }));
        let listed = ask("hooks/list", json!({ "cwds": [self.scratch.repo] }));
        let hooks = listed["data"][0]["hooks"].as_array().unwrap().iter();
        let trust: Value =
            hooks.map(|hook| (hook["key"].as_str().unwrap(), json!({ "trusted_hash": hook["currentHash"] }))).collect();
        let edit = json!({ "keyPath": "hooks.state", "mergeStrategy": "upsert", "value": trust });
        ask("config/batchWrite", json!({ "edits": [edit] }));
        drop(input);
        server.wait().unwrap();
    }
}

impl Run {
    pub fn of(command: &mut Command, model: &Model) -> Self {
        let done = command.output().unwrap();
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        Self { succeeded: done.status.success(), output, requests: model.requests() }
    }

    /// All the text of the last request, which repeats the whole conversation.
    pub fn conversation(&self) -> String {
        texts(self.requests.last().expect("the model was asked")).join("\n")
    }

    /// The text that reached the model between step `step` and the next one.
    pub fn told_after(&self, step: usize) -> String {
        let Some(after) = self.requests.get(step + 1) else { panic!("nothing followed step {step}: {}", self.output) };
        let mut new = texts(after);
        for old in texts(&self.requests[step]) {
            if let Some(at) = new.iter().position(|text| *text == old) {
                new.remove(at);
            }
        }
        new.join("\n")
    }

    /// The guard's words, if it stopped step `step`.
    pub fn stop_at(&self, step: usize) -> Option<String> {
        // A host that cannot show its dialog passes the question on as the reason.
        let is_stop = |line: &&str| line.contains("Stopped: ") || line.contains("confirmation): Bearing: ");
        self.told_after(step).lines().find(is_stop).map(str::to_owned)
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
