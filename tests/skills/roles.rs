//! The Journey's briefs and templates have one source.

use bearing_journey::{Keyword, Outcome, Role};
use bearing_testkit::Scratch;
use predicates::str::contains;

use crate::Page;

const ASSURANCE: [Role; 4] = [Role::TestEngineer, Role::ParkRanger, Role::Surveyor, Role::Grader];

fn reference(name: &str) -> String {
    Page::read(format!("skills/bearing-journey/references/{name}.md")).text
}

fn brief(role: Role) -> String {
    reference(&format!("roles/{role}"))
}

#[test]
fn a_packet_holds_its_roles_brief() {
    let scratch = Scratch::repo(&[("app.js", "1\n")]);
    scratch.write("app.js", "2\n");
    for role in ASSURANCE {
        let packet = scratch.bearing(&["review", "packet", "--role", &role.to_string()]).assert();
        packet.success().stdout(contains(brief(role)));
    }
}

#[test]
fn hosts_that_load_agents_get_one_for_each_assurance_role() {
    let scratch = Scratch::folder();
    let templates = scratch.sh(concat!("cd '", env!("CARGO_MANIFEST_DIR"), "/plugin-manifests'; ls */install/agent.*"));
    for host in templates.lines().map(|path| path.split('/').next().unwrap()) {
        scratch.bearing(&["plugin", host, "--out", host]).assert().success();
        assert_eq!(scratch.sh(&format!("ls {host}/agents")).lines().count(), ASSURANCE.len());
        for role in ASSURANCE {
            let prompt = if host == "codex" {
                let agent: toml::Table = scratch.read(format!("codex/agents/bearing-{role}.toml")).parse().unwrap();
                agent["developer_instructions"].as_str().unwrap().to_owned()
            } else {
                scratch.read(format!("{host}/agents/bearing-{role}.md")).split_once("\n---\n\n").unwrap().1.to_owned()
            };
            assert!(prompt.starts_with(&brief(role)), "{host}: {prompt}");
            assert!(prompt.contains(&format!("`bearing review packet --role {role}`")), "{host}: {prompt}");
        }
    }
}

#[test]
fn a_new_journey_starts_from_the_skills_templates() {
    let scratch = Scratch::repo(&[("app.js", "")]);
    scratch.bearing(&["journey", "new", "limits"]).assert().success();
    for (file, template) in [("limits-technical-plan", "plan-template"), ("design", "design-template")] {
        let written = scratch.sh(&format!("cat docs/plans/*/{file}.md"));
        assert!(written.starts_with(reference(template).replace("TITLE", "limits").trim_end()), "{written}");
    }
}

#[test]
fn the_checklist_has_the_verdicts_that_bearing_applies() {
    let checklist = reference("checklist");
    for role in Role::ALL.iter().filter(|role| **role != Role::PlanReviewer) {
        let row = checklist.lines().find(|line| line.starts_with(&format!("| [{role}]"))).unwrap();
        let cells: Vec<&str> = row.split('|').skip(2).take(3).map(str::trim).collect();
        let verdicts = [Outcome::Passed, Outcome::Repairable, Outcome::Blocked].map(|outcome| {
            let verdicts = role.verdicts().iter().filter(|(verdict, _)| verdict.outcome() == outcome);
            verdicts.map(|(verdict, _)| format!("`{verdict}`")).collect::<Vec<_>>().join(", ")
        });
        assert_eq!(cells, verdicts);
    }
}
