//! Calls that touch files, and calls that build paths.

use super::table::{FileAction, PathAction};
use super::value::{Arguments, Value};
use super::{Machine, operators, services};
use crate::code::{How, Language, Op, Part, Word};

impl<'a> Machine<'a> {
    pub(super) fn file_action(&mut self, action: FileAction, arguments: &Arguments<'a>) -> Value<'a> {
        let subject = arguments.get(0, &["path", "file", "src", "files"]);
        let (path, second) = (subject.word(), arguments.get(1, &["dst"]));
        let mut result = Value::Unknown;
        match action {
            FileAction::Chdir => self.ops.push(Op::Chdir(path)),
            FileAction::Delete | FileAction::DeleteTree if self.language == Language::Perl => {
                let paths = arguments.positional.iter().filter(|path| !matches!(path, Value::Record(_)));
                paths.for_each(|paths| self.delete(paths, action == FileAction::DeleteTree));
            }
            FileAction::Delete => self.delete(subject, arguments.enabled("recursive")),
            FileAction::DeleteFolder if !arguments.enabled("recursive") => {}
            FileAction::DeleteTree | FileAction::DeleteFolder => self.delete(subject, true),
            FileAction::Empty => self.delete(&Value::Text(path.below(any_name())), true),
            FileAction::Move => self.emit(path, |from| Op::Move { from, to: second.word() }),
            FileAction::Copy => self.emit(path, |from| Op::Copy { from, to: second.word() }),
            FileAction::Open => result = self.open(path, arguments.get(1, &["mode"]).literal().unwrap_or("r")),
            FileAction::OpenHandle => self.open_handle(arguments),
            FileAction::OpenForWriting => result = self.open(path, write_mode(arguments)),
            FileAction::Read if services::is_url(path.prefix()) => result = Value::Downloaded,
            FileAction::Read => result = self.read_file(path),
            FileAction::Show => self.show(&Value::content_of(path)),
            FileAction::Write if write_mode(arguments).starts_with('w') => self.write_file(path, second),
            FileAction::Write | FileAction::Append => self.emit(path, |path| Op::Write { path, how: How::Append }),
            FileAction::Truncate => self.emit(path, |path| Op::Write { path, how: How::Truncate }),
            FileAction::Edit if arguments.enabled("inplace") => {
                for path in subject.items() {
                    self.emit(path.word(), |path| Op::Write { path, how: How::Edit });
                }
            }
            FileAction::Edit => result = Value::content_of(path),
        }
        self.hand_over(arguments, result)
    }

    /// Gives a result to the call's callback too. Node's take an error first.
    fn hand_over(&mut self, arguments: &Arguments<'a>, result: Value<'a>) -> Value<'a> {
        let mut values = vec![result];
        if self.language == Language::JavaScript {
            values.insert(0, Value::Unknown);
        }
        self.call_back(arguments, &values);
        values.pop().unwrap_or_default()
    }

    /// One operation for each pattern that a listed file may match here.
    fn emit(&mut self, path: Word, op: impl Fn(Word) -> Op) {
        let paths = operators::narrowed(Value::Text(path), &self.names);
        self.ops.extend(paths.items().iter().map(|path| op(path.word())));
    }

    fn delete(&mut self, paths: &Value<'a>, recursive: bool) {
        for path in paths.items() {
            self.emit(path.word(), |path| Op::Delete { path, recursive });
        }
    }

