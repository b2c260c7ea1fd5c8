use bearing_languages::patch::{Change, FilePatch, files, files_stripped};
use bearing_model::Replacement;

fn file(path: &str, change: Change) -> FilePatch {
    FilePatch { path: path.into(), change, moved_to: None }
}

fn update(hunks: &[(&str, &str)]) -> Change {
    Change::Update(hunks.iter().map(|(old, new)| Replacement { old: (*old).into(), new: (*new).into() }).collect())
}

#[test]
fn an_envelope_in_all_its_loose_forms() {
    let patch = "*** Begin Patch\n*** Environment ID: 1\n*** Add File: a b.txt\n+*** Delete File: quoted\n\
        *** Update File: ../b\n*** Move to: /c\n@@ fn one\n x\n-y\n+z\n@@\n--- q\n*** End of File\n\
        *** Delete File: d\n*** End Patch\n";
    let expected = [
        file("a b.txt", Change::Add("*** Delete File: quoted\n".into())),
        FilePatch { moved_to: Some("/c".into()), ..file("../b", update(&[("x\ny\n", "x\nz\n"), ("-- q\n", "")])) },
        file("d", Change::Delete),
    ];
    let padded = patch.replace("\n*** Delete File: d", "\n  *** Delete File: d  ");
    for form in [patch.to_owned(), patch.replace('\n', "\r\n"), format!("<<'EOF'\n{patch}EOF\n"), padded] {
        assert_eq!(files(&form), expected, "{form}");
    }
}

#[test]
fn a_git_diff() {
    let patch = "diff --git a/old name b/new name\nsimilarity index 100%\nrename from old name\nrename to new name\n\
        diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\ndeleted file mode 100644\n\
        --- \"a/caf\\303\\251\"\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n\
        diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+*** Delete File: x\n\
        diff --git a/a b.png b/a b.png\nBinary files differ\n";
    let expected = [
        FilePatch { moved_to: Some("new name".into()), ..file("old name", update(&[])) },
        file("café", Change::Delete),
        file("n", Change::Add("*** Delete File: x\n".into())),
        file("a b.png", update(&[])),
    ];
    assert_eq!(files(patch), expected);
    assert_eq!(files(&patch.replace('\n', "\r\n")), expected);
}

#[test]
fn hunk_lines_that_look_like_headers_are_data() {
    let patch = "--- a/q.sql\t2026-01-01 10:00:00\n+++ b/q.sql\t2026-01-01 10:00:01\n@@ -1 +1 @@\n--- a/x\n+++ b/y\n";
    assert_eq!(files(patch), [file("q.sql", update(&[("-- a/x\n", "++ b/y\n")]))]);
}

#[test]
fn wrong_counts_hide_no_file() {
    for header in ["@@ -1,9 +1,9 @@", "@@"] {
        let patch = format!("--- a/a\n+++ b/a\n{header}\n-x\n+y\n--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n");
        assert_eq!(files(&patch), [file("a", update(&[("x\n", "y\n")])), file("b", Change::Delete)]);
    }
}

#[test]
fn the_strip_level() {
    for (strip, path) in [(None, "src/x"), (Some(0), "b/src/x"), (Some(2), "x")] {
        assert_eq!(files_stripped("--- a/src/x\n+++ b/src/x\n", strip), [file(path, update(&[]))]);
    }
}
