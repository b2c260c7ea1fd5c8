//! What kubectl's output templates show of a secret.

use super::arguments::Arguments;
use crate::words::{among, fits_any};

/// Annotations are left out: `kubectl apply` keeps a copy of the values in one.
const PLAIN_FIELDS: &str = "type kind metadata.name metadata.namespace metadata.uid metadata.creationTimestamp \
    metadata.resourceVersion metadata.labels* metadata.ownerReferences*";

/// Whether the output is a template that prints only plain fields and the names of keys.
pub(super) fn shows_no_values(arguments: &Arguments) -> bool {
    let output = arguments.value("-o --output").unwrap_or("go-template");
    let (kind, inline) = output.split_once('=').map_or((output, None), |(kind, text)| (kind, Some(text)));
    match (kind, inline.or_else(|| arguments.value("--template"))) {
        ("custom-columns", Some(text)) => text.split(',').all(|column| column.rsplit(':').take(1).all(is_plain)),
        ("jsonpath" | "jsonpath-as-json", Some(text)) => only_names(text, "{", "}"),
        ("go-template" | "template", Some(text)) => only_names(text, "{{", "}}"),
        _ => false,
    }
}

fn only_names(template: &str, open: &str, close: &str) -> bool {
    let mut actions = template.split(open).skip(1).map(|rest| rest.split(close).next().unwrap_or_default());
    let mut key = None;
    template.contains(open)
        && actions.all(|action| {
            let unquoted = action.split('"').step_by(2).flat_map(|code| code.split([' ', ',', '(', ')', ':', '=']));
            let words: Vec<_> = unquoted.filter(|word| !matches!(*word, "" | "-")).collect();
            match *words.as_slice() {
                [] => action.contains('"'),
                ["range", ".items" | ".items[*]"] | ["len", _] => true,
                ["range", name, _, ".data"] => {
                    key = Some(name);
                    true
                }
                _ => words
                    .iter()
                    .all(|&word| Some(word) == key || among(word, "end print printf println") || is_plain(word)),
            }
        })
}

fn is_plain(path: &str) -> bool {
    let within_item = path.strip_prefix(".items[").and_then(|rest| rest.split_once(']')).map_or(path, |(_, it)| it);
    fits_any(within_item.trim_start_matches('.'), PLAIN_FIELDS)
}
