use std::path::{Path, PathBuf};

use bearing_testkit::Scratch;
use bearing_workspace::snapshot::Snapshot;
use bearing_workspace::{Project, store};
use proptest::collection::vec;
use proptest::proptest;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const FILES: &[(&str, &str)] = &[("a.js", "one\n"), ("web/b.js", "two\n"), (".gitignore", "dist/\n")];
const SUBMODULE: &str = "git init -q ../lib; (cd ../lib; echo 1 > x.js; git add .; git commit -qm lib)
    git -c protocol.file.allow=always submodule add -q ../lib lib; git commit -qm lib";
const FORKED: &str = "git switch -qc other; echo theirs > a.js; git commit -qam theirs
    git switch -q main; echo ours > a.js; git commit -qam ours";
const COMMIT: &str = "git add -A 2>/dev/null; git commit -qm work";

/// What `action` changes after `setup`, seen through a stored snapshot. The fingerprint must agree.
#[track_caller]
fn changes(scratch: &Scratch, setup: &str, action: &str) -> Vec<String> {
    scratch.sh(setup);
    let project = Project::around(&scratch.repo);
    let stored = store::encode(Path::new("stored"), &Snapshot::take(&project).unwrap()).unwrap();
    let before: Snapshot = store::decode(Path::new("stored"), &stored).unwrap();
    scratch.sh(action);
    let project = Project::around(&scratch.repo);
    let after = Snapshot::take(&project).unwrap();
    let changed = after.changed_since(&before, &project).unwrap();
    let same = after.fingerprint(&project, &[]).unwrap() == before.fingerprint(&project, &[]).unwrap();
    assert_eq!(same, changed.is_empty(), "{setup}; then {action}");
    changed.iter().map(|path| path.display().to_string()).collect()
}

#[test]
fn bookkeeping_changes_nothing() {
    let work = "echo x >> a.js; echo new > 'n w.js'; rm web/b.js; ln -s a.js link; echo x > run; chmod +x run";
    for (setup, action) in [
        (work, "git add -A"),
        (work, COMMIT),
        (work, "touch a.js .gitignore"),
        ("", "git rm -q --cached a.js"),
        (FORKED, "! git merge -q other; git checkout -q --ours a.js"),
        ("", "echo x >> a.js; git add a.js; echo one > a.js"),
        ("echo x >> a.js; git commit -qam x", "git reset -q HEAD~"),
        ("", "mkdir dist; echo x > dist/out.js"),
        ("mkdir -p docs/handoff docs/plans/2027-01-02-x", "touch docs/handoff/a.md docs/plans/2027-01-02-x/seit.json"),
        ("git config core.autocrlf true; printf 'a\\r\\n' > crlf.js", COMMIT),
        ("git config filter.up.clean 'tr a-z A-Z'; echo '*.up filter=up' > .gitattributes; echo a > f.up", COMMIT),
        ("git config core.filemode false; echo x > run; chmod +x run", COMMIT),
        ("git update-index --skip-worktree a.js", "rm a.js"),
        ("rm -rf .git; git init -q", COMMIT),
        ("rm -rf .git; git init -q --object-format=sha256", COMMIT),
        ("rm -rf .git", "mkdir dist node_modules; touch a.js dist/x node_modules/y"),
        (&format!("{SUBMODULE}; cd lib; echo 2 > x.js; git commit -qam two"), COMMIT),
    ] {
        assert_eq!(changes(&Scratch::repo(FILES), setup, action), [""; 0], "{setup}; then {action}");
    }
}

#[test]
fn any_change_of_content_is_named() {
    for (setup, action, path) in [
        ("", "echo onE > a.js", "a.js"),
        ("echo 1 > a.js; sleep 0.05", "cp -p a.js ../time; echo 2 > a.js; touch -r ../time a.js", "a.js"),
        ("echo 1 > a.js", "git checkout -q a.js", "a.js"),
        ("", "echo x >> a.js; git commit -qam x", "a.js"),
        ("", "touch web/new.js", "web/new.js"),
        ("", "chmod +x a.js", "a.js"),
        ("", "rm a.js", "a.js"),
        (FORKED, "! git merge -q other; rm a.js", "a.js"),
        ("ln -s a.js link", "ln -sf web link", "link"),
        ("git update-index --assume-unchanged a.js", "echo x >> a.js", "a.js"),
        ("git update-index --skip-worktree a.js", "echo x >> a.js", "a.js"),
        (SUBMODULE, "echo 2 > lib/x.js", "lib/x.js"),
        (SUBMODULE, "rm lib/x.js", "lib/x.js"),
        (&format!("{SUBMODULE}; echo 2 > lib/x.js"), "echo 3 > lib/x.js", "lib/x.js"),
        ("git init -q inner; echo 1 > inner/x", "echo 2 > inner/x", "inner/x"),
        ("rm -rf .git; git init -q", "echo x >> a.js", "a.js"),
        ("rm -rf .git", "echo x >> web/b.js", "web/b.js"),
        ("mkdir -p docs/plans", "touch docs/plans/tool.js", "docs/plans/tool.js"),
    ] {
        assert_eq!(changes(&Scratch::repo(FILES), setup, action), [path], "{setup}; then {action}");
    }
}

#[test]
fn a_fingerprint_can_be_limited_to_globs() {
    let scratch = Scratch::repo(FILES);
    let project = Project::around(&scratch.repo);
    let web = || Snapshot::take(&project).unwrap().fingerprint(&project, &["web/**".into()]).unwrap();
    let before = web();
    scratch.write("a.js", "changed");
    assert_eq!(web(), before);
    scratch.write("web/b.js", "changed");
    assert_ne!(web(), before);
}

/// Git is the oracle: whatever is staged, committed or undone, a snapshot lists what `git add -A` would record.
#[test]
fn snapshots_agree_with_git_after_any_sequence_of_steps() {
    const STEPS: [&str; 12] = [
        "echo 1 > P",
        "echo 2 > P",
        "rm -rf P",
        "chmod +x P",
        "rm -rf P; ln -s elsewhere P",
        "rm -rf P; mkdir P; echo 1 > P/inner",
        "git add P",
        "git rm -rq --cached P",
        "git checkout -q HEAD -- P",
        "git commit -qm part",
        "git add -A; git commit -qm all",
        "git reset -q HEAD~",
    ];
    let config = Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(steps in vec((select(&STEPS[..]), select(&["a.js", "web", "new"][..])), 12))| {
        let scratch = Scratch::repo(FILES);
        let project = Project::around(&scratch.repo);
        let tree = || scratch.sh("export GIT_INDEX_FILE=../oracle; rm -f ../oracle; git add -A; git write-tree");
        let (mut before, mut tree_before) = (Snapshot::take(&project).unwrap(), tree());
        for (step, path) in steps {
            scratch.sh(&format!("({}) || true", step.replace('P', path)));
            let (after, tree_after) = (Snapshot::take(&project).unwrap(), tree());
            let changed = after.changed_since(&before, &project).unwrap();
            let mut expected: Vec<PathBuf> =
                scratch.sh(&format!("git diff-tree -r --name-only {tree_before} {tree_after}")).lines().map(Into::into).collect();
            expected.sort();
            assert_eq!(changed, expected);
            assert_eq!(after.files(&project).unwrap(), Snapshot::of_commit(&tree_after).files(&project).unwrap());
            (before, tree_before) = (after, tree_after);
        }
    });
}
