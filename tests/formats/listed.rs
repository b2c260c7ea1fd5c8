//! The source, the page and the samples name the same formats.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use bearing_journey::records;
use bearing_model::config::Config;
use bearing_workspace::store;

use crate::{page, samples};

#[test]
fn every_format_in_the_source_is_listed() {
    let files = store::files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates"), usize::MAX).unwrap();
    let sources = files.iter().filter(|(file, _)| file.extension().is_some_and(|extension| extension == "rs"));
    let source: String = sources.map(|(file, _)| fs::read_to_string(file).unwrap()).collect();
    let stored = |line| {
        let (what, rest) = str::strip_prefix(line, "impl ")?.split_once(" for ")?;
        rest.split([' ', '<']).next().filter(|_| what.rsplit("::").next() == Some("Format"))
    };
    let mut written: Vec<&str> = source.lines().filter_map(stored).collect();
    let short = |full: &'static str| full.split('<').next()?.rsplit("::").next();
    let mut listed: Vec<&str> = bearing_app::formats::all().filter_map(|kind| short((kind.type_name)())).collect();
    written.sort_unstable();
    listed.sort_unstable();
    assert_eq!(written, listed, "see \"Changing a format\" in docs/formats.md");
}

#[test]
fn the_page_has_a_row_with_the_version_of_every_format() {
    let kinds = bearing_app::formats::all().map(|kind| (kind.name, kind.version));
    let records = records::RECORDS.map(|name| (name.trim_end_matches(".json"), records::VERSION));
    let formats: BTreeSet<_> = kinds.chain(records).chain([("config", Config::VERSION)]).collect();
    assert_eq!(page::rows().iter().map(|row| (row.name, row.version)).collect::<BTreeSet<_>>(), formats);
}

#[test]
fn every_version_of_every_format_has_a_sample() {
    let kept: BTreeSet<_> = samples::all().into_iter().map(|sample| (sample.name, sample.version)).collect();
    let versions = |row: page::Row| (1..=row.version).map(move |version| (row.name.to_owned(), version));
    let due: BTreeSet<_> = page::rows().into_iter().flat_map(versions).collect();
    assert_eq!(kept, due, "run the tests with BEARING_BLESS=1");
}
