//! Long lists, and managing Journeys.

use bearing_testkit::Scratch;
use serde_json::json;

use crate::support::{eventually, is_stopped, mapped, room};

#[test]
fn decisions_are_paged_newest_first_and_can_be_searched() {
    let shop = Scratch::shop("");
    assert!((1..=27).all(|n| is_stopped(&shop, &format!("npm publish --tag v{n}"))));
    let room = room(&shop);
    let page = |query: &str| {
        let page = room.get(&format!("decisions?{query}")).json();
        json!([page["rows"][0]["action"], page["rows"].as_array().unwrap().len(), page["more"]])
    };
    assert_eq!(page(""), json!(["npm publish --tag v27", 25, true]));
    assert_eq!(page("page=1&within=all"), json!(["npm publish --tag v2", 2, false]));
    assert_eq!(page("text=TAG+v1&outcome=stopped"), json!(["npm publish --tag v19", 11, false]));
    assert_eq!(page("outcome=approved"), json!([null, 0, false]));
    assert_eq!(page("page=4294967295"), json!([null, 0, false]));
    room.get("decisions?page=-1").is(400, "cannot be read");
}

#[test]
fn a_page_that_is_out_of_date_cannot_act_on_the_next_journey() {
    let shop = Scratch::shop("");
    let room = room(&shop);
    let first = json!({ "id": mapped(&shop, "first"), "why": "Not now" });
    for (route, lease) in [("pause", "paused"), ("resume", "active"), ("cancel", "released")] {
        room.post(&format!("journey/{route}"), first.clone()).json();
        assert_eq!(room.get("journeys").json()["rows"][0]["summary"]["lease"], lease);
    }
    let second = mapped(&shop, "second");
    room.post("journey/cancel", first.clone()).is(409, "is not open");
    room.post("journey/delete", json!({ "id": "../../src" })).is(409, "No Journey");
    room.post("journey/delete", first).json();
    assert_eq!(shop.sh("ls docs/plans"), second);
}

#[test]
fn the_hosts_are_as_doctor_finds_them() {
    let shop = Scratch::shop("");
    let room = room(&shop);
    let found = || eventually(|| Some(room.get("hosts").json()).filter(|known| known["checking"] == false));
    assert_eq!(found()["answer"]["effective"], false);
    crate::support::bearing(&shop).args(["install", "gemini"]).output().unwrap();
    room.post("hosts/check", json!({})).json();
    assert_eq!(found()["answer"]["hosts"][0]["name"], "gemini");
}

#[test]
fn choosing_a_route_never_overwrites_a_plan_that_cannot_be_read() {
    let shop = Scratch::shop("");
    let id = mapped(&shop, "limits");
    let plan = format!("docs/plans/{id}/limits-technical-plan.md");
    shop.write(&plan, b"# Caf\xe9\n");
    room(&shop)
        .post("journey/choose", json!({ "id": id, "route": "Expedition", "cadence": "at-end" }))
        .is(409, "UTF-8");
    assert_eq!(std::fs::read(shop.repo.join(plan)).unwrap(), b"# Caf\xe9\n");
}
