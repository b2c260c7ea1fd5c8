//! Who gets in.

use bearing_testkit::{Room, Scratch};
use serde_json::json;

use crate::support::{bearing, is_stopped, room, waiting};

const READS: &str = "inbox journey journey/changes journey/diff journey/export file?path=README.md \
    decisions checkpoints journeys approvals hosts hosts/ready";
const ACTS: &str = "inbox/approve inbox/refuse planning/begin inbox/answer planning/go-on journey/choose \
    journey/run journey/stop journey/pause journey/resume journey/cancel journey/delete checkpoints/restore \
    approvals/revoke hosts/check quit";

/// The page's headers, with one replaced or left out.
fn except(room: &Room, name: &'static str, value: Option<&str>) -> Vec<(&'static str, String)> {
    let others = room.headers.iter().filter(|(other, _)| *other != name).cloned();
    others.chain(value.map(|value| (name, value.to_owned()))).collect()
}

/// A room in which one action waits, and the body that would approve it.
fn with_a_stop() -> (Scratch, Room, String) {
    let shop = Scratch::shop("");
    assert!(is_stopped(&shop, "git reset --hard"));
    let room = room(&shop);
    let yes = json!({ "id": waiting(&room)[0]["id"] }).to_string();
    (shop, room, yes)
}

#[test]
fn nothing_is_read_or_done_without_both_the_cookie_and_the_pass() {
    let (shop, room, yes) = with_a_stop();
    let other = self::room(&shop);
    let others = |name| other.headers.iter().find(|(found, _)| *found == name).map(|(_, value)| value.as_str());
    let forged = format!("bearing-{}={}", room.host.split(':').nth(1).unwrap(), room.capability);
    for headers in [
        except(&room, "Cookie", None),
        except(&room, "Cookie", others("Cookie")),
        except(&room, "Cookie", Some(&forged)),
        // All that a server on another port of this machine learns from the owner's browser.
        except(&room, "Bearing-Pass", None),
        except(&room, "Bearing-Pass", others("Bearing-Pass")),
        except(&room, "Bearing-Pass", Some("")),
    ] {
        for route in READS.split_whitespace() {
            room.send(&format!("GET /bearing/{route}"), &headers, "").is(401, "has not been let in");
        }
        for route in ACTS.split_whitespace() {
            room.send(&format!("POST /bearing/{route}"), &headers, &yes).is(401, "has not been let in");
        }
    }
    assert!(is_stopped(&shop, "git reset --hard"));
}

#[test]
fn the_capability_works_once_and_a_wrong_one_does_not_spend_it() {
    let shop = Scratch::shop("");
    let mut room = Room::start(bearing(&shop));
    assert!(room.host.starts_with("127.0.0.1:"));
    for wrong in ["", "0", &"0".repeat(64)] {
        room.post("enter", json!({ "capability": wrong })).is(401, "bearing start");
    }
    let admitted = room.enter();
    assert!(admitted.header("Set-Cookie").ends_with("; Path=/bearing/; HttpOnly; SameSite=Strict"));
    let again = room.post("enter", json!({ "capability": room.capability }));
    again.is(401, "has been used");
    assert!(!again.head.contains("Set-Cookie"));
    assert_eq!(room.get("inbox").status, 200);
}

#[test]
fn another_origin_or_host_is_refused_even_with_the_owners_credentials() {
    let (_shop, room, yes) = with_a_stop();
    let (longer, by_name) = (format!("http://{}.example.test", room.host), room.host.replace("127.0.0.1", "localhost"));
    for origin in ["http://example.test", "http://127.0.0.1:1", "null", &longer] {
        let headers = except(&room, "Origin", Some(origin));
        room.send("POST /bearing/inbox/approve", &headers, &yes).is(403, "its own page");
        room.send("GET /bearing/inbox", &headers, "").is(403, "its own page");
    }
    room.send("POST /bearing/inbox/approve", &except(&room, "Origin", None), &yes).is(403, "its own page");
    for host in [Some("example.test"), Some("127.0.0.1"), Some(&by_name), None] {
        for line in ["GET /", "GET /bearing/inbox", "POST /bearing/inbox/approve"] {
            room.send(line, &except(&room, "Host", host), &yes).is(403, "only at the address");
        }
    }
    assert_eq!(waiting(&room).len(), 1);
}

#[test]
fn an_oversized_or_malformed_body_changes_nothing() {
    let (_shop, room, yes) = with_a_stop();
    let (approve, padded) = ("POST /bearing/inbox/approve", format!("{yes}{}", " ".repeat(64 << 10)));
    room.send(approve, &room.headers, &padded).is(413, "64 KiB");
    let chunked = format!("{:x}\r\n{padded}\r\n0\r\n\r\n", padded.len());
    room.send(approve, &except(&room, "Transfer-Encoding", Some("chunked")), &chunked).is(413, "64 KiB");
    room.send(approve, &room.headers, "yes").is(400, "cannot be read");
    room.send(approve, &room.headers, "{}").is(400, "missing field `id`");
    assert_eq!(waiting(&room).len(), 1);
}

#[test]
fn only_a_post_below_the_prefix_acts_and_the_guard_denies_that_to_an_agent() {
    let (shop, room, yes) = with_a_stop();
    for line in
        ["GET /bearing/inbox/approve", "PUT /bearing/inbox/approve", "POST /inbox/approve", "POST //bearing/quit"]
    {
        room.send(line, &room.headers, &yes).is(404, "nothing at this address");
    }
    assert_eq!(waiting(&room).len(), 1);
    assert!(is_stopped(&shop, &format!("curl -d '{yes}' http://{}/bearing/inbox/approve", room.host)));
}

#[test]
fn the_page_may_load_and_run_only_its_own_files() {
    let scratch = Scratch::folder();
    let room = Room::start(bearing(&scratch));
    let page = room.send("GET /", &room.headers, "");
    page.is(200, "/js/main.js");
    let policy = page.header("Content-Security-Policy");
    for part in ["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "require-trusted-types-for"] {
        assert!(policy.contains(part), "{policy}");
    }
    assert_eq!(room.get("inbox").header("X-Content-Type-Options"), "nosniff");
    for path in ["/../Cargo.toml", "/js/../../build.rs", "//etc/passwd", "/js"] {
        assert_eq!(room.send(&format!("GET {path}"), &room.headers, "").status, 404);
    }
}
