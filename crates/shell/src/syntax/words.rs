//! Lowers words. The parser can report a clean parse and still hide a command, so whatever it left unopened is
//! parsed again here, or marked as unclear.

use shuck_ast as ast;

use super::{Expansion, Lowering, Node, Operator, Part, Redirect, Word, braces};

impl Lowering<'_> {
    /// Words in a position where braces expand.
    pub(super) fn words<'w>(&mut self, words: impl IntoIterator<Item = &'w ast::Word>) -> Vec<Word> {
        words.into_iter().flat_map(|word| braces::expand(self.word(word))).collect()
    }

    pub(super) fn word(&mut self, word: &ast::Word) -> Word {
        let mut parts = Vec::new();
        self.parts(&word.parts, false, &mut parts);
        parts
    }

    pub(super) fn pattern(&mut self, pattern: &ast::Pattern) -> Word {
        let mut parts = Vec::new();
        for (part, span) in pattern.parts_with_spans() {
            match part {
                ast::PatternPart::Word(word) => self.parts(&word.parts, false, &mut parts),
                ast::PatternPart::Literal(text) => parts.push(Part::Quoted(text.as_str(self.source, span).to_owned())),
                ast::PatternPart::Group { .. } => parts.push(self.opaque(span.slice(self.source))),
                ast::PatternPart::AnyString => parts.push(Part::Bare("*".to_owned())),
                ast::PatternPart::AnyChar => parts.push(Part::Bare("?".to_owned())),
                ast::PatternPart::CharClass(class) => parts.push(Part::Bare(class.slice(self.source).to_owned())),
            }
        }
        parts
    }

    pub(super) fn heredoc(&mut self, heredoc: &ast::Heredoc) -> Redirect {
        let mut parts = Vec::new();
        for (part, span) in heredoc.body.parts_with_spans() {
            let source = span.slice(self.source);
            parts.push(match part {
                ast::HeredocBodyPart::Literal(text) => {
                    self.data_bytes += source.len();
                    Part::Quoted(text.as_str(self.source, span).to_owned())
                }
                ast::HeredocBodyPart::Variable(name) => variable(name, true),
                ast::HeredocBodyPart::CommandSubstitution { body, .. } => self.substitution(body, source, true),
                ast::HeredocBodyPart::ArithmeticExpansion { .. } => self.arithmetic(source),
                ast::HeredocBodyPart::Parameter(parameter) => self.parameter(parameter, source, true),
            });
        }
        match parts.as_mut_slice() {
            [Part::Quoted(text)] => Redirect::FeedText(std::mem::take(text).into()),
            _ => Redirect::Feed(parts),
        }
    }

    fn parts(&mut self, nodes: &[ast::WordPartNode], quoted: bool, out: &mut Word) {
        for node in nodes {
            let source = node.span.slice(self.source);
            match &node.kind {
                ast::WordPart::Literal(text) => {
                    let raw = if source.contains('\\') { source } else { text.as_str(self.source, node.span) };
                    if hides_command(raw) { out.push(self.opaque(raw)) } else { unescape(raw, quoted, out) }
                }
                ast::WordPart::SingleQuoted { value, .. } => {
                    out.push(Part::Quoted(value.slice(self.source).to_owned()))
                }
                ast::WordPart::DoubleQuoted { parts, .. } if parts.is_empty() => out.push(Part::Quoted(String::new())),
                ast::WordPart::DoubleQuoted { parts, .. } => self.parts(parts, true, out),
                ast::WordPart::Variable(name) => out.push(variable(name, quoted)),
                ast::WordPart::Parameter(parameter) => out.push(self.parameter(parameter, source, quoted)),
                ast::WordPart::CommandSubstitution { body, .. } => out.push(self.substitution(body, source, quoted)),
                ast::WordPart::ArithmeticExpansion { .. } => out.push(self.arithmetic(source)),
                ast::WordPart::ProcessSubstitution { body, .. } => {
                    out.push(expansion(Expansion::Process(self.body(body, source, true).into()), true, source));
                }
                _ => out.push(self.opaque(source)),
            }
        }
    }

    fn substitution(&mut self, body: &ast::StmtSeq, source: &str, quoted: bool) -> Part {
        expansion(Expansion::Command(self.body(body, source, quoted).into()), quoted, source)
    }

    fn body(&mut self, body: &ast::StmtSeq, source: &str, quoted: bool) -> Node {
        match source.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
            Some(inner) if inner.contains('\\') || body.is_empty() => {
                let inner = inner.replace("\\`", "`").replace("\\$", "$");
                self.reparse(&if quoted { inner.replace("\\\"", "\"") } else { inner })
            }
            None if body.is_empty() => self.reparse(source.get(2..source.len().saturating_sub(1)).unwrap_or_default()),
            _ => self.nested(|this| this.sequence(body)),
        }
    }

    fn arithmetic(&mut self, source: &str) -> Part {
        match source.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')')) {
            // `$((cmd) )` is a subshell inside a substitution.
            Some(inner) if !inner.ends_with(')') => {
                expansion(Expansion::Command(self.reparse(inner).into()), true, source)
            }
            _ => self.opaque(source),
        }
    }

    fn parameter(&mut self, parameter: &ast::ParameterExpansion, source: &str, quoted: bool) -> Part {
        let (reference, operator) = match parameter.bourne() {
            Some(ast::BourneParameterExpansion::Access { reference }) => (reference, None),
            Some(ast::BourneParameterExpansion::Operation { reference, operator, operand_word_ast, .. })
                if !hides_command(source) || source.matches("${").count() < 4 =>
            {
                (reference, self.operator(operator, operand_word_ast.as_deref()))
            }
            _ => return self.opaque(source),
        };
        let index = reference.subscript.as_ref().map(|subscript| subscript.text.slice(self.source).to_owned());
        let lost = operator.is_none()
            || index.is_some()
            || matches!(operator, Some(Operator::Trim { .. } | Operator::Case { .. }));
        if lost && hides_command(source) {
            return self.opaque(source);
        }
        expansion(Expansion::Parameter { name: reference.name.to_string(), index, operator }, quoted, source)
    }

    fn operator(&mut self, operator: &ast::ParameterOp, operand: Option<&ast::Word>) -> Option<Operator> {
        use ast::ParameterOp as Op;
        let mut operand = || operand.map(|word| self.word(word)).unwrap_or_default();
        let (pattern, suffix, longest) = match operator {
            Op::UseDefault => return Some(Operator::Default { word: operand(), assign: false }),
            Op::AssignDefault => return Some(Operator::Default { word: operand(), assign: true }),
            Op::UseReplacement => return Some(Operator::Alternative(operand())),
            Op::ReplaceFirst { pattern, replacement_word_ast: with, .. }
            | Op::ReplaceAll { pattern, replacement_word_ast: with, .. } => {
                let all = matches!(operator, Op::ReplaceAll { .. });
                return Some(Operator::Replace { pattern: self.pattern(pattern), with: self.word(with), all });
            }
            Op::RemovePrefixShort { pattern } => (pattern, false, false),
            Op::RemovePrefixLong { pattern } => (pattern, false, true),
            Op::RemoveSuffixShort { pattern } => (pattern, true, false),
            Op::RemoveSuffixLong { pattern } => (pattern, true, true),
            Op::UpperAll => return Some(Operator::Case { upper: true }),
            Op::LowerAll => return Some(Operator::Case { upper: false }),
            Op::Error | Op::UpperFirst | Op::LowerFirst => return None,
        };
        Some(Operator::Trim { pattern: self.pattern(pattern), suffix, longest })
    }

    /// A value that is not worked out. Any command in it is found by reading the text as a here-document.
    pub(super) fn opaque(&mut self, source: &str) -> Part {
        let commands = match command_start(source).and_then(|start| source.get(start..)) {
            None => Vec::new(),
            Some(rest) if self.source.ends_with(&format!("\n{rest}\n{END}")) => vec![Node::Unclear(rest.to_owned())],
            Some(rest) => vec![self.reparse(&format!(": <<{END}\n{rest}\n{END}"))],
        };
        expansion(Expansion::Opaque(commands), true, source)
    }
}

