//! Python projects, under uv, Poetry, PDM, Pipenv, a `.venv` or nothing.

use std::path::{Path, PathBuf};

use super::ecosystems::Task;
use super::folder::Folder;

const PYPROJECT: &str = "pyproject.toml";
pub const MANIFESTS: [&str; 9] = [
    PYPROJECT,
    "setup.py",
    "setup.cfg",
    "Pipfile",
    "requirements.txt",
    "requirements-dev.txt",
    "pytest.ini",
    "tox.ini",
    "manage.py",
];

pub fn tasks(folder: Folder) -> Vec<Task> {
    // `docs/requirements.txt` and its like belong to the project above.
    if !is_package(folder) && folder.above().any(|at| MANIFESTS.iter().any(|name| at.has(name))) {
        return Vec::new();
    }
    let declared = MANIFESTS.map(|name| folder.text(name)).concat();
    let python = interpreter(folder);
    let mut tasks = Vec::from_iter(test_command(folder, &python, &declared).map(|run| Task::new("test", run)));
    // Ruff's settings alone do not say that it is installed in the project's environment.
    if ["\"ruff", "'ruff", "\nruff"].iter().any(|dependency| declared.contains(dependency)) {
        tasks.push(Task::new("lint", format!("{python} -m ruff check")));
    }
    tasks
}

/// Members of a uv workspace depend on each other by name.
pub fn shares(folder: Folder) -> Vec<PathBuf> {
    let root = folder.above().find(|at| at.text(PYPROJECT).contains("[tool.uv.workspace]"));
    let Some(root) = root.filter(|_| folder.has(PYPROJECT)) else { return Vec::new() };
    let table = |at: Folder| at.text(PYPROJECT).parse::<toml::Table>().unwrap_or_default();
    let name = |member: Folder| Some(table(member).get("project")?.get("name")?.as_str()?.to_owned());
    let text = folder.text(PYPROJECT);
    let members =
        root.holding(PYPROJECT).filter(|member| name(*member).is_some_and(|name| text.contains(&format!("\"{name}"))));
    members
        .map(|member| member.path.to_owned())
        .chain([PYPROJECT, "uv.lock"].map(|name| root.path.join(name)))
        .collect()
}

fn is_package(folder: Folder) -> bool {
    folder.has(PYPROJECT) || folder.has("setup.py") || folder.has("manage.py")
}

fn test_command(folder: Folder, python: &str, declared: &str) -> Option<String> {
    let packages: Vec<_> = folder.holding(PYPROJECT).filter_map(|it| it.path.strip_prefix(folder.path).ok()).collect();
    let is_own = |file: &&Path| !packages.iter().any(|package| *package != Path::new("") && file.starts_with(package));
    let tests: Vec<_> = folder.below().filter(|file| is_test_file(file)).filter(is_own).collect();
    let is_declared = |at: Folder| at.has("pytest.ini") || at.text(PYPROJECT).contains("pytest");
    if declared.contains("pytest") && is_package(folder) {
        return Some(format!("{python} -m pytest"));
    }
    let first = tests.first()?;
    Some(if declared.contains("pytest") || folder.upwards().any(is_declared) {
        format!("{python} -m pytest")
    } else if folder.has("manage.py") {
        format!("{python} manage.py test")
    } else if tests.iter().all(|file| folder.text(file).contains("unittest")) {
        // Discovery does not enter a folder that is not a package.
        let start = ["tests", "test"]
            .into_iter()
            .find(|dir| first.starts_with(dir) && !folder.has(&format!("{dir}/__init__.py")));
        format!("{python} -m unittest discover{}", start.map(|dir| format!(" -s {dir}")).unwrap_or_default())
    } else {
        undeclared_pytest(folder)
    })
}

/// For a project that does not depend on pytest.
pub fn undeclared_pytest(folder: Folder) -> String {
    format!("{} -m pytest", interpreter(folder).replace("uv run", "uv run --with pytest"))
}

fn is_test_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".py").is_some_and(|stem| stem == "tests" || stem.starts_with("test_") || stem.ends_with("_test"))
}

fn interpreter(folder: Folder) -> String {
    const TOOLS: [(&str, &str); 4] =
        [("uv", "uv.lock"), ("poetry", "poetry.lock"), ("pdm", "pdm.lock"), ("pipenv", "Pipfile")];
    let has_venv = folder.has(".venv/bin/python");
    let tool = folder.upwards().find_map(|at| {
        let settings = at.text(PYPROJECT);
        // With no lock file, the tool may only build the package, and need not be installed.
        let is_named =
            |tool| settings.contains(&format!("[tool.{tool}")) || settings.contains(&format!("\"{tool}_build"));
        TOOLS.iter().find(|(tool, file)| at.has(file) || !has_venv && is_named(tool))
    });
    // `uv init` leaves no lock file until the first run.
    let is_new_uv_project = || folder.has(".python-version") && folder.text(PYPROJECT).contains("[project]");
    match tool {
        Some((tool, _)) => format!("{tool} run python"),
        None if has_venv => ".venv/bin/python".to_owned(),
        None if is_new_uv_project() => "uv run python".to_owned(),
        None => "python3".to_owned(),
    }
}
