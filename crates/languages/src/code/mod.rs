//! What a piece of inline code would do to files, processes, databases and the transcript.
//!
//! All languages share one forgiving grammar ([`syntax`]) and one evaluator ([`run`]). Only what follows from the
//! text is reported: a call that no table lists does nothing, and neither does a function that is never called.

mod run;
mod syntax;
mod word;

pub use word::{Part, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    /// TypeScript too, on Node, Deno or Bun.
    JavaScript,
    Ruby,
    Perl,
    Php,
}

/// Paths are as the code gave them: absolute, or relative to the last `Chdir`. A `~` in them is an ordinary letter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Chdir(Word),
    Delete {
        path: Word,
        recursive: bool,
    },
    Write {
        path: Word,
        how: How,
    },
    Move {
        from: Word,
        to: Word,
    },
    Copy {
        from: Word,
        to: Word,
    },
    Print(Source),
    /// Shell code. A child's own folder shows as a `cd` in it.
    Shell(Word),
    Exec(Vec<Word>),
    /// What is not known of the statement reads `unknown_value`.
    Sql(String),
    /// The same, given to the database in a file.
    SqlOn {
        file: Word,
        statement: String,
    },
    HttpDelete(Word),
    RunDownloaded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum How {
    Literal(String),
    Truncate,
    Computed,
    /// Whatever the file held stays.
    Append,
    /// The code read the file before it wrote it.
    Edit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(Word),
    Variable(String),
    Environment,
}

/// The operations of `source`, in the order that they would happen.
///
/// `arguments` counts the script's name and the words after it. They show as the variables `0`, `1` and so on.
pub fn scan(language: Language, source: &str, arguments: usize) -> Vec<Op> {
    run::program(language, source, arguments).ops
}

/// A call that a host's script makes as `tools.NAME(input)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    pub name: String,
    /// Whatever cannot be worked out is `null`.
    pub input: serde_json::Value,
}

/// The tool calls of a piece of JavaScript, in order.
pub fn tool_calls(script: &str) -> Vec<ToolCall> {
    run::program(Language::JavaScript, script, 0).tool_calls
}
