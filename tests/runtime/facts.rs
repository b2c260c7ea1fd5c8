use bearing_model::{Facts, History, Holding};
use bearing_testkit::Scratch;
use bearing_workspace::{Disk, Project};

fn disk(scratch: &Scratch) -> Disk {
    Disk::new(&Project::around(&scratch.repo), None)
}

fn unsaved_by(disk: &Disk, scratch: &Scratch, paths: &[&str]) -> Vec<String> {
    let paths: Vec<_> = paths.iter().map(|path| scratch.repo.join(path)).collect();
    let named = disk.unsaved(&paths).unwrap().into_iter().map(|item| {
        let mark = match item.holding {
            Holding::Edited { unstaged: true, .. } => "M",
            Holding::Edited { .. } => "S",
            Holding::Untracked => "?",
            Holding::Ignored => "!",
        };
        format!("{mark} {}", item.path.strip_prefix(&scratch.repo).unwrap().display())
    });
    named.collect()
}

fn unsaved(scratch: &Scratch, paths: &[&str]) -> Vec<String> {
    unsaved_by(&disk(scratch), scratch, paths)
}

#[test]
fn narrow_and_wide_questions_get_the_same_answers() {
    let shop = Scratch::shop("");
    shop.write("src/[id] *.js", "new");
    let wide = disk(&shop);
    assert_eq!(unsaved_by(&wide, &shop, &[""]).len(), 7);
    for (path, expected) in [
        ("src", &["? src/[id] *.js", "M src/app.js"][..]),
        ("src/[id] *.js", &["? src/[id] *.js"]),
        ("src/util.js", &[]),
        ("notes", &["? notes/ideas.md"]),
        ("node_modules", &["! node_modules"]),
        ("node_modules/left/index.js", &["! node_modules/left/index.js"]),
        ("node_modules/absent", &[]),
        ("no/such/file", &[]),
    ] {
        assert_eq!(unsaved(&shop, &[path]), expected, "{path}");
        assert_eq!(unsaved_by(&wide, &shop, &[path]), expected, "{path}");
    }
}

#[test]
fn more_paths_than_a_command_line_holds_are_answered() {
    let shop = Scratch::shop("");
    let mut paths: Vec<String> = (0..30_000).map(|n| format!("src/{n:0100}")).collect();
    paths.push("src/app.js".into());
    assert_eq!(unsaved(&shop, &paths.iter().map(String::as_str).collect::<Vec<_>>()), ["M src/app.js"]);
}

#[test]
fn a_deleted_file_holds_only_what_is_staged() {
    let repo = Scratch::repo(&[("a", "1"), ("b", "2"), ("c", "3")]);
    repo.sh("rm a; git rm -q --cached b; echo new > c; git add c; rm c");
    assert_eq!(unsaved(&repo, &[""]), ["? b", "S c"]);
}

#[test]
fn submodules_and_worktrees_count_for_what_is_unsaved_in_them() {
    let repo = Scratch::repo(&[(".gitignore", "trees/\n"), ("a", "1")]);
    repo.sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib vendor/lib
        git commit -qm lib; git worktree add -q trees/one; git worktree add -q clean; git clone -q . nested
        echo 2 > vendor/lib/a; echo new > trees/one/new; ln -s nested link");
    assert_eq!(unsaved(&repo, &[""]), ["? link", "? nested", "! trees", "? trees/one/new", "M vendor/lib/a"]);
    assert_eq!(unsaved(&repo, &["vendor/lib/a", "link"]), ["? link", "M vendor/lib/a"]);
}

#[test]
fn outside_git_nothing_is_known() {
    let shop = Scratch::shop("");
    assert!(disk(&shop).unsaved(&[shop.home.join("Documents")]).is_err());
}

#[test]
fn refs_and_settings_are_read_in_both_ref_formats() {
    for format in ["files", "reftable"] {
        let repo = Scratch::folder();
        // Git before 2.45 has only one format, and ignores the variable.
        repo.sh(&format!(
            "GIT_DEFAULT_REF_FORMAT={format} git init -q; git commit -qm start --allow-empty; git tag v1
            git switch -qc feature/x; git update-ref refs/remotes/origin/trunk HEAD; git pack-refs --all
            git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk; git config branch.Big.pushRemote fork"
        ));
        let (disk, root) = (disk(&repo), &repo.repo);
        assert_eq!(disk.branch(root).unwrap(), "feature/x");
        assert_eq!(disk.branches(root), ["feature/x", "main"]);
        assert_eq!(disk.default_branch(root, "origin").unwrap(), "trunk");
        assert_eq!(disk.setting(root, "branch.Big.pushRemote").unwrap(), "fork");
        repo.sh("git switch -q --detach");
        assert_eq!(disk.branch(root), None);
    }
}

#[test]
fn a_branch_is_saved_once_its_changes_are_elsewhere() {
    for (then, only) in [
        ("", 2),
        ("git merge -q --no-edit topic", 0),
        ("git merge -q --squash topic; git commit -qm squashed; echo later >> a; git commit -qam later", 0),
        ("git cherry-pick topic~1 topic", 0),
        ("git cherry-pick topic~1", 1),
        ("git update-ref refs/remotes/origin/topic topic", 0),
        ("git tag kept topic~1", 1),
        (
            "git merge -q --squash topic; git commit -qm s; git update-ref refs/remotes/origin/main @; git reset -q @~",
            0,
        ),
        ("git branch -qD topic", 0),
    ] {
        let repo = Scratch::repo(&[("a", "1\n2\n3\n4\n")]);
        repo.sh(&format!(
            "git switch -qc topic; echo 5 >> a; git commit -qam one; echo b > b; git add b; git commit -qm two
            git switch -q main; printf '1\\nchanged\\n3\\n4\\n' > a; git commit -qam nearby\n{then}"
        ));
        assert_eq!(disk(&repo).commits_only_on(&repo.repo, "topic", None), Ok(only), "{then}");
    }
}

#[test]
fn moving_the_current_branch_back_drops_only_the_commits_after_the_new_tip() {
    let repo = Scratch::repo(&[("a", "1\n")]);
    repo.sh("for n in 2 3 4; do echo $n >> a; git commit -qam $n; done");
    assert_eq!(disk(&repo).commits_only_on(&repo.repo, "main", Some("HEAD~2")), Ok(2));
    assert_eq!(disk(&repo).commits_only_on(&repo.repo, "main", Some("not-fetched")), Ok(4));
}

#[test]
fn a_stash_is_saved_once_all_of_it_is_applied() {
    for (then, unapplied) in [
        ("", &[0, 1][..]),
        ("git stash apply -q 1", &[0]),
        ("git stash apply -q 1; rm new", &[0, 1]),
        ("git stash apply -q 0; git commit -qam applied; echo rewritten > a", &[1]),
    ] {
        let repo = Scratch::repo(&[("a", "1\n")]);
        repo.sh(&format!("echo 2 >> a; echo new > new; git stash -qu; echo 3 >> a; git stash -q\n{then}"));
        assert_eq!(disk(&repo).unapplied_stashes(&repo.repo, None).unwrap(), unapplied, "{then}");
    }
}
