//! Calls that reach outside the process: child processes, databases and other machines.

use super::Machine;
use super::value::{Arguments, Value};
use crate::code::{Language, Op, Part, Word};
use crate::single_quoted;

const SQL_VERBS: [&str; 13] = [
    "alter", "begin", "create", "delete", "drop", "grant", "insert", "pragma", "revoke", "set", "truncate", "update",
    "with",
];

impl<'a> Machine<'a> {
    pub(super) fn command(&mut self, arguments: &Arguments<'a>) {
        let listed = matches!(self.language, Language::Ruby | Language::Perl) && arguments.at(1).as_word().is_some();
        match arguments.get(0, &["args"]) {
            Value::Downloaded => self.ops.push(Op::RunDownloaded),
            command if listed || matches!(command, Value::List(_)) => self.spawn(arguments),
            command => self.start(Op::Shell(command.word()), arguments),
        }
    }

    pub(super) fn spawn(&mut self, arguments: &Arguments<'a>) {
        let given = arguments.positional.iter().chain(arguments.option("cmd")).chain(arguments.option("args"));
        let values =
            given.flat_map(Value::items).filter(|value| !matches!(value, Value::Record(_) | Value::Function(_)));
        let values: Vec<_> = values.collect();
        let shell = values.first().and_then(|program| program.literal()).is_some_and(|program| program.ends_with("sh"));
        if shell && values.iter().copied().chain(arguments.option("input")).any(|v| matches!(v, Value::Downloaded)) {
            return self.ops.push(Op::RunDownloaded);
        }
        let words = values.into_iter().map(Value::word);
        let op = if arguments.enabled("shell") {
            Op::Shell(words.reduce(|line, word| line.then(" ").then(word)).unwrap_or_default())
        } else {
            Op::Exec(words.collect())
        };
        self.start(op, arguments);
    }

    fn start(&mut self, op: Op, arguments: &Arguments<'a>) {
        let folder = arguments.option("cwd").or_else(|| arguments.option("chdir")).map(Value::word);
        self.ops.push(match (op, folder) {
            (Op::Shell(line), Some(folder)) => {
                Op::Shell(Word::from("cd ").then(quoted(folder)).then(" || exit; ").then(line))
            }
            (Op::Exec(words), Some(folder)) => {
                Op::Exec(["env".into(), "-C".into(), folder].into_iter().chain(words).collect())
            }
            (op, _) => op,
        });
        self.write_to(arguments.option("stdout").unwrap_or(&Value::Unknown), &Value::Unknown);
        self.call_back(arguments, &[]);
    }
}

fn quoted(word: Word) -> Word {
    let quote = |part| match part {
        Part::Text(text) => Part::Text(single_quoted(&text)),
        other => other,
    };
    Word(word.0.into_iter().map(quote).collect())
}

/// A command line that is about to be run, as the shell call that does the same.
pub fn split_command<'a>(line: &Value<'a>) -> Value<'a> {
    match line.literal() {
        Some(line) if !line.contains(['\'', '"']) => Value::List(line.split_whitespace().map(Value::text).collect()),
        _ => Value::Text(line.word()),
    }
}

pub fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// Whether the value is a database that ends with the process, or the address of one.
pub fn is_scratch(value: &Value<'_>) -> bool {
    match value {
        Value::Scratch => true,
        Value::Record(fields) => fields.iter().any(|(_, value)| is_scratch(value)),
        Value::Text(word) | Value::Path(word) => {
            let address = word.prefix();
            let in_memory = address.len() < 128 && (address.contains(":memory:") || address.contains("mode=memory"));
            in_memory
                || address.starts_with("/tmp/")
                || word.literal() == Some("sqlite://")
                || word.0.contains(&Part::Temp)
        }
        _ => false,
    }
}

