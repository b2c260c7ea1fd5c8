//! `skeletons/` holds what each generator wrote, with `.txt` added so that no tool takes it for part of this project.

use std::path::Path;

use bearing_testkit::Scratch;
use serde_json::Value;

use crate::support::*;

/// Each check as `name: run [paths]`. The file must load, and define what was reported.
#[track_caller]
fn checks(project: &Scratch) -> Vec<String> {
    says(project, &["init"], 0);
    let line = |check: &Value| {
        let paths: Vec<_> = check["paths"].as_array().unwrap().iter().map(|path| path.as_str().unwrap()).collect();
        let paths = if paths.is_empty() { String::new() } else { format!(" [{}]", paths.join(" ")) };
        format!("{}: {}{paths}", check["name"].as_str().unwrap(), check["run"].as_str().unwrap())
    };
    json_of(project, &["status"])["checks"].as_array().unwrap().iter().map(line).collect()
}

fn skeleton(name: &str) -> Scratch {
    let project = Scratch::repo(&[]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/proof/skeletons").join(name);
    assert!(project.command("cp").arg("-R").arg(source.join(".")).arg(".").status().unwrap().success());
    project.sh("for file in $(find . -name '*.txt'); do mv $file ${file%.txt}; done");
    project
}

#[test]
fn generated_skeletons() {
    let shared = "package.json packages/core/**";
    let settings = "pnpm-lock.yaml pnpm-workspace.yaml";
    let core = format!("core-test: cd packages/core && pnpm test [{shared} {settings}]");
    let web = format!("web-test: cd packages/web && pnpm test [{shared} packages/web/** {settings}]");
    for (name, expected) in [
        ("cargo-new", vec!["test: cargo test"]),
        ("go-mod-init", vec!["test: go test ./..."]),
        ("npm-init", vec![]),
        ("uv-init", vec![]),
        ("pnpm-workspace", vec![&core, &web]),
    ] {
        assert_eq!(checks(&skeleton(name)), expected, "{name}");
    }
    let with_tests = skeleton("uv-init");
    with_tests.write("tests/test_main.py", "def test_it(): pass");
    assert_eq!(checks(&with_tests), ["test: uv run --with pytest python -m pytest"]);
}

const TEST: &str = r#"{"scripts": {"test": "vitest"}}"#;
type Case<'a> = (&'a [(&'a str, &'a str)], &'a [&'a str]);

