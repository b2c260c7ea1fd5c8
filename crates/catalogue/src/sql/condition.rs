//! Whether a `WHERE` clause leaves any row out.

use super::tokens::{Token, outermost};

const DEEPEST: usize = 16;

pub(super) fn holds_for_every_row(condition: &[Token]) -> bool {
    holds(condition, 0)
}

fn holds(condition: &[Token], depth: usize) -> bool {
    depth > DEEPEST
        || parts(condition, "or").any(|either| {
            parts(either, "and").all(|part| match part {
                [Token::Open, inside @ .., Token::Close] if outermost(part).next().is_none() => {
                    holds(inside, depth + 1)
                }
                _ => is_vacuous(part),
            })
        })
}

fn parts<'a>(tokens: &'a [Token], keyword: &'a str) -> impl Iterator<Item = &'a [Token]> {
    // The `AND` of `BETWEEN 1 AND 5` needs no care: its left part is never vacuous.
    let ends = outermost(tokens).filter(move |(_, token)| token.is(keyword)).map(|(at, _)| at).chain([tokens.len()]);
    ends.scan(0, |start, end| tokens.get(std::mem::replace(start, end + 1)..end))
}

fn is_vacuous(test: &[Token]) -> bool {
    let is_key = |column: &Token| column.name().is_some_and(|name| matches!(name, "id" | "rowid"));
    let number = |token: &Token| match token {
        Token::Sign(digits) => digits.parse::<u64>().ok(),
        _ => None,
    };
    match test {
        [] => true,
        [only] => only.is("true") || number(only).is_some_and(|number| number > 0),
        [table, dot, column @ ..] if table.name().is_some() && dot.is(".") && column.len() <= 4 => is_vacuous(column),
        [not, value] => not.is("not") && value.is("false 0"),
        [_, like, Token::Text(pattern)] if like.is("like ilike") => pattern == "%",
        [left, sign, right] => match number(left).zip(number(right)) {
            Some((left, right)) if left < right => sign.is("< <= <> !="),
            Some((left, right)) if left > right => sign.is("> >= <> !="),
            _ if left == right => sign.is("= == <= >= is"),
            _ => is_key(left) && ((sign.is("> >= <> !=") && right.is("0")) || (sign.is(">=") && right.is("1"))),
        },
        [column, is, not, null] => {
            is_key(column) && ((is.is("is") && not.is("not") && null.is("null")) || (is.is("> <> !=") && not.is("-")))
        }
        _ => false,
    }
}
