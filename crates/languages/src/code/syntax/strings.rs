//! Every form of string, with its escapes and holes.

use std::borrow::Cow;

use super::lexer::{Lexer, Token, is_name};
use crate::code::Language::{JavaScript, Perl, Php, Python, Ruby};

impl<'a> Lexer<'a> {
    /// The string whose quote is next. `prefix` holds Python's letters before it.
    pub fn string(&mut self, prefix: &str) -> Token<'a> {
        let quote = self.rest().first().copied().unwrap_or(b'"');
        let triple = [quote; 3];
        let closer: &[u8] =
            if self.language == Python && self.rest().starts_with(&triple) { &triple } else { &[quote] };
        self.at += closer.len();
        let raw = prefix.contains(['r', 'R']) || (quote == b'\'' && !matches!(self.language, Python | JavaScript));
        let hole = match (self.language, quote) {
            (Python, _) if prefix.contains(['f', 'F', 't', 'T']) => b'{',
            (JavaScript, b'`') | (Perl | Php, b'"' | b'`') => b'$',
            (Ruby, b'"' | b'`') => b'#',
            _ => quote,
        };
        let one_line = matches!(self.language, Python | JavaScript) && closer.len() == 1 && quote != b'`';

        let mut pieces = Vec::new();
        let mut text = Cow::Borrowed("");
        loop {
            let (start, rest) = (self.at, self.rest());
            let stop = if one_line {
                rest.iter().position(|byte| [quote, b'\\', hole, b'\n'].contains(byte))
            } else {
                memchr::memchr3(quote, b'\\', hole, rest)
            };
            self.at += stop.unwrap_or(rest.len());
            text += self.since(start);
            match self.rest() {
                [] | [b'\n', ..] => break,
                rest if rest.starts_with(closer) => {
                    self.at += closer.len();
                    break;
                }
                [b'\\', ..] => self.escape(raw, text.to_mut()),
                _ => match self.hole() {
                    Some(hole) => pieces.extend([Token::Text(std::mem::take(&mut text)), hole]),
                    None => text += self.since(self.at - 1),
                },
            }
        }
        if pieces.is_empty() && quote != b'`' {
            return Token::Text(text);
        }
        pieces.push(Token::Text(text));
        if quote == b'`' { Token::Backticks(pieces) } else { Token::Template(pieces) }
    }

    /// Reads a hole, or else moves past one byte that is only text.
    fn hole(&mut self) -> Option<Token<'a>> {
        match (self.language, self.rest()) {
            (Python, [b'{', b'{', ..]) => {
                self.at += 2;
                None
            }
            (Python, [b'{', ..]) => Some(self.formatted_hole()),
            (_, [b'$' | b'#', b'{', ..]) => {
                self.at += 2;
                Some(self.group(b'('))
            }
            (Perl | Php, [b'$', next, ..]) if is_name(*next) => {
                let mut tokens = vec![Token::Name(self.take_while(is_name))];
                if let (Perl, [b'{', ..]) = (self.language, self.rest()) {
                    self.at += 1;
                    tokens.push(self.group(b'{'));
                }
                Some(Token::Group(b'(', tokens))
            }
            _ => {
                self.at += 1;
                None
            }
        }
    }

    /// A format such as `{n:#x}` or `{s:'^9}` is not code, and would open a comment or a string.
    fn formatted_hole(&mut self) -> Token<'a> {
        self.at += 1;
        let start = self.at;
        let name = self.take_while(is_name);
        if self.rest().starts_with(b":") {
            self.take_while(|byte| byte != b'}' && byte != b'\n');
            self.at += 1;
            return Token::Group(b'(', vec![Token::Name(name)]);
        }
        self.at = start;
        self.group(b'(')
    }

    fn escape(&mut self, raw: bool, text: &mut String) {
        self.at += 1;
        let Some(letter) = self.rest().first().copied().filter(|byte| byte.is_ascii() && *byte != b'{') else {
            return text.push('\\');
        };
        self.at += 1;
        let digits = if letter == b'x' { 2 } else { 4 };
        let coded = || char::from_u32(u32::from_str_radix(self.source.get(self.at..self.at + digits)?, 16).ok()?);
        match letter {
            b'\\' | b'\'' if self.language != Python => text.push(letter.into()),
            _ if raw => text.extend(['\\', letter.into()]),
            b'n' => text.push('\n'),
            b't' => text.push('\t'),
            b'r' => text.push('\r'),
            b'\n' => {}
            b'x' | b'u' if let Some(coded) = coded() => {
                text.push(coded);
                self.at += digits;
            }
            b'\\' | b'\'' | b'"' => text.push(letter.into()),
            _ if matches!(self.language, Python | Php) => text.extend(['\\', letter.into()]),
            _ => text.push(letter.into()),
        }
    }

    /// Perl's `s/a/b/`, `qw(a b)` and their kin, with the delimiter next.
    pub fn quote_like(&mut self, name: &str) -> Option<Token<'a>> {
        Some(match name {
            "q" | "qq" => Token::Text(self.delimited().into()),
            "qx" => Token::Backticks(vec![Token::Text(self.delimited().into())]),
            "qw" => {
                let words = self.delimited().split_whitespace();
                Token::Group(b'[', words.flat_map(|word| [Token::Text(word.into()), Token::Mark(",")]).collect())
            }
            "m" | "qr" => Token::Regex(self.delimited()),
            "s" | "tr" | "y" => {
                let paired = matches!(self.rest(), [b'{' | b'(' | b'[', ..]);
                let pattern = self.delimited();
                self.at -= usize::from(!paired);
                self.delimited();
                Token::Regex(pattern)
            }
            _ => return None,
        })
    }

    fn delimited(&mut self) -> &'a str {
        let opener = self.rest().first().copied().unwrap_or_default();
        let closer = match opener {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            same => same,
        };
        self.at += 1;
        let (start, mut open) = (self.at, 1_usize);
        while let Some(&byte) = self.rest().first() {
            if byte == closer {
                open -= 1;
            } else if byte == opener {
                open += 1;
            }
            if open == 0 {
                break;
            }
            self.at += if byte == b'\\' { 2 } else { 1 };
        }
        let inside = self.since(start);
        self.at += 1;
        inside
    }
}
