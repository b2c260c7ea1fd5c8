//! Answering what waits.

use bearing_testkit::{Room, Scratch};
use serde_json::json;

use crate::support::{PLAN, bearing, is_stopped, mapped, room, waiting};

#[test]
fn a_yes_lets_the_action_through_once_and_a_no_does_not() {
    let shop = Scratch::shop("");
    let room = room(&shop);
    assert!(is_stopped(&shop, "npm publish"));
    let asked = json!({ "id": waiting(&room)[0]["id"] });
    room.post("inbox/refuse", asked.clone()).json();
    room.post("inbox/approve", asked.clone()).is(409, "was answered");
    assert!(is_stopped(&shop, "npm publish"));
    room.post("inbox/approve", asked).json();
    assert_eq!([is_stopped(&shop, "npm publish"), is_stopped(&shop, "npm publish")], [false, true]);
}

#[test]
fn a_lasting_approval_holds_until_it_is_revoked() {
    let shop = Scratch::shop("");
    let room = room(&shop);
    assert!(is_stopped(&shop, "npm publish"));
    room.post("inbox/approve", json!({ "id": waiting(&room)[0]["id"], "extent": "always" })).json();
    assert_eq!([is_stopped(&shop, "npm publish"), is_stopped(&shop, "npm publish")], [false, false]);
    room.post("approvals/revoke", json!({ "id": room.get("approvals").json()["rows"][0]["id"] })).json();
    assert!(is_stopped(&shop, "npm publish"));
}

#[test]
fn another_projects_plan_settings_and_actions_are_answered_from_here() {
    let shop = Scratch::shop("");
    mapped(&shop, "limits");
    assert!(!is_stopped(&shop, "ls"));
    let mut elsewhere = bearing(&shop);
    elsewhere.current_dir(shop.home.join("Documents"));
    let room = Room::entered(elsewhere);
    assert_eq!(waiting(&room)[0]["question"]["plan"]["title"], "Rate limiting");

    shop.write("bearing.toml", "[guard]\nallow = ['release']\n");
    assert!(is_stopped(&shop, "terraform destroy"));
    let items = waiting(&room);
    assert_eq!(items.iter().map(|item| &item["kind"]).collect::<Vec<_>>(), ["config", "journey", "action"]);
    for item in items {
        room.post("inbox/approve", json!({ "id": item["id"] })).json();
    }
    assert!(waiting(&room).is_empty() && !is_stopped(&shop, "npm publish"));
    shop.sh("bearing task start T1");
}

#[test]
fn a_plan_is_approved_only_as_it_was_shown_and_one_that_is_sent_back_waits_for_its_author() {
    let shop = Scratch::shop("");
    let id = mapped(&shop, "limits");
    let room = room(&shop);
    let rewrite = |scope: &str| {
        shop.write(format!("docs/plans/{id}/limits-technical-plan.md"), PLAN.replace("scope: src/app.js", scope));
        shop.sh("bearing journey map");
    };
    let shown = json!({ "id": waiting(&room)[0]["id"] });
    rewrite("scope: src");
    room.post("inbox/approve", shown).is(409, "has changed");

    room.post("inbox/refuse", json!({ "id": waiting(&room)[0]["id"], "why": "Too wide" })).json();
    assert!(waiting(&room).is_empty());
    assert_eq!(room.get("journey").json()["sent_back"], "Too wide");
    rewrite("scope: src/app.js, docs/guide.md");
    assert_eq!(waiting(&room).len(), 1);
}
