//! Many hooks at once in one session.

use std::collections::BTreeSet;
use std::thread;

use bearing_testkit::Scratch;
use serde_json::json;

use crate::agent::{Agent, outcomes, report};

const CROWD: usize = 16;

fn at_once<T: Send>(work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..CROWD).map(|n| scope.spawn(move || work(n))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn every_stop_gets_a_code_a_line_in_the_log_and_a_copy() {
    let repo = Scratch::repo(&[]);
    (0..CROWD).for_each(|n| repo.write(format!("note-{n}"), format!("idea {n}")));
    let codes = at_once(|n| Agent::codex(&repo).tries(&format!("rm note-{n}")).code());
    let waiting = report(&repo, &["approve", "--list"])["waiting"].as_array().unwrap().clone();
    let waiting: BTreeSet<_> = waiting.iter().map(|request| request["code"].as_str().unwrap().to_owned()).collect();
    assert_eq!((waiting.len(), &waiting), (CROWD, &codes.into_iter().collect()));
    assert_eq!(outcomes(&repo), ["stopped"; CROWD]);
    repo.sh("rm note-*");
    for n in 0..CROWD {
        repo.sh(&format!("bearing undo --last note-{n}"));
        assert_eq!(repo.read(format!("note-{n}")), format!("idea {n}"));
    }
}

#[test]
fn one_approval_lets_one_call_through() {
    let repo = Scratch::repo(&[]);
    let agent = Agent::codex(&repo);
    assert_eq!(repo.at_terminal(&["approve", &agent.tries("npm publish").code()], "y\n").status, 0);
    assert_eq!(at_once(|_| agent.tries("npm publish")).iter().filter(|said| said.decision().is_none()).count(), 1);
}

#[test]
fn every_calls_work_stays_the_agents_own() {
    let repo = Scratch::repo(&[]);
    let agent = Agent::codex(&repo);
    at_once(|n| agent.runs(&format!("echo {n} > made-{n}")));
    agent.tries("rm made-*").passes();
}

#[test]
fn all_kinds_of_event_can_arrive_together() {
    let shop = Scratch::shop(r#"printf '[[check]]\nname = "test"\nrun = "true"\n' > bearing.toml"#);
    let events = ["session-start", "prompt", "stop", "subagent-start"];
    for reply in at_once(|n| shop.hook("codex", events[n % 4], &shop.event("", json!({})))) {
        assert!(reply["systemMessage"].is_null(), "{reply}");
    }
    shop.sh("rm -r notes; bearing undo --last; test -s notes/ideas.md");
}