    pub(super) fn read_file(&mut self, path: Word) -> Value<'a> {
        self.read.insert(path.clone());
        let paths = operators::narrowed(Value::Text(path), &self.names);
        Value::mix(&paths.items().iter().map(|path| Value::content_of(path.word())).collect::<Vec<_>>())
    }

    pub(super) fn write_file(&mut self, path: Word, content: &Value<'a>) {
        let writer = self.open(path, "w");
        self.write_to(&writer, content);
    }

    pub(super) fn open(&mut self, path: Word, mode: &str) -> Value<'a> {
        let how = match mode {
            _ if mode.contains('w') => How::Truncate,
            _ if mode.contains(['a', 'x']) => How::Append,
            _ if mode.contains('+') => How::Edit,
            _ => return self.read_file(path),
        };
        let (first, read) = (self.ops.len(), self.read.contains(&path));
        self.emit(path, |path| Op::Write { path, how: how.clone() });
        Value::Writer { ops: first..self.ops.len(), read }
    }

    /// `open(HANDLE, ">", path)` and `open(HANDLE, ">path")`.
    fn open_handle(&mut self, arguments: &Arguments<'a>) {
        let Some(mode) = arguments.at(1).literal().filter(|mode| mode.starts_with('>')) else { return };
        let path = arguments.at(2).as_word().cloned().unwrap_or_else(|| mode.trim_start_matches(['>', ' ']).into());
        let writer = self.open(path, if mode.starts_with(">>") { "a" } else { "w" });
        self.write_to(&writer, &Value::Unknown);
    }

    /// What is written to an open file settles what kind of write opening it was.
    pub(super) fn write_to(&mut self, stream: &Value<'a>, content: &Value<'a>) {
        let (ops, read) = match stream {
            Value::Writer { ops, read } => (ops.clone(), *read),
            Value::Symbol(name) if name.contains("stdout") || name.contains("stderr") => return self.show(content),
            _ => return,
        };
        for op in self.ops.get_mut(ops).unwrap_or_default() {
            let Op::Write { how, .. } = op else { continue };
            match (&mut *how, content.literal()) {
                (How::Append | How::Edit | How::Computed, _) | (_, Some("")) => {}
                (How::Literal(text), Some(more)) => text.push_str(more),
                (_, Some(text)) => *how = How::Literal(text.to_owned()),
                (_, None) => *how = if read { How::Edit } else { How::Computed },
            }
        }
    }

    pub(super) fn path_action(&mut self, action: PathAction, arguments: &Arguments<'a>) -> Value<'a> {
        let parts = || arguments.positional.iter().map(Value::word);
        let first = arguments.positional.first().map_or_else(|| ".".into(), Value::word);
        let result = match action {
            PathAction::Object => Value::Path(parts().reduce(Word::resolve).unwrap_or(first)),
            PathAction::Resolve => Value::Text(parts().reduce(Word::resolve).unwrap_or(first)),
            PathAction::Join => Value::Text(parts().reduce(Word::below).unwrap_or(first)),
            PathAction::ExpandHome => Value::Text(first.expand_home()),
            PathAction::ExpandVariables => Value::Text(first.expand_variables()),
            PathAction::Folder => Value::Text(first.split_name().0),
            PathAction::Name => Value::Text(first.split_name().1),
            PathAction::Home => Value::Path(Word::variable("HOME")),
            PathAction::Cwd => Value::Path(Word::variable("PWD")),
            PathAction::TempRoot => Value::text("/tmp"),
            PathAction::Temp => Value::Text(Part::Temp.into()),
            PathAction::Glob => {
                let pattern = |pattern: &Value<'a>| Value::Text(pattern.word().globbed());
                Value::List(arguments.at(0).items().iter().map(pattern).collect())
            }
            PathAction::Names => Value::List(vec![Value::Text(any_name())]),
            PathAction::Entries => Value::List(vec![Value::Path(first.below(any_name()))]),
            PathAction::Walk => {
                let names = Value::List(vec![Value::Text(any_name())]);
                let folder = Value::Text(first.below(Part::Glob("**".to_owned()).into()));
                Value::List(vec![Value::List(vec![folder, names.clone(), names])])
            }
        };
        self.hand_over(arguments, result)
    }
}

pub fn any_name() -> Word {
    Part::Glob("*".to_owned()).into()
}

fn write_mode<'v>(arguments: &'v Arguments<'_>) -> &'v str {
    let appends =
        arguments.enabled("append") || matches!(arguments.at(2), Value::Symbol(flag) if flag == "FILE_APPEND");
    match ["flag", "flags", "mode"].iter().find_map(|name| arguments.option(name)?.literal()) {
        Some(mode) if mode.contains('x') => "x",
        Some(mode) => mode,
        None if appends => "a",
        None => "w",
    }
}
