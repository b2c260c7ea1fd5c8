//! Each write of the day is cut short in turn, by `kill -9` or by a full disk. Taking the step again puts all right.

use bearing_testkit::Screen;

use crate::day::{self, Step, is_reply};
use crate::site::Site;

/// Each is counted by itself. The others are the same calls on other processors.
const WRITES: [&str; 3] = ["write", "?rename,?renameat,?renameat2", "?unlink,?unlinkat"];

/// What the owner can see. A killed writer may leave its draft behind, which is litter and no loss.
const SIGHT: &str = r#"exec 2>&1
    { git status --porcelain -uall; ls .git/hooks; find ~/.gemini -type f | sort; } 2> /dev/null | grep -v '\.bearing-'
    cat notes.md docs/plans/*/*-plan.md 2> /dev/null || true
    bearing status; bearing approve --list; bearing log > /dev/null
    bearing undo --json > ~/undo; grep -q notes.md ~/undo && echo 'notes.md can be restored' || true"#;

/// `None` once there are fewer than `nth` such calls.
fn cut_short(site: &Site, step: Step, calls: &str, nth: usize, how: &str) -> Option<(Screen, String)> {
    // Threads are followed, and other programs are not.
    let strace = format!("-fy -b execve -o ../../trace -e 'trace={calls}' -e 'inject={calls}:{how}:when={nth}'");
    let got = step.take(site, &format!(r#"strace=$(command -v strace); set -- "$strace" {strace} "$@""#));
    let trace = site.read("../../trace");
    let line = trace.lines().find(|line| line.ends_with("(INJECTED)") || line.ends_with("= ?"))?;
    Some((got, line.to_owned()))
}

fn every_write_meets(how: &str, is_borne: impl Fn(Step, &Screen, &str) -> bool) {
    let (site, mut wrong, mut cuts) = (day::morning(), Vec::new(), 0);
    let wind_back = || site.sh("cd ~/..; rm -rf \"$HOME\"; cp -a before \"$HOME\"");
    for step in day::steps() {
        if let Step::Work(script) = step {
            site.sh(script);
            continue;
        }
        site.sh("cd ~/..; rm -rf before; cp -a \"$HOME\" before");
        assert!(step.went_as_usual(&step.take(&site, "")), "{step:?}");
        let usual = site.sh(SIGHT);
        for calls in WRITES {
            for nth in 1.. {
                wind_back();
                let Some((got, call)) = cut_short(&site, step, calls, nth, how) else { break };
                cuts += 1;
                if !is_borne(step, &got, &call) {
                    wrong.push(format!("{step:?} at {call}: {got:?}"));
                }
                if site.sh(SIGHT) != usual {
                    let (again, seen) = (step.take(&site, ""), site.sh(SIGHT));
                    let odd = || {
                        seen.lines()
                            .filter(|it| !usual.contains(it))
                            .chain(usual.lines().filter(|it| !seen.contains(it)))
                    };
                    wrong.extend(
                        (seen != usual)
                            .then(|| format!("{step:?} at {call}: {again:?} leaves {:?}", odd().collect::<Vec<_>>())),
                    );
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(cuts > 100, "only {cuts} writes were cut short");
    println!("{cuts} writes were cut short");
}

#[test]
#[ignore = "needs strace, and takes minutes"]
fn a_kill() {
    every_write_meets("signal=KILL", |_, got, _| got.status == -1);
}

#[test]
#[ignore = "needs strace, and takes minutes"]
fn a_full_disk() {
    every_write_meets("error=ENOSPC", |step, got @ Screen { status, text }, call| {
        let is_no_file = ["<pipe:", "<socket:", "</dev/"].iter().any(|kind| call.contains(kind));
        let names_cause = text.contains("No space left");
        is_no_file
            || step.went_as_usual(got)
            || if step.is_hook() { is_reply(*status, text) && names_cause } else { *status != 101 && names_cause }
    });
}
