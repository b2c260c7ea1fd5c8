//! The table in `docs/formats.md`.

use bearing_testkit::Scratch;

const FOLDERS: &str = "state=../.local/state/bearing; project=$state/projects/*; checkout=$project/checkouts/*
    session=$project/sessions/*; journey=docs/plans/*";

pub struct Row {
    pub name: &'static str,
    pub version: u32,
    pub places: Vec<&'static str>,
}

pub fn rows() -> Vec<Row> {
    let row = |line: &'static str| {
        let ["", name, places, _, version, _, ""] = *line.split('|').map(str::trim).collect::<Vec<_>>() else {
            return None;
        };
        let places = places.split('`').skip(1).step_by(2).collect();
        Some(Row { name: name.trim_matches('`'), version: version.parse().ok()?, places })
    };
    include_str!("../../docs/formats.md").lines().filter_map(row).collect()
}

impl Row {
    /// The largest file at the places that the page gives, relative to the project.
    pub fn find(&self, scratch: &Scratch) -> Option<String> {
        files_at(scratch, &self.places.join(" ")).into_iter().next()
    }
}

/// The files at places that are written as on the page, the largest first.
pub fn files_at(scratch: &Scratch, places: &str) -> Vec<String> {
    scratch.sh(&format!("{FOLDERS}; ls -dS {places} 2> /dev/null || true")).lines().map(str::to_owned).collect()
}
