//! Hosts that fail, and who is started instead.

use crate::site::{LINEUP, Site, has};

const WITH_FALLBACK: &str = "| Crewmate | claude | | | codex | small | max |\n| Park Ranger | codex | | | | | |";
const NO_QUOTA: &str = r#"echo '{"type":"result","is_error":true,"result":"Usage limit reached"}'; exit 1"#;

#[test]
fn a_failing_host_is_a_clear_stop_that_loses_nothing_and_starts_no_fallback() {
    let failures = [
        ("echo 'heap is full' >&2; exit 3", "exited with status 3: heap is full"),
        ("kill -s SEGV $$", "was killed by signal 11"),
        (r"printf '\377<html>{\n'; exit 0", "printed no answer, only: \u{fffd}<html>{"),
        ("exit 0", "printed no answer"),
        ("yes", "was stopped after printing more than 256 MiB"),
        (r#"echo '{"type":"result","is_error":true,"result":"Too long"}'; exit 0"#, "gave up: Too long"),
    ];
    let site = Site::explorer(WITH_FALLBACK);
    for (call, (script, why)) in (1..).zip(failures) {
        site.act(&format!("T1.{call}"), &format!("echo half >> src/a.js; {script}"));
        site.stops("run", "host", &["T1", why, &format!(".bearing/logs/run.T1.{call}.log")]);
        assert_eq!(
            (site.read("src/a.js").lines().count(), site.states()),
            (call + 1, "IN_PROGRESS PROPOSED PROPOSED".into())
        );
    }
    has(site.read(".bearing/logs/run.T1.1.log"), &["heap is full"]);
    assert!(!site.calls().contains("codex"));
    site.says("run", 0);
    has(site.seen("T1.7"), &["cut short"]);
}

#[test]
fn a_host_that_hangs_is_ended_with_all_that_it_started() {
    let site = Site::explorer(LINEUP);
    site.act("T1", "echo half > src/a.js; hang");
    site.stops("run --timeout 5s", "host", &["claude was still running after 5s", "--timeout"]);
    site.has_no_strays();
    assert_eq!(site.read("src/a.js"), "half\n");
}

#[test]
fn work_without_hooks_does_not_count() {
    let site = Site::explorer(LINEUP);
    site.write("../no-hooks", "");
    // Another session's hook is no sign of this one's.
    site.act("T1.1", r#"echo done > src/a.js; (unset BEARING_DISPATCH; printf '{"session_id":"s","cwd":"%s"}' "$PWD" | bearing-hook-claude session-start >&2)"#);
    site.stops("run", "unguarded", &["claude ran without Bearing's hooks", "bearing doctor claude"]);
    assert_eq!((site.read("src/a.js"), site.states()), ("done\n".into(), "IN_PROGRESS PROPOSED PROPOSED".into()));

    site.act(
        "T1.2",
        r#"setsid sleep 600 >&2 & echo $! > ~/pids; echo '{"type":"tool_use"}'; sleep 100; touch ~/went-on"#,
    );
    site.stops("run", "unguarded", &[]);
    site.has_no_strays();
    assert!(!site.home.join("went-on").exists());
}

#[test]
fn the_fallback_starts_when_the_primary_is_missing_or_out_of_quota() {
    let site = Site::explorer(WITH_FALLBACK);
    site.act("T1.1", NO_QUOTA);
    site.act("T2", "echo done > src/b.js; rm ~/bin/claude");
    has(
        site.says("run", 0),
        &["claude is unavailable: Usage limit reached", "claude is not on the PATH", "the fallback"],
    );
    assert_eq!(site.calls(), "T1 claude, T1 codex, T2 claude, T3 codex, review codex");
    has(site.seen("T1.2.command"), &["--model small", "model_reasoning_effort=\"xhigh\"", "workspace-write"]);
    assert!(!site.seen("T1.1.command").contains("--model"));
}

#[test]
fn with_neither_the_owner_decides() {
    let site = Site::explorer("| Crewmate | gemini | | | claude | | |\n| Park Ranger | codex | | | | | |");
    site.act("T1", NO_QUOTA);
    site.stops(
        "run --host codex",
        "unavailable",
        &["gemini is not on the PATH, and the fallback claude is unavailable"],
    );
    assert_eq!(site.calls(), "T1 claude");
}

#[test]
fn reasoning_is_never_rounded_up() {
    let site = Site::explorer("");
    site.stops("run --host claude --reasoning minimal", "unavailable", &["no reasoning level as low as `minimal`"]);
    assert_eq!(site.calls(), "");
}

#[test]
fn bearing_chooses_no_host_and_says_so_before_anything_is_spent() {
    let site = Site::explorer("| Crewmate | claude | | | | | |");
    site.stops("run", "lineup", &["no lineup names a host for the Park Ranger", "--host"]);
    site.stops("run --host cursor", "lineup", &["cannot start a host named `cursor`", "claude, codex"]);
    assert_eq!(site.calls(), "");
    site.says("run --host Codex", 0);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
}

#[test]
fn a_secret_that_a_host_prints_is_kept_nowhere() {
    let site = Site::explorer(LINEUP);
    let secret = format!("ghp_{}", "aB3dE5gH7".repeat(4));
    site.act("T1.1", &format!("answer='I used {secret}'"));
    site.act("T1.2", &format!("echo {secret}; echo bad {secret} >&2; exit 1"));
    assert!(!site.says("run", 1).contains(&secret));
    assert_eq!(site.sh(&format!("grep -rl {secret} .. --exclude-dir=acts || true")), "");
}
