use crate::trip::{P1, PLAN, Trip, has};

#[test]
fn per_wave_reviews_each_wave_before_the_next() {
    let trip = Trip::approved(&PLAN.replace("at-end", "per-wave"));
    trip.finish("T1", "src/limit.js");
    trip.refuses("task start T2", &["review of T1 comes first"]);
    trip.ranger("repair-required", P1);
    trip.write("src/limit.js", "done, and reset\n");
    has(trip.ok("journey close"), &["The repair passed", "bearing task start T2"]);
    assert_eq!(trip.statuses(), ["ACCEPTANCE", "PROPOSED"]);

    trip.finish("T2", "src/app.js");
    let packet = trip.json("review packet");
    assert_eq!((packet["changes"].as_array().unwrap().len(), &packet["changes"][0]["path"]), (1, &"src/app.js".into()));
    trip.closes_only_after_a_review();
    has(trip.read(trip.file("review.html")), &["park-ranger on T1 ", "park-ranger on T2 "]);
}

#[test]
fn per_slice_reviews_tasks_of_one_wave_apart() {
    let trip = Trip::approved(&PLAN.replace("at-end", "per-slice").replace("[T1]", "[]"));
    trip.ok("task start T2");
    trip.finish("T1", "src/limit.js");
    trip.finish("T2", "src/app.js");
    trip.ranger("accept", "");
    assert_eq!(trip.statuses(), ["ACCEPTANCE", "EVIDENCE_READY"]);
    trip.closes_only_after_a_review();
}
