//! What `just` would run.

use std::collections::{BTreeMap, BTreeSet};

use super::{Fuel, MAX_DEPTH, UNKNOWN, command, joined_lines};
use crate::single_quoted;

type Scope<'a> = BTreeMap<&'a str, String>;

/// The lines that `just ARGS` would run, its options left out. `None` if a recipe is not defined.
pub fn just(justfile: &str, mut args: &[&str]) -> Option<Vec<String>> {
    let lines = joined_lines(justfile);
    let file = Justfile::parse(&lines);
    let fuel = Fuel::for_text(justfile);
    let mut plan =
        Plan { file: &file, overrides: Scope::new(), ran: BTreeSet::new(), lines: Vec::new(), fuel, depth: 0 };
    while let Some((name, value)) = args.first().and_then(|arg| arg.split_once('=')) {
        plan.overrides.insert(name, value.to_owned());
        args.split_off_first();
    }
    if args.is_empty() {
        plan.add(file.find(file.first?)?, Vec::new());
    }
    while let Some(name) = args.split_off_first() {
        let recipe = file.find(name)?;
        let variadic = recipe.parameters.last().is_some_and(|parameter| parameter.variadic);
        let taken = if variadic { args.len() } else { recipe.parameters.len().min(args.len()) };
        plan.add(recipe, args.split_off(..taken)?.iter().map(|arg| (*arg).to_owned()).collect());
    }
    Some(plan.lines)
}

#[derive(Default)]
struct Justfile<'a> {
    variables: BTreeMap<&'a str, &'a str>,
    aliases: BTreeMap<&'a str, &'a str>,
    recipes: BTreeMap<&'a str, Recipe<'a>>,
    first: Option<&'a str>,
}

struct Recipe<'a> {
    name: &'a str,
    parameters: Vec<Parameter<'a>>,
    /// As written: a name, a bracketed call, or the `&&` before those that run afterwards.
    dependencies: Vec<&'a str>,
    body: Vec<&'a str>,
}

struct Parameter<'a> {
    name: &'a str,
    default: Option<&'a str>,
    exported: bool,
    variadic: bool,
}

impl<'a> Justfile<'a> {
    fn parse(lines: &'a [String]) -> Self {
        let mut file = Self::default();
        let mut lines = lines.iter().peekable();
        while let Some(line) = lines.next() {
            let line = pieces(line, |c| c == '#').first().copied().filter(|_| !line.starts_with(['#', '[']));
            let Some(line) = line else { continue };
            let head = pieces(line, |c| c == ':').first().copied().unwrap_or_default();
            let Some(rest) = line.strip_prefix(head).and_then(|rest| rest.strip_prefix(':')) else { continue };
            let mut words = pieces(head, char::is_whitespace).into_iter();
            let Some(first) = words.next() else { continue };
            if let Some(value) = rest.strip_prefix('=') {
                let table = if first == "alias" { &mut file.aliases } else { &mut file.variables };
                table.insert(words.next().unwrap_or(first), value.trim());
                continue;
            }
            let indented = |line: &&String| line.is_empty() || line.starts_with([' ', '\t']);
            let body =
                std::iter::from_fn(|| lines.next_if(indented)).map(String::as_str).filter(|l| !l.trim().is_empty());
            let name = first.trim_start_matches('@');
            let (parameters, dependencies) = (words.map(Parameter::parse).collect(), pieces(rest, char::is_whitespace));
            file.first.get_or_insert(name);
            file.recipes.insert(name, Recipe { name, parameters, dependencies, body: body.collect() });
        }
        file
    }

    fn find(&self, name: &str) -> Option<&Recipe<'a>> {
        self.recipes.get(self.aliases.get(name).copied().unwrap_or(name))
    }
}

impl<'a> Parameter<'a> {
    fn parse(text: &'a str) -> Self {
        let (name, default) = text.split_once('=').map_or((text, None), |(name, default)| (name, Some(default)));
        let (exported, variadic) = (name.contains('$'), name.starts_with(['*', '+']));
        Self { name: name.trim_start_matches(['*', '+', '$']), default, exported, variadic }
    }
}

/// The non-empty pieces between separators that are in no quotes or brackets.
fn pieces(text: &str, separates: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut quote, mut open) = (None, 0_usize);
    let outside = |c| {
        match (quote, c) {
            (Some(closer), _) => quote = Some(closer).filter(|closer| *closer != c),
            (None, '\'' | '"' | '`') => quote = Some(c),
            (None, '(' | '{') => open += 1,
            (None, ')' | '}') => open = open.saturating_sub(1),
            (None, _) => return open == 0 && separates(c),
        }
        false
    };
    text.split(outside).filter(|piece| !piece.is_empty()).collect()
}

struct Plan<'a> {
    file: &'a Justfile<'a>,
    overrides: Scope<'a>,
    ran: BTreeSet<(&'a str, Vec<String>)>,
    lines: Vec<String>,
    fuel: Fuel,
    depth: usize,
}

