//! The catalogue tests itself.

use bearing_catalogue::rules;
use bearing_testkit::Scratch;
use serde_json::Value;

use crate::stops;

fn broken_rules(shop: &Scratch, command: &str) -> Vec<String> {
    let report = shop.bearing(&["check", "--json", "--", command]).output().unwrap().stdout;
    let report: Value = serde_json::from_slice(&report).unwrap();
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_rule_stops_its_examples_and_passes_its_lookalikes_and_its_own_advice() {
    let shop = Scratch::shop("bearing init");
    let mut wrong = Vec::new();
    for rule in rules::ALL {
        for command in rule.stops.lines() {
            let broken = broken_rules(&shop, command);
            if !broken.iter().any(|id| id == rule.id) {
                wrong.push(format!("{} should stop `{command}`, which breaks {broken:?}", rule.id));
            }
        }
        for command in rule.passes.lines().chain(rule.safer.split('`').skip(1).step_by(2)) {
            let broken = broken_rules(&shop, command);
            if broken.iter().any(|id| id == rule.id) || stops(&shop, command) {
                wrong.push(format!("{} should pass `{command}`, which breaks {broken:?}", rule.id));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
