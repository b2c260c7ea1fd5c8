//! Any text as a plan, and as a lineup.

#![no_main]

use bearing_journey::{Lineup, Plan, TaskState, plan};

const DESIGN: &str = "- DES-1: A decision.\n- DES-2: Another.\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Lineup::read("default", text);
    let (read, rewritten) = (Plan::read(text, DESIGN), plan::with_statuses(text, |_| TaskState::Ready));
    if read.problems.is_empty() {
        let again = Plan::read(&rewritten, DESIGN);
        assert!(again.problems.is_empty(), "writing statuses broke the plan: {:?}", again.problems);
        assert!(again.tasks.iter().all(|task| task.status == TaskState::Ready), "a status was not written");
        assert_eq!(again.digest, read.digest, "writing statuses changed what the owner approved");
    }
});
