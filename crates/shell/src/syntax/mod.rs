//! Shell text as a small tree. The parser's own types stay inside this module.

mod braces;
mod commands;
mod words;

use std::rc::Rc;

use bearing_model::Text;
pub use shuck_ast::is_shell_variable_name as is_variable_name;
use shuck_parser::parser::Parser;

use crate::{MAX_CODE_BYTES, MAX_NESTING};

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Simple(Simple),
    Sequence(Vec<Node>),
    /// Commands joined by `&&` and `||`.
    Chain(Box<Node>, Vec<(Link, Node)>),
    Pipeline(Vec<Node>),
    Not(Box<Node>),
    Subshell(Box<Node>),
    If {
        arms: Vec<(Node, Node)>,
        otherwise: Box<Node>,
    },
    For {
        name: String,
        items: Vec<Word>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Case {
        subject: Word,
        arms: Vec<(Vec<Word>, Node)>,
    },
    Function {
        name: String,
        function: Rc<Function>,
    },
    Redirected {
        body: Box<Node>,
        redirects: Vec<Redirect>,
        text: String,
    },
    /// Text that the parser accepted without showing what is in it.
    Unclear(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub body: Node,
    pub locals: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub value: Assigned,
    pub append: bool,
    pub export: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
    /// `export NAME`.
    Unchanged,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Redirect {
    Write {
        stdout: bool,
        append: bool,
        target: Word,
    },
    Read(Word),
    /// A here-document or here-string with something to expand.
    Feed(Word),
    FeedText(Text),
    /// `>&2`: past any pipe or substitution, to the transcript.
    ToStderr,
}

pub type Word = Vec<Part>;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Unquoted text, in which wildcards and a leading `~` are live.
    Bare(String),
    Quoted(String),
    Expansion {
        kind: Expansion,
        quoted: bool,
        source: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expansion {
    /// `index` is a subscript's text, such as `@` or `0`.
    Parameter {
        name: String,
        index: Option<String>,
        operator: Option<Operator>,
    },
    Command(Box<Node>),
    /// `<(...)`.
    Process(Box<Node>),
    /// A value that is not worked out, with the commands that run on the way to it.
    Opaque(Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operator {
    Default { word: Word, assign: bool },
    Alternative(Word),
    Case { upper: bool },
    Trim { pattern: Word, suffix: bool, longest: bool },
    Replace { pattern: Word, with: Word, all: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unparsed {
    Syntax,
    TooLong,
    TooDeep,
}

pub fn parse(source: &str) -> Result<Node, Unparsed> {
    if source.len() > MAX_CODE_BYTES && !source.contains("<<") {
        return Err(Unparsed::TooLong);
    }
    let mut lowering = Lowering::new(source, 0);
    let node = lowering.script();
    if lowering.too_deep {
        Err(Unparsed::TooDeep)
    } else if source.len().saturating_sub(lowering.data_bytes) > MAX_CODE_BYTES {
        Err(Unparsed::TooLong)
    } else {
        node.ok_or(Unparsed::Syntax)
    }
}

/// Turns one source text's parse tree into ours.
struct Lowering<'a> {
    source: &'a str,
    depth: usize,
    too_deep: bool,
    /// Here-document bytes, which do not count as code.
    data_bytes: usize,
    locals: Vec<String>,
}

impl<'a> Lowering<'a> {
    fn new(source: &'a str, depth: usize) -> Self {
        Self { source, depth, too_deep: depth > MAX_NESTING, data_bytes: 0, locals: Vec::new() }
    }

    fn script(&mut self) -> Option<Node> {
        if self.too_deep {
            return None;
        }
        let parsed = Parser::with_fuel(self.source, MAX_CODE_BYTES).parse();
        if parsed.is_ok() {
            return Some(self.sequence(&parsed.file.body));
        }
        self.too_deep = parsed.terminal_error.is_some_and(|error| error.to_string().contains("too deep"));
        None
    }

    /// Parses text that the parser left unopened.
    fn reparse(&mut self, source: &str) -> Node {
        let mut inner = Lowering::new(source, self.depth + 1);
        let node = inner.script();
        self.too_deep |= inner.too_deep;
        node.unwrap_or_else(|| Node::Unclear(source.to_owned()))
    }

    fn nested(&mut self, lower: impl FnOnce(&mut Self) -> Node) -> Node {
        self.too_deep |= self.depth >= MAX_NESTING;
        if self.too_deep {
            return Node::Sequence(Vec::new());
        }
        self.depth += 1;
        let node = lower(self);
        self.depth -= 1;
        node
    }
}
