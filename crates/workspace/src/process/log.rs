//! A job's output on disk: its start as it comes, and its end when the job is over.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anstream::adapter::strip_str;
use bearing_catalogue::secrets::mask;

use crate::{IoContext, Result, store};

/// How much is kept of the start, and how much of the end.
const KEPT: usize = 4 << 20;
const TAIL_LINES: usize = 30;
const TAIL_LINE_CHARS: usize = 300;

pub struct Log {
    file: File,
    seen: u64,
    written: usize,
    /// Bytes that fell out between the start and the end.
    dropped: usize,
    /// Output waits here for a pause or a line's end, because half a secret cannot be recognised.
    waiting: VecDeque<u8>,
    tail: VecDeque<String>,
}

impl Log {
    pub fn create(path: &Path) -> Result<Self> {
        store::make_private_parent(path)?;
        let file = store::open(path, File::options().write(true).create(true).truncate(true)).at(path)?;
        Ok(Self { file, seen: 0, written: 0, dropped: 0, waiting: VecDeque::new(), tail: VecDeque::new() })
    }

    pub fn seen(&self) -> u64 {
        self.seen
    }

    pub fn add(&mut self, output: &[u8]) -> io::Result<()> {
        self.seen += output.len() as u64;
        self.waiting.extend(output);
        if self.waiting.len() > KEPT {
            self.catch_up()?;
        }
        let excess = self.waiting.len().saturating_sub(KEPT);
        self.waiting.drain(..excess);
        self.dropped += excess;
        Ok(())
    }

    /// Writes the whole lines that wait, until the start is full.
    pub fn catch_up(&mut self) -> io::Result<()> {
        if self.written >= KEPT || self.dropped > 0 {
            return Ok(());
        }
        self.waiting.iter().rposition(|&byte| byte == b'\n').map_or(Ok(()), |last| self.write(last + 1))
    }

    /// Writes the rest and returns the tail.
    pub fn close(mut self) -> io::Result<String> {
        if self.dropped > 0 {
            let cut_line = self.waiting.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
            self.waiting.drain(..cut_line);
            writeln!(self.file, "[{} bytes left out]", self.dropped + cut_line)?;
        }
        self.write(self.waiting.len())?;
        Ok(Vec::from(self.tail).join("\n").trim_matches('\n').to_owned())
    }

    fn write(&mut self, len: usize) -> io::Result<()> {
        let bytes: Vec<u8> = self.waiting.drain(..len).collect();
        let plain = strip_str(&String::from_utf8_lossy(&bytes)).to_string();
        let text = mask(&plain);
        self.file.write_all(text.as_bytes())?;
        self.written += len;
        let last: Vec<_> = text.lines().rev().take(TAIL_LINES).map(as_shown).collect();
        self.tail.extend(last.into_iter().rev());
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_LINES));
        Ok(())
    }
}

/// What a terminal would be left showing of a line that redraws itself, cut to a readable length.
fn as_shown(line: &str) -> String {
    line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default().chars().take(TAIL_LINE_CHARS).collect()
}
