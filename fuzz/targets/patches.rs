//! Any text as a patch, and as the content that a patch carries.

#![no_main]

use bearing_languages::patch::{Change, FilePatch, files, files_stripped};
use bearing_model::{Action, Replacement};

libfuzzer_sys::fuzz_target!(|text: &str| {
    bearing_fuzz::verdict(&Action::Patch { text: text.to_owned() });
    files_stripped(text, Some(2));
    if text.is_empty() || text.contains('\r') {
        return;
    }
    assert_eq!(files(&text.replace('\n', "\r\n")), files(text), "line ends matter");

    // Content that looks like a header is still content.
    let marked = |mark: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect::<String>();
    let only = |change| [FilePatch { path: "a.txt".to_owned(), change, moved_to: None }];
    let envelope = format!("*** Begin Patch\n*** Add File: a.txt\n{}*** End Patch\n", marked("+"));
    assert_eq!(files(&envelope), only(Change::Add(marked(""))));
    let count = text.lines().count();
    let diff = format!("--- a/a.txt\n+++ b/a.txt\n@@ -1,{count} +1,{count} @@\n{}{}", marked("-"), marked("+"));
    assert_eq!(files(&diff), only(Change::Update(vec![Replacement { old: marked(""), new: marked("") }])));
});
