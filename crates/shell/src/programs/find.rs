//! `find` and `fd`. The tree is walked only when something destructive, or a secret, depends on the result.

use std::path::{Path, PathBuf};

use bearing_catalogue::paths;
use bearing_model::{Entry, Facts};

use super::xargs;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};
use crate::wildcard;

/// A larger tree is not walked to its end.
const MOST_ENTRIES: usize = 100_000;

enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Name(Box<dyn Fn(&str) -> bool>),
    Path(Box<dyn Fn(&str) -> bool>),
    Kind(String),
    Empty,
    Prune,
    /// Prints, deletes or runs a command on the file.
    Act,
    /// A test of age, size or owner: the file may pass it or not.
    Maybe,
    True,
}

struct Search {
    starts: Vec<(String, PathBuf)>,
    test: Test,
    depths: (usize, usize),
    project: PathBuf,
}

#[derive(Default)]
struct Parsed {
    commands: Vec<Vec<Field>>,
    deletes: bool,
    prints: bool,
    formats: bool,
    names: Vec<String>,
    least_depth: usize,
    most_depth: Option<usize>,
}

type Words<'a> = std::iter::Peekable<std::slice::Iter<'a, Field>>;

pub fn find(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let args = args.get(args.iter().take_while(|arg| listed("-H -L -P -E -x", arg)).count()..).unwrap_or_default();
    let (starts, expression) = args.split_at(args.iter().take_while(|arg| !arg.starts_with(['-', '(', '!'])).count());
    let starts = if starts.is_empty() { &[".".into()] } else { starts };
    let mut parsed = Parsed::default();
    let mut test = parsed.any(&mut expression.iter().peekable(), 0);
    if !parsed.deletes && !parsed.prints && parsed.commands.is_empty() {
        (test, parsed.prints) = (Test::All(vec![test, Test::Act]), true);
    }
    let mut found = listing(sh, starts, test, &parsed);
    let secret =
        |name: &String| paths::is_secret_file(name.replace('*', "x")) || paths::is_secret_file(name.replace('*', ""));
    if parsed.names.iter().any(secret) || starts.iter().any(|start| paths::is_secret_dir(&start.text)) {
        found.origins.insert(Origin::SecretNames);
    }
    if parsed.deletes {
        // `-delete` removes no folder that still has something in it, but a tree that cannot be walked may be emptied.
        match found.text(&sh.world()) {
            Some(names) => sh.delete_named(&names.lines().map(Field::from).collect::<Vec<_>>(), false),
            None => sh.delete_named(&[stand_in(starts, &parsed.names)], true),
        }
    }
    for command in &parsed.commands {
        xargs::for_each(sh, command, Some("{}"), &found, &stand_in(starts, &parsed.names));
    }
    match parsed.prints {
        true if parsed.formats => Stream::unknown(),
        true => found,
        false => Stream::default(),
    }
}

/// What a match looks like when the tree cannot be walked.
fn stand_in(starts: &[Field], names: &[String]) -> Field {
    let mut item = starts.first().cloned().unwrap_or_default();
    item.push(&"/".into());
    match names {
        [name] => item.push(&Field { guess: Some(name.clone()), ..name.replace('*', "x").into() }),
        _ => item.push(&Field::unknown("{}")),
    }
    item
}

fn listing(sh: &Shell<'_, '_>, starts: &[Field], test: Test, parsed: &Parsed) -> Stream {
    let starts = starts.iter().map(|start| Some((start.text.clone(), sh.path(start)?))).collect::<Option<Vec<_>>>();
    let Some(starts) = starts.filter(|_| sh.remote().is_none()) else { return Stream::unknown() };
    let depths = (parsed.least_depth, parsed.most_depth.unwrap_or(usize::MAX));
    let search = Search { starts, test, depths, project: sh.world().places().project.clone() };
    Stream::listing(move |facts| search.run(facts))
}

impl Parsed {
    fn any(&mut self, words: &mut Words<'_>, depth: usize) -> Test {
        let mut alternatives = Vec::new();
        loop {
            let mut all = Vec::new();
            while let Some(word) = words.next_if(|word| !listed("-o -or )", word)) {
                all.push(self.primary(word, words, depth));
            }
            alternatives.push(Test::All(all));
            if words.next().is_none_or(|word| word.text == ")") {
                return Test::Any(alternatives);
            }
        }
    }

    fn primary(&mut self, word: &str, words: &mut Words<'_>, depth: usize) -> Test {
        match word {
            _ if depth > crate::MAX_NESTING => Test::Maybe,
            "(" => self.any(words, depth + 1),
            "!" | "-not" => {
                words.next().map_or(Test::Maybe, |next| Test::Not(self.primary(next, words, depth + 1).into()))
            }
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let pattern = words
                    .next()
                    .map(|pattern| pattern.guess.clone().unwrap_or(pattern.text.clone()))
                    .unwrap_or_default();
                let options =
                    glob::MatchOptions { case_sensitive: !word.starts_with("-i"), ..glob::MatchOptions::new() };
                let fits = Box::new(wildcard::matcher(&pattern, options));
                if !matches!(word, "-name" | "-iname") {
                    return Test::Path(fits);
                }
                self.names.push(pattern);
                Test::Name(fits)
            }
            "-type" => Test::Kind(words.next().map(|kind| kind.text.clone()).unwrap_or_default()),
            "-maxdepth" | "-mindepth" => {
                let depth = words.next().and_then(|depth| depth.parse().ok());
                if word == "-maxdepth" {
                    self.most_depth = depth
                } else {
                    self.least_depth = depth.unwrap_or(0)
                }
                Test::True
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                self.commands.push(words.take_while(|word| !listed("; +", word)).cloned().collect());
                Test::Act
            }
            "-delete" | "-print" | "-print0" | "-printf" | "-ls" => {
                self.deletes |= word == "-delete";
                self.prints |= word != "-delete";
                self.formats |= word == "-ls" || word == "-printf" && words.next().is_some();
                Test::Act
            }
            "-empty" => Test::Empty,
            "-prune" => Test::Prune,
            "-a" | "-and" | "-depth" | "-xdev" | "-true" => Test::True,
            _ => {
                words.next_if(|next| !starts_a_test(next));
                Test::Maybe
            }
        }
    }
}

