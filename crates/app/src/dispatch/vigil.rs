//! Follows a running host, to end one that works unguarded or prints without end.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use bearing_hosts::Headless;
use bearing_workspace::process::End;

use super::Ending;

/// Every host runs a hook before it first asks its model.
const FIRST_HOOK_WITHIN: Duration = Duration::from_secs(120);
const MOST_OUTPUT: u64 = 256 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(super) struct Vigil<'a> {
    headless: &'a Headless,
    /// A hook makes this file.
    report: &'a Path,
    printed: File,
    started: Instant,
    next_look: Duration,
    pub output: Vec<u8>,
    /// Why the host has to be ended.
    pub cut: Option<Ending>,
}

impl<'a> Vigil<'a> {
    pub fn new(headless: &'a Headless, report: &'a Path, printed: File) -> Self {
        let (started, next_look) = (Instant::now(), Duration::ZERO);
        Self { headless, report, printed, started, next_look, output: Vec::new(), cut: None }
    }

    pub fn must_cut(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        if elapsed < self.next_look {
            return false;
        }
        self.next_look = elapsed + BETWEEN_LOOKS;
        self.catch_up();
        // Looked for after the output was read, since the hook comes first.
        if !self.report.exists() && (elapsed > FIRST_HOOK_WITHIN || self.is_at_work()) {
            self.cut = Some(Ending::Unguarded);
        } else if self.output.len() as u64 >= MOST_OUTPUT {
            self.cut = Some(Ending::Crashed { why: End::Flooded.to_string() });
        }
        self.cut.is_some()
    }

    pub fn catch_up(&mut self) {
        let room = MOST_OUTPUT.saturating_sub(self.output.len() as u64);
        // Output that cannot be read holds no answer, and is reported as that.
        let _ = (&self.printed).take(room).read_to_end(&mut self.output);
    }

    fn is_at_work(&self) -> bool {
        const LATEST: usize = 1 << 20;
        let latest = self.output.get(self.output.len().saturating_sub(LATEST)..).unwrap_or_default();
        let latest = String::from_utf8_lossy(latest);
        self.headless.at_work.iter().any(|sign| latest.contains(sign))
    }
}
