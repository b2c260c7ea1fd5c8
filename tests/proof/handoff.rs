use bearing_testkit::Scratch;

use crate::support::*;

fn write(shop: &Scratch, args: &[&str]) -> String {
    json_of(shop, &[&["handoff"], args].concat())["path"].as_str().unwrap().to_owned()
}

#[test]
fn git_supplies_the_facts_and_the_agent_the_rest() {
    let shop = project(CHECK);
    shop.sh("git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main
        git commit -q --allow-empty -m 'Local work'; echo new > app.js; bearing verify");
    let leak = format!("Used {}", token());
    let note =
        shop.read(write(&shop, &["--decision", "Cents\n## Next step\n<!-- x", "--bypass", &leak, "--next", "Refunds"]));
    assert_has(&note, &["Branch `main`", "Local work", "1 commit not pushed", "`app.js`", "test passed", "- Cents"]);
    assert!(!note.contains(&token()));
    assert_eq!(standing(&shop), "passed");
    assert_has(says(&shop, &["next"], 0), &["Nothing has moved", "Next: Refunds"]);
}

#[test]
fn a_note_never_replaces_another_and_the_newest_is_read() {
    let shop = Scratch::repo(&[]);
    for number in 1..=11 {
        write(&shop, &["--next", &format!("Step {number}")]);
    }
    assert_eq!(shop.sh("ls docs/handoff | wc -l").trim(), "11");
    assert_has(says(&shop, &["next"], 0), &["Next: Step 11"]);
}

#[test]
fn next_says_where_git_has_moved() {
    let shop = project(CHECK);
    shop.write("draft.js", "draft");
    write(&shop, &["--next", "Go on"]);
    shop.sh("git switch -qc other; echo new > app.js; git add -A; git commit -qm more");
    assert_has(
        says(&shop, &["next"], 0),
        &["written on main, and this is other", "1 commit further", "since: app.js."],
    );
    shop.sh("rm -r .bearing");
    assert_has(says(&shop, &["next"], 0), &["The files differ"]);
}

#[test]
fn a_note_may_be_filled_in_by_hand_in_any_editor() {
    let shop = project(CHECK);
    assert_has(says(&shop, &["next"], 1), &["no handoff", "bearing handoff"]);
    let path = write(&shop, &[]);
    assert_has(says(&shop, &["next"], 1), &["no next step"]);
    let edited = shop.read(&path).replace("## Next step\n", "## NEXT STEPS\n\n1. Fix the\n   rounding\n2. Later\n");
    shop.write(&path, format!("\u{feff}{}", edited.replace('\n', "\r\n")));
    assert_has(says(&shop, &["next"], 0), &["Nothing has moved", "Next: Fix the rounding\n"]);
}

#[test]
fn it_works_without_a_commit_and_without_git() {
    for setup in ["git init -q", "true"] {
        let shop = Scratch::folder();
        shop.sh(&format!("{setup}; touch a.js; bearing handoff --next Start; touch b.js"));
        assert_has(says(&shop, &["next"], 0), &["since: b.js", "Next: Start"]);
    }
}
