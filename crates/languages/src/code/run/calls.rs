//! Calls of the code's own functions, and of those in the table.

use super::table::{self, Action};
use super::value::{Arguments, Value};
use super::{Machine, Outcome, operators, run, services};
use crate::code::syntax::{Expr, Function};
use crate::code::{Language, Op, Source, ToolCall, Word};

/// A regex with one of these takes in values, and not just names.
const OPEN_ENDED: [&str; 3] = [".*", ".+", "\\S+"];

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, callee: &Value<'a>, arguments: &Arguments<'a>) -> Value<'a> {
        match callee {
            Value::Function(function) => self.enter(function, arguments),
            Value::Symbol(name) if let Some(tool) = name.strip_prefix("tools.") => {
                self.tool_calls.push(ToolCall { name: tool.to_owned(), input: arguments.at(0).to_json() });
                Value::Unknown
            }
            Value::Symbol(name) => match table::action(self.language, name) {
                Some(action) => self.perform(action, arguments),
                None => self.unlisted(name.rsplit('.').next().unwrap_or_default(), arguments),
            },
            Value::Scratch => Value::Scratch,
            _ => self.unlisted("", arguments),
        }
    }

    fn enter(&mut self, function: &'a Function<'a>, arguments: &Arguments<'a>) -> Value<'a> {
        if self.fuel == 0 || self.calling.iter().any(|active| std::ptr::eq(*active, function)) {
            return Value::Unknown;
        }
        let mut shadowed = Vec::new();
        let parameters = function.parameters.iter().filter(|parameter| !matches!(parameter, Expr::Name("self")));
        for (index, parameter) in parameters.enumerate() {
            let name = parameter_name(parameter);
            shadowed.push((name, self.variables.remove(name)));
            if let Expr::Spread(rest) = parameter {
                let values = arguments.positional.iter().skip(index).map(|value| self.copy(value)).collect();
                self.bind(rest, Value::List(values));
            } else {
                let keyword = arguments.named.iter().take(32).find(|(key, _)| *key == name);
                let value = self.copy(keyword.map_or(arguments.at(index), |(_, value)| value));
                self.bind(parameter, value);
            }
        }

        self.calling.push(function);
        let (outer, names) = (std::mem::replace(&mut self.returned, Value::Nothing), self.names.clone());
        let last = self.eval(&function.body);
        let returned = std::mem::replace(&mut self.returned, outer);
        self.names = names;
        self.calling.pop();

        for (name, previous) in shadowed {
            match previous {
                Some(previous) => self.variables.insert(name, previous),
                None => self.variables.remove(name),
            };
        }
        let implicit = self.language == Language::Ruby || !matches!(function.body, Expr::Block(_));
        if implicit { last } else { returned }
    }

    /// Runs each function among the arguments with these values.
    pub(super) fn call_back(&mut self, arguments: &Arguments<'a>, values: &[Value<'a>]) {
        for argument in arguments.all() {
            if let Value::Function(function) = argument {
                let values: Vec<_> = values.iter().map(|value| self.copy(value)).collect();
                self.enter(function, &values.into());
            }
        }
    }

    /// A call that is in no table. It may run its callbacks and fill the files that it is handed.
    pub(super) fn unlisted(&mut self, name: &str, arguments: &Arguments<'a>) -> Value<'a> {
        self.ops.extend(services::by_name(name, arguments));
        self.call_back(arguments, &[]);
        arguments.all().for_each(|argument| self.write_to(argument, &Value::Unknown));
        if matches!(name, "to_csv" | "to_json" | "to_parquet" | "to_excel" | "savefig")
            && let Some(path) = arguments.at(0).as_word()
        {
            self.write_file(path.clone(), &Value::Unknown);
        } else if (name.starts_with("read") || name.starts_with("load"))
            && let Some(path) = arguments.at(0).as_word()
        {
            self.read_file(path.clone());
        }
        services::opened(arguments)
    }

    fn perform(&mut self, action: Action, arguments: &Arguments<'a>) -> Value<'a> {
        let first = arguments.at(0);
        match action {
            Action::File(action) => return self.file_action(action, arguments),
            Action::Path(action) => return self.path_action(action, arguments),
            Action::Collect if matches!(first, Value::Nothing) => return Value::List(Vec::new()),
            Action::Collect => return Value::List(first.clone().elements()),
            Action::Same => return first.clone(),
            Action::Convert if matches!(first, Value::Settings(_)) => return first.clone(),
            Action::Convert => return Value::mix(arguments.all()),
            Action::Parse => return Value::Object(first.sources()),
            Action::Dump if matches!(arguments.at(1), Value::Nothing) => return Value::mix([first]),
            Action::Dump => self.write_to(arguments.at(1), &Value::mix([first])),
            Action::Print => self.print(arguments),
            Action::Method(name) => return self.method(first.clone(), name, &vec![arguments.at(1).clone()].into()),
            Action::Enumerate => {
                let numbered = |item| Value::List(vec![Value::Unknown, item]);
                return Value::List(first.clone().elements().into_iter().map(numbered).collect());
            }
            Action::Map => {
                let named = first.literal().map(|name| table::module(self.language, name));
                let function = named.unwrap_or_else(|| first.clone());
                return self.method(arguments.at(1).clone(), "map", &vec![function].into());
            }
            Action::Getenv => return operators::setting(vec![Source::Environment], first.literal()),
            Action::ReadSettings => return read_settings(arguments),
            Action::Import => return self.import(first),
            Action::Command => self.command(arguments),
            Action::Spawn => self.spawn(arguments),
            Action::Split => return services::split_command(first),
            Action::Eval => self.eval_code(first),
            Action::Fetch => {
                self.ops.extend(services::by_name("request", arguments));
                self.call_back(arguments, &[Value::Downloaded]);
                return Value::Downloaded;
            }
            Action::HttpDelete => self.ops.push(Op::HttpDelete(arguments.get(0, &["url"]).word())),
            Action::Client(program) => return services::client(program, first),
            Action::Database if matches!(first, Value::Nothing) || services::is_scratch(first) => {
                return Value::Scratch;
            }
            Action::Database => return first.as_word().cloned().map_or(Value::Unknown, Value::Database),
            Action::MatchName if operators::is_listed(first) => return operators::matching(arguments.at(1), "", ""),
            Action::Search if operators::is_listed(arguments.at(1)) => {
                return first.literal().map_or(Value::Unknown, operators::matching_regex);
            }
            Action::Search if first.literal().is_some_and(|regex| OPEN_ENDED.iter().any(|any| regex.contains(any))) => {
                return Value::mix([arguments.at(1)]);
            }
            Action::MatchName | Action::Search => {}
        }
        Value::Unknown
    }

    fn print(&mut self, arguments: &Arguments<'a>) {
        let shown = Value::mix(&arguments.positional);
        match arguments.named.iter().find(|(key, _)| *key == "file") {
            Some((_, stream)) => self.write_to(stream, &shown),
            None => self.show(&shown),
        }
    }

    pub(super) fn show(&mut self, value: &Value<'a>) {
        self.ops.extend(value.sources().into_iter().map(Op::Print));
    }

    fn import(&mut self, name: &Value<'a>) -> Value<'a> {
        match name.literal() {
            Some(path) if path.ends_with(".json") => self.read_file(path.trim_start_matches("./").into()),
            Some(url) if services::is_url(url) => {
                self.ops.push(Op::RunDownloaded);
                Value::Unknown
            }
            Some(name) => table::module(self.language, name),
            None => Value::Unknown,
        }
    }

    fn eval_code(&mut self, code: &Value<'a>) {
        if let Value::Downloaded = code {
            self.ops.push(Op::RunDownloaded);
        } else if let Some(code) = code.literal()
            && self.fuel > 0
        {
            let Outcome { ops, fuel, .. } = run(self.language, code, self.argument_count, self.fuel, self.depth + 32);
            self.ops.extend(ops);
            self.fuel = fuel;
        }
    }
}

fn parameter_name<'a>(parameter: &Expr<'a>) -> &'a str {
    match parameter {
        Expr::Name(name) => name,
        Expr::Assign(inner, _) | Expr::Spread(inner) => parameter_name(inner),
        _ => "",
    }
}

/// The dotenv libraries, given a path, a file's content or nothing.
fn read_settings<'a>(arguments: &Arguments<'a>) -> Value<'a> {
    Value::Settings(match arguments.get(0, &["path", "dotenv_path"]) {
        Value::Data(sources) => sources.clone(),
        path => vec![Source::File(path.as_word().cloned().unwrap_or_else(|| Word::from(".env")))],
    })
}
