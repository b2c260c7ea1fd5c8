//! SQL that a cloud's command line takes as an option.

use bearing_model::Rule;

use super::arguments::Arguments;
use crate::rules::data;
use crate::sql;

pub(super) fn drops(arguments: &Arguments) -> bool {
    breaks(arguments, &data::DROP)
}

pub(super) fn is_unbounded(arguments: &Arguments) -> bool {
    breaks(arguments, &data::UNBOUNDED)
}

fn breaks(arguments: &Arguments, rule: &Rule) -> bool {
    let statement = arguments.value("--sql --sqls --sql-statements --statement --query-string");
    statement.and_then(sql::judge).is_some_and(|found| found.rule == rule)
}
