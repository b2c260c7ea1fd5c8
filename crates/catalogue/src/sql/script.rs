//! A script's statements, in order.

use std::collections::HashSet;

use bearing_model::Rule;

use super::condition::holds_for_every_row;
use super::tokens::{self, Token, from_keyword, outermost, until_keyword};
use crate::Match;
use crate::rules::{data, unclear};

/// How deep statements may lie in one another's strings and parentheses.
const DEEPEST: usize = 16;

const ACTIONS: &str = "select insert update delete merge drop truncate alter create execute exec";

/// Words between a verb and the name that it acts on.
const FILLERS: &str = "from table view index sequence only if not exists or replace temp temporary global local \
    materialized unique concurrently low_priority quick ignore";

pub(super) fn harms(text: &str, depth: usize) -> Vec<Match> {
    let tokens = tokens::read(text);
    let mut script = Script { depth, ..Script::default() };
    let mut previous: &[Token] = &[];
    for statement in tokens.split(|token| matches!(token, Token::End | Token::Backslash)) {
        if statement.first().is_some_and(|token| token.is("gexec")) {
            script.run_strings(previous);
            script.run(statement.get(1..).unwrap_or_default());
        } else if !statement.is_empty() {
            script.run(statement);
            previous = statement;
        }
    }
    script.harms
}

#[derive(Default)]
struct Script<'a> {
    harms: Vec<Match>,
    /// In a transaction, how many harms came before it.
    begun_at: Option<usize>,
    /// MySQL commits at each schema change, and `START TRANSACTION` is how its users begin.
    schema_commits: bool,
    temporary: HashSet<&'a str>,
    depth: usize,
}

impl<'a> Script<'a> {
    fn run(&mut self, statement: &'a [Token]) {
        let [Token::Word(verb), rest @ ..] = statement else { return };
        let next_is = |list| rest.first().is_some_and(|token| token.is(list));
        let has = |list| from_keyword(rest, list).is_some();
        match verb.as_str() {
            "begin" | "start" if rest.is_empty() || next_is("transaction tran work isolation immediate exclusive") => {
                self.begun_at.get_or_insert(self.harms.len());
                self.schema_commits = verb == "start";
            }
            "rollback" | "abort" if !has("to") => self.harms.truncate(self.begun_at.take().unwrap_or(usize::MAX)),
            "commit" | "end" => self.begun_at = None,
            "explain" if !is_analysis(rest) => {}
            "explain" | "prepare" | "with" => self.run_inner(rest),
            "begin" | "declare" | "if" | "else" | "elsif" | "while" | "loop" | "for" | "foreach" => {
                self.run_inner(from_keyword(rest, "loop").unwrap_or(rest));
            }
            // A procedure's arguments are data.
            "execute" | "exec"
                if matches!(rest, [Token::Word(_), ..]) && !next_is("immediate format sp_executesql") => {}
            "do" | "execute" | "exec" => self.run_strings(rest),
            "delete" | "update" if is_unbounded(rest) => self.harm(&data::UNBOUNDED, statement),
            "insert" if next_is("overwrite") => self.harm(&data::UNBOUNDED, statement),
            "restore" => self.harm(&data::RESTORE, statement),
            "drop" if next_is("temporary prepare") => {}
            "drop" if next_is("table tables database schema keyspace owned tablespace") || has("cascade") => {
                self.change_schema(&data::DROP, statement);
            }
            "truncate" => self.change_schema(&data::DROP, statement),
            "create" if rest.iter().take(3).any(|token| token.is("temp temporary")) => {
                self.temporary.extend(subjects(rest).first().and_then(|name| name.last()?.name()));
            }
            "create" if next_is("database") => {}
            "alter" if next_is("session") => {}
            "alter" if drops_data(rest) => self.change_schema(&data::DROP, statement),
            "create" | "alter" | "drop" | "rename" | "grant" | "revoke" => self.change_schema(&data::SCHEMA, statement),
            _ => {}
        }
    }

