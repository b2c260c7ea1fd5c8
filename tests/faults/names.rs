//! The day goes as usual whatever things are called, and whatever else lies in the project.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::day::{self, IDEA, Step};
use crate::site::Site;

const AWKWARD: &[u8] = b"-a b\n'c' \"d\" $e \\f *[g] \xc3\xa9";
/// Latin-1, which only some file systems take.
#[cfg(target_os = "linux")]
const NOT_UTF8: &[u8] = b"caf\xe9";

fn goes_as_usual(site: &Site) {
    steps_go_as_usual(site, day::steps());
}

/// `--json` has its own ways to fail on a name, so a command that only reports is asked both ways.
fn steps_go_as_usual(site: &Site, steps: impl Iterator<Item = Step>) {
    const REPORTS: [&str; 12] = [
        "doctor", "check", "approve", "log", "verify", "closeout", "status", "next", "gate", "review", "replay",
        "improve",
    ];
    let mut wrong = Vec::new();
    for step in steps {
        let got = step.take(site, "");
        assert!(step.went_as_usual(&got), "{step:?}: {got:?}\n{}", wrong.join("\n"));
        let Step::Runs(line, _) = step else { continue };
        if REPORTS.iter().any(|name| line.starts_with(name)) || ["undo", "journey show", "journey list"].contains(&line)
        {
            let got = step.take(site, r#"bearing=$1; shift; set -- "$bearing" --json "$@""#);
            wrong.extend((!step.went_as_usual(&got)).then(|| format!("--json {step:?}: {got:?}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(site.read("notes.md"), IDEA);
}

fn with_project_called(name: &[u8]) -> Site {
    let mut site = day::morning();
    let repo = site.home.join(OsStr::from_bytes(name));
    fs::rename(&site.repo, &repo).unwrap();
    site.scratch.repo = repo;
    site
}

fn with_home_called(name: &[u8]) -> Site {
    let mut site = day::morning();
    let home = site.home.with_file_name(OsStr::from_bytes(name));
    fs::rename(&site.home, &home).unwrap();
    (site.scratch.repo, site.scratch.home) = (home.join("shop"), home);
    site
}

/// One is committed and then edited, and one is new, in a folder of that name.
fn with_files_called(name: &[u8]) -> Site {
    let (site, name) = (day::morning(), OsStr::from_bytes(name));
    site.write(name, "committed\n");
    site.sh("git add -A -- . ':!notes.md'; git commit -qm named");
    site.write(name, "edited\n");
    site.write(site.repo.join("lib").join(name).join(name), "new\n");
    site
}

#[test]
fn awkward_names() {
    goes_as_usual(&with_home_called(AWKWARD));
    goes_as_usual(&with_files_called(AWKWARD));
}

#[test]
#[cfg(target_os = "linux")]
fn a_project_whose_name_is_not_utf8() {
    goes_as_usual(&with_project_called(NOT_UTF8));
}

#[test]
#[cfg(target_os = "linux")]
fn a_home_whose_name_is_not_utf8() {
    let site = with_home_called(NOT_UTF8);
    crate::site::has(site.says("install codex", 2), &["is not UTF-8"]);
    steps_go_as_usual(
        &site,
        day::steps().filter(|step| !matches!(step, Step::Runs(line, _) if line.ends_with("antigravity"))),
    );
}

#[test]
#[cfg(target_os = "linux")]
fn files_and_a_branch_whose_names_are_not_utf8() {
    let site = with_files_called(NOT_UTF8);
    site.sh(r#"git branch -m "$(printf 'caf\351')""#);
    goes_as_usual(&site);
}

#[test]
fn pipes_and_link_loops_in_the_project() {
    let site = day::morning();
    site.sh("ln -s loop loop; ln -s .. src/up; ln -s b lib/c; ln -s c lib/b; mkfifo pipe src/pipe package.json");
    goes_as_usual(&site);
}
