//! Every `bearing` command that a page quotes is one that the real parser takes.

use bearing_commands::Cli;
use clap::Parser;
use clap::error::ErrorKind;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::{Page, pages};

/// Placeholders for values that the parser looks into.
const SAMPLES: [(&str, &str); 6] =
    [("ROLE", "grader"), ("VERDICT", "accept"), ("STATE", "READY"), ("SHELL", "bash"), ("TOKENS", "1"), ("N", "1")];

/// The faults of the commands on a page, each with its command.
fn faults(page: &Page) -> Vec<String> {
    let (mut faults, mut block) = (Vec::new(), None);
    for event in page.events() {
        match (event, &mut block) {
            (Event::Code(span), _) => faults.extend(commands(&span).iter().filter_map(|words| fault_in_prose(words))),
            (Event::Start(Tag::CodeBlock(kind)), _) => block = Some((is_script(&kind), String::new())),
            (Event::Text(text), Some((_, source))) => *source += &text,
            (Event::End(TagEnd::CodeBlock), _) => {
                let (is_script, source) = block.take().unwrap();
                let source = source.replace("\\\n", " ");
                let typed = source.lines().filter_map(|line| line.strip_prefix("$ ").or(is_script.then_some(line)));
                faults.extend(typed.flat_map(commands).filter_map(|words| fault(&words, &[])));
            }
            _ => {}
        }
    }
    faults
}

fn is_script(kind: &CodeBlockKind) -> bool {
    matches!(kind, CodeBlockKind::Fenced(language) if ["sh", "bash", "shell"].contains(&language.as_ref()))
}

/// The `bearing` commands of one line, with the brackets and placeholders of a synopsis filled in.
fn commands(line: &str) -> Vec<Vec<String>> {
    let line = line.replace("; ", " ; ");
    let words = shlex::split(&line).unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect());
    let filled = |word: &String| {
        let word = word.trim_start_matches('[').trim_end_matches(']').trim_end_matches("...");
        SAMPLES.iter().find(|(name, _)| *name == word).map_or(word, |(_, sample)| sample).to_owned()
    };
    let is_operator = |word: &String| word.starts_with(['&', '|', ';', '>']) || word.starts_with("<<") || word == "<";
    let commands = words.split(is_operator).filter(|words| words.first().is_some_and(|first| first == "bearing"));
    commands.map(|words| words.iter().map(filled).filter(|word| !word.is_empty()).collect()).collect()
}

/// Prose may name a command and leave out its arguments.
fn fault_in_prose(words: &[String]) -> Option<String> {
    use ErrorKind::{DisplayHelpOnMissingArgumentOrSubcommand as Bare, MissingRequiredArgument, MissingSubcommand};
    let is_name = words.iter().all(|word| word.starts_with(|first: char| first.is_ascii_lowercase()));
    fault(words, if is_name { &[Bare, MissingRequiredArgument, MissingSubcommand] } else { &[] })
}

fn fault(words: &[String], allowed: &[ErrorKind]) -> Option<String> {
    let error = Cli::try_parse_from(words).err()?;
    let is_fault = error.exit_code() != 0 && !allowed.contains(&error.kind());
    is_fault.then(|| format!("`{}`: {}", words.join(" "), error.to_string().lines().next().unwrap()))
}

#[test]
fn every_quoted_command_parses() {
    let located =
        |page: &Page| faults(page).iter().map(|it| format!("{}: {it}", page.path.display())).collect::<Vec<_>>();
    let faults: Vec<String> = pages().iter().flat_map(located).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_wrong_command_is_found_wherever_it_is_quoted() {
    let cases = [
        ("Run `bearing prove`.", 1),
        ("| a |\n|---|\n| `bearing verify --all` |", 1),
        ("`bearing task move T1 DONE --why TEXT`", 1),
        ("`bearing task move T1 READY`", 1),
        ("`bearing task start T1; make; bearing task finish T1`", 1),
        ("```sh\ncd x && bearing handoff \\\n  --nxt a\nbearing task start\n```", 2),
        ("```console\n$ bearing statsu\nbearing is not installed\n```", 1),
        ("`bearing`, `bearing.toml`, `bearing task start`, `bearing verify [NAME...]`, `bearing --help`", 0),
        ("```sh\nbearing review packet --role ROLE > packet.md  # for the reviewer\n```", 0),
    ];
    for (text, count) in cases {
        assert_eq!(faults(&Page { path: "page.md".into(), text: text.into() }).len(), count, "{text}");
    }
}
