//! Parameters as the AWS CLI takes them: JSON, or the shorthand `name=a,b,other=["c"]`.

use serde_json::Value;

/// The values of one parameter, or `None` if the text is in neither form.
pub fn values(text: &str, name: &str) -> Option<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if !text.starts_with('{') {
        return in_shorthand(text, name);
    }
    let json: Value = serde_json::from_str(text).ok()?;
    // A whole request, as `--cli-input-json` takes it, holds them one level down.
    let list = json.get("Parameters").unwrap_or(&json).get(name).and_then(Value::as_array);
    Some(list.into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect())
}

fn in_shorthand(mut rest: &str, name: &str) -> Option<Vec<String>> {
    let (mut found, mut current) = (Vec::new(), None);
    while !rest.is_empty() {
        if let Some((key, after)) = rest.split_once('=').filter(|(key, _)| key.chars().all(char::is_alphanumeric)) {
            (current, rest) = (Some(key), after.trim_start());
        }
        let (items, after) = match rest.strip_prefix('[') {
            Some(inside) => list(inside)?,
            None => item(rest, &[',']).map(|(only, after)| (vec![only], after))?,
        };
        if current? == name {
            found.extend(items);
        }
        rest = past_comma(after);
    }
    Some(found)
}

/// The items up to a closing bracket, and what follows it.
fn list(mut rest: &str) -> Option<(Vec<String>, &str)> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        rest = past_comma(rest);
        if let Some(after) = rest.strip_prefix(']') {
            return Some((items, after));
        }
        let (next, after) = item(rest, &[',', ']'])?;
        items.push(next);
        rest = after;
    }
    None
}

/// One value, quoted or bare, and what follows it.
fn item<'a>(text: &'a str, ends: &[char]) -> Option<(String, &'a str)> {
    let mut characters = text.chars();
    let Some(quote) = characters.next().filter(|first| matches!(first, '"' | '\'')) else {
        let (bare, after) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return Some((bare.to_owned(), after));
    };
    let mut value = String::new();
    loop {
        match characters.next()? {
            '\\' if characters.as_str().starts_with([quote, '\\']) => value.extend(characters.next()),
            character if character == quote => return Some((value, characters.as_str())),
            character => value.push(character),
        }
    }
}

fn past_comma(text: &str) -> &str {
    text.trim_start_matches(|character: char| character == ',' || character.is_whitespace())
}
