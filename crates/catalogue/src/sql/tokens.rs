//! SQL text as the few kinds of token that matter here.

use sqlparser::dialect::Dialect;
use sqlparser::tokenizer::{Token as Raw, Tokenizer};

use crate::words::among;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A keyword or a bare name, in lower case.
    Word(String),
    /// A name in quotes, which is never a keyword.
    Quoted(String),
    Text(String),
    /// A number, an operator or a comma.
    Sign(String),
    Open,
    Close,
    End,
    /// The start of a client's own command, such as `\g`. It ends a statement too.
    Backslash,
}

impl Token {
    /// Whether it is one of these keywords or signs.
    pub fn is(&self, list: &str) -> bool {
        matches!(self, Self::Word(word) | Self::Sign(word) if among(word, list))
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Word(name) | Self::Quoted(name) => Some(name),
            _ => None,
        }
    }
}

/// The tokens outside all parentheses, with their positions.
pub(super) fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    let mut depth = 0usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// The tokens from the first outermost keyword of the list on.
pub(super) fn from_keyword<'a>(tokens: &'a [Token], list: &str) -> Option<&'a [Token]> {
    tokens.get(outermost(tokens).find(|(_, token)| token.is(list))?.0..)
}

/// The tokens before the first outermost keyword of the list, or all of them.
pub(super) fn until_keyword<'a>(tokens: &'a [Token], list: &str) -> &'a [Token] {
    let rest = from_keyword(tokens, list).unwrap_or_default();
    tokens.get(..tokens.len() - rest.len()).unwrap_or_default()
}

/// What the main dialects have in common. They disagree on whether a backslash escapes a quote.
#[derive(Debug)]
struct Common {
    backslash_escapes: bool,
}

impl Dialect for Common {
    fn is_identifier_start(&self, c: char) -> bool {
        c.is_alphabetic() || c == '_'
    }

    fn is_identifier_part(&self, c: char) -> bool {
        c.is_alphanumeric() || matches!(c, '_' | '$')
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.backslash_escapes
    }

    fn supports_string_escape_constant(&self) -> bool {
        true
    }
}

pub(super) fn read(text: &str) -> Vec<Token> {
    let text = without_client_lines(text);
    let tokenize = |text: &str, backslash_escapes| Tokenizer::new(&Common { backslash_escapes }, text).tokenize().ok();
    let raw = tokenize(&text, false)
        .or_else(|| tokenize(&text, true))
        // With a quote left open nothing tells data from code, so all of it counts as code.
        .or_else(|| {
            tokenize(&text.replace(|c: char| !c.is_ascii_alphanumeric() && !"_;=(),.".contains(c), " "), false)
        });
    raw.into_iter().flatten().filter_map(simplified).collect()
}

/// Lines for psql, sqlite3 or sqlcmd need not have balanced quotes, and end without a semicolon.
fn without_client_lines(text: &str) -> String {
    let mut is_copying = false;
    let lines = text.trim_start_matches('\u{feff}').lines().map(|line| {
        let line = line.trim();
        if is_copying {
            is_copying = line != "\\.";
            return "";
        }
        is_copying = line.starts_with("COPY ") && line.ends_with("FROM stdin;");
        match line.as_bytes() {
            _ if line.starts_with("\\gexec") => line,
            [b'\\', ..] | [b'.', b'a'..=b'z', ..] | [b'G' | b'g', b'O' | b'o'] => ";",
            [b'#'] | [b'#', b' ', ..] => "",
            _ => line,
        }
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn simplified(raw: Raw) -> Option<Token> {
    Some(match raw {
        Raw::Whitespace(_) | Raw::EOF => return None,
        Raw::Word(word) if word.quote_style.is_some() => Token::Quoted(word.value),
        Raw::Word(word) => Token::Word(word.value.to_lowercase()),
        Raw::Placeholder(name) => Token::Quoted(name),
        Raw::SingleQuotedString(text) | Raw::EscapedStringLiteral(text) | Raw::NationalStringLiteral(text) => {
            Token::Text(text)
        }
        Raw::DollarQuotedString(text) => Token::Text(text.value),
        Raw::LParen => Token::Open,
        Raw::RParen => Token::Close,
        Raw::SemiColon => Token::End,
        Raw::Backslash => Token::Backslash,
        other => Token::Sign(other.to_string()),
    })
}