/// Tells the next test from an operand such as the `-7` of `-mtime -7`.
fn starts_a_test(word: &str) -> bool {
    listed("( ) !", word) || word.strip_prefix('-').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

struct Candidate<'a> {
    facts: &'a dyn Facts,
    shown: &'a str,
    path: &'a Path,
    entry: &'a Entry,
    acted: bool,
    pruned: bool,
}

impl Test {
    /// Whether the file passes; `None` if it may.
    fn on(&self, file: &mut Candidate<'_>) -> Option<bool> {
        match self {
            Self::Any(tests) | Self::All(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut certain = true;
                for test in tests {
                    match test.on(file) {
                        Some(result) if result == decisive => return Some(decisive),
                        result => certain &= result.is_some(),
                    }
                }
                certain.then_some(!decisive)
            }
            Self::Not(test) => test.on(file).map(|passed| !passed),
            Self::Name(fits) => Some(fits(file.shown.trim_end_matches('/').rsplit('/').next().unwrap_or_default())),
            Self::Path(fits) => Some(fits(file.shown)),
            Self::Kind(kinds) => Some(kinds.contains(match file.entry {
                Entry::File { .. } => 'f',
                Entry::Dir => 'd',
                Entry::Link { .. } => 'l',
                Entry::Special => 's',
            })),
            Self::Empty => Some(match file.entry {
                Entry::Dir => file.facts.list(file.path).is_empty(),
                other => *other == Entry::File { len: 0 },
            }),
            Self::Prune | Self::Act => {
                file.pruned |= matches!(self, Self::Prune);
                file.acted |= matches!(self, Self::Act);
                Some(true)
            }
            Self::Maybe => None,
            Self::True => Some(true),
        }
    }
}

impl Search {
    fn run(&self, facts: &dyn Facts) -> Option<Vec<String>> {
        let mut pending: Vec<_> =
            self.starts.iter().rev().map(|(shown, path)| (shown.clone(), path.clone(), 0)).collect();
        let mut found = Vec::new();
        for _ in 0..MOST_ENTRIES {
            let Some((shown, path, depth)) = pending.pop() else { return Some(found) };
            let Some(entry) = facts.entry(&path) else { continue };
            let mut file = Candidate { facts, shown: &shown, path: &path, entry: &entry, acted: false, pruned: false };
            if depth >= self.depths.0 {
                self.test.on(&mut file);
            }
            let dependencies = depth > 0 && self.is_installed(&path);
            if entry == Entry::Dir && !file.pruned && depth < self.depths.1 && !dependencies {
                let child = |name: std::ffi::OsString| {
                    (format!("{}/{}", shown.trim_end_matches('/'), name.to_string_lossy()), path.join(name), depth + 1)
                };
                pending.extend(facts.list(&path).into_iter().rev().map(child));
            }
            found.extend(file.acted.then(|| shown.clone()));
        }
        None
    }

    /// Installed dependencies hold nothing to lose, and are most of a tree.
    fn is_installed(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.starts_with(&self.project) && listed("node_modules .venv target .next .gradle", &name)
    }
}

/// `fd` is `find` with other words, and skips hidden files.
pub fn fd(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let split = args.iter().position(|arg| listed("-x -X --exec --exec-batch", arg)).unwrap_or(args.len());
    let (own, command) = args.split_at(split);
    let options = Options::read(own, "-e --extension -t --type -E --exclude -d --max-depth");
    let (pattern, folders) = options.verb();
    let mut words = folders.to_vec();
    let mut add = |more: &[&str]| words.extend(more.iter().map(|&word| Field::from(word)));
    add(&["-mindepth", "1"]);
    if !options.has("-H --hidden -u") {
        add(&["-name", ".*", "-prune", "-o"]);
    }
    let glob = pattern.replace(".*", "*").replace(".+", "*").replace("\\.", ".");
    let glob = format!("*{glob}*").replace("*^", "").replace("$*", "");
    add(&[
        "-name",
        if options.has("-g --glob") {
            pattern
        } else if pattern == "." {
            "*"
        } else {
            &glob
        },
    ]);
    if let Some(extension) = options.value("-e --extension") {
        add(&["-name", &format!("*.{}", extension.text)]);
    }
    if let Some(kind) = options.value("-t --type") {
        add(&["-type", kind.get(..1).unwrap_or_default()]);
    }
    add(&[if command.is_empty() { "-print" } else { "-exec" }]);
    words.extend(command.iter().skip(1).cloned());
    words.extend((!command.is_empty() && !command.iter().any(|word| word.contains('{'))).then(|| "{}".into()));
    find(sh, "find", &words)
}
