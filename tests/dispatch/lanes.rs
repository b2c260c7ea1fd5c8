//! An Expedition's parallel worktrees.

use crate::site::{LINEUP, Site, has, plan};

#[test]
fn lanes_run_at_once_with_the_work_so_far_and_leave_nothing_behind() {
    let site = Site::expedition();
    site.act("T1", "touch ~/one; await ~/two; echo done > src/a.js; git commit -qam 'A lane may commit'");
    site.act("T2", "touch ~/two; await ~/one; echo done > src/b.js");
    site.act("T3", "grep -q done src/a.js && grep -q done src/b.js && echo done > src/c.js");
    has(site.says("run", 0), &["T1: merged 1 file", "T2: merged 1 file"]);
    has(site.seen("T2.1.command"), &[&site.lane("T2")]);
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
    assert_eq!(
        site.sh(
            "git worktree list | wc -l; git rev-list --all --count; ls .bearing/lanes; ls .git/bearing-closed-lanes"
        ),
        "1\n1"
    );
}

#[test]
fn a_lane_starts_with_uncommitted_files_and_hands_back_every_kind_of_change() {
    let site = Site::bare(LINEUP);
    site.sh("echo mine > notes.txt; rm README.md");
    let site = site.mapped("limits", &plan("Expedition")).approved();
    site.act(
        "T1",
        "[ -e notes.txt ] && [ ! -e README.md ] || exit 9; echo done > src/a.js; rm -r lib/a; echo file > lib/a",
    );
    site.act(
        "T2",
        r"echo done > src/b.js; mkdir lib/b; printf '\0\377' > 'lib/b/a b'; chmod +x lib/b/*; ln -s 'a b' lib/b/link",
    );
    site.says("run", 0);
    assert_eq!(
        site.sh("cat lib/a notes.txt; test -x 'lib/b/a b'; readlink lib/b/link; wc -c < lib/b/link"),
        "file\nmine\na b\n2"
    );
}

#[test]
fn one_job_needs_no_lanes() {
    let site = Site::expedition();
    site.says("run --jobs 1", 0);
    assert!(site.seen("T2.1.command").ends_with("/shop\n"));
}

#[test]
fn a_lane_is_bound_to_its_tasks_scope() {
    let site = Site::expedition();
    let event = r#"{"session_id":"s","cwd":"%s","tool_name":"Write","tool_input":{"file_path":"%s","content":"x"}}"#;
    let tries =
        |file| format!("printf '{event}' \"$PWD\" \"$PWD/src/{file}\" | bearing-hook-claude pre-tool > ~/{file}");
    site.act("T1", &format!("{}; {}; echo done > src/a.js", tries("a.js"), tries("b.js")));
    site.says("run", 0);
    assert_eq!(site.read("../a.js"), "");
    has(site.read("../b.js"), &["deny", "outside the scope of T1"]);
}

#[test]
fn what_a_lane_writes_outside_its_scope_never_reaches_the_checkout() {
    let site = Site::expedition();
    site.act("T1", "echo done > src/a.js; echo stray > README.md");
    site.stops("run", "owner", &["T1", "README.md changed outside its scope"]);
    has(site.seen("T1.2"), &["README.md changed outside its scope", "Undo any that are outside the scope"]);
    assert_eq!(site.sh("cat README.md src/a.js src/b.js"), "# Shop\na\ndone");
    assert_eq!(site.sh(&format!("cd {}; cat README.md src/a.js", site.lane("T1"))), "stray\ndone");
}

#[test]
fn a_crash_in_one_lane_keeps_it_and_brings_in_the_other() {
    let site = Site::expedition();
    site.act("T1.1", "await ~/seen/T2.1; echo half > lib/a/half.js; exit 1");
    site.stops("run", "host", &["T1"]);
    assert_eq!(site.states(), "IN_PROGRESS EVIDENCE_READY PROPOSED");
    site.says("run", 0);
    assert_eq!(site.read("lib/a/half.js"), "half\n");
}

