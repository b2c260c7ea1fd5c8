//! Runs a row's programs in turn, so that a busy moment slows them all alike.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use bearing_testkit::{Response, Room, Scratch};
use serde_json::{Value, json};

use crate::handover;
use crate::rows::{Answer, Row, Run, Target};

const WARM_UPS: u16 = 3;
const RIVAL_ROUNDS: u16 = WARM_UPS + 11;

/// Times are medians, in milliseconds.
pub struct Figures {
    pub bearing: f64,
    pub cat: f64,
    pub git: Option<f64>,
    pub rival: Option<f64>,
    pub megabytes: Option<f64>,
    pub wrong_answer: Option<String>,
}

struct Timed {
    command: Command,
    times: Vec<f64>,
}

impl Timed {
    fn new(scratch: &Scratch, program: impl AsRef<Path>, args: &str) -> Self {
        let mut command = scratch.command(program);
        command.args(args.split_whitespace());
        Self { command, times: Vec::new() }
    }

    fn run(&mut self, input: &Path) -> Output {
        self.command.stdin(File::open(input).unwrap());
        let start = Instant::now();
        let output = self.command.output().unwrap();
        self.times.push(start.elapsed().as_secs_f64() * 1000.0);
        output
    }

    fn succeed(&mut self, input: &Path) {
        let output = self.run(input);
        assert!(output.status.success(), "{:?}: {}", self.command, String::from_utf8_lossy(&output.stderr));
    }

    fn median(self) -> f64 {
        median(self.times)
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    let mut times = times.split_off(WARM_UPS.into());
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn measure(row: &Row, scratch: &Scratch, binaries: &Path, rival_path: &str, rounds: u16) -> Figures {
    let (program, turns, mut payload) = match &row.run {
        Run::Shell(host, command) => {
            let mut payload: Value = serde_json::from_str(&host.probe(command, &scratch.repo)).unwrap();
            payload["session_id"] = json!("session");
            payload["hook_event_name"] = json!("PreToolUse");
            (host.binary(), vec!["pre-tool"], payload)
        }
        Run::Event(event, fields) => {
            (bearing_hosts::CLAUDE.binary(), vec![*event], scratch.event(event, fields.clone()))
        }
        Run::Commands(turns) => ("bearing".to_owned(), turns.to_vec(), json!({})),
        Run::Handover => return handover(scratch, binaries, rounds),
        Run::Screen(route) => return screen(route, row.answer, scratch, binaries, rounds),
    };
    let program = binaries.join(program);
    let args = |round: u16| turns[usize::from(round) % turns.len()];
    let mut bearing = Timed::new(scratch, &program, "");
    let mut cat = Timed::new(scratch, located("cat"), "");
    let needs_git = matches!(row.target, Target::NeedsGit | Target::Command);
    let mut git =
        needs_git.then(|| Timed::new(scratch, located("git"), "--no-optional-locks status --porcelain -uall"));
    let mut rival = row.has_rival().then(|| Timed::new(scratch, "cc-safety-net", "hook --claude-code"));
    if let Some(rival) = &mut rival {
        rival.command.env("PATH", rival_path);
    }

    let (input, mut wrong_answer) = (scratch.home.join("input.json"), None);
    let rounds = WARM_UPS.saturating_add(rounds);
    for round in 0..rounds {
        bearing.command = Timed::new(scratch, &program, args(round)).command;
        // The same id again would be taken for a second delivery of one event.
        payload["tool_use_id"] = json!(format!("{} {round}", row.title()));
        fs::write(&input, payload.to_string()).unwrap();
        // Whatever starts first after a heavy program finds the caches cold, so that run is not counted.
        cat.run(&input);
        cat.times.pop();
        wrong_answer = fault(row.answer, &bearing.run(&input)).or(wrong_answer);
        [Some(&mut cat), git.as_mut()].into_iter().flatten().for_each(|other| other.succeed(&input));
    }
    // Node would empty the caches for whatever came next, so the rival has rounds of its own.
    if let Some(rival) = &mut rival {
        (0..rounds.min(RIVAL_ROUNDS)).for_each(|_| rival.succeed(&input));
    }
    Figures {
        bearing: bearing.median(),
        cat: cat.median(),
        git: git.map(Timed::median),
        rival: rival.map(Timed::median),
        megabytes: Some(peak_megabytes(scratch, &program, args(rounds), &input)),
        wrong_answer,
    }
}

/// From connecting to the last byte of the reply.
fn screen(route: &str, answer: Answer, scratch: &Scratch, binaries: &Path, rounds: u16) -> Figures {
    let mut bearing = scratch.command(binaries.join("bearing"));
    // The Hosts screen would start any real host that it found.
    bearing.env("PATH", only_git(scratch));
    let (room, mut cat) = (Room::entered(bearing), Timed::new(scratch, located("cat"), ""));
    let (mut times, mut wrong_answer) = (Vec::new(), None);
    for _ in 0..WARM_UPS.saturating_add(rounds) {
        let start = Instant::now();
        let Response { status, body, .. } = room.get(route);
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        if status != 200 || !matches!(answer, Answer::Says(text) if body.contains(text)) {
            wrong_answer = Some(format!("{status}, {body:.200}"));
        }
        cat.run(Path::new("/dev/null"));
        cat.times.pop();
        cat.run(Path::new("/dev/null"));
    }
    let kilobytes: f64 = scratch.sh(&format!("ps -o rss= -p {}", room.process.id())).trim().parse().unwrap();
    Figures {
        bearing: median(times),
        cat: cat.median(),
        git: None,
        rival: None,
        megabytes: Some(kilobytes / 1024.0),
        wrong_answer,
    }
}

fn handover(scratch: &Scratch, binaries: &Path, rounds: u16) -> Figures {
    let mut cat = Timed::new(scratch, located("cat"), "");
    (0..WARM_UPS.saturating_add(rounds)).for_each(|_| cat.succeed(Path::new("/dev/null")));
    let bearing = handover::longest_gap(scratch, binaries);
    Figures { bearing, cat: cat.median(), git: None, rival: None, megabytes: None, wrong_answer: None }
}

fn only_git(scratch: &Scratch) -> PathBuf {
    scratch.sh("mkdir -p ../tools; ln -sf \"$(command -v git)\" ../tools");
    scratch.home.join("tools")
}

/// A search of the PATH is not part of the program's time, and makes Rust start it in a slower way.
fn located(program: &str) -> PathBuf {
    which::which(program).unwrap_or_else(|_| panic!("the benchmark needs {program} on the PATH"))
}

fn fault(expected: Answer, output: &Output) -> Option<String> {
    let said = String::from_utf8_lossy(&output.stdout);
    let right = match expected {
        Answer::Silent => matches!(said.trim(), "" | "{}") && output.status.success(),
        Answer::Notices => said.is_empty() || said.starts_with(r#"{"systemMessage""#),
        Answer::Says(text) => said.contains(text) && matches!(output.status.code(), Some(0 | 1)),
    };
    let all = || format!("{}, {said}{}", output.status, String::from_utf8_lossy(&output.stderr));
    (!right).then(|| all().chars().take(200).collect())
}

/// Of the process or any child of it.
fn peak_megabytes(scratch: &Scratch, program: &Path, args: &str, input: &Path) -> f64 {
    let mut time = Timed::new(scratch, located("time"), "--format %M");
    time.command.arg(program).args(args.split_whitespace());
    let report = String::from_utf8(time.run(input).stderr).unwrap();
    report.lines().last().and_then(|line| line.parse::<f64>().ok()).expect("the benchmark needs GNU time") / 1024.0
}
