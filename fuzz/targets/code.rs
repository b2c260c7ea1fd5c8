//! Any text as inline code, and as a file of recipes.

#![no_main]

use bearing_languages::code::{self, Language};
use bearing_languages::recipes;

libfuzzer_sys::fuzz_target!(|source: &str| {
    for language in [Language::Python, Language::JavaScript, Language::Ruby, Language::Perl, Language::Php] {
        code::scan(language, source);
    }
    recipes::make(source, &[], &[]);
    recipes::just(source, &[]);
    recipes::package_scripts(source);
});
