use bearing_journey::{Dimension, Judgement, Keyword, Priority, Report, Role};

#[test]
fn a_defect_has_a_priority_a_location_and_a_reproduction() {
    for source in [
        "- P1 src/a.js:4: The window never resets. Reproduce: wait a minute",
        "# Findings\r\n\r\n* **[p1]** `src/a.js:4` — The window never resets.\r\n  * **Reproduction:** wait a minute\r\n",
        "P1: src/a.js:4 The window never resets. repro: wait a minute",
    ] {
        let report = Report::read(Role::ParkRanger, Judgement::RepairRequired, source).unwrap();
        let [found] = &report.findings[..] else { panic!("{report:?}") };
        assert_eq!((found.priority, found.location.as_deref()), (Some(Priority::P1), Some("src/a.js:4")));
        assert_eq!(
            (found.text.as_str(), found.reproduction.as_deref()),
            ("The window never resets.", Some("wait a minute"))
        );
    }
}

#[test]
fn a_verdict_must_follow_from_its_findings() {
    use {Judgement::*, Role::*};
    for (role, verdict, source, cause) in [
        (ParkRanger, Accept, "- P0 a.js:1: Loses data. Reproduce: run it", "mean `block`"),
        (ParkRanger, Block, "- P3 a.js:1: Odd name. Reproduce: read it", "mean `accept-with-findings`"),
        (ParkRanger, RepairRequired, "", "mean `accept`"),
        (ParkRanger, RepairRequired, "- P1 a.js:1: Wrong.", "no reproduction"),
        (ParkRanger, RepairRequired, "- P1 It is wrong. Reproduce: run it", "no location"),
        (ParkRanger, Pass, "", "not a verdict of the park-ranger"),
        (Surveyor, Gaps, "", "at least one finding"),
        (Grader, Strong, "- correctness: 4", "test strength has no score"),
        (Grader, Strong, "- correctness: 5", "from 0 to 4"),
    ] {
        let refused = Report::read(role, verdict, source).unwrap_err();
        assert!(refused.cause.contains(cause), "{refused}");
    }
}

#[test]
fn the_grade_is_the_weighted_mean() {
    for (scores, grade) in [
        ([4, 4, 4, 4, 4, 2], Judgement::Weak),
        ([4, 4, 3, 3, 3, 3], Judgement::Acceptable),
        ([4, 3, 4, 3, 3, 4], Judgement::Strong),
    ] {
        let lines =
            Dimension::ALL.iter().zip(scores).map(|(dimension, score)| format!("- {dimension}: {score}/4 because\n"));
        assert_eq!(Report::read(Role::Grader, grade, &lines.collect::<String>()).unwrap().scores.len(), 6);
    }
}
