//! Expressions, which differ little between the languages.

use std::borrow::Cow;

use super::lexer::Token;
use super::{Argument, Expr, Link, Parser};
use crate::code::Language::{JavaScript, Perl, Php, Python, Ruby};

const COMPARISON: u8 = 3;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "or" | "||" | "??" => 1,
        "and" | "&&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "in" | "is" | "not" | "instanceof" | "eq" | "ne" => COMPARISON,
        "|" | "&" | "^" | "<<" | ">>" => 4,
        "+" | "-" => 5,
        "*" | "/" | "%" | "//" | "**" => 6,
        _ => return None,
    })
}

/// Whether the word ends the expression before it.
fn is_keyword(word: &str) -> bool {
    precedence(word).is_some()
        || matches!(word, "if" | "unless" | "else" | "for" | "foreach" | "while" | "do" | "end" | "as" | "then")
}

impl<'a> Parser<'_, 'a> {
    /// With assignment.
    pub(super) fn expression(&mut self) -> Expr<'a> {
        let target = self.conditional();
        self.assignment(target, Self::expression)
    }

    pub(super) fn assignment(&mut self, target: Expr<'a>, value: fn(&mut Self) -> Expr<'a>) -> Expr<'a> {
        let operator = match self.word() {
            "=" => None,
            "+=" => Some("+"),
            "/=" => Some("/"),
            "-=" | "*=" | "|=" => Some("-"),
            _ => return target,
        };
        self.next();
        let value = self.nested(value);
        match (operator, &target) {
            (Some(operator), &Expr::Name(name)) => {
                target.assign(Expr::Name(name).link(Link::Operator(operator, value)))
            }
            _ => target.assign(value),
        }
    }

    pub(super) fn conditional(&mut self) -> Expr<'a> {
        let first = self.binary(0);
        let (test, then, otherwise) = match (self.language, self.word()) {
            (Python, "if") => {
                self.next();
                (self.binary(0), first, "else")
            }
            (_, "?") => {
                self.next();
                (first, self.nested(Self::expression), ":")
            }
            _ => return first,
        };
        self.eat(otherwise);
        Expr::If(vec![(test, then), (Expr::Flag(true), self.nested(Self::conditional))])
    }

    /// Operators that bind tighter than `floor`.
    pub(super) fn binary(&mut self, floor: u8) -> Expr<'a> {
        self.nested(|parser| {
            let mut left = parser.operand();
            while let Some(level) = precedence(parser.word()).filter(|level| *level > floor) {
                let operator = parser.next().map_or("", Token::word);
                if matches!((operator, parser.word()), ("not", "in") | ("is", "not")) {
                    parser.next();
                }
                left = left.link(Link::Operator(operator, parser.binary(level)));
            }
            left
        })
    }

    /// A loop's variables, which `in` ends.
    pub(super) fn targets(&mut self) -> Expr<'a> {
        self.commas(|parser| parser.binary(COMPARISON))
    }

    /// One item, or a list of several.
    pub(super) fn commas(&mut self, item: fn(&mut Self) -> Expr<'a>) -> Expr<'a> {
        let first = item(self);
        if self.word() != "," {
            return first;
        }
        let mut items = vec![first];
        while self.eat(",") && self.peek().is_some_and(|token| !matches!(token, Token::Line(_))) {
            items.push(item(self));
        }
        Expr::List(items)
    }

    fn operand(&mut self) -> Expr<'a> {
        let python = self.language == Python;
        loop {
            match self.word() {
                "await" | "async" | "yield" | "-" | "+" | "~" | "&" | "\\" | "++" | "--" | "@" => {}
                "new" | "void" | "my" | "our" if !python => {}
                _ => break,
            }
            self.next();
        }
        let (wrap, floor): (fn(_) -> _, _) = match self.word() {
            "not" => (Expr::Not, COMPARISON - 1),
            "!" | "typeof" => (Expr::Not, u8::MAX),
            "*" | "**" | "..." => (Expr::Spread, 0),
            _ => {
                let head = self.primary();
                return self.links(head);
            }
        };
        self.next();
        wrap(Box::new(self.binary(floor)))
    }

    fn primary(&mut self) -> Expr<'a> {
        if self.language != Python
            && let Some(function) = self.function_literal()
        {
            return function;
        }
        let token = match self.peek() {
            None | Some(Token::Line(_) | Token::Mark(_)) => return Expr::Unknown,
            Some(token) if is_keyword(token.word()) => return Expr::Unknown,
            Some(token) => token,
        };
        self.next();
        match token {
            Token::Name("True" | "true") => Expr::Flag(true),
            Token::Name("False" | "false") => Expr::Flag(false),
            Token::Name("lambda") if self.language == Python => self.lambda(),
            Token::Name(name) => Expr::Name(name),
            Token::Number(number) => Expr::Number(*number),
            Token::Regex(pattern) => Expr::Regex(pattern),
            Token::Backticks(_) if self.language != JavaScript => Expr::Name("system").call(self.piece(token)),
            Token::Group(b'{', tokens) => self.inside(tokens).record(),
            Token::Group(bracket, tokens) => self.inside(tokens).sequence(*bracket),
            _ => self.adjacent_strings(token),
        }
    }

    fn adjacent_strings(&mut self, first: &Token<'a>) -> Expr<'a> {
        let mut text = self.piece(first);
        while let (Python, Some(token @ (Token::Text(_) | Token::Template(_)))) = (self.language, self.peek()) {
            self.next();
            text = text.link(Link::Operator("+", self.piece(token)));
        }
        text
    }

    /// A string, or a hole in one.
    fn piece(&self, token: &Token<'a>) -> Expr<'a> {
        match token {
            Token::Text(text) => Expr::Text(text.clone()),
            Token::Template(pieces) | Token::Backticks(pieces) => {
                Expr::Template(pieces.iter().map(|piece| self.piece(piece)).collect())
            }
            Token::Group(_, tokens) => self.inside(tokens).conditional(),
            _ => Expr::Unknown,
        }
    }

    fn links(&mut self, mut expr: Expr<'a>) -> Expr<'a> {
        let mut callable = matches!(expr, Expr::Name(name) if !name.starts_with('$'));
        let bare_calls = matches!(self.language, Ruby | Perl | Php);
        while let Some(token) = self.peek() {
            let link = match token {
                Token::Mark(".") => {
                    self.next();
                    let Some(name) = self.name() else { continue };
                    Link::Member(name)
                }
                Token::Group(b'{', _) | Token::Name("do") if self.language == Ruby => {
                    expr = self.with_block(expr);
                    continue;
                }
                Token::Text(_) | Token::Template(_) | Token::Backticks(_) | Token::Name(_)
                    if bare_calls && callable && !is_keyword(token.word()) =>
                {
                    Link::Call(self.bare_arguments())
                }
                _ => {
                    let Some(link) = self.bracketed(token, &expr) else { break };
                    self.next();
                    link
                }
            };
            callable = matches!(link, Link::Member(_));
            expr = expr.link(link);
        }
        expr
    }

    fn bracketed(&self, token: &Token<'a>, head: &Expr<'a>) -> Option<Link<'a>> {
        Some(match (token, self.language) {
            (Token::Group(b'(', tokens), _) => Link::Call(self.inside(tokens).arguments()),
            (Token::Group(b'[', tokens), _) => match tokens.as_slice() {
                [Token::Mark(":"), Token::Number(end)]
                | [Token::Number(0), Token::Mark(":"), Token::Number(end)]
                | [Token::Mark("-"), Token::Number(end), Token::Mark(":")] => Link::Slice(Some(*end)),
                [Token::Number(count), Token::Mark(":")] => Link::Skip(*count),
                tokens if tokens.iter().any(|token| token.word() == ":") => Link::Slice(None),
                tokens => Link::Index(self.inside(tokens).expression()),
            },
            (Token::Group(b'{', tokens), Perl) if matches!(head, Expr::Name(name) if name.starts_with('$')) => {
                Link::Index(match tokens.as_slice() {
                    [Token::Name(key)] if !key.starts_with('$') => Expr::Text(Cow::Borrowed(key)),
                    tokens => self.inside(tokens).expression(),
                })
            }
            (Token::Backticks(_), JavaScript) => Link::Call(vec![Argument { key: None, value: self.piece(token) }]),
            _ => return None,
        })
    }

    fn bare_arguments(&mut self) -> Vec<Argument<'a>> {
        let mut arguments = vec![self.argument()];
        while self.eat(",") {
            arguments.push(self.argument());
        }
        arguments
    }

    fn arguments(&mut self) -> Vec<Argument<'a>> {
        let mut arguments = Vec::new();
        while self.peek().is_some() {
            arguments.push(self.advancing(Self::argument));
            self.eat(",");
        }
        arguments
    }

    fn argument(&mut self) -> Argument<'a> {
        let key = match (self.language, self.rest) {
            (Python, [Token::Name(key), Token::Mark("="), rest @ ..])
            | (Ruby | Php, [Token::Name(key), Token::Mark(":"), rest @ ..]) => {
                self.rest = rest;
                Some(Cow::Borrowed(*key))
            }
            _ => None,
        };
        let value = self.expression();
        Argument { key, value: self.comprehension(value) }
    }

    fn sequence(&mut self, bracket: u8) -> Expr<'a> {
        let listed = bracket == b'[' || self.rest.last().is_some_and(|token| token.word() == ",");
        let mut items: Vec<_> = self.arguments().into_iter().map(|argument| argument.value).collect();
        let single = items.len() == 1;
        items.pop_if(|only| single && (!listed || matches!(only, Expr::For(_)))).unwrap_or(Expr::List(items))
    }

    pub(super) fn record(&mut self) -> Expr<'a> {
        let mut entries = Vec::new();
        while self.peek().is_some() {
            entries.push(self.advancing(Self::entry));
            self.eat(",");
        }
        if self.language == Python && !entries.is_empty() && entries.iter().all(|entry| entry.key.is_none()) {
            return Expr::List(entries.into_iter().map(|entry| entry.value).collect());
        }
        Expr::Record(entries)
    }

    fn entry(&mut self) -> Argument<'a> {
        let first = self.expression();
        let key = match (&first, self.language) {
            (Expr::Text(key), _) => Some(key.clone()),
            (Expr::Name(key), JavaScript | Ruby) => Some(Cow::Borrowed(*key)),
            _ => None,
        };
        if !self.eat(":") && !self.eat("as") {
            return Argument { key: key.filter(|_| self.language != Python), value: self.comprehension(first) };
        }
        let value = self.expression();
        Argument { key: key.or(Some(Cow::Borrowed(""))), value: self.comprehension(value) }
    }

    /// Patterns with their defaults, and without their types.
    pub(super) fn parameters(&mut self) -> Vec<Expr<'a>> {
        let mut parameters = Vec::new();
        while self.peek().is_some() {
            let pattern = self.binary(COMPARISON);
            self.skip_to(&["=", ","]);
            parameters.push(self.assignment(pattern, Self::conditional));
            self.skip_to(&[","]);
            self.next();
        }
        parameters
    }
}
