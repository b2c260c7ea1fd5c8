//! Python's statements.

use std::borrow::Cow;

use super::lexer::Token;
use super::{Expr, Parser};
use crate::code::Language;

impl<'a> Parser<'_, 'a> {
    /// The statements on lines indented further than `outer`.
    pub(super) fn lines(&mut self, outer: Option<usize>) -> Expr<'a> {
        let mut block = Vec::new();
        while let Some(&Token::Line(indent)) = self.peek()
            && Some(indent) > outer
        {
            self.next();
            self.rest_of_line(indent, &mut block);
        }
        Expr::Block(block)
    }

    fn rest_of_line(&mut self, indent: usize, block: &mut Vec<Expr<'a>>) {
        while self.peek().is_some_and(|token| !matches!(token, Token::Line(_))) {
            block.push(self.advancing(|parser| parser.nested(|parser| parser.python_statement(indent))));
            self.eat(";");
        }
    }

    /// What follows the header of a statement that is indented by `indent`.
    fn suite(&mut self, indent: usize) -> Expr<'a> {
        self.skip_to(&[":"]);
        self.eat(":");
        if let Some(Token::Line(_)) = self.peek() {
            return self.lines(Some(indent));
        }
        let mut block = Vec::new();
        self.rest_of_line(indent, &mut block);
        Expr::Block(block)
    }

    fn python_statement(&mut self, indent: usize) -> Expr<'a> {
        self.eat("async");
        let start = self.rest;
        match self.next().map_or("", Token::word) {
            "import" => self.import(None),
            "from" => {
                let module = self.dotted();
                self.eat("import");
                self.group(b'(').as_mut().unwrap_or(self).import(Some(&module))
            }
            "if" | "while" => self.branches(indent),
            "for" => {
                let target = self.targets();
                self.eat("in");
                Expr::For(Box::new([target, self.commas(Self::conditional), self.suite(indent)]))
            }
            "with" => Expr::Block(vec![self.contexts(), self.suite(indent)]),
            "def" => {
                let name = self.name().map_or(Expr::Unknown, Expr::Name);
                let parameters = self.group(b'(').map(|mut group| group.parameters()).unwrap_or_default();
                name.assign(Expr::function(parameters, self.suite(indent)))
            }
            "except" | "else" => Expr::If(vec![(Expr::Unknown, self.suite(indent))]),
            "try" | "finally" | "class" => self.suite(indent),
            "return" | "continue" | "break" => Expr::Leave(Box::new(self.commas(Self::conditional))),
            _ => {
                self.rest = start;
                self.assignments()
            }
        }
    }

    fn assignments(&mut self) -> Expr<'a> {
        let target = self.commas(Self::conditional);
        if matches!(target, Expr::Name(_)) && self.eat(":") {
            self.conditional();
        }
        self.assignment(target, Self::assignments)
    }

    fn branches(&mut self, indent: usize) -> Expr<'a> {
        let mut branches = vec![(self.expression(), self.suite(indent))];
        while let [Token::Line(at), Token::Name(word @ ("elif" | "else")), rest @ ..] = self.rest
            && *at == indent
        {
            self.rest = rest;
            let test = if *word == "elif" { self.expression() } else { Expr::Flag(true) };
            branches.push((test, self.suite(indent)));
        }
        Expr::If(branches)
    }

    fn contexts(&mut self) -> Expr<'a> {
        if let [Token::Group(b'(', inside), Token::Mark(":"), ..] = self.rest {
            return self.inside(inside).contexts();
        }
        self.commas(|parser| {
            let value = parser.conditional();
            if parser.eat("as") { parser.binary(0).assign(value) } else { value }
        })
    }

    fn import(&mut self, from: Option<&str>) -> Expr<'a> {
        if let Some(module) = from.filter(|_| self.eat("*")) {
            return Expr::ImportAll(module.to_owned().into());
        }
        let mut bindings = Vec::new();
        loop {
            let (first, path) = (self.word(), self.dotted());
            let alias = if self.eat("as") { self.name() } else { None };
            let module = match (from, alias) {
                (Some(module), _) => Cow::Owned(format!("{module}.{path}")),
                (None, Some(_)) => Cow::Owned(path),
                (None, None) => Cow::Borrowed(first),
            };
            bindings.push(Expr::Name(alias.unwrap_or(first)).assign(Expr::Module(module)));
            if !self.eat(",") {
                return Expr::Block(bindings);
            }
        }
    }

    fn dotted(&mut self) -> String {
        let mut path = self.name().unwrap_or_default().to_owned();
        while self.eat(".") {
            path.extend([".", self.name().unwrap_or_default()]);
        }
        path
    }

    pub(super) fn lambda(&mut self) -> Expr<'a> {
        let parameters = match self.targets() {
            Expr::List(parameters) => parameters,
            only => vec![only],
        };
        self.skip_to(&[":"]);
        self.eat(":");
        Expr::function(parameters, self.nested(Self::conditional))
    }

    /// Wraps `item` in the `for` and `if` clauses that follow it, if any do.
    pub(super) fn comprehension(&mut self, item: Expr<'a>) -> Expr<'a> {
        match self.word() {
            "for" if self.language == Language::Python => self.nested(|parser| {
                parser.next();
                let target = parser.targets();
                parser.eat("in");
                Expr::For(Box::new([target, parser.binary(0), parser.comprehension(item)]))
            }),
            "if" if self.language == Language::Python => self.nested(|parser| {
                parser.next();
                Expr::If(vec![(parser.binary(0), parser.comprehension(item))])
            }),
            _ => item,
        }
    }
}
