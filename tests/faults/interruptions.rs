//! Each kind of write in each step is cut short, by `kill -9` or by a full disk. Taking the step again puts all right.

use std::collections::{BTreeSet, HashMap};

use bearing_testkit::Screen;

use crate::day::{self, Step, is_reply};
use crate::site::Site;

/// Not every processor has those with a `?`.
const WRITES: &str = "write,?rename,?renameat,?renameat2,?unlink,?unlinkat";

/// What the owner can see.
const SIGHT: &str = r#"exec 2>&1
    { git status --porcelain -uall; ls .git/hooks; find ~/.gemini -type f | sort; } 2> /dev/null
    cat notes.md docs/plans/*/*-plan.md 2> /dev/null || true
    { bearing status; bearing approve --list; } | sed -E 's/[0-9-]{10} [0-9:]{5}//'; bearing log > /dev/null
    bearing undo --json > ~/undo; grep -q notes.md ~/undo && echo 'notes.md can be restored' || true"#;

/// Takes the step under strace, and returns the trace too. Threads are followed, and other programs are not.
fn traced(site: &Site, step: Step, options: &str) -> (Screen, String) {
    let launcher = format!(r#"set -- "$(command -v strace)" -fy -b execve -o ../../trace {options} "$@""#);
    (step.take(site, &launcher), site.read("../../trace"))
}

/// The first call on each kind of file, with its number among its thread's calls of that name, as strace counts.
fn kinds_of_write(trace: &str) -> BTreeSet<(&str, usize)> {
    let (mut counts, mut firsts) = (HashMap::new(), HashMap::new());
    for (start, arguments) in trace.lines().filter_map(|line| line.split_once('(')) {
        let [thread, call] = *start.split_whitespace().collect::<Vec<_>>() else { continue };
        let nth = counts.entry((thread, call)).and_modify(|count| *count += 1).or_insert(1);
        let file = if call == "write" { arguments.split('>').next() } else { arguments.rsplit('"').nth(1) };
        // Numbers, hashes and the names of drafts differ within a kind.
        let kind = file.unwrap().split(".bearing-").next().unwrap().replace(|it: char| it.is_ascii_hexdigit(), "");
        firsts.entry((call, kind)).or_insert((call, *nth));
    }
    firsts.into_values().collect()
}

fn every_write_meets(how: &str, is_borne: impl Fn(Step, &Screen, &str) -> bool) {
    let (site, mut wrong, mut cuts) = (day::morning(), Vec::new(), 0);
    let keep = |copy: &str| site.sh(&format!("cd ~/..; rm -rf {copy}; cp -a \"$HOME\" {copy}"));
    let go_to = |copy: &str| site.sh(&format!("cd ~/..; rm -rf \"$HOME\"; cp -a {copy} \"$HOME\""));
    for step in day::steps() {
        if let Step::Work(script) = step {
            site.sh(script);
            continue;
        }
        keep("before");
        let (got, whole) = traced(&site, step, &format!("-e 'trace={WRITES}'"));
        assert!(step.went_as_usual(&got), "{step:?}: {got:?}");
        keep("after");
        let usual = site.sh(SIGHT);
        for (call, nth) in kinds_of_write(&whole) {
            go_to("before");
            let (got, trace) = traced(&site, step, &format!("-e trace={call} -e inject={call}:{how}:when={nth}"));
            // Each thread has its own count, so there may be several.
            let cut: String = trace.lines().filter(|it| it.ends_with("(INJECTED)") || it.ends_with("= ?")).collect();
            if cut.is_empty() {
                continue;
            }
            if got.status == -1 {
                // A killed writer cannot remove its draft.
                site.sh("find ~ -name '.bearing-*' -type f -delete");
            }
            cuts += 1;
            if !is_borne(step, &got, &cut) {
                wrong.push(format!("{step:?} at {cut}: {got:?}"));
            }
            if site.sh(SIGHT) != usual {
                let (again, seen) = (step.take(&site, ""), site.sh(SIGHT));
                let lines = |sight| str::lines(sight).collect::<BTreeSet<_>>();
                let odd = &lines(&seen) ^ &lines(&usual);
                wrong.extend((seen != usual).then(|| format!("{step:?} at {cut}: {again:?} leaves {odd:?}")));
            }
        }
        go_to("after");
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
