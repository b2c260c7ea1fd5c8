//! Operators, indexing and formatting: values in, a value out.

use super::value::{Arguments, Value};
use crate::code::{Part, Source, Word};

/// Showing this many characters of a key is how people check one without giving it away.
const GLIMPSE: usize = 12;
const MAX_PATTERNS: usize = 16;

pub fn binary<'a>(operator: &str, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    match (operator, left, right) {
        ("+", Value::List(mut items), right) => {
            items.extend(right.elements());
            Value::List(items)
        }
        ("+", Value::Number(_), Value::Number(_)) => Value::Unknown,
        ("+", left, right) => concat(left, right),
        ("/", Value::Path(left), right) => Value::Path(left.resolve(right.word())),
        ("/", left, right) if right.as_word().is_some() => Value::Path(left.word().resolve(right.word())),
        ("%", Value::Text(format), values) => percent(&format, values.items()),
        ("==" | "in" | "eq", left, right) => compare(operator, &left, &right),
        ("!=" | "ne", left, right) => not(compare("==", &left, &right)),
        ("not", left, right) => not(compare("in", &left, &right)),
        ("and" | "&&", test @ (Value::NameTest { negated: false, .. } | Value::Flag(false)), _) => test,
        ("and" | "&&", _, Value::Flag(true) | Value::NameTest { negated: true, .. }) => Value::Unknown,
        ("and" | "&&", _, right) => right,
        ("or" | "||" | "??", left, right) => or(left, right),
        _ => Value::Unknown,
    }
}

fn or<'a>(left: Value<'a>, right: Value<'a>) -> Value<'a> {
    match (left, right) {
        (test @ Value::NameTest { negated: true, .. }, _) | (_, test @ Value::NameTest { negated: true, .. }) => test,
        (Value::NameTest { mut patterns, .. }, Value::NameTest { patterns: more, .. }) => {
            patterns.extend(more);
            name_test(patterns)
        }
        (Value::NameTest { .. } | Value::Flag(_), _) | (_, Value::NameTest { .. } | Value::Flag(_)) => Value::Unknown,
        (left, right) => either(left, right),
    }
}

/// One value to stand for both: the first, unless only the second would show something.
pub fn either<'a>(first: Value<'a>, second: Value<'a>) -> Value<'a> {
    match (first, second) {
        (Value::Nothing, only) | (only, Value::Nothing) => only,
        (Value::Flag(_) | Value::NameTest { .. }, _) => Value::Unknown,
        (first, second) if !second.sources().is_empty() && first.sources().is_empty() => second,
        (first, _) => first,
    }
}

pub fn not(value: Value<'_>) -> Value<'_> {
    match value {
        Value::Flag(flag) => Value::Flag(!flag),
        Value::NameTest { patterns, negated } => Value::NameTest { patterns, negated: !negated },
        _ => Value::Unknown,
    }
}

fn compare<'a>(operator: &str, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
    match left {
        Value::Extension => matching(right, "*", ""),
        _ if is_listed(left) => matching(right, "", ""),
        _ if operator == "in" && is_listed(right) => matching(left, "*", "*"),
        _ => Value::Unknown,
    }
}

pub fn is_listed(value: &Value<'_>) -> bool {
    value.as_word().is_some_and(Word::ends_in_glob)
}

/// A test of a listed file's name against each of `texts`, with wildcards around it.
pub fn matching<'a>(texts: &Value<'a>, before: &str, after: &str) -> Value<'a> {
    let pattern = |text: &Value<'a>| Some(format!("{before}{}{after}", text.literal()?));
    texts.items().iter().map(pattern).collect::<Option<_>>().map_or(Value::Unknown, name_test)
}

/// The same for regexes as simple as `\.(log|tmp)$`.
pub fn matching_regex<'a>(regex: &str) -> Value<'a> {
    let (before, regex) = regex.strip_prefix('^').map_or(("*", regex), |rest| ("", rest));
    let (after, regex) = regex.strip_suffix('$').map_or(("*", regex), |rest| ("", rest));
    if regex.len() > super::SMALL {
        return Value::Unknown;
    }
    let regex = regex.replace(".*", "*").replace("\\d+", "*").replace("\\.", ".");
    let (start, rest) = regex.split_once('(').unwrap_or((&regex, ")"));
    let Some((choices, end)) = rest.split_once(')') else { return Value::Unknown };
    let patterns: Vec<_> = choices.split('|').map(|choice| format!("{before}{start}{choice}{end}{after}")).collect();
    let plain = patterns.iter().all(|pattern| !pattern.contains(['\\', '[', '(', '?', '+', '|', '{']));
    if plain { name_test(patterns) } else { Value::Unknown }
}

