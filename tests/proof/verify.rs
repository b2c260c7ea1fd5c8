use std::fs;
use std::process::Stdio;

use bearing_testkit::Scratch;

use crate::support::*;

fn runs(scratch: &Scratch) -> usize {
    scratch.read("../runs").lines().count()
}

#[test]
fn a_fresh_pass_is_not_run_again_unless_forced() {
    let shop = project(CHECK);
    assert_eq!(standing(&shop), "never-run");
    assert_has(says(&shop, &["verify"], 0), &["test passed", "| looked", ".bearing/logs/test.log"]);
    assert_has(says(&shop, &["verify"], 0), &["passed earlier"]);
    assert_eq!(runs(&shop), 1);
    says(&shop, &["verify", "--force"], 0);
    assert_eq!(runs(&shop), 2);
    assert_eq!(shop.read(".bearing/logs/test.log"), "looked\n");
    assert_eq!(shop.sh("git status --porcelain"), "");
}

#[test]
fn a_failure_is_recorded_and_always_run_again() {
    let shop = project(CHECK);
    shop.write("app.js", "bug");
    assert_has(says(&shop, &["verify"], 1), &["test failed (exited with status 1)"]);
    assert_has(says(&shop, &["closeout"], 1), &["failing"]);
    says(&shop, &["verify"], 1);
    assert_eq!(runs(&shop), 2);
}