/// What a call that no table lists returns, if its arguments show that it opens or wraps a database.
pub fn opened<'a>(arguments: &Arguments<'a>) -> Value<'a> {
    if arguments.all().any(is_scratch) || ["memory", "in_memory"].iter().any(|option| arguments.enabled(option)) {
        return Value::Scratch;
    }
    let is_database = |name: &&str| [".db", ".duckdb", ".sqlite", ".sqlite3"].iter().any(|end| name.ends_with(end));
    match arguments.at(0) {
        database @ Value::Database(_) => database.clone(),
        first => match first.literal().filter(is_database) {
            Some(name) => Value::Database(name.trim_start_matches("sqlite:///").into()),
            None => Value::Unknown,
        },
    }
}

/// What a method of a database in a file does.
pub fn by_database(file: &Word, method: &str, arguments: &Arguments<'_>) -> Option<Op> {
    Some(match by_name(method, arguments)? {
        Op::Sql(statement) => Op::SqlOn { file: file.clone(), statement },
        other => other,
    })
}

/// What a method of an object that is not known does, going by its name and arguments.
pub fn by_name(name: &str, arguments: &Arguments<'_>) -> Option<Op> {
    match name {
        "execute" | "executescript" | "executemany" | "exec_driver_sql" | "exec" | "query" | "run" | "prepare"
        | "raw" | "sql" | "unsafe" | "$executeRaw" | "$executeRawUnsafe" | "$queryRaw" | "$queryRawUnsafe" => {
            sql(arguments.at(0).as_word()?).map(Op::Sql)
        }
        "delete" => arguments.at(0).as_word().filter(|url| is_url(url.prefix())).cloned().map(Op::HttpDelete),
        "request" => {
            let deletes = |method: &Value<'_>| method.literal().is_some_and(|name| name.eq_ignore_ascii_case("delete"));
            let url = arguments.get(usize::from(deletes(arguments.at(0))), &["url"]);
            deletes(arguments.get(0, &["method"])).then(|| Op::HttpDelete(url.word()))
        }
        "drop_all" | "drop_tables" => {
            Some(Op::Sql("DROP TABLE unknown_value".to_owned())).filter(|_| !arguments.all().any(is_scratch))
        }
        "dropDatabase" | "drop_database" => Some(Op::Sql("DROP DATABASE unknown_value".to_owned())),
        "deleteMany" | "delete_many" => match arguments.at(0) {
            Value::Record(filter) if !filter.is_empty() => None,
            Value::Record(_) | Value::Nothing => Some(Op::Sql("DELETE FROM unknown_value".to_owned())),
            _ => None,
        },
        _ => None,
    }
}

fn sql(statement: &Word) -> Option<String> {
    let first_line = statement.prefix().lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("--"));
    let verb = first_line?.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    let text = |part: &'_ Part| if let Part::Text(text) = part { text.clone() } else { "unknown_value".to_owned() };
    SQL_VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb)).then(|| statement.0.iter().map(text).collect())
}

pub fn client<'a>(program: &str, service: &Value<'a>) -> Value<'a> {
    Value::Client(match (program, service.literal()) {
        ("aws", Some("s3")) => "aws s3api".into(),
        ("aws", service) => Word::from("aws ").then(service.unwrap_or_default()),
        _ => program.into(),
    })
}

/// What a method of a service's client does.
pub fn by_client(program: &Word, method: &str, arguments: &Arguments<'_>) -> Option<Op> {
    let verb = match (program.prefix(), method) {
        ("mongosh", "drop" | "drop_collection") => return Some(Op::Sql("DROP TABLE unknown_value".to_owned())),
        ("mongosh", _) => return by_name(method, arguments),
        ("redis-cli", _) if method.starts_with("flush") => method.to_ascii_uppercase(),
        ("redis-cli", _) => return None,
        _ if method.starts_with("delete_") || method.starts_with("terminate_") => method.replace('_', "-"),
        _ => return None,
    };
    Some(Op::Exec(program.prefix().split(' ').chain([verb.as_str()]).map(Word::from).collect()))
}