    /// The statements in a wrapper's parentheses, and the one that it leads up to.
    fn run_inner(&mut self, tokens: &'a [Token]) {
        let before = until_keyword(tokens, ACTIONS);
        let mut opened = Vec::new();
        for (at, token) in before.iter().enumerate() {
            match token {
                Token::Open => opened.push(at + 1),
                Token::Close => {
                    let group = opened.pop().and_then(|start| before.get(start..at)).unwrap_or_default();
                    if opened.len() < DEEPEST && group.first().is_some_and(|verb| verb.is("update delete")) {
                        self.run(group);
                    }
                }
                _ => {}
            }
        }
        self.run(tokens.get(before.len()..).unwrap_or_default());
    }

    /// Strings that the server runs as SQL.
    fn run_strings(&mut self, tokens: &[Token]) {
        // The next string may well hold the condition.
        let strings: Vec<_> = tokens
            .iter()
            .filter_map(|token| if let Token::Text(text) = token { Some(&**text) } else { None })
            .collect();
        if self.depth < DEEPEST {
            self.harms.extend(harms(&format!("{} name", strings.join(" name ")), self.depth + 1));
        } else {
            self.harms.push(Match::new(&unclear::LIMIT, "nested SQL"));
        }
    }

    fn change_schema(&mut self, rule: &'static Rule, statement: &[Token]) {
        self.harm(rule, statement);
        if self.schema_commits {
            self.begun_at = None;
        }
    }

    fn harm(&mut self, rule: &'static Rule, statement: &[Token]) {
        let [verb, rest @ ..] = statement else { return };
        let is_index = rest.iter().take(2).any(|token| token.is("index"));
        let subjects =
            subjects(from_keyword(rest, "on").filter(|_| is_index).and_then(|on| on.get(1..)).unwrap_or(rest));
        if !subjects.is_empty() && subjects.iter().all(|name| self.is_temporary(name)) {
            return;
        }
        let names: Vec<_> = subjects.iter().map(|name| spelled(name)).collect();
        self.harms.push(Match::new(rule, format!("{} {}", verb.name().unwrap_or_default(), names.join(", "))));
    }

    fn is_temporary(&self, name: &[Token]) -> bool {
        match name {
            [only] => only.name().is_some_and(|name| self.temporary.contains(name)),
            [sign, _] => sign.is("# @"),
            [schema, dot, _] => schema.is("temp pg_temp") && dot.is("."),
            _ => false,
        }
    }
}

/// The comma-separated names that follow a verb.
fn subjects(rest: &[Token]) -> Vec<&[Token]> {
    const CLAUSES: &str =
        "set where using as on add drop alter rename modify change cascade restrict restart returning with";
    let start = rest.iter().take_while(|token| token.is(FILLERS)).count();
    let names = until_keyword(rest.get(start..).unwrap_or_default(), CLAUSES);
    let names = names.split(|token| *token == Token::Open).next().unwrap_or_default();
    names.split(|token| token.is(",")).filter(|name| !name.is_empty()).collect()
}

fn spelled(name: &[Token]) -> String {
    let parts =
        name.iter().filter_map(|token| if let Token::Sign(sign) = token { Some(&**sign) } else { token.name() });
    parts.collect::<Vec<_>>().join(" ").replace(" . ", ".")
}

/// `EXPLAIN ANALYZE` runs the statement.
fn is_analysis(rest: &[Token]) -> bool {
    let mut options = until_keyword(rest, ACTIONS).iter().skip_while(|token| !token.is("analyze analyse"));
    options.next().is_some() && !options.next().is_some_and(|value| value.is("false off 0"))
}

fn is_unbounded(rest: &[Token]) -> bool {
    let condition = from_keyword(rest, "where").and_then(|clause| clause.get(1..));
    from_keyword(rest, "limit top").is_none()
        && condition.is_none_or(|condition| holds_for_every_row(until_keyword(condition, "returning order option")))
}

/// `DROP COLUMN` loses data, where `DROP CONSTRAINT` and its kin do not.
fn drops_data(rest: &[Token]) -> bool {
    const RULES: &str = "constraint default not index key primary foreign check identity expression";
    outermost(rest).any(|(at, token)| token.is("drop truncate") && rest.get(at + 1).is_some_and(|what| !what.is(RULES)))
}