#[test]
fn a_receipt_survives_bookkeeping_and_dies_with_the_content() {
    let shop = project(CHECK);
    shop.sh("git init -q ../lib; (cd ../lib; echo 1 > x.js; git add .; git commit -qm lib)
        git -c protocol.file.allow=always submodule add -q ../lib lib");
    for change in ["printf x >> app.js", "touch new.js", "chmod +x app.js", "echo 2 > lib/x.js"] {
        says(&shop, &["verify"], 0);
        shop.sh("git add -A; git commit -qm work; touch app.js");
        says(&shop, &["closeout"], 0);
        shop.sh(change);
        assert_eq!(standing(&shop), "stale", "{change}");
    }
}

#[test]
fn a_receipt_holds_only_for_its_definition_platform_and_version() {
    let scoped = format!("{CHECK}paths = ['app.js']\n");
    for (file, from, to) in [
        ("bearing.toml", "looked", "seen"),
        (".bearing/receipts/test.json", "\"platform\":\"", "\"platform\":\"other-"),
        (".bearing/receipts/test.json", "\"bearing\":\"", "\"bearing\":\"9"),
    ] {
        let shop = project(&scoped);
        says(&shop, &["verify"], 0);
        shop.write("other.js", "outside its paths");
        assert_eq!(standing(&shop), "passed");
        shop.write(file, shop.read(file).replace(from, to));
        assert_eq!(standing(&shop), "stale", "{to}");
    }
}

#[test]
fn it_works_in_worktrees_subfolders_and_without_a_commit_or_git() {
    for (setup, place) in [
        ("git worktree add -q ../other", "../other"),
        ("mkdir -p a/b", "a/b"),
        ("rm -rf .git; git init -q", "."),
        ("rm -rf .git; mkdir a", "a"),
    ] {
        let shop = project(CHECK);
        shop.sh(&format!("{setup}; cd {place}; bearing verify; bearing closeout; touch new.js"));
        shop.bearing(&["closeout"]).current_dir(shop.repo.join(place)).assert().code(1);
    }
}

#[test]
fn nothing_is_written_to_git_or_the_home_folder() {
    let shop = project(CHECK);
    shop.write("app.js", "new\r\n");
    let listing = "find .git -type f -exec cksum {} + | sort; ls -A .. | grep -v runs";
    let before = shop.sh(listing);
    says(&shop, &["verify"], 0);
    assert_eq!(shop.sh(listing), before);
}

#[test]
fn files_that_change_during_a_run_make_it_stale_even_if_they_change_back() {
    let shop = running("echo x >> app.js");
    assert_has(says(&shop, &["verify"], 1), &["stale (app.js changed while it ran)"]);
    shop.sh("git checkout -q app.js");
    assert_eq!(standing(&shop), "stale");
}

#[test]
fn a_first_runs_lock_file_and_build_output_do_not() {
    let build = "[[check]]\nname = 'build'\nrun = 'mkdir -p target; date > target/out; touch Cargo.lock'\n";
    let shop = project(&format!("{CHECK}{build}"));
    says(&shop, &["verify"], 0);
    shop.write("Cargo.lock", "edited");
    assert_eq!(standing(&shop), "stale");
}

#[test]
fn names_choose_checks_and_any_name_is_safe() {
    let shop = project(&format!("{CHECK}[[check]]\nname = '../Lint all'\nrun = 'exit 3'\n"));
    says(&shop, &["verify", "test"], 0);
    assert_has(says(&shop, &["verify", "../Lint all"], 1), &["status 3", ".bearing/logs/intall+"]);
    assert_has(says(&shop, &["verify", "tset"], 2), &["no check is named `tset`", "test, ../Lint all"]);
}

#[test]
fn no_checks_means_not_verified() {
    assert_has(says(&project(""), &["verify"], 2), &["not verified", "[[check]]"]);
    assert_has(says(&project(""), &["closeout"], 2), &["not verified"]);
    assert_has(says(&Scratch::repo(&[]), &["verify"], 2), &["bearing init"]);
    assert_has(says(&project("[[check]]\nname = 'a'\nrnu = 'b'"), &["verify"], 2), &["line 3", "`run`"]);
}

#[test]
fn a_damaged_or_newer_receipt_is_reported_and_left() {
    for (text, why) in [("{", "damaged"), ("{\"version\":99}", "Upgrade")] {
        let shop = project(CHECK);
        shop.write(".bearing/receipts/test.json", text);
        assert_has(says(&shop, &["verify"], 2), &[why]);
        assert_has(says(&shop, &["closeout"], 1), &[why]);
        assert_eq!(shop.read(".bearing/receipts/test.json"), text);
    }
}

#[test]
fn secrets_in_output_are_kept_nowhere() {
    let shop = running("cat ../secret; exit 1");
    shop.write("../secret", format!("using {}\n", token()));
    let everything = says(&shop, &["verify"], 1) + &shop.sh("cat .bearing/logs/* .bearing/receipts/*");
    assert!(everything.contains("using") && !everything.contains(&token()), "{everything}");
}

#[test]
fn a_secret_in_a_checks_command_is_not_printed() {
    let shop = running(&format!("true {}", token()));
    let printed =
        [&["verify"][..], &["verify", "--json"], &["status", "--json"]].map(|args| says(&shop, args, 0)).concat();
    assert!(!printed.contains(&token()), "{printed}");
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let shop = running("mkdir ../busy && echo run >> ../runs && sleep 0.3 && rmdir ../busy");
    let start = |_| shop.command("bearing").arg("verify").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let all: Vec<_> = (0..4).map(start).collect();
    assert!(all.into_iter().all(|mut run| run.wait().unwrap().success()));
    assert_eq!((runs(&shop), standing(&shop).as_str()), (1, "passed"));
    assert_eq!(fs::read_dir(shop.repo.join(".bearing/receipts")).unwrap().count(), 1);
}

#[test]
fn a_write_that_fails_leaves_no_empty_file_and_names_the_file() {
    let shop = project(CHECK);
    let without_room = |args: &str| shop.sh(&format!("trap '' XFSZ; ulimit -f 0; ! bearing {args} 2>&1"));
    says(&shop, &["verify"], 0);
    assert_has(without_room("verify --force"), &["logs/test.log"]);
    without_room("handoff");
    shop.sh("git rm -q bearing.toml");
    assert_has(without_room("init"), &["bearing.toml"]);
    assert_eq!(shop.sh("git status --short -uall"), "D  bearing.toml");
}
