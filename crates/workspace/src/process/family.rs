//! A program and everything that it starts.

use std::fs;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Leads the process group, and ends it when its input closes: that happens even if Bearing is killed outright.
/// Members that have left the group are found by their mark, more than once in case they were starting others.
const KEEPER: &str = r#"trap '' TERM INT HUP; read _
for _ in 1 2 3; do
  for file in $(command -p grep -ls "BEARING_JOB_$$_$0=1" /proc/[0-9]*/environ); do
    member=${file#/proc/}; kill -s KILL "${member%/*}"
  done
done
kill -s KILL 0"#;

/// Dropping it kills every member.
pub struct Family {
    keeper: Child,
    /// The name of a variable that members inherit, by which those that leave the group are found.
    mark: String,
}

impl Family {
    pub fn found(first: &mut Command) -> io::Result<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos().to_string();
        let mut keeper = Command::new("/bin/sh");
        keeper.args(["-c", KEEPER, &now]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let keeper = keeper.process_group(0).spawn()?;
        let mark = format!("BEARING_JOB_{}_{now}", keeper.id());
        first.process_group(Pid::from_child(&keeper).as_raw_pid()).env(&mark, "1");
        Ok(Self { keeper, mark })
    }

    /// A member that has already gone needs no signal, so failures are ignored.
    pub fn signal(&self, signal: Signal) {
        let group = Pid::from_child(&self.keeper);
        let _ = kill_process_group(group, signal);
        for stray in self.marked().filter(|&member| rustix::process::getpgid(Some(member)) != Ok(group)) {
            let _ = kill_process(stray, signal);
        }
    }

    /// Empty on systems with no `/proc`.
    fn marked(&self) -> impl Iterator<Item = Pid> {
        let setting = format!("{}=1", self.mark);
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let environment = fs::read(entry.path().join("environ")).ok()?;
            environment.split(|&byte| byte == 0).any(|variable| variable == setting.as_bytes()).then_some(pid)
        })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        let _ = self.keeper.wait();
    }
}
