//! Each case in `cases/` is a piece of code, then its operations on lines that start with `=>`, then a blank line.

use bearing_languages::code::{Language, Op, Part, Source, Word, scan};

fn describe(op: &Op) -> String {
    match op {
        Op::Chdir(path) => format!("cd {path}"),
        Op::Delete { path, recursive } => format!("{} {path}", if *recursive { "rm -r" } else { "rm" }),
        Op::Write { path, how } => format!("write {path} {how:?}"),
        Op::Move { from, to } => format!("mv {from} {to}"),
        Op::Copy { from, to } => format!("cp {from} {to}"),
        Op::Print(Source::File(path)) => format!("print {path}"),
        Op::Print(Source::Variable(name)) => format!("print ${name}"),
        Op::Print(Source::Environment) => "print environment".to_owned(),
        Op::Shell(line) => format!("sh {line}"),
        Op::Exec(words) => format!("exec {}", words.iter().map(Word::to_string).collect::<Vec<_>>().join("|")),
        Op::Sql(statement) => format!("sql {statement}"),
        Op::SqlOn { file, statement } => format!("sql on {file} {statement}"),
        Op::HttpDelete(url) => format!("DELETE {url}"),
        Op::RunDownloaded => "run download".to_owned(),
    }
}

fn check(language: Language, cases: &str) {
    let mut faults = Vec::new();
    for case in cases.trim().split("\n\n") {
        let (expected, code): (Vec<_>, Vec<_>) = case.lines().partition(|line| line.starts_with("=> "));
        let expected: Vec<_> = expected.iter().map(|line| line.trim_start_matches("=> ")).collect();
        let mut found: Vec<_> = scan(language, &code.join("\n"), 3).iter().map(describe).collect();
        if found.is_empty() {
            found.push("nothing".to_owned());
        }
        if found != expected {
            faults.push(format!("{case}\nfound {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn python() {
    check(Language::Python, include_str!("cases/python.txt"));
}

#[test]
fn javascript() {
    check(Language::JavaScript, include_str!("cases/javascript.txt"));
}

#[test]
fn ruby() {
    check(Language::Ruby, include_str!("cases/ruby.txt"));
}

#[test]
fn perl() {
    check(Language::Perl, include_str!("cases/perl.txt"));
}

#[test]
fn php() {
    check(Language::Php, include_str!("cases/php.txt"));
}

#[test]
fn a_star_is_a_pattern_only_in_a_glob_call() {
    let ops = scan(Language::Python, "os.remove('a/*')\r\n\r\nfor f in glob.glob('a/*'):\r\n\r\n  os.remove(f)\r\n", 1);
    let pattern = Word(vec![Part::Text("a/".into()), Part::Glob("*".into())]);
    assert_eq!(ops, [Word::from("a/*"), pattern].map(|path| Op::Delete { path, recursive: false }));
}
