//! The scripts of `package.json` and `composer.json`, and the tasks of `deno.json`.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::single_quoted;

/// Each script's shell code by its name. A file that is not JSON has none.
pub fn package_scripts(json: &str) -> BTreeMap<String, String> {
    let json = without_comments(json.trim_start_matches('\u{feff}'));
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&json).unwrap_or_default();
    let table = fields.get("scripts").or_else(|| fields.get("tasks"));
    let table: BTreeMap<String, Value> = table.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    table.into_iter().map(|(name, script)| (name, shell_code(&script))).collect()
}

fn shell_code(script: &Value) -> String {
    match script {
        // Composer's references to its own programs and scripts.
        Value::String(line) if let Some(rest) = line.strip_prefix('@') => match rest.split(' ').next() {
            Some("php" | "composer") => rest.to_owned(),
            _ => format!("composer run-script {rest}"),
        },
        Value::String(line) => line.clone(),
        Value::Array(lines) => lines.iter().map(shell_code).collect::<Vec<_>>().join("\n"),
        Value::Object(task) => {
            let needed = task.get("dependencies").and_then(Value::as_array).into_iter().flatten();
            let needed = needed.filter_map(Value::as_str).map(|name| format!("deno task {}", single_quoted(name)));
            needed.chain(task.get("command").map(shell_code)).collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    }
}

/// Deno allows comments and trailing commas.
fn without_comments(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    let mut chars = json.chars().peekable();
    let mut in_string = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' if in_string => plain.extend(std::iter::once(c).chain(chars.next())),
            '/' if !in_string && chars.next_if_eq(&'/').is_some() => while chars.next_if(|c| *c != '\n').is_some() {},
            '/' if !in_string && chars.next_if_eq(&'*').is_some() => {
                while chars.next().is_some_and(|c| c != '*' || chars.next_if_eq(&'/').is_none()) {}
            }
            '}' | ']' if !in_string => {
                plain.truncate(plain.trim_end().trim_end_matches(',').len());
                plain.push(c);
            }
            _ => {
                in_string ^= c == '"';
                plain.push(c);
            }
        }
    }
    plain
}
