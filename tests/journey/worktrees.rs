//! What a driver such as `bearing run` uses: a task bound to a worktree, and a dispatched verdict.

use bearing_app::Context;
use bearing_app::journey::review::{self, Subject};
use bearing_app::journey::worktree;
use bearing_app::verify::Progress;
use bearing_journey::{Judgement, Next};
use bearing_workspace::Dirs;
use serde_json::json;

use crate::trip::{PLAN, Trip, has};

fn context(trip: &Trip) -> Context {
    Context::at(trip.repo.clone(), Dirs::usual(trip.home.clone()))
}

#[test]
fn a_bound_worktree_has_only_its_tasks_scope() {
    let trip = Trip::approved(&PLAN.replace("[T1]", "[]"));
    let (cx, lane) = (context(&trip), trip.home.join("lane"));
    trip.sh("git worktree add -q ../lane; bearing task start T1; bearing task start T2");
    worktree::bind(&cx, "T1", &lane).unwrap();
    let tries = |file: &str| {
        let mut call = trip.author().call("Write", json!({ "file_path": lane.join(file), "content": "x" }));
        call["cwd"] = lane.to_str().into();
        trip.author().before(&call)
    };
    tries("src/limit.js").passes();
    assert!(bearing_app::journey::everywhere(&cx.dirs).iter().map(|open| &open.project).eq([&cx.project]));
    has(tries("src/app.js").is("deny"), &["outside the scope of T1"]);
    has(trip.sh("cd ../lane; ! bearing task done T1 2>&1"), &["only works on T1"]);

    trip.sh("cd ../lane; echo done > src/limit.js; echo x >> src/app.js");
    let judged = worktree::judge(&cx, &lane, &mut |_: Progress<'_>| {}).unwrap();
    assert_eq!((judged.passed, judged.outside_scope), (false, vec!["src/app.js".to_owned()]));
    assert_eq!(trip.statuses(), ["CORRECTION_REQUIRED", "IN_PROGRESS"]);
    tries("src/limit.js").is("deny");

    trip.sh("git -C ../lane checkout -q src/app.js; bearing task start T1 --why stray");
    let judged = worktree::judge(&cx, &lane, &mut |_: Progress<'_>| {}).unwrap();
    assert!(judged.passed && judged.files.keys().eq(["src/limit.js"]));
    trip.sh("cp ../lane/src/limit.js src; bearing task done T1");
    worktree::unbind(&cx, &lane).unwrap();
    tries("src/app.js").passes();
}

#[test]
fn a_dispatched_verdict_counts_unless_the_reviewer_changed_the_files() {
    let trip = Trip::built(PLAN);
    let cx = context(&trip);
    let packet = review::packet(&cx, &Subject::default()).unwrap();
    trip.write("src/app.js", "done, by the reviewer\n");
    assert!(review::submit_dispatched(&cx, &packet, Judgement::Accept, "").is_err());
    trip.write("src/app.js", "done\n");
    let submitted = review::submit_dispatched(&cx, &packet, Judgement::Accept, "").unwrap();
    assert_eq!((submitted.counts, submitted.journey.unwrap().next), (true, Next::Close));
}
