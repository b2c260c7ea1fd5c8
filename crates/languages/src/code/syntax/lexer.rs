//! Text to tokens, with brackets already paired.

use std::borrow::Cow;

use super::MAX_DEPTH;
use crate::code::Language::{self, JavaScript, Perl, Php, Python, Ruby};

#[derive(Debug)]
pub enum Token<'a> {
    Name(&'a str),
    Mark(&'a str),
    Number(usize),
    Text(Cow<'a, str>),
    Regex(&'a str),
    /// Pieces of text, and a group for each hole.
    Template(Vec<Token<'a>>),
    /// A template between backticks.
    Backticks(Vec<Token<'a>>),
    Group(u8, Vec<Token<'a>>),
    /// A Python line starts, indented this far.
    Line(usize),
}

impl<'a> Token<'a> {
    pub fn word(&self) -> &'a str {
        match self {
            Self::Name(word) | Self::Mark(word) => word,
            _ => "",
        }
    }
}

pub fn tokens(language: Language, source: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { language, source, at: 0, depth: 0, no_regex_before: 0 };
    let mut tokens = Vec::new();
    if language == Python {
        lexer.line_start(&mut tokens);
    }
    while lexer.at < source.len() {
        lexer.until_closed(&mut tokens);
    }
    tokens
}

pub struct Lexer<'a> {
    pub language: Language,
    pub source: &'a str,
    pub at: usize,
    pub depth: usize,
    /// A search for a regex's end failed here, and searching again would make a long line quadratic.
    no_regex_before: usize,
}

impl<'a> Lexer<'a> {
    pub fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.source.get(start..self.at.min(self.source.len())).unwrap_or_default()
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| wanted(**byte)).count();
        self.since(start)
    }

    /// The tokens up to the closing bracket of the one just read.
    pub fn group(&mut self, opener: u8) -> Token<'a> {
        if self.depth >= MAX_DEPTH {
            return Token::Mark(";");
        }
        let mut tokens = Vec::new();
        self.depth += 1;
        self.until_closed(&mut tokens);
        self.depth -= 1;
        Token::Group(opener, tokens)
    }

    fn until_closed(&mut self, tokens: &mut Vec<Token<'a>>) {
        let language = self.language;
        while let [byte, after @ ..] = self.rest() {
            match (*byte, after) {
                (b' ' | b'\t' | b'\r', _) => self.at += 1,
                (b'\n', _) => self.line_end(tokens),
                (b'\\', [b'\n', ..]) => self.at += 2,
                (b'\\', [b'\r', b'\n', ..]) => self.at += 3,
                (b'#', _) if language != JavaScript || self.at == 0 => self.skip_line(),
                (b'/', [b'/', ..]) if matches!(language, JavaScript | Php) => self.skip_line(),
                (b'/', [b'*', inside @ ..]) if matches!(language, JavaScript | Php) => {
                    self.at += 4 + memchr::memmem::find(inside, b"*/").unwrap_or(inside.len());
                }
                (b')' | b']' | b'}', _) => {
                    self.at += 1;
                    return;
                }
                (byte, _) => {
                    let token = self.token(byte, tokens.last());
                    tokens.push(token);
                }
            }
        }
    }

    fn token(&mut self, first: u8, previous: Option<&Token<'a>>) -> Token<'a> {
        match first {
            b'(' | b'[' | b'{' => {
                self.at += 1;
                self.group(first)
            }
            b'\'' | b'"' | b'`' => self.string(""),
            b'0'..=b'9' => Token::Number(self.take_while(is_name).parse().unwrap_or(usize::MAX)),
            b'@' if matches!(self.language, Perl | Ruby) => {
                self.at += 1;
                self.name(previous)
            }
            b'/' | b'%' if starts_operand(previous) => self.regex().unwrap_or_else(|| self.mark()),
            _ if is_name(first) => self.name(previous),
            _ => self.mark(),
        }
    }

    fn name(&mut self, previous: Option<&Token<'a>>) -> Token<'a> {
        let name = self.take_while(is_name);
        match (self.language, self.rest()) {
            (Python, [b'\'' | b'"', ..]) if name.len() <= 2 && name.bytes().all(|b| b"rbfutRBFUT".contains(&b)) => {
                self.string(name)
            }
            (Perl, [b'/' | b'|' | b'#' | b'!' | b'{' | b'(' | b'[' | b'~', ..])
                if previous.is_none_or(|token| !matches!(token.word(), "." | "-")) =>
            {
                self.quote_like(name).unwrap_or(Token::Name(name))
            }
            (Ruby, [b'?' | b'!', after @ ..]) if after.first() != Some(&b'=') => {
                self.at += 1;
                Token::Name(name)
            }
            _ => Token::Name(name),
        }
    }

    /// One spelling for each meaning: `.` selects a member and `+` joins text.
    fn mark(&mut self) -> Token<'a> {
        let length = match self.rest() {
            [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.', ..] => 3,
            [b'=' | b'-', b'>', ..] | [b'?', b'.' | b'?', ..] => 2,
            [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b':' | b'|' | b'.', b'=', ..] => 2,
            [b':', b':', ..] if self.language != Python => 2,
            [first @ (b'&' | b'|' | b'*' | b'<' | b'>' | b'+' | b'-' | b'/'), second, ..] if first == second => 2,
            _ => 1,
        };
        self.at += length;
        Token::Mark(match (self.since(self.at - length), self.language) {
            (".", Perl | Php) => "+",
            (".=", _) => "+=",
            ("->", Perl | Php) | ("::" | "?.", _) => ".",
            ("===", _) => "==",
            ("!==", _) => "!=",
            (":=", _) => "=",
            (mark, _) => mark,
        })
    }

    fn regex(&mut self) -> Option<Token<'a>> {
        match (self.language, self.rest()) {
            (Ruby, [b'%', b'w' | b'q' | b'x', b'(' | b'[' | b'{', ..]) => {
                self.at += 2;
                let spelling = match self.since(self.at - 1) {
                    "w" => "qw",
                    "x" => "qx",
                    _ => "q",
                };
                return self.quote_like(spelling);
            }
            (JavaScript | Ruby | Perl, [b'/', ..]) if self.at >= self.no_regex_before => {}
            _ => return None,
        }
        let (mut escaped, mut in_class) = (false, false);
        let mut line = self.rest().iter().enumerate().skip(1).take_while(|(_, byte)| **byte != b'\n');
        let end = line.find(|(_, byte)| {
            let literal = std::mem::take(&mut escaped);
            match byte {
                _ if literal => {}
                b'\\' => escaped = true,
                b'[' | b']' => in_class = **byte == b'[',
                _ => return **byte == b'/' && !in_class,
            }
            false
        });
        let Some((end, _)) = end else {
            self.no_regex_before = self.at + self.line_length();
            return None;
        };
        let pattern = self.source.get(self.at + 1..self.at + end)?;
        self.at += end + 1;
        self.take_while(is_name);
        Some(Token::Regex(pattern))
    }

    fn line_length(&self) -> usize {
        memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len())
    }

    fn skip_line(&mut self) {
        self.at += self.line_length();
    }

    fn line_end(&mut self, tokens: &mut Vec<Token<'a>>) {
        self.at += 1;
        match self.language {
            Python if self.depth == 0 => self.line_start(tokens),
            Ruby if tokens.last().is_some_and(|token| !matches!(token, Token::Mark(_))) => {
                tokens.push(Token::Mark(";"));
            }
            _ => {}
        }
    }

    fn line_start(&mut self, tokens: &mut Vec<Token<'a>>) {
        let indent = self.take_while(|byte| byte == b' ' || byte == b'\t').len();
        // A line with no tokens has no say in the block structure.
        tokens.pop_if(|token| matches!(token, Token::Line(_)));
        tokens.push(Token::Line(indent));
    }
}

pub fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// Whether a slash after this token opens a regex, as opposed to dividing.
fn starts_operand(previous: Option<&Token<'_>>) -> bool {
    match previous {
        None | Some(Token::Group(b'{', _)) => true,
        Some(Token::Mark(mark)) => !matches!(*mark, "++" | "--" | "<"),
        Some(Token::Name(name)) => {
            matches!(*name, "return" | "case" | "typeof" | "if" | "unless" | "and" | "or" | "not" | "split" | "grep")
        }
        Some(_) => false,
    }
}
