//! What the skills cost in every session, and when one is opened.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bearing_hosts::Host;
use bearing_skills::{ALL, PREFIX};
use bearing_testkit::Scratch;
use serde_json::json;

use crate::{Page, entries};

const ALWAYS_LOADED: usize = 4000;
const ONE_SKILL: usize = 2500;
const LONGEST_BRIEF_LINE: usize = 240;

fn context(scratch: &Scratch, host: &str) -> String {
    let reply = scratch.hook(host, "session-start", &scratch.event("SessionStart", json!({ "source": "startup" })));
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

/// Every line of the brief is there and overflows, in letters of three bytes.
fn crowded() -> Scratch {
    let long = "ệ".repeat(70);
    let checks: String =
        (1..5).map(|n| format!("[[check]]\nname = \"{}{n}\"\nrun = \"false\"\n", "a".repeat(60))).collect();
    let scratch = Scratch::repo(&[("bearing.toml", &checks)]);
    scratch
        .sh(&format!("git switch -qc {long}; touch {long}; bearing handoff --next {long}; bearing journey new {long}"));
    scratch
}

fn agent_descriptions(scratch: &Scratch, host: &str) -> usize {
    let script = format!("bearing plugin {host} --out ../{host} >/dev/null; grep -h ^description ../{host}/agents/*");
    scratch.sh(&script).lines().map(|line| line.split('"').nth(1).unwrap().len()).sum()
}

#[test]
fn all_that_is_always_loaded_fits_with_the_longest_brief() {
    let scratch = crowded();
    let descriptions: usize = ALL.iter().map(|skill| skill.description().len()).sum();
    for host in ["claude", "codex"] {
        let context = context(&scratch, host);
        let (rules, brief) = context.rsplit_once("\n\n").unwrap();
        // This line names the binary's folder, so its length is the installation's.
        let (spelling, lines): (Vec<_>, Vec<_>) = brief.lines().partition(|line| line.starts_with("Run `bearing` as"));
        assert!(lines.len() == 4 && lines.iter().all(|line| line.len() <= LONGEST_BRIEF_LINE), "{brief}");
        assert!(spelling.len() <= 1);

        let brief =
            lines.len() * (LONGEST_BRIEF_LINE + 1) + "Run `bearing` as `~/.local/share/bearing/bin/bearing`.".len();
        let listed = if Host::named(host).unwrap().can.shows_skill_descriptions { descriptions } else { 0 };
        let total = rules.len() + "\n\n".len() + brief + listed + agent_descriptions(&scratch, host);
        println!(
            "{host}: {total} bytes, of which rules {}, brief {brief} and skill descriptions {listed}",
            rules.len()
        );
        assert!(total <= ALWAYS_LOADED, "{host}: {total} bytes");
    }
}

#[test]
fn only_a_host_that_hides_descriptions_is_told_them() {
    let scratch = Scratch::repo(&[("bearing.toml", "")]);
    let (claude, codex) = (context(&scratch, "claude"), context(&scratch, "codex"));
    for skill in ALL {
        assert!(codex.contains(&format!("\n{}: {}\n", skill.name, skill.description())), "{codex}");
        assert!(!claude.contains(skill.description()), "{claude}");
    }
    assert!(claude.contains("Never respell it.") && !claude.contains("Manual checks"), "{claude}");
}

#[test]
fn each_skill_is_listed_and_fits() {
    let folders: BTreeSet<_> = entries(Path::new("skills")).into_iter().filter(|it| it.extension().is_none()).collect();
    let listed: BTreeSet<PathBuf> = ALL.iter().map(|skill| format!("skills/{PREFIX}{}", skill.name).into()).collect();
    assert_eq!(folders, listed);
    let docs = Page::read("docs/skills.md").text;
    for skill in ALL {
        assert!(skill.text.len() <= ONE_SKILL, "{} has {} bytes", skill.name, skill.text.len());
        assert!(
            docs.contains(&format!("/{PREFIX}{}/SKILL.md) | {} |", skill.name, skill.description())),
            "{}",
            skill.name
        );
    }
}
