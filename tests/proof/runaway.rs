//! Checks that hang, flood, die or leave children behind.

use std::process::Stdio;

use bearing_testkit::Scratch;

use crate::support::*;

/// Starts a child that outlives its parent and does not heed a polite request to end.
const CHILD: &str =
    "sh -c 'trap \"\" TERM; echo $$ > ../pid.new; mv ../pid.new ../pid; exec sleep 300' >/dev/null 2>&1 &
    until [ -f ../pid ]; do sleep 0.01; done";

#[track_caller]
fn assert_child_ends(shop: &Scratch) {
    // A zombie has ended: only its parent has yet to notice.
    let state = "ps -o stat= -p $(cat ../pid) | grep -v Z || true";
    eventually("the child end", || shop.sh(state).is_empty());
}

#[test]
fn a_hang_times_out_with_its_children() {
    let shop = project(&format!("[[check]]\nname = 'test'\ntimeout = '1s'\nrun = '''echo so far; {CHILD}; wait'''\n"));
    assert_has(says(&shop, &["verify"], 1), &["timed out after 1s", "so far"]);
    assert_eq!(standing(&shop), "failed");
    assert_child_ends(&shop);
}

#[test]
fn a_background_child_neither_delays_nor_outlives_a_pass() {
    let shop = running(&format!("sleep 300 & {CHILD}"));
    says(&shop, &["verify"], 0);
    assert_child_ends(&shop);
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_process_group_ends_too() {
    let shop = running(&format!("setsid {CHILD}"));
    says(&shop, &["verify"], 0);
    assert_child_ends(&shop);
}

#[test]
fn a_flood_is_stopped_and_its_log_is_bounded() {
    let shop = running("echo first; yes a line that is printed again and again and again and again and again");
    let printed = says(&shop, &["verify"], 1);
    assert_has(&printed, &["printing more than 256 MiB"]);
    let log = shop.read(".bearing/logs/test.log");
    assert!(printed.len() < 5000 && log.len() < 13 << 20 && log.starts_with("first\n") && log.contains("left out]"));
    assert_eq!(standing(&shop), "failed");
}

#[test]
fn a_killed_missing_or_self_starting_check_fails_clearly() {
    for (command, why) in [
        ("kill -9 $$", "killed by signal 9"),
        ("no-such-program", "a command was not found"),
        ("./app.js", "not executable"),
        ("read answer", "status 1"),
        ("bearing verify", "would never end"),
    ] {
        let shop = running(command);
        assert_has(says(&shop, &["verify"], 1), &[why]);
        assert_eq!(standing(&shop), "failed");
    }
}

#[test]
fn ending_bearing_ends_the_check_and_leaves_no_pass() {
    for signal in ["INT", "TERM", "HUP", "KILL"] {
        let shop = running(&format!("[ -f ../hang ] || exit 0; {CHILD}; wait"));
        says(&shop, &["verify"], 0);
        shop.write("../hang", "");
        let mut verify = shop.command("bearing");
        let verify = verify.args(["verify", "--force"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the check start", || shop.home.join("pid").exists());
        shop.sh(&format!("kill -s {signal} {}", verify.id()));
        let done = verify.wait_with_output().unwrap();
        assert!(!done.status.success());
        if ["INT", "TERM"].contains(&signal) {
            assert_has(String::from_utf8_lossy(&done.stdout), &["test was interrupted"]);
        }
        assert_child_ends(&shop);
        assert_eq!(standing(&shop), "never-run", "{signal}");
    }
}
