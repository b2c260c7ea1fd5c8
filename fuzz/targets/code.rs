//! Any text as inline code, and as a file of recipes.

#![no_main]

use bearing_languages::code::{self, Language};
use bearing_languages::recipes;

const DELETES: [(Language, &str); 5] = [
    (Language::Python, "import os; os.remove('notes')"),
    (Language::JavaScript, "require('fs').unlinkSync('notes');"),
    (Language::Ruby, "File.delete('notes');"),
    (Language::Perl, "unlink('notes');"),
    (Language::Php, "unlink('notes');"),
];

libfuzzer_sys::fuzz_target!(|source: &str| {
    for (language, delete) in DELETES {
        let expected = code::scan(language, delete, 1).remove(0);
        assert!(code::scan(language, &format!("{delete}\n{source}"), 3).contains(&expected), "{language:?} misses it");
    }
    code::tool_calls(source);
    recipes::make(source, &[], &[]);
    recipes::just(source, &[]);
    recipes::package_scripts(source);
});
