//! The statements of JavaScript, and of the languages whose one-liners look enough like it.

use super::lexer::Token;
use super::{Argument, Expr, Link, Parser};
use crate::code::Language::{JavaScript, Perl, Ruby};

impl<'a> Parser<'_, 'a> {
    /// Function declarations come first, because code may call them from above.
    pub(super) fn statements(&mut self) -> Expr<'a> {
        let (mut functions, mut block) = (Vec::new(), Vec::new());
        while self.peek().is_some() {
            match self.advancing(Self::statement) {
                Expr::Assign(name, value) if matches!(*value, Expr::Function(_)) => functions.push(name.assign(*value)),
                statement => block.push(statement),
            }
        }
        functions.append(&mut block);
        Expr::Block(functions)
    }

    fn statement(&mut self) -> Expr<'a> {
        let statement = self.nested(Self::unterminated);
        self.eat(";");
        statement
    }

    fn unterminated(&mut self) -> Expr<'a> {
        while self.eat("export") || self.eat("default") || self.eat("async") {}
        if let Some(mut block) = self.group(b'{') {
            return block.statements();
        }
        let start = self.rest;
        match (self.next().map_or("", Token::word), self.peek()) {
            ("const" | "let" | "var", _) => self.commas(Self::declaration),
            ("import", Some(Token::Name(_) | Token::Group(b'{', _) | Token::Mark("*"))) => self.import_clause(),
            ("function" | "sub", Some(Token::Name(name))) => {
                self.next();
                Expr::Name(name).assign(self.function())
            }
            ("if" | "while", _) => self.conditions(),
            ("for" | "foreach", _) => self.for_loop(),
            ("return", _) => Expr::Leave(Box::new(self.expression())),
            ("continue" | "break", _) => Expr::Leave(Box::new(Expr::Unknown)),
            _ => {
                self.rest = start;
                let statement = self.expression();
                self.modified(statement)
            }
        }
    }

    /// `unlink $_ for @files`, and `puts x if y`.
    fn modified(&mut self, statement: Expr<'a>) -> Expr<'a> {
        match (self.language, self.word()) {
            (Perl, "for" | "foreach") => {
                self.next();
                Expr::For(Box::new([Expr::Name("$_"), self.commas(Self::conditional), statement]))
            }
            (Perl | Ruby, "if") => {
                self.next();
                Expr::If(vec![(self.expression(), statement)])
            }
            _ => statement,
        }
    }

    fn declaration(&mut self) -> Expr<'a> {
        let target = self.conditional();
        if self.eat(":") {
            self.skip_to(&["=", ";"]);
        }
        self.assignment(target, Self::expression)
    }

    fn import_clause(&mut self) -> Expr<'a> {
        let mut targets = Vec::new();
        while self.word() != "from" {
            match self.next() {
                Some(Token::Mark("*" | ",") | Token::Name("as")) => {}
                Some(Token::Name(name)) => targets.push(Expr::Name(name)),
                Some(Token::Group(_, names)) => targets.push(self.inside(names).record()),
                _ => return Expr::Unknown,
            }
        }
        self.next();
        let Some(Token::Text(module)) = self.next() else { return Expr::Unknown };
        Expr::Block(targets.into_iter().take(3).map(|target| target.assign(Expr::Module(module.clone()))).collect())
    }

    fn conditions(&mut self) -> Expr<'a> {
        let mut branches = Vec::new();
        loop {
            let test = self.group(b'(').as_mut().unwrap_or(self).expression();
            branches.push((test, self.statement()));
            if !self.eat("else") {
                break;
            }
            if !self.eat("if") {
                branches.push((Expr::Flag(true), self.statement()));
                break;
            }
        }
        Expr::If(branches)
    }

    fn for_loop(&mut self) -> Expr<'a> {
        while self.eat("await") || self.eat("my") {}
        let named = self.name();
        let Some(mut header) = self.group(b'(') else { return Expr::Unknown };
        while header.eat("const") || header.eat("let") || header.eat("var") {}
        let first = header.targets();
        let (target, over) = match header.next().map(Token::word) {
            Some("of") => (first, header.expression()),
            Some("as") => (header.targets(), first),
            None => (Expr::Name(named.unwrap_or("$_")), first),
            Some(_) => (first, Expr::Unknown),
        };
        Expr::For(Box::new([target, over, self.statement()]))
    }

    pub(super) fn function_literal(&mut self) -> Option<Expr<'a>> {
        let (parameters, rest) = match (self.language, self.rest) {
            (_, [Token::Name("function"), ..]) | (Perl, [Token::Name("sub"), ..]) => {
                self.next();
                self.name();
                return Some(self.function());
            }
            (JavaScript, [Token::Name(name), Token::Mark("=>"), rest @ ..]) => (vec![Expr::Name(name)], rest),
            (
                JavaScript,
                [Token::Group(b'(', inside), Token::Mark("=>"), rest @ ..]
                | [Token::Group(b'(', inside), Token::Mark(":"), Token::Name(_), Token::Mark("=>"), rest @ ..],
            ) => (self.inside(inside).parameters(), rest),
            _ => return None,
        };
        self.rest = rest;
        let body = match self.group(b'{') {
            Some(mut block) => block.statements(),
            None => self.nested(Self::expression),
        };
        Some(Expr::function(parameters, body))
    }

    /// From its parameters on.
    fn function(&mut self) -> Expr<'a> {
        let parameters = self.group(b'(').map(|mut group| group.parameters()).unwrap_or_default();
        loop {
            if let Some(mut body) = self.group(b'{') {
                return Expr::function(parameters, body.statements());
            }
            if self.next().is_none() {
                return Expr::Unknown;
            }
        }
    }

    /// Ruby's block becomes the call's last argument.
    pub(super) fn with_block(&mut self, mut call: Expr<'a>) -> Expr<'a> {
        let value = match self.group(b'{') {
            Some(mut inside) => inside.nested(Self::ruby_block),
            None => {
                self.next();
                self.nested(Self::ruby_block)
            }
        };
        if let Expr::Chain(_, links) = &mut call
            && let Some(Link::Call(arguments)) = links.last_mut()
        {
            arguments.push(Argument { key: None, value });
            return call;
        }
        call.call(value)
    }

    fn ruby_block(&mut self) -> Expr<'a> {
        let mut parameters = Vec::new();
        if self.eat("|") {
            while let Some(name) = self.name() {
                parameters.push(Expr::Name(name));
                self.eat(",");
            }
            self.eat("|");
        }
        let mut body = Vec::new();
        while self.peek().is_some() && !self.eat("end") {
            body.push(self.advancing(Self::statement));
        }
        Expr::function(parameters, Expr::Block(body))
    }
}
