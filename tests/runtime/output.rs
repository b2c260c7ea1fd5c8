//! Whatever a command prints is masked, and nothing else about it changes.

use bearing_testkit::Scratch;
use serde_json::Value;

#[test]
fn results_notes_and_errors_are_masked() {
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    let scratch = Scratch::repo(&[("bearing.toml", &format!("[[check]]\nname = 'test'\nrun = 'true {token}'\n"))]);
    scratch.sh("bearing journey new limits");
    let export = format!("journey export --out ../{token}");
    for command in [&export, "verify", &format!("verify {token}"), &format!("journey resume {token}")] {
        let said = scratch.sh(&format!("CLICOLOR_FORCE=1 bearing {command} 2>&1 || true"));
        assert!(said.contains("[masked]") && !said.contains(&token), "{command}: {said}");
    }
    let written: Value = serde_json::from_str(&scratch.sh(&format!("rm ../{token}; bearing {export} --json"))).unwrap();
    assert_eq!(written["file"], "../[masked]");
}

#[test]
fn a_question_to_the_owner_and_a_line_that_is_cut_short_are_masked() {
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    let scratch = Scratch::repo(&[("bearing.toml", &format!("[areas]\nexcept = ['{token}/**']\n"))]);
    let asked = scratch.at_terminal(&["approve"], "n\n").text;
    assert!(asked.contains("[y/N]") && !asked.contains("ghp_aB3"), "{asked}");
    scratch.write("bearing.toml", "");
    let plan = format!("# Limits\n- journey: {} {token}\n", "x".repeat(265));
    scratch.sh("bearing journey new limits");
    scratch.write(scratch.sh("ls docs/plans/*/*-plan.md"), plan);
    let said = scratch.sh("bearing journey map 2>&1 || true");
    assert!(said.contains("xxx") && !said.contains("ghp_a"), "{said}");
}

#[test]
fn bearings_own_text_is_not_taken_for_a_secret() {
    let scratch = Scratch::repo(&[]);
    let completions = ["bash", "zsh", "fish", "elvish", "powershell"].map(|shell| format!("completions {shell}"));
    for command in completions.iter().map(String::as_str).chain(["rules", "status", "doctor"]) {
        for json in ["", "--json"] {
            let said = scratch.sh(&format!("bearing {command} {json} || true"));
            assert!(!said.is_empty(), "{command} {json}");
            assert_eq!(
                said.lines().find(|line| line.contains("[masked]")).map(|it| it.len()),
                None,
                "{command} {json}"
            );
        }
    }
}
