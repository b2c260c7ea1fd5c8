//! Walks the tree with what is known of each variable, and collects the operations.

mod calls;
mod files;
mod methods;
mod operators;
mod services;
mod table;
mod value;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use super::syntax::{self, Argument, Expr, Function, Link};
use super::{Language, Op, ToolCall, Word};
use value::{Arguments, Value};

const MAX_DEPTH: usize = 120;
/// A value this light is copied free of charge, so plain calls are still read once the fuel is gone.
const SMALL: usize = 256;
/// The fuel for one node of the tree, in bytes copied.
const STEP: usize = 32;

pub fn program(language: Language, source: &str, arguments: usize) -> Outcome {
    run(language, source, arguments, source.len().saturating_mul(32).saturating_add(1 << 20), 0)
}

pub struct Outcome {
    pub ops: Vec<Op>,
    pub tool_calls: Vec<ToolCall>,
    fuel: usize,
}

fn run(language: Language, source: &str, argument_count: usize, fuel: usize, depth: usize) -> Outcome {
    let tree = syntax::parse(language, source);
    let mut machine = Machine {
        language,
        argument_count,
        variables: BTreeMap::new(),
        open_modules: Vec::new(),
        calling: Vec::new(),
        returned: Value::Nothing,
        names: Vec::new(),
        read: HashSet::new(),
        ops: Vec::new(),
        tool_calls: Vec::new(),
        fuel,
        depth,
    };
    machine.eval(&tree);
    Outcome { ops: machine.ops, tool_calls: machine.tool_calls, fuel: machine.fuel }
}

struct Machine<'a> {
    language: Language,
    argument_count: usize,
    /// One scope for all, each value with its weight. Only parameters are put back after a call.
    variables: BTreeMap<&'a str, (Value<'a>, usize)>,
    /// The modules of `from module import *`.
    open_modules: Vec<&'a str>,
    calling: Vec<&'a Function<'a>>,
    returned: Value<'a>,
    /// The patterns that the name of the listed file in hand is known to match one of.
    names: Vec<String>,
    read: HashSet<Word>,
    ops: Vec<Op>,
    tool_calls: Vec<ToolCall>,
    /// Keeps the work linear. Without it loops run once, calls are not followed and large values are unknown.
    fuel: usize,
    depth: usize,
}

impl<'a> Machine<'a> {
    fn afford(&mut self, weight: usize) -> bool {
        let affordable = weight <= self.fuel.max(SMALL);
        self.fuel = self.fuel.saturating_sub(weight);
        affordable
    }

