//! Commands that are killed, and commands that run at once.

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use bearing_journey::records::{self, JourneyRecord, Sealed};
use bearing_testkit::binaries;

use crate::trip::{PLAN, Trip};

/// Every record is whole and sealed, and the ledger's chain holds.
fn assert_readable(trip: &Trip) -> JourneyRecord {
    for name in records::RECORDS {
        assert!(records::is_sealed(trip.read(trip.file(name)).as_bytes()), "{name}");
    }
    let Sealed { record, .. }: Sealed<JourneyRecord> = serde_json::from_value(trip.record(records::JOURNEY)).unwrap();
    assert!(record.ledger.is_intact());
    record
}

fn spawn(trip: &Trip, command: &str) -> std::process::Child {
    let mut bearing = trip.command(binaries().join("bearing"));
    bearing.args(command.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_command_killed_at_any_moment_can_be_run_again() {
    let trip = Trip::approved(&PLAN.replace("park-ranger", "none"));
    for (command, file, after) in [
        ("task start T1", None, ["IN_PROGRESS", "PROPOSED"]),
        ("task done T1", Some("src/limit.js"), ["EVIDENCE_READY", "PROPOSED"]),
        ("task start T2", None, ["EVIDENCE_READY", "IN_PROGRESS"]),
        ("task done T2", Some("src/app.js"), ["EVIDENCE_READY", "EVIDENCE_READY"]),
        ("journey close", None, ["COMPLETE", "COMPLETE"]),
    ] {
        file.inspect(|file| trip.write(file, "done\n"));
        trip.sh("rm -rf ../before; cp -R docs ../before");
        let started = Instant::now();
        trip.ok(command);
        let whole = started.elapsed().max(Duration::from_millis(1));
        for twelfth in 1..=12 {
            trip.sh("rm -rf docs .bearing/closed; cp -R ../before docs");
            let mut child = spawn(&trip, command);
            thread::sleep(whole * twelfth / 12);
            child.kill().and_then(|()| child.wait()).unwrap();
            assert_readable(&trip);
            // It is refused if the first run got far enough.
            spawn(&trip, command).wait().unwrap();
            assert_eq!(trip.statuses(), after, "{command}, killed at {twelfth}/12");
            assert!(!assert_readable(&trip).writing);
        }
    }
}

/// The gaps between a command's writes are too short for a timed kill to be sure of hitting them.
#[test]
fn each_gap_between_two_writes_heals() {
    let trip = Trip::working();
    trip.says("task done T1", 1);
    let behind = trip.read(trip.plan());
    trip.ok("task start T1 --why typo");
    let record = JourneyRecord { writing: true, ..assert_readable(&trip) };
    trip.write(trip.file(records::JOURNEY), records::sealed(&record).unwrap());
    trip.write(trip.plan(), behind);
    trip.ok("journey resume");
    assert_eq!(trip.statuses(), ["IN_PROGRESS", "PROPOSED"], "a plan that lags is not a hand edit");
    assert_eq!(assert_readable(&trip).ledger, record.ledger);

    // The owner's command writes the state folder first.
    let trip = Trip::drafted(PLAN);
    trip.ok("journey map");
    trip.sh("cp -R docs ../before");
    trip.owner("approve");
    trip.sh("rm -r docs; cp -R ../before docs");
    trip.ok("task start T1");
    assert!(trip.record("authority.json")["approval"].is_object());
}

#[test]
fn commands_that_run_at_once_lose_nothing_and_repeat_nothing() {
    let trip = Trip::approved(&PLAN.replace("[T1]", "[]"));
    let at_once = |commands: &[String]| {
        let children: Vec<_> = commands.iter().map(|command| spawn(&trip, command)).collect();
        children.into_iter().map(|mut child| child.wait().unwrap()).filter(|status| status.success()).count()
    };
    let decisions = (0..6).map(|n| format!("journey decide choice-{n}"));
    assert_eq!(at_once(&decisions.chain(["task start T1".into(), "task start T2".into()]).collect::<Vec<_>>()), 8);
    trip.sh("echo done > src/limit.js; echo done > src/app.js");
    assert_eq!(at_once(&["T1", "T2", "T1", "T2"].map(|task| format!("task done {task}"))), 2);
    assert_eq!(at_once(&vec!["review submit --role park-ranger --verdict accept".to_owned(); 3]), 1);
    assert_readable(&trip);
    assert_eq!(trip.read(trip.file(records::JOURNEY)).matches("choice-").count(), 6);

    let fresh = Trip::unopened();
    let children = ["one", "two", "three"].map(|topic| spawn(&fresh, &format!("journey new {topic}")));
    assert_eq!(children.map(|mut child| child.wait().unwrap()).iter().filter(|status| status.success()).count(), 1);
    assert_eq!(fs::read_dir(fresh.repo.join("docs/plans")).unwrap().count(), 1);
}

#[test]
fn a_rerun_that_is_refused_still_finishes_the_writing() {
    let trip = Trip::working();
    trip.write("src/limit.js", "done\n");
    let behind = trip.read(trip.plan());
    trip.ok("task done T1");
    let record = assert_readable(&trip);
    let cut_short = JourneyRecord { writing: true, ..assert_readable(&trip) };
    trip.write(trip.file(records::JOURNEY), records::sealed(&cut_short).unwrap());
    trip.write(trip.plan(), behind);
    trip.says("task done T1", 1);
    assert_eq!(trip.statuses(), ["EVIDENCE_READY", "PROPOSED"]);
    let healed = assert_readable(&trip);
    assert_eq!((healed.writing, healed.ledger), (false, record.ledger));
}
