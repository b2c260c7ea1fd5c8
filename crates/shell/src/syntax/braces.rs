//! Brace expansion: `{dist,target}` and `{1..3}`.

use super::{Expansion, Part, Word};

/// Past this many words, the rest stand as one word that cannot be worked out.
const MOST_WORDS: usize = 512;
/// Longer words are data, such as unquoted JSON, and searching them for groups would take quadratic time.
const MOST_PIECES: usize = 2048;

pub fn expand(word: Word) -> Vec<Word> {
    if !word.iter().any(|part| matches!(part, Part::Bare(text) if text.contains('{'))) {
        return vec![word];
    }
    let mut pending = vec![word.into_iter().flat_map(pieces).collect::<Word>()];
    let mut words = Vec::new();
    while let Some(word) = pending.pop() {
        if words.len() == MOST_WORDS {
            let start = word.iter().take_while(|part| !is(part, "{")).cloned();
            let rest =
                Part::Expansion { kind: Expansion::Opaque(Vec::new()), quoted: true, source: "{...}".to_owned() };
            words.push(start.chain([rest]).collect());
            break;
        }
        match (word.len() <= MOST_PIECES).then(|| first_group(&word)).flatten() {
            Some(spellings) => pending.extend(spellings.into_iter().rev()),
            None => words.push(word),
        }
    }
    words
}

/// Gives each live brace and comma a part of its own.
fn pieces(part: Part) -> Vec<Part> {
    let Part::Bare(text) = part else { return vec![part] };
    let mut pieces = Vec::new();
    for run in text.split_inclusive(['{', ',', '}']) {
        let (plain, mark) = run.split_at(run.trim_end_matches(['{', ',', '}']).len());
        pieces
            .extend([plain, mark].into_iter().filter(|text| !text.is_empty()).map(|text| Part::Bare(text.to_owned())));
    }
    pieces
}

fn is(part: &Part, mark: &str) -> bool {
    matches!(part, Part::Bare(text) if text == mark)
}

/// The word with its first group replaced by each of the group's alternatives.
fn first_group(word: &[Part]) -> Option<Vec<Word>> {
    (0..word.len()).find_map(|open| {
        let (before, rest) = word.split_at(open);
        let inside = rest.split_first().filter(|(first, _)| is(first, "{"))?.1;
        let (alternatives, after) = alternatives(inside)?;
        Some(alternatives.into_iter().map(|middle| [before, &middle, after].concat()).collect())
    })
}

fn alternatives(inside: &[Part]) -> Option<(Vec<Word>, &[Part])> {
    let (mut depth, mut start, mut found) = (0_usize, 0, Vec::new());
    for (at, part) in inside.iter().enumerate() {
        if depth == 0 && (is(part, ",") || is(part, "}")) {
            found.push(inside.get(start..at)?);
            start = at + 1;
        }
        if depth == 0 && is(part, "}") {
            let words = match found.as_slice() {
                [[Part::Bare(range)]] => sequence(range)?,
                [_] => return None,
                several => several.iter().map(|parts| parts.to_vec()).collect(),
            };
            return Some((words, inside.get(start..)?));
        }
        depth = depth + usize::from(is(part, "{")) - usize::from(is(part, "}"));
    }
    None
}

fn sequence(range: &str) -> Option<Vec<Word>> {
    let mut ends = range.split("..");
    let (from, to) = (ends.next()?, ends.next()?);
    let items: Vec<String> = match (from.parse::<i64>(), to.parse::<i64>(), from.as_bytes(), to.as_bytes()) {
        (Ok(a), Ok(b), ..) => {
            let width = if from.starts_with('0') { from.len() } else { 0 };
            (a.min(b)..=a.max(b)).take(MOST_WORDS + 1).map(|number| format!("{number:0width$}")).collect()
        }
        (.., &[a], &[b]) => (a.min(b)..=a.max(b)).map(|letter| char::from(letter).into()).collect(),
        _ => return None,
    };
    Some(items.into_iter().map(|item| vec![Part::Quoted(item)]).collect())
}
