//! `awk`, as far as one-liners that pick lines and columns go.

use super::filters;
use super::regexes::Pattern;
use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Field, Stream};

pub fn awk(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let options = Options::read(args, "-F -v -i");
    let Some(data) = filters::scripted_input(sh, &options) else { return Stream::default() };
    let (script, separator) = (options.verb().0, options.text("-F"));
    let shows_values = script.replace("length($2)", "").replace("($2", "").contains("$2") || script.contains("$0");
    let shows_names = separator == Some("=") && script.contains("$1") && !shows_values;
    let only_counts = !script.contains(['$', '/']) && script.contains("END");
    match OneLiner::read(script, separator) {
        _ if shows_names || only_counts => data.digested(),
        Some(program) if program.runs => {
            let commands = program.apply(data).text(&sh.world()).unwrap_or_default();
            sh.child_script(&commands);
            Stream::unknown()
        }
        Some(program) => program.apply(data),
        None => data.scrambled(),
    }
}

/// `CONDITION { print ITEMS }`, or the same with `system(ITEMS)`.
struct OneLiner {
    separator: Option<String>,
    /// What a column must match, and whether it must or must not.
    condition: Option<(Item, Pattern, bool)>,
    items: Vec<Item>,
    runs: bool,
}

enum Item {
    Text(String),
    Column(usize),
    LastColumn,
}

impl OneLiner {
    fn read(script: &str, separator: Option<&str>) -> Option<Self> {
        let (test, action) = script.trim().strip_suffix('}')?.rsplit_once('{')?;
        let action = action.trim_matches([' ', ';']);
        let command = action.strip_prefix("system(").and_then(|rest| rest.strip_suffix(')'));
        let printed = action.strip_prefix("print").map(|items| if items.is_empty() { "$0" } else { items });
        Some(Self {
            separator: separator.filter(|it| *it != " ").map(super::printing::unescaped),
            condition: if test.trim().is_empty() { None } else { Some(condition(test.trim())?) },
            items: items(command.or(printed)?)?,
            runs: command.is_some(),
        })
    }

    fn apply(self, data: Stream) -> Stream {
        data.map_lines(move |lines| {
            let mut printed = Vec::new();
            for line in &lines {
                let wanted = match &self.condition {
                    Some((column, pattern, matches)) => pattern.is_match(self.value(column, line))? == *matches,
                    None => true,
                };
                printed.extend(wanted.then(|| self.items.iter().map(|item| self.value(item, line)).collect()));
            }
            Some(printed)
        })
    }

    fn value<'a>(&'a self, item: &'a Item, line: &'a str) -> &'a str {
        let columns = || -> Vec<&str> {
            self.separator.as_deref().map_or_else(|| line.split_whitespace().collect(), |it| line.split(it).collect())
        };
        match item {
            Item::Text(text) => text,
            Item::Column(0) => line,
            Item::Column(number) => columns().get(number - 1).copied().unwrap_or_default(),
            Item::LastColumn => columns().pop().unwrap_or_default(),
        }
    }
}

/// `/regex/`, `!/regex/`, `$1 == "text"`, `$1 ~ /regex/` and their negations.
fn condition(test: &str) -> Option<(Item, Pattern, bool)> {
    let (column, rest) = if test.starts_with('$') { column(test)? } else { (Item::Column(0), test) };
    let operand = rest.trim_start_matches([' ', '!', '=', '~']);
    let between =
        |mark| operand.strip_prefix(mark)?.strip_suffix(mark).filter(|text| !text.replace("\\/", "").contains(mark));
    let regex = between('/').map(Into::into).or_else(|| Some(format!("^{}$", regex::escape(between('"')?))))?;
    Some((column, Pattern::new(regex, false), !rest.trim_start().starts_with('!')))
}

fn items(mut text: &str) -> Option<Vec<Item>> {
    let mut items = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let (item, rest) = match first {
            ',' => (Item::Text(" ".to_owned()), text.get(1..)?),
            '"' => text.get(1..)?.split_once('"').map(|(quoted, rest)| (Item::Text(quoted.to_owned()), rest))?,
            _ => column(text)?,
        };
        items.push(item);
        text = rest;
    }
    Some(items)
}

/// The column that the text starts with, and the rest.
fn column(text: &str) -> Option<(Item, &str)> {
    let text = text.strip_prefix('$')?;
    let (name, rest) = text.split_at(text.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(text.len()));
    Some((if name == "NF" { Item::LastColumn } else { Item::Column(name.parse().ok()?) }, rest))
}