#[track_caller]
fn assert_all(cases: &[Case<'_>]) {
    for (files, expected) in cases {
        assert_eq!(checks(&Scratch::repo(files)), *expected, "{files:?}");
    }
}

#[test]
fn every_ecosystem() {
    let scripts =
        r#"{"scripts": {"test": "jest --watch", "test:ci": "jest", "lint": "eslint --fix", "typecheck": "tsc"}}"#;
    assert_all(&[
        (&[("package.json", scripts)], &["test: npm run test:ci", "typecheck: npm run typecheck"]),
        (&[("package.json", &format!("\u{feff}{TEST}\r\n")), ("yarn.lock", "")], &["test: yarn test"]),
        (&[("package.json", TEST), ("bun.lock", "")], &["test: bun run test"]),
        (
            &[("package.json", r#"{"scripts":{"typecheck":"tsc"}}"#), ("bun.lock", ""), ("a.spec.ts", "")],
            &["test: bun test", "typecheck: bun run typecheck"],
        ),
        (
            &[("package.json", r#"{"packageManager": "pnpm@9", "scripts": {"build": "tsc"}}"#)],
            &["build: pnpm run build"],
        ),
        (&[("package.json", "not JSON")], &[]),
        (&[("pyproject.toml", "[tool.poetry]\n[tool.pytest]")], &["test: poetry run python -m pytest"]),
        (&[("setup.py", ""), ("tests/test_a.py", "import unittest")], &["test: python3 -m unittest discover -s tests"]),
        (&[("manage.py", ""), ("shop/tests.py", ""), ("docs/requirements.txt", "")], &["test: python3 manage.py test"]),
        (&[("settings.gradle.kts", ""), ("gradlew", ""), ("app/build.gradle.kts", "")], &["test: ./gradlew test"]),
        (&[("pom.xml", "<project><artifactId>app</artifactId></project>")], &["test: mvn -B test"]),
        (&[("pom.xml", "<modules><module>a</module>"), ("mvnw", ""), ("a/pom.xml", "")], &["test: ./mvnw -B test"]),
        (&[("Shop.sln", ""), ("T/T.csproj", "Microsoft.NET.Test.Sdk")], &["test: dotnet test Shop.sln"]),
        (&[("Shop.csproj", "")], &["build: dotnet build Shop.csproj"]),
        (&[("composer.json", r#"{"require-dev": {"phpunit/phpunit": "^11"}}"#)], &["test: vendor/bin/phpunit"]),
        (&[("Gemfile", ""), ("spec/a_spec.rb", "")], &["test: bundle exec rspec"]),
        (&[("Gemfile", ""), ("bin/rails", ""), ("test/a_test.rb", "")], &["test: bin/rails test"]),
        (&[("CMakeLists.txt", ""), ("a/CMakeLists.txt", "")], &["build: cmake -S . -B build && cmake --build build"]),
        (&[("Makefile", "test := 1\n.PHONY: test\nall check: a\n\tlint: x")], &["test: make check"]),
        (&[("Makefile", "test:\nlint:"), ("go.mod", "")], &["test: go test ./...", "lint: make lint"]),
    ]);
}

#[test]
fn a_script_that_another_check_runs_is_not_run_twice() {
    const NPM: &str = "package-lock.json";
    const BOTH: &[&str] = &["test: npm test", "lint: npm run lint"];
    for (scripts, lock, expected) in [
        (r#""pretest": "npm run -s docs && npm run --silent lint", "test": "tape""#, NPM, &BOTH[..1]),
        (r#""test": "npm run unit", "unit": "tape", "postunit": "npm run lint""#, NPM, &BOTH[..1]),
        (r#""test": "tape", "check": "run-s lint test""#, NPM, &["check: npm run check"]),
        (r#""test": "npm run lint || true && tape""#, NPM, BOTH),
        (r#""test": "npm run lint -- src && tape""#, NPM, BOTH),
        (r#""test": "tape && cd docs && npm run lint""#, NPM, BOTH),
        (r#""pretest": "yarn lint", "test": "tape""#, "yarn.lock", &["test: yarn test", "lint: yarn run lint"]),
    ] {
        let manifest = format!(r#"{{"scripts": {{"lint": "eslint .", {scripts}}}}}"#);
        assert_all(&[(&[("package.json", &manifest), (lock, "")], expected)]);
    }
}

#[test]
fn a_python_tool_without_a_lock_file_gives_way_to_the_projects_environment() {
    let (manifest, venv) = (("pyproject.toml", "[tool.poetry]\n[tool.pytest]"), (".venv/bin/python", ""));
    assert_all(&[
        (&[manifest, venv], &["test: .venv/bin/python -m pytest"]),
        (&[manifest, venv, ("poetry.lock", "")], &["test: poetry run python -m pytest"]),
    ]);
}

#[test]
fn workspaces_and_sub_projects() {
    let fanned_out = r#"{"workspaces": ["a"], "scripts": {"test": "turbo run test"}}"#;
    assert_all(&[
        (&[("Cargo.toml", "[workspace]"), ("crates/a/Cargo.toml", "")], &["test: cargo test --workspace"]),
        (&[("package.json", fanned_out), ("a/package.json", TEST)], &["test: npm test"]),
        (&[("Cargo.toml", ""), ("package.json", TEST)], &["cargo-test: cargo test", "js-test: npm test"]),
        (
            &[("api/go.mod", "replace lib => ../lib"), ("lib/go.mod", ""), ("web/package.json", TEST)],
            &[
                "api-test: cd api && go test ./... [api/** lib/**]",
                "lib-test: cd lib && go test ./... [lib/**]",
                "web-test: cd web && npm test [web/**]",
            ],
        ),
        (
            &[("a/x/go.mod", ""), ("b/x/go.mod", "")],
            &["a-x-test: cd a/x && go test ./... [a/x/**]", "b-x-test: cd b/x && go test ./... [b/x/**]"],
        ),
        (&[("examples/a/go.mod", ""), ("tests/fixtures/go.mod", ""), ("node_modules/a/package.json", TEST)], &[]),
    ]);
}

#[test]
fn odd_folder_names_stay_text() {
    for folder in ["it's \"$(touch PWNED)\" `id`", "-[id] {a,b}*", "back\\slash é"] {
        let project = Scratch::repo(&[(&format!("{folder}/Makefile"), "test:\n\t@true"), ("new\nline/auth/a.js", "")]);
        assert_eq!(checks(&project).len(), 1);
        says(&project, &["verify"], 0);
        project.write("elsewhere.js", "");
        assert_eq!(standing(&project), "passed", "{folder}");
        project.write(format!("{folder}/a.c"), "");
        assert_eq!(standing(&project), "stale", "{folder}");
        assert!(!project.repo.join("PWNED").exists());
    }
}

#[test]
fn it_writes_one_file_at_the_root_and_never_over_another() {
    let shop = Scratch::folder();
    shop.write("package.json", TEST);
    shop.write("src/auth/session.js", "");
    shop.sh("git init -q; git add -A; cd src; bearing init 2> ../../errors");
    assert_eq!(
        (shop.sh("ls -A").as_str(), shop.read("../errors").as_str()),
        (".git\nbearing.toml\npackage.json\nsrc", "")
    );
    assert_has(shop.read("bearing.toml"), &["#   src/auth (auth)"]);
    shop.write("bearing.toml", "# mine");
    assert_has(says(&shop, &["init"], 1), &["already exists"]);
    assert_eq!(shop.read("bearing.toml"), "# mine");
}
