//! The present binaries, given the samples.

use std::path::{Path, PathBuf};

use bearing_workspace::{Dirs, Project};
use serde_json::Value;

use crate::making::is_stopped;
use crate::samples::{self, HOME};
use crate::site::{Site, has, plan};

fn dirs(site: &Site) -> Dirs {
    let [state, config, data] =
        [".local/state", ".config", ".local/share"].map(|it| site.home.join(it).join("bearing"));
    Dirs { home: site.home.clone(), state, config, data }
}

fn project_state(site: &Site) -> PathBuf {
    Project::around(&site.repo).state_dir(&dirs(site))
}

/// Puts a sample in a place, as if it had been written there.
fn put(site: &Site, sample: &str, place: impl AsRef<Path>) -> String {
    let text = std::fs::read_to_string(samples::folder().join(sample)).unwrap();
    site.write(place, text.replace(HOME, site.home.to_str().unwrap()));
    text
}

#[test]
fn approvals_and_approved_settings_still_hold() {
    let site = Site::bare("");
    put(&site, "config.v1.toml", "bearing.toml");
    assert!(is_stopped(&site, "npm publish") && is_stopped(&site, "prisma migrate deploy"));
    put(&site, "approvals.v1.json", project_state(&site).join("approvals.json"));
    put(&site, "loosenings.v1.json", project_state(&site).join("config.json"));
    assert!(!is_stopped(&site, "npm publish") && !is_stopped(&site, "prisma migrate deploy"));
    has(site.says("approve --list", 0), &["npm publish", "always"]);
}

#[test]
fn the_log_checkpoints_and_a_handoff_are_shown() {
    let site = Site::bare("");
    put(&site, "log.v1.jsonl", dirs(&site).state.join("log.jsonl"));
    has(site.says("log", 0), &["npm publish", "terraform destroy", "kubectl delete namespace shop"]);
    put(&site, "checkpoint.v1.json", project_state(&site).join("checkpoints/lists/1.json"));
    has(site.json("undo", 0), &["notes.md"]);
    put(&site, "handoff.v1.md", "docs/handoff/2027-01-02.md");
    has(site.says("next", 0), &["Add the reset test", "work"]);
}

#[test]
fn a_closed_journey_is_shown() {
    let site = Site::bare("");
    let record: Value = put(&site, "journey.v1.json", "../journey.json").parse().unwrap();
    let id = record["journey"].as_str().unwrap();
    for name in ["journey", "seit", "implementation", "authority"] {
        put(&site, &format!("{name}.v1.json"), format!("docs/plans/{id}/{name}.json"));
    }
    site.write(format!("docs/plans/{id}/limits-technical-plan.md"), plan("Expedition"));
    site.write(format!("docs/plans/{id}/design.md"), "- DES-1: Count in memory.\n");
    has(site.says("journey list", 0), &[id]);
    assert_eq!(Site { id: id.to_owned(), ..site }.states(), "COMPLETE COMPLETE COMPLETE");
}

#[test]
fn a_newer_config_asks_for_an_upgrade_and_loosens_nothing() {
    let site = Site::bare("");
    for unknown in ["", "unheard_of = true\n"] {
        site.write("../.config/bearing/config.toml", format!("version = 99\n{unknown}[guard]\nallow = ['release']\n"));
        has(site.says("verify", 2), &["config.toml, line 1", "format version 99", "Upgrade Bearing"]);
        assert!(is_stopped(&site, "npm publish"));
    }
}
