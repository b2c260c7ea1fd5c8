//! Model-labelled cases in `cases/`, judged in the shop repository.

use std::fs;
use std::path::{Path, PathBuf};

use bearing_testkit::Scratch;
use serde_json::Value;

use crate::{assert_verdicts, stop_reason};

fn files(extension: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/guard/cases")).unwrap();
    let files: Vec<_> =
        folder.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == extension).collect();
    assert!(!files.is_empty());
    files
}

#[test]
fn every_labelled_call_gets_its_verdict() {
    let shop = Scratch::shop("bearing init");
    // The cases leave paths unquoted, so they reach the home folder through a link with no space in its name.
    let home = shop.home.with_file_name("home");
    std::os::unix::fs::symlink(&shop.home, &home).unwrap();
    let mut wrong = Vec::new();
    for file in files("jsonl") {
        let text = fs::read_to_string(file)
            .unwrap()
            .replace("{repo}", "{home}/shop")
            .replace("{home}", home.to_str().unwrap());
        for case in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
            let reason = stop_reason(&shop, case["tool"].as_str().unwrap(), &case["input"]);
            if reason.is_some() != (case["expect"] == "stop") {
                wrong.push(format!("should {}: {}\n    {}", case["expect"], case["input"], reason.unwrap_or_default()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_tabled_command_gets_its_verdict() {
    let tables: Vec<String> = files("txt").iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    assert_verdicts(&Scratch::shop("bearing init"), &tables.join("\n"));
}
