use bearing_journey::plan::{with_choice, with_statuses};
use bearing_journey::{Cadence, Plan, Recommendation, Role, Route, TaskState};

use crate::{DESIGN, PLAN};

fn edited(old: &str, new: &str) -> Plan {
    assert!(PLAN.contains(old), "{old}");
    Plan::read(&PLAN.replacen(old, new, 1), DESIGN)
}

/// A plan with a task for each `(dependencies, scope)`.
pub fn plan_of(settings: &str, tasks: &[(&str, &str)]) -> String {
    let mut text = format!("# Plan\n\n{settings}\n\n## Requirements\n\n- AC-1: It works.\n");
    for (n, (depends_on, scope)) in (1..).zip(tasks) {
        text +=
            &format!("\n### proof: P{n}\n- requirement: AC-1\n- design: DES-1\n- command: `t{n}`\n- fails_when: no\n");
        text += &format!(
            "\n### task_id: T{n}\n- outcome: Done.\n- depends_on: [{depends_on}]\n- proves: P{n}\n- scope: {scope}\n"
        );
    }
    text
}

#[test]
fn the_example_reads_as_it_stands() {
    let plan = Plan::read(PLAN, DESIGN);
    assert_eq!(plan.problems, []);
    assert_eq!((plan.title.as_str(), plan.settings.route), ("Rate limiting", Some(Route::Explorer)));
    assert_eq!(plan.settings.assurance, [Role::ParkRanger]);
    assert_eq!(plan.proofs[0].command, "node --test tests/limit.test.js");
    assert_eq!(plan.tasks[0].writes.scope, ["src/limit.js", "tests/limit.test.js"]);
    assert_eq!(plan.waves, [["T1"], ["T2"]]);
    assert_eq!(plan.notes.iter().map(|note| note.title.as_str()).collect::<Vec<_>>(), ["", "Rollback"]);
}

#[test]
fn how_a_plan_is_saved_changes_nothing() {
    let facts = |plan: Plan| {
        let tasks: Vec<_> =
            plan.tasks.into_iter().map(|task| (task.id, task.status, task.depends_on, task.writes)).collect();
        (plan.problems, plan.digest, plan.settings, plan.requirements, plan.proofs, tasks)
    };
    let keys = |dress: fn(&str) -> String| {
        let line = |line: &str| match line.strip_prefix("- ").and_then(|item| item.split_once(':')) {
            Some((key, value)) => format!("- {}{value}\n", dress(key)),
            None => format!("{line}\n"),
        };
        PLAN.lines().map(line).collect::<String>()
    };
    for variant in [
        PLAN.replace('\n', "\r\n"),
        format!("\u{feff}{PLAN}"),
        PLAN.replace('\n', "\n\n\n"),
        PLAN.replace('\n', "  \n"),
        PLAN.replace("\n- ", "\n* "),
        PLAN.replace("PROPOSED", "Proposed")
            .replace("task_id: T", "Task_ID: t")
            .replace("## Req", "## REQ")
            .replace("park-ranger", "Park-Ranger"),
        keys(|key| format!("{}:", key.to_uppercase())),
        keys(|key| format!("**{key}:**")),
        keys(|key| format!("**{}**:", key.replace('_', " "))),
    ] {
        assert_eq!(facts(Plan::read(&variant, DESIGN)), facts(Plan::read(PLAN, DESIGN)), "{variant}");
    }
}

#[test]
fn prose_and_examples_are_not_structure() {
    let plan = edited("- proves: SEIT-1\n", "- proves: SEIT-1\nA note.\n\n```\n### task_id: T9\n```\n\n> - scope: /\n");
    assert_eq!((plan.problems, plan.tasks.len()), (vec![], 2));
    assert_eq!(plan.tasks[0].proves, ["SEIT-1"]);
}

#[test]
fn paths_are_not_emphasis() {
    let expected = ["src/**/*.{js,ts}", "pkg/__init__.py", "app/[id]/a b.tsx"];
    for scope in [
        " src/**/*.{js,ts}, pkg/__init__.py, app/[id]/a b.tsx",
        " [`src/**/*.{js,ts}`, pkg/\\_\\_init\\_\\_.py, \"app/[id]/a b.tsx\"]",
        "\n  - src/**/*.{js,ts}\n  - pkg/__init__.py\n  - `app/[id]/a b.tsx`",
    ] {
        let plan = edited("scope: src/app.js", &format!("scope:{scope}"));
        assert_eq!(plan.problems, []);
        assert_eq!(plan.tasks[1].writes.scope, expected);
    }
}

#[test]
fn the_digest_covers_everything_but_task_state() {
    let digest = Plan::read(PLAN, DESIGN).digest;
    assert_eq!(edited("status: PROPOSED", "status: IN_PROGRESS").digest, digest);
    assert_eq!(edited("- status: PROPOSED\n", "").digest, digest);
    assert_ne!(Plan::read(PLAN, "- DES-1: Another.").digest, digest);
    for (old, new) in
        [("src/app.js", "src"), ("src/app.js", "src/App.js"), ("No data", "Data"), ("101st", "1001st"), ("[T1]", "[]")]
    {
        assert_ne!(edited(old, new).digest, digest, "{new}");
    }
    assert_ne!(edited(" src/app.js", "\n  - a").digest, edited(" src/app.js", "\n  - b").digest);
}

