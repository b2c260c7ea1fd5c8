//! Members and methods, by the kind of value that they are on.

use super::files::any_name;
use super::table::FileAction;
use super::value::{Arguments, Value};
use super::{Machine, operators, services};
use crate::code::syntax::Expr;
use crate::code::{Language, Part, Source, Word};

/// Whether the member tells something about a value without showing it.
fn summarises(name: &str) -> bool {
    matches!(name, "length" | "size" | "byteLength" | "keys" | "count" | "index" | "indexOf" | "find" | "closed")
        || matches!(name, "startswith" | "endswith" | "startsWith" | "endsWith" | "includes" | "include" | "empty")
        || matches!(name, "has" | "hasOwnProperty" | "key" | "nil" | "some" | "every" | "search" | "error" | "name")
        || name.starts_with("is")
}

impl<'a> Machine<'a> {
    pub(super) fn member(&mut self, value: Value<'a>, name: &'a str) -> Value<'a> {
        match (value, name) {
            (Value::Symbol(path), _) if path.len() >= super::SMALL => Value::Unknown,
            (Value::Symbol(path), _) => self.symbol(format!("{path}.{name}").into()),
            (record @ Value::Record(_), _) => record.field(name).cloned().unwrap_or_default(),
            (same @ (Value::Scratch | Value::Database(_) | Value::Client(_) | Value::Downloaded), _) => same,
            (Value::Text(word) | Value::Path(word), "name") if word.0 == [Part::Temp] => Value::Text(word),
            (Value::Text(word) | Value::Path(word), "name") => Value::Text(word.split_name().1),
            (Value::Path(word), "path") => Value::Text(word),
            (Value::Path(word), "parent") => Value::Path(word.split_name().0),
            (Value::Path(word), "suffix") if word.ends_in_glob() => Value::Extension,
            (Value::Path(word), "stem") => Value::Text(word.split_name().1.without_extension()),
            // Ruby calls a method without brackets.
            (value, _) if self.language == Language::Ruby => self.method(value, name, &Arguments::default()),
            (settings @ Value::Settings(_), "parsed") => settings,
            (Value::Settings(sources), _) if !summarises(name) => operators::setting(sources, Some(name)),
            (data @ (Value::Data(_) | Value::Object(_)), _) if !summarises(name) => data,
            _ => Value::Unknown,
        }
    }

    pub(super) fn method(&mut self, receiver: Value<'a>, name: &'a str, arguments: &Arguments<'a>) -> Value<'a> {
        let first = arguments.at(0);
        match (receiver, name) {
            (Value::Scratch, _) => {
                self.call_back(arguments, &[Value::Scratch]);
                Value::Scratch
            }
            (Value::Database(file), _) => {
                self.ops.extend(services::by_database(&file, name, arguments));
                self.call_back(arguments, &[Value::Database(file.clone())]);
                Value::Database(file)
            }
            (receiver, "then") => self.call(first, &vec![receiver].into()),
            (receiver, "catch" | "finally" | "on") => {
                self.call_back(arguments, std::slice::from_ref(&receiver));
                receiver
            }
            (module @ Value::Symbol(_), _) => {
                let callee = self.member(module, name);
                self.call(&callee, arguments)
            }
            (receiver, "forEach" | "each" | "map" | "flatMap" | "each_line") => {
                self.each(receiver, |machine, item| machine.call(first, &vec![item].into()))
            }
            (receiver, "filter" | "select") => {
                self.each(receiver, |machine, item| match machine.call(first, &vec![item.clone()].into()) {
                    Value::NameTest { patterns, negated: false } => operators::narrowed(item, &patterns),
                    _ => item,
                })
            }
            (receiver, "pipe") => {
                self.write_to(first, &receiver);
                Value::Unknown
            }
            (writer @ Value::Writer { .. }, _) => {
                if !matches!(first, Value::Nothing) && !matches!(name, "truncate" | "seek") {
                    self.write_to(&writer, first);
                }
                writer
            }
            (Value::Client(program), _) => {
                self.ops.extend(services::by_client(&program, name, arguments));
                self.call_back(arguments, &[]);
                Value::Client(program)
            }
            (Value::Regex(regex), "test") if operators::is_listed(first) => operators::matching_regex(regex),
            (Value::Regex(_) | Value::Extension, _) => Value::Unknown,
            (Value::Path(path), _) => self.path_method(path, name, arguments),
            (Value::Text(text), _) => self.text_method(text, name, arguments),
            (Value::Settings(sources), _) => settings_method(sources, name, first),
            (Value::Downloaded, _) => Value::Downloaded,
            (data @ (Value::Data(_) | Value::Object(_) | Value::Pair(_)), _) => data_method(data, name, arguments),
            (list @ Value::List(_), _) => self.list_method(list, name, first),
            (Value::Record(fields), _) => self.record_method(fields, name, arguments),
            // Methods of the code's own classes share the one scope with its functions.
            _ if let Some((Value::Function(function), _)) = self.variables.get(name)
                && matches!(function.parameters.first(), Some(Expr::Name("self"))) =>
            {
                self.call(&Value::Function(function), arguments)
            }
            _ => self.unlisted(name, arguments),
        }
    }

    fn path_method(&mut self, path: Word, name: &'a str, arguments: &Arguments<'a>) -> Value<'a> {
        let first = arguments.at(0);
        let action = match name {
            "unlink" | "delete" => FileAction::Delete,
            "rmtree" => FileAction::DeleteTree,
            "rename" | "move" => FileAction::Move,
            "replace" if arguments.positional.len() == 1 => FileAction::Move,
            "read_text" | "read_bytes" | "read" | "text" | "json" => FileAction::Read,
            "write_text" | "write_bytes" | "write" => FileAction::Write,
            "open" => return self.open(path, arguments.get(0, &["mode"]).literal().unwrap_or("r")),
            "resolve" | "absolute" => return Value::Path(path),
            "as_posix" => return Value::Text(path),
            "expanduser" => return Value::Path(path.expand_home()),
            "joinpath" | "join" => {
                return Value::Path(arguments.positional.iter().map(Value::word).fold(path, Word::resolve));
            }
            "with_name" => return Value::Path(path.split_name().0.below(first.word())),
            "with_suffix" => return Value::Path(path.without_extension().then(first.word())),
            "iterdir" | "children" => return Value::List(vec![Value::Path(path.below(any_name()))]),
            "glob" => return Value::List(vec![Value::Path(path.below(first.word().globbed()))]),
            "rglob" => {
                return Value::List(vec![Value::Path(path.below(Word::from("**/").then(first.word()).globbed()))]);
            }
            "match" if path.ends_in_glob() => return operators::matching(first, "", ""),
            _ => return self.text_method(path, name, arguments),
        };
        self.file_action(action, &vec![Value::Path(path), arguments.get(0, &["data", "target"]).clone()].into())
    }

    fn text_method(&mut self, text: Word, name: &str, arguments: &Arguments<'a>) -> Value<'a> {
        let first = arguments.at(0);
        match (name, first) {
            ("endswith" | "endsWith" | "end_with", _) if text.ends_in_glob() => operators::matching(first, "*", ""),
            ("startswith" | "startsWith" | "start_with", _) if text.ends_in_glob() => {
                operators::matching(first, "", "*")
            }
            ("includes" | "include", _) if text.ends_in_glob() => operators::matching(first, "*", "*"),
            ("match", Value::Regex(regex)) if text.ends_in_glob() => operators::matching_regex(regex),
            ("extname", _) if text.ends_in_glob() => Value::Extension,
            ("strip" | "lstrip" | "rstrip" | "trim" | "chomp" | "encode" | "decode" | "toString" | "to_s", _) => {
                Value::Text(text)
            }
            ("lower" | "toLowerCase", _) if text.ends_in_glob() => Value::Text(text),
            ("join", _) => self.join(first, &text),
            ("format", _) if let Some(format) = text.literal() => {
                let holes = format.matches('{').count();
                let weight = arguments.all().map(Value::weight).fold(0, usize::saturating_add).saturating_mul(holes);
                if self.afford(weight) { operators::braces(format, arguments) } else { Value::Unknown }
            }
            ("splitlines" | "lines", _) if let Some(text) = text.literal() => {
                Value::List(text.lines().map(Value::text).collect())
            }
            ("split", Value::Nothing) if text.literal().is_some() => services::split_command(&Value::Text(text)),
            ("split", _) if let (Some(text), Some(separator)) = (text.literal(), first.literal()) => {
                Value::List(text.split(separator).map(Value::text).collect())
            }
            ("slice" | "substring" | "substr", _) => operators::slice(Value::Text(text), slice_length(arguments)),
            // The part of a URL after its password, or a copy with the password taken out.
            ("split" | "rsplit" | "replace" | "match", _) => Value::Unknown,
            _ if summarises(name) => Value::Unknown,
            _ => Value::mix([&Value::Text(text)]),
        }
    }

    fn join(&mut self, list: &Value<'a>, separator: &Word) -> Value<'a> {
        if !matches!(list, Value::List(_)) || !self.afford(separator.weight().saturating_mul(list.items().len())) {
            return Value::mix([list]);
        }
        let joined = |text, item| operators::concat(operators::concat(text, Value::Text(separator.clone())), item);
        list.items().iter().cloned().reduce(joined).unwrap_or_default()
    }

    fn list_method(&mut self, list: Value<'a>, name: &str, first: &Value<'a>) -> Value<'a> {
        match name {
            "join" => self.join(&list, &first.as_word().cloned().unwrap_or_else(|| ",".into())),
            "concat" => operators::binary("+", list, first.clone()),
            "slice" if let Value::Number(count) = first => operators::skip(list, *count),
            "sort" | "reverse" | "slice" | "copy" | "flat" | "to_a" => list,
            "includes" | "has" => operators::binary("in", first.clone(), list),
            "find" | "pop" | "at" | "first" | "last" => Value::mix([&list]),
            _ => Value::Unknown,
        }
    }

    fn record_method(&mut self, fields: Vec<(&'a str, Value<'a>)>, name: &str, arguments: &Arguments<'a>) -> Value<'a> {
        let pair = |(key, value)| Value::List(vec![Value::text(key), value]);
        match name {
            "items" => Value::List(fields.into_iter().map(pair).collect()),
            "values" => Value::List(fields.into_iter().map(|(_, value)| value).collect()),
            "keys" => Value::List(Value::Record(fields).elements()),
            "get" => operators::index(Value::Record(fields), arguments.at(0)),
            _ => self.call(Value::Record(fields).field(name).unwrap_or(&Value::Unknown), arguments),
        }
    }
}

fn slice_length(arguments: &Arguments<'_>) -> Option<usize> {
    match arguments.positional.as_slice() {
        [Value::Number(length)] | [_, Value::Number(length)] => Some(*length),
        _ => None,
    }
}

fn settings_method<'a>(sources: Vec<Source>, name: &str, first: &Value<'a>) -> Value<'a> {
    match name {
        "get" | "fetch" | "pop" => operators::setting(sources, first.literal()),
        "items" | "entries" => Value::List(vec![Value::Pair(sources)]),
        "values" => Value::Data(sources),
        "copy" | "toObject" | "to_h" | "to_hash" | "inspect" => Value::Settings(sources),
        _ => Value::Unknown,
    }
}

fn data_method<'a>(data: Value<'a>, name: &str, arguments: &Arguments<'a>) -> Value<'a> {
    let at_name = arguments.at(0).literal().is_some_and(|separator| matches!(separator.trim(), "=" | ":"));
    match name {
        "split" | "partition" if at_name => Value::Pair(data.sources()),
        "items" => Value::List(vec![Value::Pair(data.sources())]),
        "split" | "splitlines" | "readlines" | "lines" => Value::List(vec![data]),
        "slice" | "substring" | "substr" => operators::slice(data, slice_length(arguments)),
        // Replacing by pattern is how values are masked.
        "replace" | "replaceAll" | "gsub" if matches!(arguments.at(0), Value::Regex(_)) => Value::Unknown,
        "shift" | "first" if matches!(data, Value::Pair(_)) => Value::Unknown,
        _ if summarises(name) => Value::Unknown,
        _ => Value::mix([&data]),
    }
}
