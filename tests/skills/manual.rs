//! What the skills tell an agent to do by hand has the effect that they promise.

use bearing_testkit::Scratch;
use predicates::str::contains;
use pulldown_cmark::{Event, Tag};

use crate::Page;

const CONFIG: &str = "[[check]]\nname = \"test\"\nrun = \"test -f app.js\"\n";

#[test]
fn the_handoff_example_is_resumed_by_next() {
    let close = Page::read("skills/bearing-close/SKILL.md");
    let example = close.events().skip_while(|event| !matches!(event, Event::Start(Tag::CodeBlock(_)))).nth(1);
    let Some(Event::Text(example)) = example else { panic!("the skill has no example") };
    let scratch = Scratch::repo(&[("app.js", "")]);
    scratch.sh(&example);
    scratch.bearing(&["next"]).assert().success().stdout(contains("Next: Fix the rounding"));
}

#[test]
fn a_handoff_written_by_hand_is_resumed_too() {
    let scratch = Scratch::repo(&[("docs/handoff/2026-03-04.md", "# Handoff\n\n## Next step\n\nFix the rounding\n")]);
    scratch.bearing(&["next"]).assert().success().stdout(contains("Next: Fix the rounding"));
}

#[test]
fn check_applies_the_commit_and_push_gates_without_hooks() {
    let scratch = Scratch::repo(&[("bearing.toml", CONFIG), ("app.js", ""), ("src/auth/login.js", "")]);
    scratch.sh("git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main");
    scratch.sh("git switch -qc work; git push -qu origin work; echo 1 > src/auth/login.js; git commit -qam login");
    scratch.write("key.js", format!("const token = 'ghp_{}';\n", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"));
    scratch.sh("git add key.js");
    scratch.bearing(&["check", "--", "git", "commit"]).assert().code(1).stdout(contains("secret.commit"));
    scratch.bearing(&["check", "--", "git", "push"]).assert().code(1).stdout(contains("journey.hot-path"));
}
