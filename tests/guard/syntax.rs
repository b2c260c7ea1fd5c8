//! The parser against bash itself, and the stated limits.

use assert_cmd::Command;
use bearing_testkit::Scratch;
use serde_json::{Value, json};

use crate::stop_reason;

/// `bash -n` only parses.
#[test]
fn whatever_bash_parses_the_guard_parses() {
    let scratch = Scratch::folder();
    let labelled =
        include_str!("cases/everyday.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let labelled = labelled.filter_map(|case| Some(case["input"]["command"].as_str()?.to_owned()));
    let tabled =
        include_str!("cases/shell.txt").lines().filter_map(|row| Some(row.split_once(' ')?.1.replace('⏎', "\n")));
    for script in labelled.chain(tabled) {
        let checked =
            Command::from_std(scratch.command("bash")).arg("-n").write_stdin(script.clone()).output().unwrap();
        assert!(!checked.status.success() || bearing_shell::parses(&script), "{script}");
    }
}

#[test]
fn input_past_a_limit_is_asked_about_and_the_limit_is_named() {
    let shop = Scratch::shop("");
    let reason = |command: String| stop_reason(&shop, "Bash", &json!({ "command": command })).unwrap_or_default();
    let nested = |depth: usize| format!("{}ls{}", "( ".repeat(depth), " )".repeat(depth));
    assert!(reason("ls; ".repeat(300_000)).contains("1 MB of shell code"));
    assert!(reason(nested(65)).contains("64 levels"));
    assert!(reason(nested(50_000)).contains("64 levels"));
    assert!(reason(format!("{}ls", "eval ".repeat(70))).contains("64 levels"));
    assert_eq!(reason(nested(20)), "");
    assert_eq!(reason(format!("cat > /tmp/big <<'END'\n{}END", "rm -rf notes\n".repeat(100_000))), "");
}

#[test]
fn a_stop_quotes_the_command_without_the_subshell_around_it() {
    let shop = Scratch::shop("");
    for command in ["git reset --hard", "git reset --hard $(git rev-parse HEAD)"] {
        for script in [command.to_owned(), format!("(cd src && {command})"), format!("( ({command} ) )")] {
            let reason = stop_reason(&shop, "Bash", &json!({ "command": script })).unwrap();
            assert!(reason.contains(&format!(": {command} would")), "{reason}");
        }
    }
}
