//! `echo` and `printf`.

use super::done;
use crate::shell::Shell;
use crate::state::Status;
use crate::value::{Field, Stream};

pub fn echo(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    let is_flag = |arg: &&Field| {
        arg.strip_prefix('-').is_some_and(|flags| !flags.is_empty() && flags.trim_matches(['n', 'e', 'E']).is_empty())
    };
    let (flags, words) = args.split_at(args.iter().take_while(is_flag).count());
    let mut line = Field::join(words, " ");
    if flags.iter().any(|flag| flag.contains('e')) {
        line.text = unescaped(&line);
    }
    if !flags.iter().any(|flag| flag.contains('n')) {
        line.push(&"\n".into());
    }
    sh.state.status = Status::Presumed;
    line.into()
}

pub fn printf(sh: &mut Shell<'_, '_>, _: &str, args: &[Field]) -> Stream {
    sh.state.status = Status::Presumed;
    match args {
        [flag, name, rest @ ..] if flag.text == "-v" => {
            sh.set(name, vec![formatted(rest)]);
            done(sh)
        }
        [flag, rest @ ..] if flag.text == "--" => formatted(rest).into(),
        _ => formatted(args).into(),
    }
}

/// The format is used again until every value is printed.
fn formatted(args: &[Field]) -> Field {
    const PERCENT: &str = "\u{1}";
    let Some((format, values)) = args.split_first() else { return Field::default() };
    let template = unescaped(format).replace("%%", PERCENT);
    let plain = |text: &str| Field::from(text.replace(PERCENT, "%"));
    let mut pieces = template.split('%');
    let start = plain(pieces.next().unwrap_or_default());
    let after_holes: Vec<Field> =
        pieces.map(|piece| plain(piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest))).collect();

    let mut printed = Field { text: String::new(), ..format.clone() };
    let mut values = values.iter().peekable();
    loop {
        printed.push(&start);
        for text in &after_holes {
            printed.push(values.next().unwrap_or(&Field::default()));
            printed.push(text);
        }
        if values.peek().is_none() || after_holes.is_empty() {
            return printed;
        }
    }
}

pub fn unescaped(text: &str) -> String {
    const ESCAPES: [(&str, &str); 5] = [("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r"), ("\\000", "\0"), ("\\0", "\0")];
    let plain =
        |piece: &str| ESCAPES.iter().fold(piece.to_owned(), |text, (escape, meant)| text.replace(escape, meant));
    text.split("\\\\").map(plain).collect::<Vec<_>>().join("\\")
}