    fn eval(&mut self, expr: &'a Expr<'a>) -> Value<'a> {
        if self.depth >= MAX_DEPTH {
            return Value::Unknown;
        }
        self.afford(STEP);
        self.depth += 1;
        let value = self.eval_node(expr);
        self.depth -= 1;
        value
    }

    fn eval_node(&mut self, expr: &'a Expr<'a>) -> Value<'a> {
        match expr {
            Expr::Unknown => Value::Unknown,
            Expr::Flag(flag) => Value::Flag(*flag),
            Expr::Number(number) => Value::Number(*number),
            Expr::Regex(pattern) => Value::Regex(pattern),
            Expr::Function(function) => Value::Function(function),
            Expr::Name(name) => self.lookup(name),
            Expr::Module(name) => table::module(self.language, name),
            Expr::ImportAll(module) => {
                self.open_modules.insert(0, module);
                self.open_modules.truncate(8);
                Value::Nothing
            }
            Expr::Text(text) => {
                self.afford(text.len());
                Value::text(text)
            }
            Expr::Template(pieces) => {
                pieces.iter().fold(Value::text(""), |text, piece| operators::concat(text, self.eval(piece)))
            }
            Expr::List(items) => Value::List(items.iter().fold(Vec::new(), |list, item| self.extended(list, item))),
            Expr::Record(entries) => {
                let field = |entry: &'a Argument<'a>| (entry.key.as_deref().unwrap_or(""), self.eval(&entry.value));
                Value::Record(entries.iter().map(field).collect())
            }
            Expr::Spread(inner) => self.eval(inner),
            Expr::Not(inner) => operators::not(self.eval(inner)),
            Expr::Chain(head, links) => self.chain(head, links),
            Expr::Assign(target, value) => {
                let value = self.eval(value);
                self.bind(target, value.clone());
                value
            }
            Expr::Block(statements) => statements.iter().fold(Value::Nothing, |_, statement| self.eval(statement)),
            Expr::If(branches) => self.branch(branches),
            Expr::For(parts) => {
                let [target, over, body] = &**parts;
                let over = self.eval(over);
                self.each(over, |machine, item| {
                    machine.bind(target, item);
                    machine.eval(body)
                })
            }
            Expr::Leave(value) => {
                let value = self.eval(value);
                self.returned = operators::either(std::mem::take(&mut self.returned), value);
                Value::Nothing
            }
        }
    }

    fn extended(&mut self, mut list: Vec<Value<'a>>, item: &'a Expr<'a>) -> Vec<Value<'a>> {
        match (item, self.eval(item)) {
            (Expr::Spread(_), value) => list.extend(value.elements()),
            (_, value) => list.push(value),
        }
        list
    }

    fn lookup(&mut self, name: &'a str) -> Value<'a> {
        let Some(&(_, weight)) = self.variables.get(name) else {
            let mut imported = self.open_modules.iter().map(|module| format!("{module}.{name}"));
            let known = imported.find(|name| table::action(self.language, name).is_some());
            return self.symbol(known.map_or(Cow::Borrowed(name), Cow::Owned));
        };
        let affordable = self.afford(weight);
        self.variables.get(name).filter(|_| affordable).map(|(value, _)| value.clone()).unwrap_or_default()
    }

    fn symbol(&mut self, name: Cow<'a, str>) -> Value<'a> {
        let numbered = |from: usize| (from..self.argument_count).map(|at| Value::Text(Word::variable(&at.to_string())));
        let list: Vec<_> = match &*name {
            _ if self.argument_count > SMALL => return table::symbol(self.language, name),
            "sys.argv" | "$argv" => numbered(0).collect(),
            "process.argv" | "Bun.argv" => [Value::Unknown].into_iter().chain(numbered(0)).collect(),
            "ARGV" | "@ARGV" | "$ARGV" | "Deno.args" => numbered(1).collect(),
            _ => return table::symbol(self.language, name),
        };
        if self.afford(list.len() * STEP) { Value::List(list) } else { Value::Unknown }
    }

    fn set(&mut self, name: &'a str, value: Value<'a>) {
        // Which of two settings of a flag holds depends on branches and loops that are not followed exactly.
        let value = match (self.variables.get(name), value) {
            (Some(_), Value::Flag(_)) => Value::Unknown,
            (_, value) => value,
        };
        let weight = value.weight();
        self.variables.insert(name, (value, weight));
    }

    fn bind(&mut self, target: &'a Expr<'a>, value: Value<'a>) {
        match target {
            Expr::Name(name) => self.set(name, value),
            Expr::Assign(target, default) => {
                let value = if matches!(value, Value::Nothing) { self.eval(default) } else { value };
                self.bind(target, value);
            }
            Expr::Spread(target) => self.bind(target, Value::mix([&value])),
            Expr::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let item = self.copy(&value);
                    self.bind(target, operators::index(item, &Value::Number(index)));
                }
            }
            Expr::Record(entries) => {
                for Argument { key, value: target } in entries {
                    let whole = self.copy(&value);
                    let member = self.member(whole, key.as_deref().unwrap_or_default());
                    self.bind(target, member);
                }
            }
            _ => {}
        }
    }

    fn copy(&mut self, value: &Value<'a>) -> Value<'a> {
        let light = !matches!(value, Value::List(_) | Value::Record(_));
        if (light || self.fuel > 0) && self.afford(value.weight()) { value.clone() } else { Value::Unknown }
    }

    /// The results of `body` for each element, as one flat list.
    fn each(&mut self, over: Value<'a>, mut body: impl FnMut(&mut Self, Value<'a>) -> Value<'a>) -> Value<'a> {
        let mut elements = over.elements();
        if elements.is_empty() {
            // Code that is not followed may have filled it.
            elements.push(Value::Unknown);
        }
        let mut results = Vec::new();
        for element in elements {
            let names = self.names.clone();
            match body(self, element) {
                Value::Nothing => {}
                Value::List(items) if items.iter().all(|item| item.as_word().is_some()) => results.extend(items),
                result => results.push(result),
            }
            self.names = names;
            if self.fuel == 0 {
                break;
            }
        }
        Value::List(results)
    }

    /// Takes every branch that is not ruled out.
    fn branch(&mut self, branches: &'a [(Expr<'a>, Expr<'a>)]) -> Value<'a> {
        let mut after = self.names.clone();
        let mut result = Value::Nothing;
        for (test, body) in branches {
            let test = self.eval(test);
            let mut next = self.names.clone();
            match &test {
                Value::Flag(false) => continue,
                Value::NameTest { patterns, negated: false } => self.names.clone_from(patterns),
                Value::NameTest { patterns, negated: true } => next.clone_from(patterns),
                _ => {}
            }
            let value = self.eval(body);
            result = operators::either(result, operators::narrowed(value, &self.names));
            if leaves(body) {
                after.clone_from(&next);
            }
            self.names = next;
            if matches!(test, Value::Flag(true)) {
                break;
            }
        }
        self.names = after;
        result
    }

    fn chain(&mut self, head: &'a Expr<'a>, mut links: &'a [Link<'a>]) -> Value<'a> {
        if let (Expr::Name(name), [Link::Member(verb @ ("append" | "push" | "add" | "extend")), Link::Call(added)]) =
            (head, links)
            && let Some((Value::List(_), _)) = self.variables.get(name)
        {
            let added = self.arguments(added).positional;
            let added = if *verb == "extend" { added.into_iter().flat_map(Value::elements).collect() } else { added };
            self.append(name, added);
            return Value::Nothing;
        }
        let mut value = self.eval(head);
        while let Some(link) = links.split_off_first() {
            self.afford(STEP);
            value = match (link, links.first()) {
                (Link::Member(name), Some(Link::Call(arguments))) => {
                    links.split_off_first();
                    let arguments = self.arguments(arguments);
                    self.method(value, name, &arguments)
                }
                (Link::Member(name), _) => self.member(value, name),
                (Link::Call(arguments), _) => {
                    let arguments = self.arguments(arguments);
                    self.call(&value, &arguments)
                }
                (Link::Index(key), _) => match (value, self.eval(key)) {
                    (Value::Symbol(name), key) if name == "Dir" => {
                        self.method(Value::Symbol(name), "glob", &vec![key].into())
                    }
                    (value, key) => operators::index(value, &key),
                },
                (Link::Skip(count), _) => operators::skip(value, *count),
                (Link::Slice(length), _) => operators::slice(value, *length),
                (Link::Operator(operator, right), _) => {
                    let names = self.names.clone();
                    if let ("and" | "&&", Value::NameTest { patterns, negated: false }) = (*operator, &value) {
                        self.names.clone_from(patterns);
                    }
                    let right = self.eval(right);
                    self.names = names;
                    operators::binary(operator, value, right)
                }
            };
            if !links.is_empty() && !self.afford(value.weight()) {
                value = Value::Unknown;
            }
        }
        value
    }

    fn append(&mut self, list: &str, added: Vec<Value<'a>>) {
        if let Some((Value::List(items), weight)) = self.variables.get_mut(list) {
            let added = operators::narrowed(Value::List(added), &self.names);
            *weight = weight.saturating_add(added.weight());
            items.extend(added.elements());
        }
    }

    fn arguments(&mut self, written: &'a [Argument<'a>]) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        for Argument { key, value } in written {
            match key {
                Some(key) => arguments.named.push((key, self.eval(value))),
                None => arguments.positional = self.extended(arguments.positional, value),
            }
        }
        arguments
    }
}

/// Whether what follows the statement is skipped.
fn leaves(statement: &Expr<'_>) -> bool {
    match statement {
        Expr::Block(statements) => statements.last().is_some_and(leaves),
        other => matches!(other, Expr::Leave(_)),
    }
}
