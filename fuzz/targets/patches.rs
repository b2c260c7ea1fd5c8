//! Any text as a patch.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    bearing_languages::patch::files(text);
    bearing_languages::patch::files_stripped(text, Some(2));
});