fn name_test<'a>(patterns: Vec<String>) -> Value<'a> {
    let usable = patterns.len() <= MAX_PATTERNS && patterns.iter().all(|pattern| pattern.len() <= super::SMALL);
    if usable { Value::NameTest { patterns, negated: false } } else { Value::Unknown }
}

/// Listed files, cut down to those whose names match one of `patterns`.
pub fn narrowed<'a>(value: Value<'a>, patterns: &[String]) -> Value<'a> {
    if patterns.is_empty() || !value.items().iter().any(is_listed) {
        return value;
    }
    let variants = |item: Value<'a>| match item {
        Value::Text(word) if word.ends_in_glob() => patterns.iter().map(|p| Value::Text(word.narrowed(p))).collect(),
        Value::Path(word) if word.ends_in_glob() => patterns.iter().map(|p| Value::Path(word.narrowed(p))).collect(),
        other => vec![other],
    };
    let items = if let Value::List(items) = value { items } else { vec![value] };
    Value::List(items.into_iter().flat_map(variants).collect())
}

pub fn concat<'a>(left: Value<'a>, right: Value<'a>) -> Value<'a> {
    let opaque = |value: &Value<'a>| value.as_word().is_none() && !matches!(Value::mix([value]), Value::Unknown);
    match left {
        _ if opaque(&left) || opaque(&right) => Value::mix([&left, &right]),
        Value::Text(word) => Value::Text(word.then(right.word())),
        _ => Value::Text(left.word().then(right.word())),
    }
}

pub fn index<'a>(value: Value<'a>, key: &Value<'a>) -> Value<'a> {
    match (value, key) {
        (Value::List(mut items), Value::Number(index)) if *index < items.len() => items.swap_remove(*index),
        (Value::Pair(_), Value::Number(0)) => Value::Unknown,
        (Value::Settings(sources), key) => setting(sources, key.literal()),
        (record @ Value::Record(_), key) if let Some(key) = key.literal() => {
            record.field(key).cloned().unwrap_or_default()
        }
        (Value::Text(_), _) => Value::Unknown,
        (client @ (Value::Client(_) | Value::Scratch | Value::Database(_)), _) => client,
        (value, _) => Value::mix([&value]),
    }
}

pub fn setting<'a>(sources: Vec<Source>, name: Option<&str>) -> Value<'a> {
    match name {
        Some(name) => Value::Text(Word::variable(name)),
        None => Value::Data(sources),
    }
}

/// A part of the value, `length` long if that is known.
pub fn slice(value: Value<'_>, length: Option<usize>) -> Value<'_> {
    match value {
        Value::List(_) => value,
        _ if length.is_some_and(|length| length <= GLIMPSE) => Value::Unknown,
        value => Value::mix([&value]),
    }
}

/// All but the start of the value.
pub fn skip(value: Value<'_>, count: usize) -> Value<'_> {
    match value {
        // One item may stand for many: the files that a pattern lists, or whatever is not known.
        Value::List(items) if items.len() > count && !items.iter().any(is_listed) => {
            Value::List(items.into_iter().skip(count).collect())
        }
        value => slice(value, None),
    }
}

/// `"%s" % values`
pub fn percent<'a>(format: &Word, values: &[Value<'a>]) -> Value<'a> {
    let Some(format) = format.literal() else { return Value::mix(values) };
    let mut pieces = format.split('%');
    let start = Value::text(pieces.next().unwrap_or_default());
    let mut values = values.iter().cloned();
    pieces.fold(start, |text, piece| match piece.strip_prefix(['s', 'd', 'r']) {
        Some(rest) => concat(concat(text, values.next().unwrap_or_default()), Value::text(rest)),
        None => concat(concat(text, Value::Text(Part::Unknown.into())), Value::text(piece)),
    })
}

/// `"{} {name}".format(...)`
pub fn braces<'a>(format: &str, arguments: &Arguments<'a>) -> Value<'a> {
    let mut pieces = format.split('{');
    let start = Value::text(pieces.next().unwrap_or_default());
    pieces.enumerate().fold(start, |text, (position, piece)| {
        let (key, rest) = piece.split_once('}').unwrap_or(("?", piece));
        let value = arguments.get(key.parse().unwrap_or(position), &[key]);
        concat(concat(text, value.clone()), Value::text(rest))
    })
}
