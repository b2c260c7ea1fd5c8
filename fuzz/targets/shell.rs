//! Any text as a shell command.

#![no_main]

use bearing_model::{Action, Verdict};

fn verdict(command: String) -> Verdict {
    bearing_fuzz::verdict(&Action::Shell { command, dir: None })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A shell runs the first line before it reads the second.
    assert!(verdict(format!("rm -rf notes\n{text}")).stops(), "later text hides a loss");
    if !text.contains('\0') {
        assert_eq!(verdict(format!(": '{}'", text.replace('\'', r"'\''"))), Verdict::Pass, "data is taken for code");
    }
});