#[test]
fn a_conflict_keeps_both_lanes_work_and_the_checkouts() {
    let site = Site::expedition();
    site.act("T1", "echo done by T1 > src/a.js; echo new > lib/a/new.js; echo the owner > ~/shop/src/a.js");
    site.stops("run", "conflict", &["T1", "src/a.js changed both", &site.lane("T1")]);
    assert_eq!(site.sh("cat src/a.js src/b.js; ls lib/a"), "the owner\ndone\nold.js");
    assert_eq!(site.read(format!("{}/src/a.js", site.lane("T1"))), "done by T1\n");
    site.stops("run", "conflict", &[]);

    site.sh(&format!("echo done by both | tee src/a.js > {}/src/a.js", site.lane("T1")));
    site.says("run", 0);
    assert_eq!(site.sh("cat src/a.js lib/a/new.js"), "done by both\nnew");
    assert_eq!(site.calls(), "T1 claude, T2 claude, T3 claude, review codex");
}

#[test]
fn two_lanes_that_want_one_name_are_both_kept() {
    let plan = plan("Expedition").replace("lib/a", "*/x.txt").replace("lib/b", "pkg/*/y.js");
    let site = Site::bare(LINEUP).mapped("limits", &plan).approved();
    site.act("T1", "echo done > src/a.js; mkdir pkg; echo one > pkg/x.txt");
    site.act("T2", "echo done > src/b.js; mkdir -p pkg/x.txt; echo two > pkg/x.txt/y.js");
    site.stops("run", "conflict", &["T2", "pkg/x.txt/y.js"]);
    assert_eq!(site.sh(&format!("cat pkg/x.txt {}/pkg/x.txt/y.js", site.lane("T2"))), "one\ntwo");
}

#[test]
fn an_action_that_is_stopped_in_a_lane_goes_ahead_in_the_next_run_once_approved() {
    let site = Site::expedition();
    // The command is only shown to the hook.
    let event = r#"{"session_id":"%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"npm publish"}}"#;
    let asks = format!("printf '{event}' $$ \"$PWD\" | bearing-hook-claude pre-tool");
    site.act("T1", &format!("{asks} | grep -q 'deny\\|\"ask' || echo done > src/a.js"));
    let stop = &site.json("run", 1)["stop"];
    assert_eq!(stop["kind"], "approval", "{stop}");
    let command = stop["decision"].as_str().unwrap().split('`').nth(1).unwrap();
    let screen = site.at_terminal(&command.split(' ').skip(1).collect::<Vec<_>>(), "y\n");
    assert_eq!(screen.status, 0, "{}", screen.text);
    site.says("run", 0);
}

#[test]
fn a_lane_has_the_ignored_files_that_proofs_need_and_harms_none_of_them() {
    let site = Site::bare(LINEUP);
    site.sh(r"printf 'node_modules/\n.env\ngenerated/\ndist/\n' > .gitignore; echo 1 > .env
        mkdir -p generated dist lib/node_modules/left lib/node_modules/@shop
        echo 2 > generated/api.js; echo 3 > lib/node_modules/left/index.js; touch dist/old.js
        ln -s ../../../src lib/node_modules/@shop/core");
    let site = site.mapped("limits", &plan("Expedition")).approved();
    site.act(
        "T1",
        "echo done > src/a.js; [ -e dist ] && exit 9
        cat .env generated/api.js lib/node_modules/left/index.js lib/node_modules/@shop/core/a.js > ~/found
        echo changed > .env; rm -r lib/node_modules",
    );
    site.says("run", 0);
    has(site.seen("T1.1.command"), &[&site.lane("T1")]);
    assert_eq!(site.read("../found"), "1\n2\n3\ndone\n");
    assert_eq!(site.sh("cat .env lib/node_modules/left/index.js"), "1\n3");
}

#[test]
fn a_checkout_with_a_virtualenv_gets_no_lanes() {
    for ignore in ["echo .venv > .gitignore", "echo '*' > .venv/.gitignore"] {
        let site = Site::bare(LINEUP);
        site.sh(&format!("mkdir .venv; touch .venv/pyvenv.cfg; {ignore}"));
        let site = site.mapped("limits", &plan("Expedition")).approved();
        site.says("run", 0);
        assert!(site.seen("T2.1.command").ends_with("/shop\n"));
    }
}