const END: &str = "END_OF_EXPANSION";

pub(super) fn variable(name: &str, quoted: bool) -> Part {
    expansion(Expansion::Parameter { name: name.to_owned(), index: None, operator: None }, quoted, &format!("${name}"))
}

fn expansion(kind: Expansion, quoted: bool, source: &str) -> Part {
    Part::Expansion { kind, quoted, source: source.to_owned() }
}

fn hides_command(raw: &str) -> bool {
    command_start(raw).is_some()
}

/// Where the first unescaped command substitution starts.
fn command_start(raw: &str) -> Option<usize> {
    let mut characters = raw.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' => drop(characters.next()),
            '`' => return Some(at),
            '$' if rest.starts_with('(') && !rest.starts_with("((") => return Some(at),
            _ => {}
        }
    }
    None
}

fn unescape(mut raw: &str, quoted: bool, out: &mut Word) {
    let plain = |text: &str| if quoted { Part::Quoted(text.to_owned()) } else { Part::Bare(text.to_owned()) };
    while let Some((before, after)) = raw.split_once('\\') {
        out.extend((!before.is_empty()).then(|| plain(before)));
        let mut rest = after.chars();
        match rest.next() {
            Some('\n') => {}
            Some(escaped) if !quoted || matches!(escaped, '$' | '`' | '"' | '\\') => {
                out.push(Part::Quoted(escaped.into()))
            }
            kept => out.push(Part::Quoted(['\\'].into_iter().chain(kept).collect())),
        }
        raw = rest.as_str();
    }
    out.extend((!raw.is_empty()).then(|| plain(raw)));
}