impl<'a> Plan<'a> {
    fn add(&mut self, recipe: &'a Recipe<'a>, values: Vec<String>) {
        let size = recipe.body.iter().chain(&recipe.dependencies).map(|text| text.len()).sum::<usize>();
        let affordable = self.depth < MAX_DEPTH && self.fuel.spend(size + recipe.parameters.len());
        if !affordable || !self.ran.insert((recipe.name, values.clone())) {
            return;
        }
        let mut scope = Scope::new();
        let mut values = values.into_iter();
        for parameter in &recipe.parameters {
            let given =
                if parameter.variadic { values.by_ref().reduce(|all, next| all + " " + &next) } else { values.next() };
            let value = given.unwrap_or_else(|| self.evaluate(parameter.default.unwrap_or("''"), &scope));
            scope.insert(parameter.name, value);
        }
        let mut stages = recipe.dependencies.split(|word| *word == "&&");
        self.add_dependencies(stages.next().unwrap_or_default(), &scope);
        self.add_body(recipe, &scope);
        self.add_dependencies(stages.next().unwrap_or_default(), &scope);
    }

    fn add_dependencies(&mut self, dependencies: &[&str], scope: &Scope<'a>) {
        self.depth += 1;
        for dependency in dependencies {
            let call = dependency.strip_prefix('(').and_then(|call| call.strip_suffix(')')).unwrap_or(dependency);
            let mut words = pieces(call, char::is_whitespace).into_iter();
            if let Some(recipe) = words.next().and_then(|name| self.file.find(name)) {
                let values = words.map(|word| self.evaluate(word, scope)).collect();
                self.add(recipe, values);
            }
        }
        self.depth -= 1;
    }

    fn add_body(&mut self, recipe: &Recipe<'a>, scope: &Scope<'a>) {
        let exported = recipe.parameters.iter().filter(|parameter| parameter.exported);
        let export = |parameter: &Parameter<'_>| {
            Some(format!("export {}={}; ", parameter.name, single_quoted(scope.get(parameter.name)?)))
        };
        let exports: String = exported.filter_map(export).collect();
        let indent = recipe.body.first().map_or(0, |line| line.len() - line.trim_start().len());
        let lines: Vec<_> =
            recipe.body.iter().map(|line| self.fill(line.get(indent..).unwrap_or(line), scope)).collect();
        let script = match lines.split_first().and_then(|(first, rest)| Some((first.strip_prefix("#!")?, rest))) {
            None => lines.iter().map(|line| command(line).to_owned()).filter(|line| !line.starts_with('#')).collect(),
            Some((program, rest)) if program.split(' ').any(|word| word.ends_with("sh")) => vec![rest.join("\n")],
            Some((program, rest)) => vec![format!("{program} <<'END_OF_RECIPE'\n{}\nEND_OF_RECIPE", rest.join("\n"))],
        };
        for line in script {
            if self.fuel.spend(exports.len()) {
                self.lines.push(format!("{exports}{line}"));
            }
        }
    }

    /// Replaces each `{{ expression }}`.
    fn fill(&mut self, mut line: &str, scope: &Scope<'a>) -> String {
        let mut filled = String::new();
        while let Some((before, after)) = line.split_once("{{") {
            let (value, rest) = match (after.strip_prefix("{{"), after) {
                (Some(rest), _) => ("{{".to_owned(), rest),
                (None, after) => {
                    let (expression, rest) = after.split_once("}}").unwrap_or((after, ""));
                    (self.evaluate(expression, scope), rest)
                }
            };
            filled.extend([before, &value]);
            line = rest;
        }
        filled + line
    }

    fn evaluate(&mut self, expression: &str, scope: &Scope<'a>) -> String {
        if self.depth >= MAX_DEPTH || !self.fuel.spend(expression.len()) {
            return UNKNOWN.to_owned();
        }
        self.depth += 1;
        let sums = pieces(expression, |c| c == '/').into_iter().map(|sum| {
            let terms = pieces(sum.trim(), |c| c == '+').into_iter();
            terms.map(|term| self.term(term.trim(), scope).unwrap_or_else(|| UNKNOWN.to_owned())).collect::<String>()
        });
        let value = sums.collect::<Vec<_>>().join("/");
        self.depth -= 1;
        if expression.trim_start().starts_with('/') { format!("/{value}") } else { value }
    }

    fn term(&mut self, term: &str, scope: &Scope<'a>) -> Option<String> {
        if let Some(quoted) = term.strip_prefix(['\'', '"']) {
            return quoted.strip_suffix(['\'', '"']).map(str::to_owned);
        }
        if let Some(value) = scope.get(term).or_else(|| self.overrides.get(term)) {
            return self.fuel.spend(value.len()).then(|| value.clone());
        }
        if let Some(expression) = self.file.variables.get(term) {
            return Some(self.evaluate(expression, &Scope::new()));
        }
        let (function, arguments) = term.strip_suffix(')')?.split_once('(')?;
        let arguments: Vec<_> = pieces(arguments, |c| c == ',').iter().map(|text| self.evaluate(text, scope)).collect();
        Some(match (function, arguments.as_slice()) {
            ("" | "clean" | "absolute_path", [value]) => value.clone(),
            ("quote", [value]) => single_quoted(value),
            ("env" | "env_var", [name]) => format!("${{{name}}}"),
            ("env" | "env_var_or_default", [name, default]) => format!("${{{name}:-{default}}}"),
            ("justfile_directory" | "justfile_dir" | "source_directory", []) => "${PWD}".to_owned(),
            ("home_directory" | "home_dir", []) => "${HOME}".to_owned(),
            ("just_executable", []) => "just".to_owned(),
            _ => return None,
        })
    }
}
