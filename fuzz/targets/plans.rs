//! Any text as a plan, and as a lineup.

#![no_main]

use bearing_journey::{Lineup, Plan, TaskState, plan};

libfuzzer_sys::fuzz_target!(|text: &str| {
    Plan::read(text, "- DES-1: A decision.\n");
    plan::with_statuses(text, |_| TaskState::Ready);
    let _ = Lineup::read("default", text);
});
