//! A scratch home folder with a repository in it, and Bearing's real binaries run there with an empty environment.

#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod room;
mod shop;
mod terminal;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

pub use room::{Response, Room};
pub use terminal::{Screen, at_terminal};

pub struct Scratch {
    /// Its name has a space, so that every test also checks quoting.
    pub home: PathBuf,
    pub repo: PathBuf,
    _root: TempDir,
}

impl Scratch {
    /// A home folder that holds an empty project folder, not yet a repository.
    pub fn folder() -> Self {
        let root = tempfile::Builder::new().prefix("bearing-test-").tempdir().unwrap();
        let home = root.path().canonicalize().unwrap().join("my home");
        let scratch = Self { repo: home.join("shop"), home, _root: root };
        fs::create_dir_all(&scratch.repo).unwrap();
        let identity = "[user]\nname = Owner\nemail = owner@example.test\n[init]\ndefaultBranch = main\n";
        scratch.write("../.gitconfig", identity);
        scratch
    }

    /// A repository on `main` whose one commit holds these files.
    pub fn repo(files: &[(&str, &str)]) -> Self {
        let scratch = Self::folder();
        for (path, text) in files {
            scratch.write(path, text);
        }
        scratch.sh("git init -q; git add -A; git commit -qm start --allow-empty");
        scratch
    }

    /// Writes a file, relative to the repository. Shell scripts are made executable.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.repo.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        if path.extension().is_some_and(|extension| extension == "sh") {
            fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        }
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.repo.join(path)).unwrap()
    }

    /// A program that starts in the repository and sees nothing of the real user.
    pub fn command(&self, program: impl AsRef<Path>) -> process::Command {
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([binaries()].into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut command = process::Command::new(program.as_ref());
        command.current_dir(&self.repo).env_clear().env("PATH", path).env("HOME", &self.home).env("LANG", "C.UTF-8");
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Runs set-up commands, which must succeed, and returns their output.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let done = Command::from_std(self.command("sh")).args(["-ec", script]).assert().success();
        String::from_utf8_lossy(&done.get_output().stdout).trim_end().to_owned()
    }

    pub fn bearing(&self, args: &[&str]) -> Command {
        let mut command = Command::from_std(self.command(binaries().join("bearing")));
        command.args(args);
        command
    }

    /// Sends a payload to a hook binary and returns its reply, which is `null` for silence.
    #[track_caller]
    pub fn hook(&self, host: &str, event: &str, payload: &Value) -> Value {
        let mut hook = Command::from_std(self.command(binaries().join(format!("bearing-hook-{host}"))));
        let done = hook.arg(event).write_stdin(payload.to_string()).assert().success();
        match done.get_output().stdout.as_slice() {
            [] => Value::Null,
            reply => serde_json::from_slice(reply).unwrap(),
        }
    }

    /// A payload as Claude Code and Codex send it, in the repository, with `fields` laid over it.
    pub fn event(&self, name: &str, fields: Value) -> Value {
        let mut event =
            json!({ "session_id": "session", "cwd": self.repo, "permission_mode": "default", "hook_event_name": name });
        for (key, value) in fields.as_object().unwrap() {
            event[key] = value.clone();
        }
        event
    }
}

/// The folder of the binaries under test: test programs sit one level below it.
pub fn binaries() -> PathBuf {
    env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// Checks that a committed file equals what the code generates. `BEARING_BLESS=1` rewrites it instead.
#[track_caller]
pub fn assert_generated(path: &str, generated: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    if env::var_os("BEARING_BLESS").is_some() {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, generated).unwrap();
    }
    let committed = fs::read_to_string(&file).unwrap_or_default();
    assert!(committed == generated, "{path} is out of date; run the tests with BEARING_BLESS=1");
}
