//! What the guard would have stopped in past transcripts, judged against today's files. It runs and stores nothing.

mod files;
mod report;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bearing_hook::{Scene, judge};
use bearing_hosts::transcript::{PastCall, Reader};
use bearing_model::config::Settings;
use bearing_model::{Action, Effect, Finding, Step};
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Dirs, Disk, Project, config, resolved};

pub use files::{Transcript, find};
pub use report::{Example, Report, RuleStops, Skipped};

/// `progress` is told of each further count of bytes read.
pub fn replay(dirs: &Dirs, transcripts: &[Transcript], progress: &mut dyn FnMut(u64)) -> Report {
    let mut replay = Replay { dirs, projects: HashMap::new(), seen: HashSet::new(), report: Report::default() };
    for transcript in transcripts {
        if let Err(error) = replay.read(&transcript.path, progress) {
            replay.report.skip(&transcript.path, &error);
        }
    }
    replay.report.finished()
}

struct Replay<'a> {
    dirs: &'a Dirs,
    /// By root. Nothing changes during a replay, so git is asked each question once.
    projects: HashMap<PathBuf, (Settings, Disk)>,
    /// A resumed or forked session repeats the calls of the one that it came from.
    seen: HashSet<blake3::Hash>,
    report: Report,
}

#[derive(Default)]
struct Session {
    start: Option<PathBuf>,
    /// One yes covers a protected area for the session, so it interrupts once.
    areas: HashSet<String>,
}

impl Replay<'_> {
    fn read(&mut self, path: &Path, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let (mut reader, mut session, mut unreadable) = (Reader::default(), Session::default(), 0);
        files::each_line(path, progress, |line| {
            let Some(calls) = line.and_then(|line| reader.calls(line).ok()) else { return unreadable += 1 };
            for (position, call) in calls.iter().enumerate() {
                if self.seen.insert(blake3::hash(format!("{position} {call:?}").as_bytes())) {
                    self.add(call, &mut session, path);
                }
            }
        })?;
        anyhow::ensure!(reader.recognised(), "it holds no Claude Code or Codex session");
        self.report.transcripts += 1;
        self.report.unreadable_lines += unreadable;
        Ok(())
    }

    fn add(&mut self, call: &PastCall, session: &mut Session, transcript: &Path) {
        let start = session.start.get_or_insert_with(|| call.cwd.clone());
        let Some(action) = &call.action else { return self.report.unreadable_calls += 1 };
        let folder = match action {
            Action::Shell { dir: Some(dir), .. } => call.cwd.join(dir),
            _ => call.cwd.clone(),
        };
        if !folder.is_dir() {
            return self.report.calls_in_missing_folders += 1;
        }
        let cwd = resolved(&call.cwd);
        let project = Project::checkout_of(&cwd).unwrap_or_else(|| Project::around(start));
        let dirs = Some(self.dirs);
        let (settings, disk) = self
            .projects
            .entry(project.root.clone())
            .or_insert_with(|| (config::load(&project, dirs).settings, Disk::new(&project, dirs)));
        // Without `dirs` the push gate is left out. No past call has receipts.
        let scene = Scene { cwd: &cwd, project: &project, dirs: None, settings, disk, look: Snapshot::peek };
        let mut assessment = judge(scene, action, &mut |_| {});

        self.report.calls += 1;
        assessment.findings.retain(|finding| {
            finding.verdict.stops() && (!finding.is_about_an_area() || session.areas.insert(finding.target.clone()))
        });
        match assessment.findings.iter().min_by_key(|finding| rests_on_files(finding)) {
            Some(finding) => self.report.stop(finding, rests_on_files(finding), transcript),
            None => self.report.discards_that_pass_today += usize::from(assessment.steps.iter().any(discards)),
        }
    }
}

/// Whether the rule weighs what is unsaved or whose it is. Neither is in a transcript.
fn rests_on_files(finding: &Finding) -> bool {
    let weighing = ["work.", "journey.", "outside.delete", "outside.overwrite", "secret.commit"];
    weighing.iter().any(|start| finding.rule.starts_with(start))
}

fn discards(step: &Step) -> bool {
    matches!(
        step.effect,
        Effect::Delete { .. } | Effect::Discard { .. } | Effect::DropBranch { .. } | Effect::DropStash { .. }
    )
}
