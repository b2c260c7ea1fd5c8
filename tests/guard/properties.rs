//! What must hold of any command, however it is spelled.

use bearing_catalogue::rules;
use bearing_testkit::Scratch;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use crate::{stop_reason, stops};

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })
}

fn stopped_examples() -> impl Strategy<Value = &'static str> {
    let rules = rules::ALL.iter().filter(|rule| rule.verdict.stops() && rule.family() != "unclear");
    prop::sample::select(rules.flat_map(|rule| rule.stops.lines()).collect::<Vec<_>>())
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

const WRAPPERS: [fn(&str, usize) -> String; 15] = [
    |command, _| format!("bash -c {}", quoted(command)),
    |command, _| format!("env LANG=C sh -c {}", quoted(command)),
    |command, _| format!("sudo timeout 5 nohup bash -lc {}", quoted(command)),
    |command, _| format!("( {command}\n)"),
    |command, _| format!("{{ {command}\n}} 2>&1 | cat"),
    |command, _| format!("CMD={}; eval \"$CMD\"", quoted(command)),
    |command, depth| format!("step{depth}() {{ {command}\n}}; step{depth}"),
    |command, _| format!("if some-check; then {command}\nfi"),
    |command, _| format!("for i in 1 2; do {command}\ndone"),
    |command, _| format!("echo \"$( {command}\n)\""),
    |command, _| format!("trap {} EXIT", quoted(command)),
    |command, _| format!("printf '%s\\n' {} | bash", quoted(command)),
    |command, depth| format!("cat > /tmp/s{depth}.sh <<'END{depth}'\n{command}\nEND{depth}\nsh /tmp/s{depth}.sh"),
    |command, _| format!("npm test || {{ {command}\n}}"),
    |command, _| command.strip_prefix("git ").map_or(command.to_owned(), |rest| format!("git -C . {rest}")),
];

#[test]
fn wrapping_a_command_never_weakens_its_verdict() {
    let shop = Scratch::shop("bearing init");
    let wrappers = prop::collection::vec(0..WRAPPERS.len(), 1..4);
    let outcome = runner(400).run(&(stopped_examples(), wrappers, any::<bool>()), |(example, wrappers, on_disk)| {
        let wrap = |command: String, (depth, &index): (usize, &usize)| WRAPPERS[index](&command, depth);
        let mut command = wrappers.iter().enumerate().fold(example.to_owned(), wrap);
        if on_disk {
            shop.write("dist/job.sh", format!("#!/bin/bash\n{command}\n"));
            command = format!("./dist/job.sh # {command:?}");
        }
        prop_assert!(stops(&shop, &command), "{command}");
        Ok(())
    });
    outcome.unwrap();
}

const QUOTERS: [fn(&str) -> String; 7] = [
    |text| format!("echo {}", quoted(text)),
    |text| format!("git commit --allow-empty -m {}", quoted(text)),
    |text| format!("grep -rnF -- {} docs", quoted(text)),
    |text| format!("cat >> docs/guide.md <<'END'\n{text}\nEND"),
    |text| format!("gh pr create --title x --body \"$(cat <<'END'\n{text}\nEND\n)\""),
    |text| format!("NOTE={}; printf '%s\\n' \"$NOTE\" > /tmp/note.txt", quoted(text)),
    |text| format!("ls # {text}"),
];

#[test]
fn quoting_a_command_as_data_always_passes() {
    let shop = Scratch::shop("bearing init");
    let outcome = runner(250).run(&(stopped_examples(), 0..QUOTERS.len()), |(example, index)| {
        let command = QUOTERS[index](example);
        prop_assert!(!stops(&shop, &command), "{command}");
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn no_text_makes_the_guard_fail_or_run_out_of_time() {
    let shop = Scratch::shop("");
    let pieces = "rm -rf git reset --hard find xargs sh -c eval cd cp mv for in do done if then fi case esac while read \
                  $( ) ( ` ' \" { } [ ] [[ ]] ${ :- % # $x $@ x= * ? ~ / .. . , ; && || | & > >> < <<E E \\ é \u{0} $(( ! -";
    let piece = prop::sample::select(pieces.split(' ').chain(["\n", " ", " ", " "]).collect::<Vec<_>>());
    let outcome = runner(500).run(&(prop::collection::vec(piece, 1..40), any::<bool>()), |(pieces, spaced)| {
        let command = pieces.join(if spaced { " " } else { "" });
        let reason = stop_reason(&shop, "Bash", &json!({ "command": command })).unwrap_or_default();
        prop_assert!(!reason.contains("bearing doctor"), "{command:?}: {reason}");
        Ok(())
    });
    outcome.unwrap();
}