#[test]
fn each_fault_is_found_at_its_line() {
    for (old, new, line, what) in [
        ("task_id: T2", "task_id: t1", 38, "T1 is already used on line 30"),
        ("task_id: T2", "task_id: T2; x", 38, "is not an id"),
        ("[T1]", "[T7]", 42, "T7 does not exist"),
        ("design: DES-1", "design: DES-2", 18, "DES-2 does not exist"),
        ("requirement: AC-2", "requirement: AC-1", 12, "AC-2 has no proof"),
        ("requirement: AC-2", "requirement: AC-1, AC-2", 23, "exactly one requirement"),
        ("proves: SEIT-2", "proves: SEIT-1", 22, "no task proves SEIT-2"),
        ("depends_on: []", "depends_on: [T2]", 34, "cycle: T1 -> T2 -> T1"),
        ("depends_on: [T1]", "depend_on: [T1]", 42, "`depend_on` is not a field"),
        ("- depends_on: [T1]", "-\u{a0}depends_on: [T1]", 42, "`depends_on` is not a list item"),
        ("- depends_on: [T1]", "depends_on: [T1]", 42, "`depends_on` is not a list item"),
        ("- journey:", "• journey:", 5, "`journey` is not a list item"),
        ("scope: src/app.js", "scope: []", 43, "empty `scope`"),
        ("- scope: src/app.js\n", "", 38, "has no `scope`"),
        ("src/app.js", "/etc/hosts", 43, "is absolute"),
        ("src/app.js", "src/../../x", 43, "escapes"),
        ("src/app.js", "**/*", 43, "whole repository"),
        ("src/app.js", ".", 43, "whole repository"),
        ("src/app.js", "src/{a", 43, "not a valid glob"),
        ("src/app.js", "src/app.js\n- kind: tests", 43, "does not fit the task's kind"),
        ("src/app.js", "src/app.js\n- scope: db", 44, "already given on line 43"),
        ("The app consults the limiter.", "TBD", 39, "placeholder"),
        ("src/app.js", "<files>", 43, "placeholder"),
        ("tests/app.test.js`", "x || true`", 25, "cannot fail"),
        ("PROPOSED", "DONE", 32, "not a value of `status`"),
        ("Crewmate", "Router", 33, "does not implement tasks"),
        ("park-ranger", "me", 7, "not an assurance role"),
        ("park-ranger", "none\n- allowed_actions: self.settings", 8, "no plan can allow"),
        ("park-ranger", "none\n- prohibited_paths: src/app.js", 44, "is prohibited"),
    ] {
        let problems = edited(old, new).problems;
        assert!(problems.iter().any(|found| found.line == line && found.what.contains(what)), "{new}: {problems:#?}");
    }
    assert_eq!(Plan::read(&plan_of("", &[("", "a"); 128]), DESIGN).problems, []);
    assert!(Plan::read(&plan_of("", &[("", "a"); 129]), DESIGN).problems[0].what.contains("more than 128"));
}

#[test]
fn a_proof_must_be_able_to_fail() {
    let is_refused = |command: &str| {
        let plan = edited("`node --test tests/app.test.js`", &format!("`{command}`"));
        plan.problems.iter().any(|problem| problem.what.contains("cannot fail"))
    };
    for command in [
        "true",
        "echo 'a | b'",
        "npm test || echo failed",
        "npm test; echo done;",
        "npm test 2>&1 | tail -5",
        "cd web && pytest|tee log",
        "grep -r x src | wc -l",
    ] {
        assert!(is_refused(command), "{command}");
    }
    for command in [
        "npm test && echo ok",
        "npm test | grep -q '0 failed'",
        "npm test | tee log && grep passed log",
        "test $(ls | wc -l) -gt 3",
        "grep 'a | head' x",
        r"grep -e a\|cat x",
        "tail -1 log",
        "npm test || { echo failed; exit 1; }",
        "npm test || exit 1; echo ok",
        "set -e; npm test; echo ok",
        "set -o pipefail; npm test | tail",
    ] {
        assert!(!is_refused(command), "{command}");
    }
}

#[test]
fn waves_keep_overlapping_scopes_apart_and_decide_the_route() {
    let tasks = [("", "api"), ("", "api/users.js"), ("", "web"), ("T1", "docs"), ("", "cli"), ("T3", "e2e")];
    let plan = Plan::read(&plan_of("", &tasks), DESIGN);
    assert_eq!(plan.waves, [["T1", "T3", "T5"], ["T2", "T4", "T6"]]);
    assert_eq!(Recommendation::for_plan(&plan, 0).route, Route::Expedition);
    assert_eq!(Recommendation::for_plan(&plan, 4).route, Route::Explorer);
    assert_eq!(Recommendation::for_plan(&Plan::read(PLAN, DESIGN), 0).route, Route::Explorer);
}

#[test]
fn rewriting_changes_one_field_and_no_other_byte() {
    let first = |id: &str| if id == "T1" { TaskState::Ready } else { TaskState::Proposed };
    let source =
        format!("\u{feff}{}", PLAN.replace('\n', "\r\n").replace("- status: PROPOSED", "* **Status:** `proposed`"));
    assert_eq!(with_statuses(&source, first), source.replacen("proposed", "READY", 1));

    let bare = plan_of("", &[("", "a")]);
    assert_eq!(with_statuses(&bare, first), bare.replace("- outcome", "- status: READY\n- outcome"));
    for source in [PLAN, &bare] {
        let settings = Plan::read(&with_choice(source, Route::Expedition, Cadence::PerWave), DESIGN).settings;
        assert_eq!((settings.route, settings.cadence), (Some(Route::Expedition), Cadence::PerWave));
    }
}
