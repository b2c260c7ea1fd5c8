//! Only the project's own files are shown, and those masked.

use bearing_testkit::Scratch;
use serde_json::json;

use crate::support::{PLAN, mapped, room, waiting};

const OUTSIDE: &str = "leads outside the project";

#[test]
fn a_path_or_link_that_leaves_the_project_is_refused() {
    let shop = Scratch::shop("ln -s ../Documents/taxes.txt taxes; ln -s ../Documents papers; ln -s README.md intro");
    let room = room(&shop);
    let absolute = shop.home.join("Documents/taxes.txt").to_string_lossy().replace(' ', "%20");
    for path in
        ["../Documents/taxes.txt", "src/%2e%2e/%2e%2e/Documents/taxes.txt", "taxes", "papers/taxes.txt", &absolute]
    {
        room.get(&format!("file?path={path}")).is(409, OUTSIDE);
    }
    assert_eq!(room.get("file?path=intro").json()["text"], "# Shop\n");
}

#[test]
fn what_is_not_a_text_file_is_refused_at_once() {
    let shop = Scratch::shop("");
    shop.sh("mkfifo pipe");
    shop.write("large.txt", "x".repeat(2 << 20));
    shop.write("picture.png", b"\x89PNG\0");
    let room = room(&shop);
    for (path, words) in [
        ("pipe", "not a file"),
        ("src", "not a file"),
        ("large.txt", "1 MiB"),
        ("picture.png", "not text"),
        ("gone", "cannot be read"),
    ] {
        room.get(&format!("file?path={path}")).is(409, words);
    }
}

#[test]
fn a_plan_that_is_a_link_to_the_outside_is_shown_nowhere() {
    let shop = Scratch::shop("");
    let id = mapped(&shop, "limits");
    shop.write("../private.md", PLAN.replace("Rate limiting", "Private words"));
    shop.sh(&format!("ln -sf \"$HOME/private.md\" docs/plans/{id}/limits-technical-plan.md"));
    let room = room(&shop);
    for (route, status) in [("journey", 200), (&format!("journey/export?id={id}"), 409)] {
        room.get(route).is(status, OUTSIDE);
    }
    for route in ["journey", "journeys", "inbox"] {
        assert!(!room.get(route).body.contains("Private words"), "{route}");
    }
    room.post("journey/choose", json!({ "id": id, "route": "Expedition", "cadence": "at-end" })).is(409, OUTSIDE);
    assert!(shop.read("../private.md").contains("Private words"));
}

#[test]
fn no_journey_is_opened_in_a_folder_that_is_a_link_to_the_outside() {
    let shop = Scratch::shop("mkdir ../elsewhere; rm -rf docs; ln -s ../elsewhere docs");
    assert!(shop.sh("! bearing journey new limits 2>&1").contains(OUTSIDE));
    assert_eq!(shop.sh("ls ../elsewhere"), "");
}

#[test]
fn a_diff_shows_only_changed_files_and_masks_their_secrets() {
    let shop = Scratch::shop("");
    let id = mapped(&shop, "limits");
    let room = room(&shop);
    room.post("inbox/approve", json!({ "id": waiting(&room)[0]["id"] })).json();
    let token = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    shop.write("src/limit.js", format!("connect('{token}');\n"));
    shop.sh("ln -s ../../Documents/taxes.txt src/taxes");
    assert_eq!(room.get(&format!("journey/changes?id={id}")).json()["files"][0]["lines"], json!([1, 0]));
    let diff = |path: &str| room.get(&format!("journey/diff?id={id}&path={path}"));
    diff("src/limit.js").is(200, "+connect('[masked]');");
    room.get("file?path=src/limit.js").is(200, "connect('[masked]');");
    diff("README.md").is(409, "has not changed");
    diff("src/taxes").is(409, OUTSIDE);
}
