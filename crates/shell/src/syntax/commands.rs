//! Lowers statements.

use std::mem;
use std::rc::Rc;

use shuck_ast as ast;

use super::{Assigned, Assignment, Expansion, Function, Link, Lowering, Node, Part, Redirect, Simple, Word};

impl Lowering<'_> {
    pub(super) fn sequence(&mut self, statements: &ast::StmtSeq) -> Node {
        Node::Sequence(statements.iter().map(|statement| self.statement(statement)).collect())
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Node {
        let mut node = self.command(&statement.command);
        let redirects: Vec<_> = statement.redirects.iter().filter_map(|redirect| self.redirect(redirect)).collect();
        let text = || without_terminator(statement.span.slice(self.source)).to_owned();
        if let Node::Simple(simple) = &mut node {
            (simple.redirects, simple.text) = (redirects, text());
        } else if !redirects.is_empty() {
            node = Node::Redirected { body: node.into(), redirects, text: text() };
        }
        if statement.negated {
            node = Node::Not(node.into());
        }
        match statement.terminator {
            Some(ast::StmtTerminator::Background(_)) => Node::Subshell(node.into()),
            _ => node,
        }
    }

    fn command(&mut self, command: &ast::Command) -> Node {
        match command {
            ast::Command::Simple(simple) => {
                let named = Some(&simple.name).filter(|name| !name.span.slice(self.source).is_empty());
                Node::Simple(Simple {
                    assignments: simple.assignments.iter().map(|each| self.assignment(each, false)).collect(),
                    words: self.words(named.into_iter().chain(&simple.args)),
                    ..Simple::default()
                })
            }
            ast::Command::Builtin(builtin) => {
                let (name, operand) = match builtin {
                    ast::BuiltinCommand::Break(jump) => ("break", &jump.depth),
                    ast::BuiltinCommand::Continue(jump) => ("continue", &jump.depth),
                    ast::BuiltinCommand::Return(leave) => ("return", &leave.code),
                    ast::BuiltinCommand::Exit(leave) => ("exit", &leave.code),
                };
                call(name, self.words(operand))
            }
            ast::Command::Decl(declaration) => self.declaration(declaration),
            ast::Command::Binary(binary) => self.binary(binary),
            ast::Command::Compound(compound) => self.nested(|this| this.compound(compound)),
            ast::Command::Function(definition) => {
                let outer = mem::take(&mut self.locals);
                let body = self.statement(&definition.body);
                let function = Rc::new(Function { body, locals: mem::replace(&mut self.locals, outer) });
                let name = definition.static_names().next().map(ToString::to_string).unwrap_or_default();
                Node::Function { name, function }
            }
            ast::Command::AnonymousFunction(function) => self.statement(&function.body),
        }
    }

    /// The parser nests a long list leftwards; flattening it keeps our recursion as shallow as the script.
    fn binary(&mut self, mut binary: &ast::BinaryCommand) -> Node {
        let is_pipe = |op| matches!(op, ast::BinaryOp::Pipe | ast::BinaryOp::PipeAll);
        let piped = is_pipe(binary.op);
        let mut rest = Vec::new();
        loop {
            let link = if binary.op == ast::BinaryOp::Or { Link::Or } else { Link::And };
            rest.push((link, self.statement(&binary.right)));
            match &binary.left.command {
                ast::Command::Binary(left) if is_pipe(left.op) == piped && !binary.left.negated => binary = left,
                _ => break,
            }
        }
        rest.reverse();
        let first = self.statement(&binary.left);
        if piped {
            Node::Pipeline([first].into_iter().chain(rest.into_iter().map(|(_, stage)| stage)).collect())
        } else {
            Node::Chain(first.into(), rest)
        }
    }

    fn compound(&mut self, compound: &ast::CompoundCommand) -> Node {
        use ast::CompoundCommand as C;
        match compound {
            C::If(branch) => {
                let later = branch.elif_branches.iter().map(|(condition, body)| (condition, body));
                let arms = [(&branch.condition, &branch.then_branch)].into_iter().chain(later);
                Node::If {
                    arms: arms.map(|(condition, body)| (self.sequence(condition), self.sequence(body))).collect(),
                    otherwise: branch.else_branch.as_ref().map_or(call(":", []), |body| self.sequence(body)).into(),
                }
            }
            C::For(each) => {
                let name = each.targets.first().and_then(|target| target.name.as_deref()).unwrap_or_default();
                self.for_each(name, each.words.as_deref(), &each.body)
            }
            C::Foreach(each) => self.for_each(&each.variable, Some(&each.words), &each.body),
            C::Select(each) => self.for_each(&each.variable, Some(&each.words), &each.body),
            C::Repeat(repeat) => self.sequence(&repeat.body),
            C::ArithmeticFor(count) => {
                Node::While { condition: call("((", []).into(), body: self.sequence(&count.body).into() }
            }
            C::While(repeat) => Node::While {
                condition: self.sequence(&repeat.condition).into(),
                body: self.sequence(&repeat.body).into(),
            },
            C::Until(repeat) => Node::While {
                condition: Node::Not(self.sequence(&repeat.condition).into()).into(),
                body: self.sequence(&repeat.body).into(),
            },
            C::Case(case) => Node::Case {
                subject: self.word(&case.word),
                arms: (case.cases.iter())
                    .map(|arm| (arm.patterns.iter().map(|each| self.pattern(each)).collect(), self.sequence(&arm.body)))
                    .collect(),
            },
            C::Subshell(body) => Node::Subshell(self.sequence(body).into()),
            C::BraceGroup(body) => self.sequence(body),
            C::Arithmetic(sum) => call("((", [vec![self.opaque(sum.span.slice(self.source))]]),
            C::Time(timed) => timed.command.as_ref().map_or(call(":", []), |command| self.statement(command)),
            C::Conditional(test) => self.condition(&test.expression),
            C::Coproc(coprocess) => Node::Subshell(self.statement(&coprocess.body).into()),
            C::Always(both) => Node::Sequence(vec![self.sequence(&both.body), self.sequence(&both.always_body)]),
        }
    }

    fn for_each(&mut self, name: &str, items: Option<&[ast::Word]>, body: &ast::StmtSeq) -> Node {
        let items = items.map_or_else(|| vec![vec![super::words::variable("@", true)]], |words| self.words(words));
        Node::For { name: name.to_owned(), items, body: self.sequence(body).into() }
    }

    /// `[[ ... ]]` becomes calls of a builtin named `[[`, joined as commands are.
    fn condition(&mut self, expression: &ast::ConditionalExpr) -> Node {
        use ast::{ConditionalBinaryOp as Op, ConditionalExpr as E};
        let bare = |text: &str| vec![Part::Bare(text.to_owned())];
        match expression {
            E::Parenthesized(inner) => self.condition(&inner.expr),
            E::Unary(test) if test.op == ast::ConditionalUnaryOp::Not => Node::Not(self.condition(&test.expr).into()),
            E::Unary(test) => call("[[", [bare(test.op.as_str()), self.operand(&test.expr)]),
            E::Binary(test) if matches!(test.op, Op::And | Op::Or) => {
                let link = if test.op == Op::And { Link::And } else { Link::Or };
                Node::Chain(self.condition(&test.left).into(), vec![(link, self.condition(&test.right))])
            }
            E::Binary(test) => {
                call("[[", [self.operand(&test.left), bare(test.op.as_str()), self.operand(&test.right)])
            }
            operand => call("[[", [self.operand(operand)]),
        }
    }

    /// Inside `[[ ]]` nothing is split or matched against files.
    fn operand(&mut self, expression: &ast::ConditionalExpr) -> Word {
        let word = match expression {
            ast::ConditionalExpr::Word(word) | ast::ConditionalExpr::Regex(word) => self.word(word),
            ast::ConditionalExpr::Pattern(pattern) => self.pattern(pattern),
            other => vec![self.opaque(other.span().slice(self.source))],
        };
        let quote = |part| match part {
            Part::Bare(text) if !text.starts_with('~') => Part::Quoted(text),
            Part::Expansion { kind, source, .. } => Part::Expansion { kind, source, quoted: true },
            other => other,
        };
        word.into_iter().map(quote).collect()
    }

    fn declaration(&mut self, declaration: &ast::DeclClause) -> Node {
        let flags: String = (declaration.operands.iter())
            .filter_map(|operand| match operand {
                ast::DeclOperand::Flag(flag) => Some(flag.span.slice(self.source)),
                _ => None,
            })
            .collect();
        let export = declaration.variant == "export" || flags.contains('x');
        let (mut assignments, mut computed) = (Vec::new(), Vec::new());
        for operand in &declaration.operands {
            match operand {
                ast::DeclOperand::Flag(_) => {}
                ast::DeclOperand::Assignment(assignment) => assignments.push(self.assignment(assignment, export)),
                ast::DeclOperand::Dynamic(word) => computed.push(self.word(word)),
                ast::DeclOperand::Name(variable) => {
                    let name = variable.name.to_string();
                    assignments.push(Assignment { name, value: Assigned::Unchanged, append: false, export });
                }
            }
        }
        if flags.contains(['f', 'F']) {
            return call(":", []);
        }
        if flags.contains('p') || (assignments.is_empty() && computed.is_empty()) {
            return call("printenv", assignments.into_iter().map(|each| vec![Part::Quoted(each.name)]));
        }
        if declaration.variant == "local" {
            self.locals.extend(assignments.iter().map(|each| each.name.clone()));
        }
        let assign = Node::Simple(Simple { assignments, ..Simple::default() });
        if computed.is_empty() { assign } else { Node::Sequence(vec![assign, call("export", computed)]) }
    }

    fn assignment(&mut self, assignment: &ast::Assignment, export: bool) -> Assignment {
        let value = match &assignment.value {
            ast::AssignmentValue::Scalar(word) => Assigned::Scalar(self.word(word)),
            ast::AssignmentValue::Compound(array) => {
                Assigned::Array(self.words(array.elements.iter().map(|element| &element.value().word)))
            }
        };
        // One element of an array is modelled as one more element.
        let (value, append) = match value {
            Assigned::Scalar(word) if assignment.target.subscript.is_some() => (Assigned::Array(vec![word]), true),
            value => (value, assignment.append),
        };
        Assignment { name: assignment.target.name.to_string(), value, append, export }
    }

    fn redirect(&mut self, redirect: &ast::Redirect) -> Option<Redirect> {
        use ast::RedirectKind as K;
        let word = match &redirect.target {
            ast::RedirectTarget::Heredoc(heredoc) => return Some(self.heredoc(heredoc)),
            ast::RedirectTarget::Word(word) => word,
        };
        let stdout = redirect.fd_var.is_none() && redirect.fd.is_none_or(|fd| fd == 1);
        let mut target = self.word(word);
        Some(match (&redirect.kind, target.as_slice()) {
            (K::DupOutput, [Part::Bare(fd)]) if fd == "2" && stdout => Redirect::ToStderr,
            (K::DupOutput, [Part::Bare(fd)]) if fd == "-" || fd.parse::<u32>().is_ok() => return None,
            (K::DupInput, _) => return None,
            (K::DupOutput, [Part::Expansion { kind: Expansion::Parameter { .. }, .. }]) => return None,
            (K::Output | K::Clobber | K::OutputBoth | K::DupOutput, _) => {
                Redirect::Write { stdout, append: false, target }
            }
            (K::Append, _) => Redirect::Write { stdout, append: true, target },
            (K::Input | K::ReadWrite, _) => Redirect::Read(target),
            (K::HereString | K::HereDoc | K::HereDocStrip, _) => {
                target.push(Part::Quoted("\n".to_owned()));
                Redirect::Feed(target)
            }
        })
    }
}

/// The parser's span of a statement takes in whatever ended it, even the parenthesis that closes a subshell.
fn without_terminator(text: &str) -> &str {
    let closes_subshell = |_: &&str| text.matches(')').count() > text.matches('(').count();
    text.strip_suffix(')').filter(closes_subshell).unwrap_or(text).trim_end_matches([';', '&', ' ', '\n'])
}

fn call(builtin: &str, args: impl IntoIterator<Item = Word>) -> Node {
    let words = [vec![Part::Quoted(builtin.to_owned())]].into_iter().chain(args).collect();
    Node::Simple(Simple { words, ..Simple::default() })
}
