//! `package.json`, under npm, pnpm, yarn or bun.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::ecosystems::Task;
use super::folder::Folder;

const MANIFEST: &str = "package.json";

/// The scripts that can serve as each kind of check, best first.
const SCRIPTS: [(&str, &[&str]); 4] = [
    ("test", &["test", "test:ci", "test:run", "test:unit"]),
    ("lint", &["lint", "lint:check"]),
    ("typecheck", &["typecheck", "type-check", "check-types", "check:types"]),
    ("check", &["check"]),
];

const MANAGERS: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("pnpm-workspace.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

/// Words with which a workspace's script runs the same script of its members.
const FANS_OUT: [&str; 11] =
    ["-r", "--recursive", "-ws", "--ws", "--workspaces", "workspaces", "--filter", "-F", "turbo", "nx", "lerna"];

pub fn tasks(folder: Folder) -> Vec<Task> {
    let (manifest, manager) = (folder.json(MANIFEST), manager(folder));
    let root = workspace_root(folder).map(|root| root.json(MANIFEST)).unwrap_or_default();
    let first = |names: &[&'static str]| names.iter().find_map(|name| Some((*name, script(&manifest, name)?)));
    let mut scripts: Vec<_> = SCRIPTS.iter().filter_map(|(kind, names)| Some((*kind, first(names)?))).collect();
    let chosen: Vec<_> = scripts.iter().map(|(_, (name, _))| *name).collect();
    scripts.retain(|(_, (name, _))| !chosen.iter().any(|other| runs(&manifest, manager, other).contains(name)));
    let needs_runner = manager == "bun" && !is_workspace(folder) && scripts.iter().all(|(kind, _)| *kind != "test");
    let runner = (needs_runner && folder.below().any(is_bun_test)).then(|| Task::new("test", "bun test"));
    // With nothing better, a build at least shows that the code compiles.
    if scripts.is_empty() && runner.is_none() {
        scripts.extend(first(&["build"]).map(|build| ("build", build)));
    }
    let is_run_from_root = |name| script(&root, name).is_some_and(|text| has_word(text, &FANS_OUT));
    let own = scripts.into_iter().filter(|(_, (name, _))| !is_run_from_root(name));
    runner.into_iter().chain(own.map(|(kind, (name, text))| Task::new(kind, command(manager, name, text)))).collect()
}

/// The other scripts that must pass for this one to pass, through `npm run` or as its `pre` and `post` scripts.
fn runs<'a>(manifest: &'a Value, manager: &str, name: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut unread) = (BTreeSet::new(), vec![name]);
    // Yarn has not run them since version 2.
    let prefixes: &[&str] = if manager == "yarn" { &[""] } else { &["pre", "", "post"] };
    while let Some(next) = unread.pop() {
        let texts = prefixes.iter().filter_map(|prefix| script(manifest, &format!("{prefix}{next}")));
        let chains = texts.filter(|text| !text.replace("&&", "").contains(['|', ';', '&']) && !has_word(text, &["cd"]));
        let called = chains.flat_map(|text| text.split("&&")).flat_map(scripts_called);
        unread.extend(called.filter(|called| *called != name && found.insert(*called)));
    }
    found
}

/// With more arguments, a script may check less than it does by itself.
fn scripts_called(command: &str) -> Vec<&str> {
    let words: Vec<_> = command.split_whitespace().filter(|word| !["-s", "--silent"].contains(word)).collect();
    match words.as_slice() {
        ["npm" | "pnpm" | "yarn" | "bun", "run" | "run-script", name] | ["npm" | "pnpm" | "yarn", name] => vec![name],
        ["run-s" | "run-p" | "npm-run-all", names @ ..] => names.to_vec(),
        _ => Vec::new(),
    }
}

fn is_bun_test(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_script = file.extension().is_some_and(|end| ["js", "jsx", "ts", "tsx"].iter().any(|known| end == *known));
    is_script && [".test", "_test", ".spec", "_spec"].iter().any(|end| stem.ends_with(end))
}

/// The workspace's own settings, and the members that this one depends on by name.
pub fn shares(folder: Folder) -> Vec<PathBuf> {
    let Some(root) = workspace_root(folder).filter(|_| folder.has(MANIFEST)) else { return Vec::new() };
    let manifest = folder.json(MANIFEST);
    let lists = ["dependencies", "devDependencies", "peerDependencies"].map(|list| manifest.get(list));
    let is_needed = |member: &Folder| {
        let name = member.json(MANIFEST).get("name").and_then(Value::as_str).map(str::to_owned);
        name.is_some_and(|name| lists.iter().flatten().any(|list| list.get(&name).is_some()))
    };
    let is_setting = |name: &&str| {
        *name == MANIFEST || name.starts_with("tsconfig") || MANAGERS.iter().any(|(file, _)| file == name)
    };
    let members = root.holding(MANIFEST).filter(is_needed).map(|member| member.path.to_owned());
    members.chain(root.names().filter(is_setting).map(|name| root.path.join(name))).collect()
}

/// A script that can fail, ends by itself and leaves the sources alone.
fn script<'a>(manifest: &'a Value, name: &str) -> Option<&'a str> {
    let text = manifest.get("scripts")?.get(name)?.as_str()?;
    let mut programs = text.split(['&', ';', '|']).filter_map(|command| command.split_whitespace().next());
    let does_something = programs.any(|program| !["echo", "exit", "true", "false", ":"].contains(&program));
    (does_something && !has_word(text, &["--watch", "--watchAll", "watch", "--fix", "--write"])).then_some(text)
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split_whitespace().any(|word| words.contains(&word.strip_suffix("=true").unwrap_or(word)))
}

fn command(manager: &str, name: &str, text: &str) -> String {
    // `bun test` is bun's own runner, not the script.
    let run =
        if name == "test" && manager != "bun" { format!("{manager} test") } else { format!("{manager} run {name}") };
    match text {
        "react-scripts test" => format!("CI=true {run}"),
        "ng test" if manager == "npm" => format!("{run} -- --watch=false"),
        "ng test" => format!("{run} --watch=false"),
        _ => run,
    }
}

pub fn manager(folder: Folder) -> &'static str {
    let named = |at: Folder| {
        let manifest = at.json(MANIFEST);
        let declared = manifest.get("packageManager").and_then(Value::as_str).unwrap_or_default();
        let by_name = MANAGERS.iter().find(|(_, manager)| declared.starts_with(manager));
        by_name.or_else(|| MANAGERS.iter().find(|(file, _)| at.has(file))).map(|(_, manager)| *manager)
    };
    folder.upwards().find_map(named).unwrap_or("npm")
}

fn workspace_root(folder: Folder) -> Option<Folder> {
    folder.above().find(|at| is_workspace(*at))
}

fn is_workspace(folder: Folder) -> bool {
    folder.has("pnpm-workspace.yaml") || folder.json(MANIFEST).get("workspaces").is_some()
}
