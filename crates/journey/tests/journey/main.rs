#![allow(clippy::unwrap_used, clippy::panic, clippy::indexing_slicing)]

mod findings;
mod grammar;
mod lineup;
mod random;

const PLAN: &str = include_str!("../../../../examples/rate-limiting/plan/rate-limiting-technical-plan.md");
const DESIGN: &str = include_str!("../../../../examples/rate-limiting/plan/design.md");

#[test]
fn schemas_match_the_types() {
    for record in bearing_journey::records::RECORDS {
        let schema = bearing_journey::records::schema(record).unwrap();
        let path = format!("schemas/{}", record.replace(".json", ".schema.json"));
        bearing_testkit::assert_generated(&path, &(serde_json::to_string_pretty(&schema).unwrap() + "\n"));
    }
}
