//! Runs the `git` program.

mod blobs;
pub mod children;
mod status;
mod unwatched;

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

pub use status::{Changed, State, Status};

use crate::{Error, Result};

/// Variables that would point git at another repository than the one asked about.
const REDIRECTIONS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

#[derive(Clone, Copy, Debug)]
pub struct Git<'a> {
    root: &'a Path,
}

impl<'a> Git<'a> {
    pub fn at(root: &'a Path) -> Self {
        Self { root }
    }

    /// Git, set up to take no optional lock, to read paths literally and to start no file monitor:
    /// a repository's config can name any program as one.
    pub fn command(&self) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(self.root).args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]);
        for name in REDIRECTIONS {
            git.env_remove(name);
        }
        // Loading a locale is a tenth of a quick git's time, and its messages become part of Bearing's.
        git.env("LC_ALL", "C").stdin(Stdio::null());
        git
    }

    /// Standard output. Any exit status but zero is an error.
    pub fn bytes<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Vec<u8>> {
        self.fed(args, &[])
    }

    /// Like `bytes`, with `input` on standard input.
    pub fn fed<S: AsRef<OsStr>>(&self, args: &[S], input: &[u8]) -> Result<Vec<u8>> {
        self.run(args, input, || ())
    }

    fn run<S: AsRef<OsStr>>(&self, args: &[S], input: &[u8], meanwhile: impl FnOnce()) -> Result<Vec<u8>> {
        let mut git = self.command();
        git.args(args);
        let output = children::output(git, input, meanwhile).map_err(Error::NoGit)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(Error::Git {
            verb: args.first().map(|verb| verb.as_ref().to_string_lossy().into_owned()).unwrap_or_default(),
            message: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        })
    }

    /// Standard output as text, without the final newline.
    pub fn text<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?).trim_end().to_owned())
    }
}

fn with_paths<'a>(args: &[&'a str], paths: impl Iterator<Item = &'a Path>) -> Vec<&'a OsStr> {
    args.iter().copied().chain(["--"]).map(OsStr::new).chain(paths.map(Path::as_os_str)).collect()
}
