//! Adds Bearing's entries to a JSON file of the user's, and takes them out again, keeping all else as it is written.

use anyhow::{Context as _, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::{Map, Value};

/// JSON with comments and trailing commas. What is looser than that, no host reads.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Something that Bearing reads and keeps, and for which a host may discard the whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extension {
    ByteOrderMark,
    Comment,
    TrailingComma,
}

impl Extension {
    pub fn name(self) -> &'static str {
        match self {
            Self::ByteOrderMark => "a byte-order mark",
            Self::Comment => "a comment",
            Self::TrailingComma => "a trailing comma",
        }
    }
}

pub struct Settings {
    byte_order_mark: &'static str,
    root: CstRootNode,
    top: CstObject,
}

impl Settings {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = std::str::from_utf8(bytes).context("it is not UTF-8 text")?;
        let (byte_order_mark, text) = text.strip_prefix('\u{feff}').map_or(("", text), |rest| ("\u{feff}", rest));
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| anyhow!("it is not JSON: {error}"))?;
        let top = root.object_value_or_create().context("it is not a JSON object")?;
        Ok(Self { byte_order_mark, root, top })
    }

    pub fn value(&self) -> Value {
        self.top.to_serde_value().unwrap_or_default()
    }

    pub fn bytes(&self) -> Vec<u8> {
        format!("{}{}", self.byte_order_mark, self.root).into_bytes()
    }

    /// Makes Bearing's entries exactly those of `wanted`. They go last, because Codex ties trust to positions.
    pub fn merge(&self, wanted: &Map<String, Value>) -> Result<()> {
        let (now, goal) = (self.value(), Value::Object(wanted.clone()));
        if holds(&now, &goal) && own_entries(&now).len() == own_entries(&goal).len() {
            return Ok(());
        }
        self.remove_own();
        add(&self.top, wanted)
    }

    /// From the object at this top-level key.
    pub fn remove_keys(&self, object: &str, is_unwanted: fn(&str) -> bool) {
        let fields = self.top.object_value(object).into_iter().flat_map(|object| object.properties());
        fields
            .filter(|field| field.decoded_name().is_some_and(|key| is_unwanted(&key)))
            .for_each(|field| field.remove());
    }

    /// What it has beyond plain JSON.
    pub fn extensions(&self) -> Vec<Extension> {
        let fails = |syntax: ParseOptions| CstRootNode::parse(&self.root.to_string(), &syntax).is_err();
        let used = [
            (!self.byte_order_mark.is_empty()).then_some(Extension::ByteOrderMark),
            fails(ParseOptions { allow_comments: false, ..SYNTAX }).then_some(Extension::Comment),
            fails(ParseOptions { allow_trailing_commas: false, ..SYNTAX }).then_some(Extension::TrailingComma),
        ];
        used.into_iter().flatten().collect()
    }

    pub fn remove_own(&self) {
        prune(&self.top.clone().into());
    }
}

/// A hook that starts one of Bearing's binaries, or Bearing's row in a list of plugins.
pub fn is_own(entry: &Value) -> bool {
    let starts_hook = entry.get("command").and_then(Value::as_str).is_some_and(|text| text.contains("bearing-hook-"));
    starts_hook || entry.get("id").is_some_and(|id| id == "bearing")
}

pub fn own_entries(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(_) if is_own(value) => vec![value],
        Value::Object(fields) => fields.values().flat_map(own_entries).collect(),
        Value::Array(items) => items.iter().flat_map(own_entries).collect(),
        _ => Vec::new(),
    }
}

/// A plain value such as `version` only has to be there.
fn holds(now: &Value, goal: &Value) -> bool {
    match goal {
        Value::Object(fields) => fields.iter().all(|(key, goal)| now.get(key).is_some_and(|now| holds(now, goal))),
        Value::Array(items) => now.as_array().is_some_and(|now| items.iter().all(|item| now.contains(item))),
        _ => true,
    }
}

fn add(object: &CstObject, wanted: &Map<String, Value>) -> Result<()> {
    for (key, value) in wanted {
        match value {
            Value::Object(fields) => {
                add(&object.object_value_or_create(key).with_context(|| format!("`{key}` is not an object"))?, fields)?;
            }
            Value::Array(items) => {
                let list = object.array_value_or_create(key).with_context(|| format!("`{key}` is not a list"))?;
                items.iter().for_each(|item| drop(list.append(input(item))));
            }
            _ if object.get(key).is_none() => drop(object.append(key, input(value))),
            _ => {}
        }
    }
    Ok(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}

/// Removes Bearing's entries below `node`, and says whether it held nothing else and so should go too.
fn prune(node: &CstNode) -> bool {
    if let Some(list) = node.as_array() {
        let (own, others): (Vec<_>, Vec<_>) = list.elements().into_iter().partition(prune_entry);
        let emptied = !own.is_empty() && others.is_empty();
        own.into_iter().for_each(CstNode::remove);
        return emptied && !has_comment(node);
    }
    let Some(object) = node.as_object() else { return false };
    let (own, others): (Vec<_>, Vec<_>) =
        object.properties().into_iter().partition(|field| field.value().is_some_and(|value| prune(&value)));
    let emptied =
        !own.is_empty() && others.iter().all(|field| field.decoded_name().is_some_and(|key| key == "matcher"));
    own.into_iter().for_each(|field| field.remove());
    emptied && !has_comment(node)
}

fn prune_entry(entry: &CstNode) -> bool {
    entry.to_serde_value().is_some_and(|value| is_own(&value)) || prune(entry)
}

fn has_comment(node: &CstNode) -> bool {
    node.children().iter().any(CstNode::is_comment)
}
