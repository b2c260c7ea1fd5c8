//! Tests, prose and the files of git hook managers.

use std::path::Path;

use super::Names;
use crate::words::{self, among};

/// A test, or a fixture or helper that only tests use.
pub fn is_test(relative: impl AsRef<Path>) -> bool {
    const FOLDERS: &str = "test tests spec __tests__ __test__ __mocks__ __snapshots__ __fixtures__ e2e cypress \
        testdata test-data test_data fixtures mocks testing androidTest *.Tests *.Test *.UnitTests *.IntegrationTests \
        *-tests *_tests";
    const FILES: &str = "*.test.* *.spec.* *.e2e.* *.e2e-spec.* *.cy.* *.stories.* *.mock.* *.fixture.* *_test.* \
        *_tests.* *_spec.* *-test.* test_*.* test-*.* test.* tests.* conftest.py *.tftest.hcl *.snap *.feature *.bats";
    let names = Names::of(relative.as_ref());
    let is_class = words::split(names.stem()).last().is_some_and(|word| matches!(word, "Test" | "Tests" | "Spec"));
    // A migration's name describes its change, which may well be about tests.
    let is_numbered = names.file().starts_with(|c: char| c.is_ascii_digit()) && names.is_within("migrat*");
    // A workflow is named after what it runs.
    let is_workflow = among(names.extension(), "yml yaml")
        && names.is_within(".github .gitlab .gitea .forgejo .circleci .buildkite .woodpecker");
    names.is_within(FOLDERS) || (!is_numbered && !is_workflow && (is_class || words::fits_any(names.file(), FILES)))
}

/// Text for people, which no build or program reads.
pub fn is_prose(relative: impl AsRef<Path>) -> bool {
    const PLAIN: &str = "README LICENSE LICENCE COPYING NOTICE AUTHORS CONTRIBUTORS CHANGELOG CHANGES HISTORY NEWS \
        TODO NOTES LICENSE-MIT LICENSE-APACHE";
    let names = Names::of(relative.as_ref());
    match names.extension().to_ascii_lowercase().as_str() {
        "" => among(names.file(), PLAIN),
        // Builds read some text files, such as `requirements.txt` and `CMakeLists.txt`.
        "txt" => {
            among(names.stem(), PLAIN)
                || (names.is_within("doc docs notes") && !names.ends_with("*requirements* CMakeLists.txt"))
        }
        extension => among(extension, "md markdown mdx rst adoc asciidoc org textile rdoc"),
    }
}

/// A file or folder that decides which git hooks run.
pub fn is_check_config(relative: impl AsRef<Path>) -> bool {
    const PLACES: &str = ".husky .huskyrc* husky.config.* .githooks .git-hooks .git/hooks .pre-commit-config.y*ml \
        prek.toml lefthook.y*ml lefthook.toml lefthook.json* .lefthook* lefthook-local.* .overcommit.yml \
        .simple-git-hooks.* simple-git-hooks.*js* .lintstagedrc* lint-staged.config.* .cargo-husky .rusty-hook.toml \
        captainhook.json grumphp.yml hk.pkl";
    Names::of(relative.as_ref()).is_within(PLACES) && !is_prose(relative)
}
