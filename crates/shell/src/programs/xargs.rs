//! Programs that run a command on each item of a list.

use super::{filters, launch, model, program_name};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::{Field, Origin, Stream};

const VALUED: &str = "-I -i? -n -L -P -d -s -E -a -j --jobs --arg-file --max-args --max-procs --delimiter";

pub fn xargs(sh: &mut Shell<'_, '_>, program: &str, args: &[Field]) -> Stream {
    let options = Options::leading(args, VALUED);
    let mut command = options.operands.clone();
    let mut items = options.value("-a --arg-file").map_or_else(|| sh.state.stdin.clone(), |file| sh.read(file));
    let mut marker = options.value("-I -i --replace").map(|marker| if marker.is_empty() { "{}" } else { marker });
    if program == "parallel" {
        if let Some(at) = command.iter().position(|word| word.text == ":::") {
            items = Field::join(command.split_off(at).iter().skip(1), "\n").into();
        }
        marker = command.iter().any(|word| word.contains("{}")).then_some("{}");
        if let [line] = command.as_slice()
            && line.contains(' ')
        {
            command = vec![
                "sh".into(),
                "-c".into(),
                format!("{}{}", line.text, if marker.is_none() { " {}" } else { "" }).into(),
            ];
            marker = Some("{}");
        }
    } else if marker.is_none() && !options.has("-0 --null -d --delimiter") {
        items = items
            .map_lines(|lines| Some(lines.iter().flat_map(|line| line.split_whitespace()).map(Into::into).collect()));
    }
    if command.is_empty() {
        return items;
    }
    for_each(sh, &command, marker, &items, &Field::unknown("{}"));
    Stream::default()
}

/// Runs the command on the items, which go where the marker stands or else at the end.
///
/// `stand_in` takes the items' place when they cannot be worked out, or do not matter.
pub fn for_each(sh: &mut Shell<'_, '_>, command: &[Field], marker: Option<&str>, items: &Stream, stand_in: &Field) {
    let program = command.first().map_or("", |name| program_name(name));
    let only_reads =
        filters::model(program).is_some() || listed("grep egrep fgrep rg ls test dirname basename", program);
    let matters = model(program).is_some() && (!only_reads || items.origins.contains(&Origin::SecretNames));
    let known = matters.then(|| items.text(&sh.world())).flatten();
    let items: Vec<Field> = match &known {
        Some(text) => text.split_terminator(['\n', '\0']).map(Field::from).collect(),
        None => vec![stand_in.clone()],
    }
    .into_iter()
    .map(|item| item.with_origins(items.origins.clone()))
    .collect();
    let stdin = std::mem::replace(&mut sh.state.stdin, Stream::default().attached());
    let placed = |word: &Field| marker.is_some_and(|marker| word.contains(marker));
    match (marker, command.split_last()) {
        _ if items.is_empty() => {}
        (None, _) => drop(launch(sh, &[command, &items].concat())),
        // One call with every item asks git once, where a call for each would ask again and again.
        (Some(marker), Some((last, rest))) if program == "rm" && last.text == marker && !rest.iter().any(placed) => {
            launch(sh, &[rest, &items].concat());
        }
        (Some(marker), _) => {
            for item in &items {
                let affordable = sh.walker.spend_iteration();
                let item = if affordable { item } else { stand_in };
                launch(sh, &command.iter().map(|word| word.fill(marker, item)).collect::<Vec<_>>());
                if !affordable {
                    break;
                }
            }
        }
    }
    sh.state.stdin = stdin;
}
