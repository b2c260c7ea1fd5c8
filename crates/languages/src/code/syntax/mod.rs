//! Source text to a tree. Nothing is rejected: what fits no rule is skipped, one token at a time.

mod braces;
mod expression;
mod lexer;
mod python;
mod strings;

use std::borrow::Cow;

use super::Language;
use lexer::Token;

/// Brackets and expressions nested deeper than this are read as if they were side by side.
const MAX_DEPTH: usize = 40;

/// Statements are expressions too.
#[derive(Debug)]
pub enum Expr<'a> {
    Unknown,
    Flag(bool),
    Number(usize),
    Name(&'a str),
    Module(Cow<'a, str>),
    /// `from module import *`
    ImportAll(Cow<'a, str>),
    Text(Cow<'a, str>),
    Regex(&'a str),
    Template(Vec<Expr<'a>>),
    List(Vec<Expr<'a>>),
    /// A spread entry has no key.
    Record(Vec<Argument<'a>>),
    Spread(Box<Expr<'a>>),
    Not(Box<Expr<'a>>),
    /// Flat, so that a long run of calls or operators does not make a deep tree.
    Chain(Box<Expr<'a>>, Vec<Link<'a>>),
    Assign(Box<Expr<'a>>, Box<Expr<'a>>),
    Function(Box<Function<'a>>),
    Block(Vec<Expr<'a>>),
    /// Tests with their branches. The test of an `else` is `Flag(true)`.
    If(Vec<(Expr<'a>, Expr<'a>)>),
    /// A loop or a comprehension: the target, what it runs over, and the body.
    For(Box<[Expr<'a>; 3]>),
    /// `return`, `continue` or `break`.
    Leave(Box<Expr<'a>>),
}

#[derive(Debug)]
pub enum Link<'a> {
    Member(&'a str),
    Index(Expr<'a>),
    /// With its end, if that is a plain number.
    Slice(Option<usize>),
    /// `[count:]`
    Skip(usize),
    Call(Vec<Argument<'a>>),
    Operator(&'a str, Expr<'a>),
}

#[derive(Debug)]
pub struct Argument<'a> {
    pub key: Option<Cow<'a, str>>,
    pub value: Expr<'a>,
}

#[derive(Debug)]
pub struct Function<'a> {
    /// Patterns. One with a default is an `Assign`.
    pub parameters: Vec<Expr<'a>>,
    pub body: Expr<'a>,
}

impl<'a> Expr<'a> {
    fn link(self, link: Link<'a>) -> Self {
        match self {
            Self::Chain(head, mut links) => {
                links.push(link);
                Self::Chain(head, links)
            }
            head => Self::Chain(Box::new(head), vec![link]),
        }
    }

    fn call(self, value: Self) -> Self {
        self.link(Link::Call(vec![Argument { key: None, value }]))
    }

    fn assign(self, value: Self) -> Self {
        Self::Assign(Box::new(self), Box::new(value))
    }

    fn function(parameters: Vec<Self>, body: Self) -> Self {
        Self::Function(Box::new(Function { parameters, body }))
    }
}

pub fn parse(language: Language, source: &str) -> Expr<'_> {
    let tokens = lexer::tokens(language, source.trim_start_matches('\u{feff}'));
    let mut parser = Parser { language, rest: &tokens, depth: 0 };
    if language == Language::Python { parser.lines(None) } else { parser.statements() }
}

struct Parser<'t, 'a> {
    language: Language,
    rest: &'t [Token<'a>],
    depth: usize,
}

impl<'t, 'a> Parser<'t, 'a> {
    fn peek(&self) -> Option<&'t Token<'a>> {
        self.rest.first()
    }

    fn next(&mut self) -> Option<&'t Token<'a>> {
        self.rest.split_off_first()
    }

    /// The next token's text if it is a name or a mark, and otherwise nothing.
    fn word(&self) -> &'a str {
        self.peek().map_or("", Token::word)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.word() == word && self.next().is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let Token::Name(name) = self.peek()? else { return None };
        self.next();
        Some(name)
    }

    /// A parser for the inside of the next token, if that is a group opened by `bracket`.
    fn group(&mut self, bracket: u8) -> Option<Self> {
        let Token::Group(opener, tokens) = self.peek()? else { return None };
        (*opener == bracket && self.next().is_some()).then(|| self.inside(tokens))
    }

    fn inside(&self, tokens: &'t [Token<'a>]) -> Self {
        Self { language: self.language, rest: tokens, depth: self.depth }
    }

    /// Every cycle in the grammar passes through here.
    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Expr<'a>) -> Expr<'a> {
        if self.depth >= 2 * MAX_DEPTH {
            return Expr::Unknown;
        }
        self.depth += 1;
        let expr = parse(self);
        self.depth -= 1;
        expr
    }

    /// Runs `parse`, and skips a token if it took none.
    fn advancing<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.rest.len();
        let parsed = parse(self);
        if self.rest.len() == before {
            self.next();
        }
        parsed
    }

    fn skip_to(&mut self, marks: &[&str]) {
        while self.peek().is_some_and(|token| !matches!(token, Token::Line(_)) && !marks.contains(&token.word())) {
            self.next();
        }
    }
}
